//! `essl graph`

use super::arguments::{self, GraphFormat};
use super::input::Shader;
use super::report::write_json;
use super::{Environment, Failure, Session, Status};
use crate::json::{Node, Picture};
use crate::render::one_line;
use crate::timing::Secrets;
use std::io::{self, Write};

pub fn run(arguments: &arguments::Graph, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    shader.with_tree(out, |tree, out| {
        let secrets = Secrets::chosen(tree, &arguments.secret);
        let picture = Picture::new(tree, &secrets.map_err(|unknown| format!("--secret: {unknown}"))?, &shader.build);
        Ok(match arguments.format {
            GraphFormat::Text => picture.text(out),
            GraphFormat::Dot => picture.dot(out),
            GraphFormat::Json => write_json(&picture, out),
        }?)
    })
}

impl Picture {
    /// Each edge, and whether a secret flows along it.
    fn marked_edges(&self) -> impl Iterator<Item = (usize, usize, bool)> {
        let mut secret = self.secret_edges.iter().peekable();
        self.edges.iter().map(move |edge| (edge.0, edge.1, secret.next_if_eq(&edge).is_some()))
    }

    fn text(&self, out: &mut impl Write) -> io::Result<()> {
        let mut edges = self.marked_edges().peekable();
        for Node { id, label, path, line, column, secret, sink } in &self.nodes {
            let file = path.as_ref().map_or(String::new(), |path| format!("{}:", one_line(path)));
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
            let escape = |path| one_line(path).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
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
