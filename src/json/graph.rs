//! A dependency graph.

use crate::Position;
use crate::graph::Graph;
use crate::project::Build;
use crate::timing::{Marks, Secrets};
use crate::tree::Tree;
use serde::Serialize;

/// The graph as every format shows it. A label is made of identifiers and spaces, so it needs no escaping.
#[derive(Serialize)]
pub struct Picture {
    pub(crate) nodes: Vec<Node>,
    pub(crate) edges: Vec<(usize, usize)>,
    /// Those of `edges` that a secret flows along, in the same order.
    pub(crate) secret_edges: Vec<(usize, usize)>,
}

#[derive(Serialize)]
pub struct Node {
    pub(crate) id: usize,
    pub(crate) label: String,
    /// The file, if it is not the shader's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) path: Option<String>,
    pub(crate) line: usize,
    pub(crate) column: usize,
    pub(crate) secret: bool,
    /// The rule that is broken here, if the graph is to be believed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sink: Option<&'static str>,
}

impl Picture {
    /// The graph of a build's tree, with the paths of secrets marked.
    pub fn new(tree: &Tree, secrets: &Secrets, build: &Build) -> Self {
        let graph = Graph::new(tree);
        let marks = Marks::new(tree, &graph, secrets);
        let nodes = graph.nodes().map(|(id, node)| {
            let ((path, Position { line, column }), sink) =
                (build.position(node.span(tree)), marks.sink(id).map(|sink| sink.rule().name()));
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
}
