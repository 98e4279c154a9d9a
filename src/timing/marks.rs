//! The first tier: follows secrets through the dependency graph. It is sound and cheap, and clears most shaders.

use super::finding::{self, Step};
use super::{Finding, Secrets, Sink};
use crate::graph::{Graph, Node, NodeId};
use crate::source::Span;
use crate::ssa::Holder;
use crate::tree::{ExprKind, Tree};
use std::collections::VecDeque;

/// What a node can carry. A secret sampler is no secret itself: a struct may hold one beside public fields.
#[derive(Clone, Copy, PartialEq)]
enum Cargo {
    Sampler,
    Texel,
}

type State = (NodeId, Cargo);

/// How a state was first reached, which is by a shortest path.
#[derive(Clone, Copy)]
struct Arrival {
    from: Option<(State, Span)>,
    /// The uniform, and the lookup if there has been one.
    origin: (NodeId, Option<NodeId>),
}

/// The nodes of a graph that secrets reach.
pub struct Marks<'a> {
    tree: &'a Tree,
    graph: &'a Graph,
    arrivals: Vec<[Option<Arrival>; 2]>,
}

impl<'a> Marks<'a> {
    /// Follows the secrets of a shader through its graph.
    pub fn new(tree: &'a Tree, graph: &'a Graph, secrets: &Secrets) -> Self {
        let mut marks = Self { tree, graph, arrivals: vec![[None; 2]; graph.nodes().len()] };
        let sources =
            graph.nodes().filter(|(_, node)| matches!(*node, Node::Symbol(variable) if secrets.contains(variable)));
        let mut queue: VecDeque<_> =
            sources.map(|(id, _)| ((id, Cargo::Sampler), Arrival { from: None, origin: (id, None) })).collect();
        while let Some((state @ (id, cargo), arrival)) = queue.pop_front() {
            let known = &mut marks.arrivals[graph.number(id)][cargo as usize];
            if known.is_some() {
                continue;
            }
            *known = Some(arrival);
            for edge in graph.edges_from(id) {
                if let Some(carried) = marks.carry(cargo, graph[id], graph[edge.to]) {
                    let lookup = arrival.origin.1.or((carried == Cargo::Texel).then_some(edge.to));
                    queue.push_back((
                        (edge.to, carried),
                        Arrival { from: Some((state, edge.span)), origin: (arrival.origin.0, lookup) },
                    ));
                }
            }
        }
        marks
    }

    /// What arrives at the end of an edge.
    fn carry(&self, cargo: Cargo, from: Node, to: Node) -> Option<Cargo> {
        let tree = self.tree;
        let holds_sampler = match (from, to) {
            (Node::Argument(_, index), Node::Call(call)) => {
                // What a user's function makes of an argument is in the function's own nodes.
                let ExprKind::Builtin(function, _) = tree[call].kind else { return None };
                return (cargo == Cargo::Texel || (index == 0 && function.is_lookup())).then_some(Cargo::Texel);
            }
            (_, Node::Argument(call, index)) => tree.has_sampler(tree[tree.arguments(call)[index as usize]].ty),
            (_, Node::Symbol(variable)) => tree.has_sampler(tree[variable].ty),
            _ => false,
        };
        (cargo == Cargo::Texel || holds_sampler).then_some(cargo)
    }

    fn arrival(&self, (id, cargo): State) -> Option<Arrival> {
        self.arrivals[self.graph.number(id)][cargo as usize]
    }

    /// Whether a node carries a secret, or a secret sampler.
    pub fn is_secret(&self, id: NodeId) -> bool {
        self.arrivals[self.graph.number(id)].iter().any(Option::is_some)
    }

    /// The variables and results that may carry one.
    pub(super) fn holders(&self) -> impl Iterator<Item = Holder> {
        self.graph.nodes().filter(|&(id, _)| self.is_secret(id)).filter_map(|(_, node)| match node {
            Node::Symbol(variable) => Some(Holder::Variable(variable)),
            Node::Result(function) => Some(Holder::Result(function)),
            _ => None,
        })
    }

    /// Whether a secret, or a secret sampler, flows along the edge between two nodes.
    pub fn is_secret_edge(&self, from: NodeId, to: NodeId) -> bool {
        let carries =
            |cargo| self.arrival((from, cargo)).and(self.carry(cargo, self.graph[from], self.graph[to])).is_some();
        carries(Cargo::Sampler) || carries(Cargo::Texel)
    }

    /// The sink that a node is, if a secret reaches it.
    pub fn sink(&self, id: NodeId) -> Option<Sink> {
        let (sink, _) = Sink::at(self.tree, self.graph[id])?;
        self.arrival((id, cargo_for(sink))).map(|_| sink)
    }

    /// The sinks that the graph alone cannot clear, in the order of the text.
    pub fn findings(&self) -> Vec<Finding> {
        self.suspects().into_iter().map(|(finding, node)| self.with_path(finding, node)).collect()
    }

    /// The findings without their paths, each with its node.
    pub(super) fn suspects(&self) -> Vec<(Finding, NodeId)> {
        let suspect = |(id, node): (NodeId, Node)| {
            let (sink, expr) = Sink::at(self.tree, node)?;
            let span = match (node, self.arrival((id, cargo_for(sink)))?.from) {
                (Node::Argument(call, 0), _) => self.tree[call].span,
                (Node::Write(_), Some((_, write))) => write,
                _ => node.span(self.tree),
            };
            Some((Finding { sink, expr, span, path: Vec::new(), is_past_budget: false }, id))
        };
        let mut suspects: Vec<_> = self.graph.nodes().filter_map(suspect).collect();
        suspects.sort_by_key(|(finding, _)| (finding.span, finding.sink));
        suspects
    }

    pub(super) fn with_path(&self, finding: Finding, node: NodeId) -> Finding {
        let state = (node, cargo_for(finding.sink));
        Finding { path: finding::describe(self.tree, self.steps_back(state), self.origin(state)), ..finding }
    }

    fn steps_back(&self, last: State) -> impl Iterator<Item = Step> {
        let states = std::iter::successors(Some(last), |&state| Some(self.arrival(state)?.from?.0));
        states.filter_map(|state| match (self.graph[state.0], self.arrival(state)?.from) {
            (Node::Symbol(uniform), None) => Some(Step::Sampler(uniform)),
            (Node::Symbol(variable), Some((_, span))) => Some(Step::Into(variable, span)),
            (Node::Result(function), Some((_, span))) => Some(Step::Return(function, span)),
            (Node::Call(call), Some(((_, Cargo::Sampler), _))) => Some(Step::Lookup(call)),
            _ => None,
        })
    }

    fn origin(&self, state: State) -> impl Iterator<Item = Step> {
        let nodes = self.arrival(state).into_iter().flat_map(|Arrival { origin, .. }| [Some(origin.0), origin.1]);
        nodes.flatten().filter_map(|id| match self.graph[id] {
            Node::Symbol(uniform) => Some(Step::Sampler(uniform)),
            Node::Call(call) => Some(Step::Lookup(call)),
            _ => None,
        })
    }
}

fn cargo_for(sink: Sink) -> Cargo {
    if sink == Sink::VertexSampler { Cargo::Sampler } else { Cargo::Texel }
}
