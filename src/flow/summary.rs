//! What holds of a node of the tree in every context and on every trip.

use super::{Analysis, Facts, Known};
use crate::arena::{Arena, List};
use crate::ssa::{BlockId, Evaluation, Op};
use crate::tree::{ExprId, Scalar, StmtId, Tree, Type};

/// The facts of an [`Analysis`], by expression and statement.
#[derive(Clone, Debug)]
pub struct Summary {
    runs: Vec<bool>,
    values: Vec<Seen>,
    known: Arena<Known>,
}

#[derive(Clone, Copy, Debug)]
enum Seen {
    Never,
    Always(List<Known>),
    Varying,
}

impl Summary {
    /// Sums up an analysis.
    pub fn new(analysis: &mut Analysis) -> Self {
        Self::of_forms(analysis.tree, analysis.forms())
    }

    pub(crate) fn of_forms(tree: &Tree, forms: &mut [Facts]) -> Self {
        let mut summary = Self {
            runs: vec![forms.is_empty(); tree.statements.len()],
            values: vec![Seen::Never; tree.exprs.len()],
            known: Arena::default(),
        };
        for facts in forms {
            let can_run: Vec<_> = facts.ssa.blocks.ids().map(|block| facts.predicates.can_run(block)).collect();
            let can_run = |block: BlockId| can_run[block.index()];
            facts.ssa.statements.iter().for_each(|&(id, block)| summary.runs[id.index()] |= can_run(block));
            for at in 0..facts.ssa.evaluations.len() {
                let at = facts.ssa.evaluations[at];
                let is_open =
                    !at.is_write && can_run(at.block) && !matches!(summary.values[at.expr.index()], Seen::Varying);
                if is_open && matches!(tree[at.expr].ty, Type::Basic(_)) {
                    summary.values[at.expr.index()] =
                        summary.meet(facts, &at, tree[at.expr].ty).map_or(Seen::Varying, Seen::Always);
                }
            }
        }
        summary
    }

    fn meet(&mut self, facts: &mut Facts, at: &Evaluation, ty: Type) -> Option<List<Known>> {
        let values = &facts.ssa[at.values];
        // The argument of a derivative is listed again, for the pixels around this one.
        if let (Op::Neighbors, Seen::Always(earlier)) = (facts.ssa[values[0]].op, self.values[at.expr.index()]) {
            return Some(earlier);
        }
        let first = self.known.next_id();
        for &value in values {
            let decided =
                || facts.predicates.outcome(value, at.block).map(|outcome| Known::exactly(Scalar::Bool(outcome)));
            self.known.push(facts.constants.known(value).or_else(|| (ty == Type::BOOL).then(decided)?)?);
        }
        let now = self.known.since(first);
        if let Seen::Always(earlier) = self.values[at.expr.index()] {
            for (old, new) in earlier.ids().zip(now.ids()) {
                (self.known[old].value.bits() == self.known[new].value.bits()).then_some(())?;
                self.known[new].error = self.known[new].error.max(self.known[old].error);
            }
        }
        Some(now)
    }

    /// False only if no input makes a statement run.
    pub fn can_run(&self, id: StmtId) -> bool {
        self.runs[id.index()]
    }

    /// The components of a scalar, vector or matrix that are the same whenever it is evaluated. What the checker has
    /// already folded is left out.
    pub fn value(&self, id: ExprId) -> Option<&[Known]> {
        if let Seen::Always(known) = self.values[id.index()] { Some(&self.known[known]) } else { None }
    }
}
