//! `essl graph`

use super::arguments::{self, GraphFormat};
use super::input::Shader;
use super::{Failure, Status};
use crate::graph::Graph;
use crate::timing::{Marks, Secrets};
use crate::tree::Tree;
use crate::{Lines, Position};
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
    line: usize,
    column: usize,
    secret: bool,
    /// The rule that is broken here, if the graph is to be believed.
    #[serde(skip_serializing_if = "Option::is_none")]
    sink: Option<&'static str>,
}

pub fn run(arguments: &arguments::Graph, out: &mut impl Write) -> Result<Status, Failure> {
    let shader = Shader::read(&arguments.file, &arguments.context, &arguments.context.options()?)?;
    shader.with_tree(out, |tree, out| {
        let secrets =
            if arguments.secret.is_empty() { Ok(Secrets::all(tree)) } else { Secrets::named(tree, &arguments.secret) };
        let picture =
            Picture::new(tree, &secrets.map_err(|unknown| format!("--secret: {unknown}"))?, &Lines::new(&shader.text));
        Ok(match arguments.format {
            GraphFormat::Text => picture.text(out),
            GraphFormat::Dot => picture.dot(out),
            GraphFormat::Json => {
                serde_json::to_writer(&mut *out, &picture).map_err(io::Error::from).and_then(|()| writeln!(out))
            }
        }?)
    })
}

impl Picture {
    fn new(tree: &Tree, secrets: &Secrets, lines: &Lines) -> Self {
        let graph = Graph::new(tree);
        let marks = Marks::new(tree, &graph, secrets);
        let nodes = graph.nodes().map(|(id, node)| {
            let (Position { line, column }, sink) =
                (lines.position(node.span(tree).start), marks.sink(id).map(|sink| sink.rule().name()));
            Node { id: graph.number(id), label: node.label(tree), line, column, secret: marks.is_secret(id), sink }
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
        for Node { id, label, line, column, secret, sink } in &self.nodes {
            let mark = sink.or(secret.then_some("secret")).map_or(String::new(), |mark| format!(" [{mark}]"));
            writeln!(out, "{id}: {label} ({line}:{column}){mark}")?;
            while let Some((_, to, secret)) = edges.next_if(|(from, ..)| from == id) {
                writeln!(out, "    {} {to}: {}", if secret { "==>" } else { "-->" }, self.nodes[to].label)?;
            }
        }
        Ok(())
    }

    fn dot(&self, out: &mut impl Write) -> io::Result<()> {
        const SECRET: &str = " color=\"#c62828\" penwidth=2";
        writeln!(out, "digraph shader {{\n    node [shape=box style=rounded fontname=sans]")?;
        for Node { id, label, line, secret, sink, .. } in &self.nodes {
            let fill = if sink.is_some() { " style=\"rounded,filled\" fillcolor=\"#ffcdd2\"" } else { "" };
            writeln!(out, "    n{id} [label=\"{label}\\nline {line}\"{}{fill}]", if *secret { SECRET } else { "" })?;
        }
        for (from, to, secret) in self.marked_edges() {
            writeln!(out, "    n{from} -> n{to} [{}]", if secret { SECRET.trim_start() } else { "" })?;
        }
        writeln!(out, "}}")
    }
}
