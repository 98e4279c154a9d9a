//! The sinks, stated once. The sources are the built-ins that [`is_lookup`](crate::tree::Builtin::is_lookup) names.

use crate::diagnostic::Rule;
use crate::graph::Node;
use crate::options::Stage;
use crate::tree::{BuiltinVariable, ExprId, ExprKind, Tree};

/// A use of a value that can show in how long a shader takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sink {
    /// The condition of `if`, `?:` or `switch`.
    Branch,
    /// The condition of a loop.
    Loop,
    /// The left operand of `&&` or `||`.
    ShortCircuit,
    /// An argument of a texture function, other than its sampler.
    SampleArgument,
    /// An index into an array, a vector or a matrix.
    Index,
    /// The fragment's depth.
    Depth,
    /// The fragment's sample mask.
    Coverage,
    /// The sampler of a texture function in a vertex shader, whose results decide what is drawn.
    VertexSampler,
}

impl Sink {
    /// The sink that a node of the graph is, with the expression whose value arrives there.
    pub(super) fn at(tree: &Tree, node: Node) -> Option<(Self, ExprId)> {
        Some(match node {
            Node::Selection(condition) => (Self::Branch, condition),
            Node::Loop(condition) => (Self::Loop, condition),
            Node::Logical(_, left) => (Self::ShortCircuit, left),
            Node::Index(index) => (Self::Index, index),
            Node::Write(target) => {
                let is_mask = tree[tree.root_variable(target)?].builtin == Some(BuiltinVariable::SampleMask);
                (if is_mask { Self::Coverage } else { Self::Depth }, target)
            }
            Node::Argument(call, index) => {
                let ExprKind::Builtin(_, arguments) = tree[call].kind else { return None };
                let sink = if index > 0 {
                    Self::SampleArgument
                } else {
                    (tree.stage == Stage::Vertex).then_some(Self::VertexSampler)?
                };
                (sink, tree[arguments][index as usize])
            }
            Node::Symbol(_) | Node::Call(_) | Node::Result(_) => return None,
        })
    }

    /// Whether its expression is the target of a write, and not a value that is read.
    pub(super) fn is_write(self) -> bool {
        matches!(self, Self::Depth | Self::Coverage)
    }

    /// The rule that reports it.
    pub fn rule(self) -> Rule {
        self.wording().0
    }

    /// The rule, the message and the usual cure.
    pub(super) fn wording(self) -> (Rule, &'static str, &'static str) {
        match self {
            Self::Branch => (
                Rule::TimingBranch,
                "a texel decides this branch",
                "compute both sides and blend them: `mix(a, b, step(edge, x))`. In place of `discard`, write an alpha of 0",
            ),
            Self::Loop => (
                Rule::TimingLoop,
                "a texel decides how long this loop runs",
                "loop a fixed number of times, and weight each trip with `step(float(i), count)`",
            ),
            Self::ShortCircuit => (
                Rule::TimingShortCircuit,
                "a texel decides whether the right operand runs",
                "put the secret operand last, or use `all(bvec2(a, b))` or `any(bvec2(a, b))`, which evaluate both",
            ),
            Self::SampleArgument => (
                Rule::TimingSampleArgument,
                "a texel decides which texels are read",
                "read at public coordinates and `mix` the results, or leave the first texture out of the secrets",
            ),
            Self::Index => (
                Rule::TimingIndex,
                "a texel decides which element is accessed",
                "visit every element, and keep the one that you want with `mix` and `step`",
            ),
            Self::Depth => (
                Rule::TimingDepth,
                "a texel decides the fragment's depth",
                "depth decides which later fragments run: compute it from public values",
            ),
            Self::Coverage => (
                Rule::TimingCoverage,
                "a texel decides which samples are covered",
                "write the coverage to alpha and blend instead",
            ),
            Self::VertexSampler => (
                Rule::TimingVertexSampler,
                "a vertex shader uses a secret sampler",
                "geometry decides how many fragments run: pass the data as attributes or uniforms",
            ),
        }
    }
}
