//! Gives each block and edge its predicate, in passes over the blocks in topological order.
//!
//! The first pass hopes that each boolean that a loop carries keeps the meaning it had on entry. Where a back edge
//! belies that, the loop's booleans become symbols of their own, and a second pass revisits what that changes.

use super::truth::Numbering;
use super::{Algebra, Predicate, Predicates};
use crate::flow::{Constants, Uniformity};
use crate::ssa::{BlockId, Op, Ssa, ValueId};
use crate::tree::{Scalar, ScalarType};

pub struct Pass<'a> {
    pub ssa: &'a Ssa,
    pub constants: &'a Constants,
    pub uniformity: &'a Uniformity,
    pub found: Predicates,
    pub numbering: Numbering,
    loops: Vec<Option<Loop>>,
    /// What this pass has changed. The first has no such record, and visits everything.
    changed: Option<Changed>,
}

#[derive(Clone, Copy)]
struct Loop {
    recurrence: Predicate,
    is_optimistic: bool,
}

struct Changed {
    values: Vec<bool>,
    edges: Vec<bool>,
    blocks: Vec<bool>,
}

pub fn run(ssa: &Ssa, constants: &Constants, uniformity: &Uniformity, mut algebra: Algebra) -> Predicates {
    let repeats = |block: BlockId| {
        ssa[ssa[block].incoming].iter().any(|&edge| ssa[edge].is_back() && constants.executable.edge(edge))
    };
    let start = |block| repeats(block).then(|| Loop { recurrence: algebra.recurrence(block), is_optimistic: true });
    let loops = ssa.blocks.ids().map(start).collect();
    let counts = [ssa.values.len(), ssa.edges.len(), ssa.blocks.len()];
    let [truths, edges, blocks] = counts.map(|count| vec![Predicate::FALSE; count]);
    let found = Predicates { algebra, blocks, edges, truths };
    let mut pass = Pass { ssa, constants, uniformity, found, numbering: Numbering::default(), loops, changed: None };
    pass.sweep();
    // One loop's fallback can spoil another's hope. The second time, all fall back, so that there is no third.
    for spares_others in [true, false] {
        let failed: Vec<_> = ssa.loops().map(|(header, _)| header).filter(|&header| !pass.converges(header)).collect();
        if failed.is_empty() {
            break;
        }
        for header in if spares_others { failed } else { ssa.blocks.ids().collect() } {
            pass.loops[header.index()].iter_mut().for_each(|repeat| repeat.is_optimistic = false);
        }
        let [values, edges, blocks] = counts.map(|count| vec![false; count]);
        pass.changed = Some(Changed { values, edges, blocks });
        pass.sweep();
    }
    pass.found
}

impl Pass<'_> {
    fn sweep(&mut self) {
        let ssa = self.ssa;
        for block in ssa.blocks.ids().filter(|&block| self.constants.executable.block(block)) {
            let is_entered_anew = self.changed.as_ref().is_none_or(|changed| {
                ssa[ssa[block].incoming].iter().any(|edge| changed.edges[edge.index()])
                    || ssa[block].rejoins.is_some_and(|start| changed.blocks[start.index()])
            });
            if is_entered_anew {
                let predicate = self.enter(block);
                let old = std::mem::replace(&mut self.found.blocks[block.index()], predicate);
                self.changed.iter_mut().for_each(|changed| changed.blocks[block.index()] = old != predicate);
            }
            ssa.values_in(block).for_each(|value| self.update(value, is_entered_anew));
            if is_entered_anew || ssa[block].selector.is_some_and(|selector| self.has_changed(selector)) {
                self.leave(block);
            }
        }
    }

    fn has_changed(&self, value: ValueId) -> bool {
        self.changed
            .as_ref()
            .is_none_or(|changed| changed.values[value.index()] || changed.values[self.constants.root(value).index()])
    }

    #[inline]
    fn update(&mut self, id: ValueId, is_entered_anew: bool) {
        let value = &self.ssa[id];
        if self.changed.is_none() {
            if value.ty == ScalarType::Bool {
                self.found.truths[id.index()] = self.truth(id);
            }
            return;
        }
        let falls_back = self.loops[value.block.index()].is_some_and(|repeat| !repeat.is_optimistic);
        let mut is_stale = (matches!(value.op, Op::Phi) && (is_entered_anew || falls_back))
            || self.has_changed(id)
            || self.ssa.operands(id).iter().any(|&operand| self.has_changed(operand));
        if is_stale && value.ty == ScalarType::Bool {
            let truth = self.truth(id);
            is_stale = std::mem::replace(&mut self.found.truths[id.index()], truth) != truth;
        }
        self.changed.iter_mut().for_each(|changed| changed.values[id.index()] = is_stale);
    }

    fn enter(&mut self, block: BlockId) -> Predicate {
        let incoming = &self.ssa[self.ssa[block].incoming];
        match (self.loops[block.index()], self.ssa[block].rejoins) {
            _ if block == Ssa::ENTRY => Predicate::TRUE,
            (Some(repeat), _) => self.found.algebra.and(self.found.edge(incoming[0]), repeat.recurrence),
            (None, Some(start)) => self.found.block(start),
            (None, None) if incoming.len() == 1 => self.found.edge(incoming[0]),
            (None, None) => {
                self.found.algebra.any(&incoming.iter().map(|&edge| self.found.edge(edge)).collect::<Vec<_>>())
            }
        }
    }

    fn leave(&mut self, block: BlockId) {
        let (ssa, executable) = (self.ssa, &self.constants.executable);
        let selector = ssa[block].selector.filter(|&selector| self.constants.exact(selector).is_none());
        for edge in ssa[block].outgoing.ids().filter(|&edge| executable.edge(edge)) {
            let condition = match (selector, ssa[edge].label) {
                (None, _) => Predicate::TRUE,
                (Some(selector), Some(Scalar::Bool(value))) => self.found.truths[selector.index()].negated_if(!value),
                (Some(selector), Some(label)) => self.is_case(selector, label),
                (Some(selector), None) => {
                    let labels = ssa[block].outgoing.ids().filter_map(|other| ssa[other].label);
                    let cases: Vec<_> = labels.map(|label| self.is_case(selector, label)).collect();
                    !self.found.algebra.any(&cases)
                }
            };
            let predicate = self.found.algebra.and(self.found.block(block), condition);
            let old = std::mem::replace(&mut self.found.edges[edge.index()], predicate);
            self.changed.iter_mut().for_each(|changed| changed.edges[edge.index()] = old != predicate);
        }
    }

    /// Whether a block is the header of a loop that may repeat, and if so whether that is still treated with hope.
    pub fn optimism(&self, block: BlockId) -> Option<bool> {
        self.loops[block.index()].map(|repeat| repeat.is_optimistic)
    }

    /// Whether each boolean comes round the back edge with the meaning that the header gave it.
    fn converges(&mut self, header: BlockId) -> bool {
        let ssa = self.ssa;
        let phis = ssa.values_in(header).take_while(|&id| matches!(ssa[id].op, Op::Phi));
        let mut flags = phis.filter(|&phi| ssa[phi].ty == ScalarType::Bool);
        self.optimism(header) != Some(true)
            || flags.all(|phi| {
                ssa.arrivals(phi).skip(1).all(|(back, operand)| {
                    let differs = self.differ(self.found.truths[phi.index()], self.found.truths[operand.index()]);
                    !self.found.algebra.can_both_hold(self.found.edge(back), differs)
                })
            })
    }
}
