//! The dependency graph: what each variable, call and condition of a shader is computed from.
//!
//! It has one node for a variable and takes no account of the order of statements, so it holds every flow that can
//! happen and some that cannot. Functions that `main` cannot call are left out.
//!
//! ```
//! use essl::{Options, Stage, graph::Graph};
//!
//! let checked = essl::validate("attribute vec4 p; void main() { gl_Position = p; }", &Options::new(Stage::Vertex));
//! let tree = checked.valid().unwrap();
//! let graph = Graph::new(tree);
//! let (from, edge) = graph.edges().next().unwrap();
//! assert_eq!(graph[from].label(tree), "symbol p");
//! assert_eq!(graph[edge.to].label(tree), "symbol gl_Position");
//! ```

mod builder;

use crate::arena::Groups;
use crate::source::Span;
use crate::tree::{ExprId, FunctionId, LogicalOp, Tree, VariableId};
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// The handle of a [`Node`].
    pub struct NodeId;
}

/// Something that a value can flow into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// A variable or a parameter.
    Symbol(VariableId),
    /// An argument of a call, by its index.
    Argument(ExprId, u32),
    /// The result of a call of a texture function or of a user's function.
    Call(ExprId),
    /// Whatever a function returns.
    Result(FunctionId),
    /// The condition of `if`, `?:` or `switch`.
    Selection(ExprId),
    /// The condition of a loop.
    Loop(ExprId),
    /// The left operand of `&&` or `||`.
    Logical(LogicalOp, ExprId),
    /// An index.
    Index(ExprId),
    /// The target of a write to a built-in output that decides which pixels are drawn.
    Write(ExprId),
}

impl Node {
    /// A name such as `symbol uv` or `argument 1 of texture2D`.
    pub fn label(self, tree: &Tree) -> String {
        match self {
            Self::Symbol(variable) => format!("symbol {}", tree.variable_name(variable)),
            Self::Argument(call, index) => format!("argument {index} of {}", tree.callee_name(call)),
            Self::Call(call) => format!("call {}", tree.callee_name(call)),
            Self::Result(function) => format!("result of {}", tree.function_name(function)),
            Self::Selection(_) => "selection".into(),
            Self::Loop(_) => "loop".into(),
            Self::Logical(LogicalOp::And, _) => "logical and".into(),
            Self::Logical(LogicalOp::Or, _) => "logical or".into(),
            Self::Index(_) => "index".into(),
            Self::Write(target) => {
                format!("write to {}", tree.root_variable(target).map_or("", |id| tree.variable_name(id)))
            }
        }
    }

    /// Where it is in the text.
    pub fn span(self, tree: &Tree) -> Span {
        match self {
            Self::Symbol(variable) => tree[variable].span,
            Self::Result(function) => tree[function].span,
            Self::Argument(call, index) => tree[tree.arguments(call)[index as usize]].span,
            Self::Call(expr)
            | Self::Selection(expr)
            | Self::Loop(expr)
            | Self::Logical(_, expr)
            | Self::Index(expr)
            | Self::Write(expr) => tree[expr].span,
        }
    }
}

/// A flow out of a node.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// The node that depends on it.
    pub to: NodeId,
    /// The code that makes it so.
    pub span: Span,
}

/// The dependency graph of one shader.
#[derive(Clone, Debug)]
pub struct Graph {
    /// Each with its number.
    nodes: SlotMap<NodeId, (Node, u32)>,
    /// By number.
    ids: Vec<NodeId>,
    edges: Groups<Edge>,
}

impl Graph {
    /// Builds the graph.
    pub fn new(tree: &Tree) -> Self {
        builder::build(tree)
    }

    /// Every node, in the order of their numbers.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (NodeId, Node)> {
        self.ids.iter().map(|&id| (id, self[id]))
    }

    /// A node's number, counted from 0. The same shader always gives the same numbers.
    pub fn number(&self, id: NodeId) -> usize {
        self.nodes[id].1 as usize
    }

    /// The edges out of a node, one for each place in the text that makes a flow.
    pub fn edges_from(&self, id: NodeId) -> &[Edge] {
        self.edges.get(self.number(id))
    }

    /// Every edge with the node that it leaves, once for each pair of nodes.
    pub fn edges(&self) -> impl Iterator<Item = (NodeId, Edge)> {
        let mut last_from = vec![None; self.ids.len()];
        let all = self.ids.iter().flat_map(|&from| self.edges_from(from).iter().map(move |&edge| (from, edge)));
        all.filter(move |&(from, edge)| last_from[self.number(edge.to)].replace(from) != Some(from))
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id].0
    }
}
