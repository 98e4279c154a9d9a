//! Deadness analysis: the condition under which each block runs, as a formula over the shader's own tests.
//!
//! A symbol stands for the latest value of its test. So a predicate says nothing of an earlier trip of a loop, and
//! whatever crosses a back edge must [`forget`](algebra::Algebra::forget) the tests that the loop computes.

mod algebra;
mod atom;
mod passes;
mod solver;
mod truth;

pub use algebra::Predicate;
pub(crate) use algebra::{Algebra, Kind, Scope};
pub(crate) use atom::{Atom, Relation, Term};

use super::{Constants, Uniformity};
use crate::ssa::{BlockId, EdgeId, Ssa, ValueId};

/// The predicates of one form.
#[derive(Debug)]
pub struct Predicates {
    pub(crate) algebra: Algebra,
    blocks: Vec<Predicate>,
    edges: Vec<Predicate>,
    /// For each boolean, the condition under which it is true.
    truths: Vec<Predicate>,
}

impl Predicates {
    /// Finds the predicates. Questions about them may take `steps` in all, after which everything is held possible.
    pub fn new(ssa: &Ssa, constants: &Constants, uniformity: &Uniformity, steps: usize) -> Self {
        passes::run(ssa, constants, uniformity, Algebra::new(steps))
    }

    /// The condition under which a block runs.
    pub fn block(&self, id: BlockId) -> Predicate {
        self.blocks[id.index()]
    }

    /// The condition under which an edge is taken.
    pub fn edge(&self, id: EdgeId) -> Predicate {
        self.edges[id.index()]
    }

    /// False only if no input makes a predicate true.
    fn can_hold(&mut self, predicate: Predicate) -> bool {
        self.algebra.can_hold(predicate)
    }

    /// False only if no input makes a block run.
    pub fn can_run(&mut self, block: BlockId) -> bool {
        self.can_hold(self.block(block))
    }

    /// The value that a boolean must have whenever a block runs, if there is one.
    pub fn outcome(&mut self, boolean: ValueId, block: BlockId) -> Option<bool> {
        let (truth, runs) = (self.truths[boolean.index()], self.block(block));
        [true, false].into_iter().find(|&outcome| !self.algebra.can_both_hold(runs, truth.negated_if(outcome)))
    }

    /// Says whether later questions may take every float to be a number. That is not sound, but it is what authors mean.
    pub(crate) fn ignore_nan(&mut self, ignores: bool) {
        self.algebra.solver.ignores_nan = ignores;
    }

    /// The last block that computes something on which it depends whether a block runs.
    pub(crate) fn newest(&self, block: BlockId) -> BlockId {
        self.algebra.formulas.nodes[self.block(block).node()].1.newest
    }

    /// The condition that tells an edge into a block from the other edges into it.
    pub(crate) fn arrival(&mut self, ssa: &Ssa, edge: EdgeId) -> Predicate {
        self.algebra.given(self.edge(edge), self.block(ssa[edge].to))
    }

    /// Whether some question went unanswered for lack of steps.
    pub fn is_spent(&self) -> bool {
        self.algebra.gave_up
    }
}
