//! `essl graph`

use super::arguments::{self, GraphFormat};
use super::input::Shader;
use super::report::json;
use super::{Environment, Failure, Session, Status};
use crate::Position;
use crate::graph::Graph;
use crate::render::printable;
use crate::timing::{Marks, Secrets};
use crate::tree::Tree;
use serde::Serialize;
use std::io::{self, Write};

/// The graph as every format shows it. A label is made of identifiers and spaces, so it needs no escaping.
#[derive(Serialize)]
struct Picture {
    nodes: Vec<Node>,
    edges: Vec<(usize, usize)>,
    /// Those of `edges` that a secret flows along, in the same order.
    secret_edges: Vec<(usize, usize)>,
}

#[derive(Serialize)]
struct Node {
    id: usize,
    label: String,
    /// The file, if it is not the shader's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    line: usize,
    column: usize,
    secret: bool,
    /// The rule that is broken here, if the graph is to be believed.
    #[serde(skip_serializing_if = "Option::is_none")]
    sink: Option<&'static str>,
}

pub fn run(arguments: &arguments::Graph, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    shader.with_tree(out, |tree, out| {
        let secrets =
            if arguments.secret.is_empty() { Ok(Secrets::all(tree)) } else { Secrets::named(tree, &arguments.secret) };
        let picture = Picture::new(tree, &secrets.map_err(|unknown| format!("--secret: {unknown}"))?, &shader);
        Ok(match arguments.format {
            GraphFormat::Text => picture.text(out),
            GraphFormat::Dot => picture.dot(out),
            GraphFormat::Json => json::write_line(&picture, out),
        }?)
    })
}

impl Picture {
    fn new(tree: &Tree, secrets: &Secrets, shader: &Shader) -> Self {
        let graph = Graph::new(tree);
        let marks = Marks::new(tree, &graph, secrets);
        let nodes = graph.nodes().map(|(id, node)| {
            let ((path, Position { line, column }), sink) =
                (shader.position(node.span(tree)), marks.sink(id).map(|sink| sink.rule().name()));
            Node {
                id: graph.number(id),
                label: node.label(tree),
                path,
                line,
                column,
                secret: marks.is_secret(id),
                sink,
            }
        });
        let edges = |only_secret: bool| {
            let chosen = graph.edges().filter(|&(from, edge)| !only_secret || marks.is_secret_edge(from, edge.to));
            chosen.map(|(from, edge)| (graph.number(from), graph.number(edge.to))).collect()
        };
        Self { nodes: nodes.collect(), edges: edges(false), secret_edges: edges(true) }
    }

    /// Each edge, and whether a secret flows along it.
    fn marked_edges(&self) -> impl Iterator<Item = (usize, usize, bool)> {
        let mut secret = self.secret_edges.iter().peekable();
        self.edges.iter().map(move |edge| (edge.0, edge.1, secret.next_if_eq(&edge).is_some()))
    }

    fn text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut edges = self.marked_edges().peekable();
        for Node { id, label, path, line, column, secret, sink } in &self.nodes {
            let file = path.as_ref().map_or(String::new(), |path| printable(path) + ":");
            let mark = sink.or(secret.then_some("secret")).map_or(String::new(), |mark| format!(" [{mark}]"));
            writeln!(out, "{id}: {label} ({file}{line}:{column}){mark}")?;
            while let Some((_, to, secret)) = edges.next_if(|(from, ..)| from == id) {
                writeln!(out, "    {} {to}: {}", if secret { "==>" } else { "-->" }, self.nodes[to].label)?;
            }
        }
        Ok(())
    }

    fn dot(&self, out: &mut impl Write) -> io::Result<()> {
        const SECRET: &str = " color=\"#c62828\" penwidth=2";
        writeln!(out, "digraph shader {{\n    node [shape=box style=rounded fontname=sans]")?;
        for Node { id, label, path, line, secret, sink, .. } in &self.nodes {
            let escape = |path| printable(path).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
            let file = path.as_deref().map_or(String::new(), |path| format!(" of {}", escape(path)));
            let fill = if sink.is_some() { " style=\"rounded,filled\" fillcolor=\"#ffcdd2\"" } else { "" };
            writeln!(
                out,
                "    n{id} [label=\"{label}\\nline {line}{file}\"{}{fill}]",
                if *secret { SECRET } else { "" }
            )?;
        }
        for (from, to, secret) in self.marked_edges() {
            writeln!(out, "    n{from} -> n{to} [{}]", if secret { SECRET.trim_start() } else { "" })?;
        }
        writeln!(out, "}}")
    }
}
