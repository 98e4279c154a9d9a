//! What a derivative sees of the pixels around this one.
//!
//! They run in step. One that has left this path waits at a join, and its variables keep what they held when it left.

use super::Builder;
use crate::arena::List;
use crate::ssa::effects::Effects;
use crate::ssa::{EdgeId, Holder, Op, ValueId};
use crate::tree::{ExprId, Scalar, ScalarType};

const UNTYPED: (ScalarType, Option<crate::tree::Precision>) = (ScalarType::Int, None);

#[derive(Default)]
pub struct Watch {
    /// How many arguments of derivatives are being evaluated.
    depth: usize,
    /// The slots that such arguments have read, of variables that change.
    slots: Vec<usize>,
    /// For each enclosing loop, a phi for what the pixels hold that left it on an earlier trip.
    lagging: Vec<ValueId>,
}

impl Builder<'_> {
    #[inline]
    pub(super) fn get_watched(&mut self, slot: usize) -> ValueId {
        if self.watch.depth > 0 && matches!(self.slots.holder(slot), Holder::Variable(id) if self.tree[id].is_written) {
            self.watch.slots.push(slot);
        }
        self.get(slot)
    }

    /// Evaluates the argument of a derivative.
    pub(super) fn with_neighbors(&mut self, argument: ExprId) {
        let (start, watched) = (self.stack.len(), self.watch.slots.len());
        self.watch.depth += 1;
        self.expr(argument);
        self.watch.depth -= 1;
        let mut others = self.parked(watched, false);
        others.extend(self.watch.lagging.iter().filter(|_| self.watch.slots.len() > watched));
        let others = (!others.is_empty()).then(|| self.add(Op::Blend, &others, UNTYPED));
        for at in start..self.stack.len() {
            let operands = [self.stack[at], others.unwrap_or(self.stack[at])];
            self.stack[at] = self.add_like(Op::Neighbors, &operands[..1 + usize::from(others.is_some())], 0);
        }
        self.record(argument, false, start);
    }

    /// What the waiting pixels hold in the watched slots from number `first` on, with or without what this pixel holds.
    fn parked(&mut self, first: usize, with_own: bool) -> Vec<ValueId> {
        let mut slots: Vec<_> =
            self.watch.slots[first..].iter().copied().filter(|&slot| slot < self.slots.len()).collect();
        if slots.is_empty() || self.is_full() {
            return Vec::new();
        }
        slots.sort_unstable();
        slots.dedup();
        let (mut departures, mut held, mut others) = (self.departures(), Vec::new(), Vec::new());
        departures.sort_unstable_by_key(|&block| std::cmp::Reverse(block));
        departures.dedup();
        for slot in slots {
            let (now, mut work) = (self.get(slot), departures.len());
            let (mut past, mut value) = (self.slots.past(slot).peekable(), Some(now));
            for &departure in &departures {
                while let Some((_, old)) = past.next_if(|&(block, _)| block > departure) {
                    (value, work) = (old, work + 1);
                }
                held.extend(value.filter(|&value| with_own || value != now).map(|value| (departure, value)));
            }
            drop(past);
            self.charge(work);
            // A caller may have left some pixels behind.
            if Some(self.ssa.function) != self.tree.main() {
                others.push(self.add(Op::Outside(self.slots.holder(slot)), &[], UNTYPED));
            }
        }
        others.extend(held.into_iter().map(|(block, value)| self.add_like(Op::Parked(block), &[value], 0)));
        others
    }

    /// In a loop's header, adds the phi for the pixels that leave the loop early. Gives the number of watched slots.
    pub(super) fn open_lagging(&mut self, effects: &Effects) -> Option<usize> {
        self.block.filter(|_| effects.derives)?;
        let nothing = self.literal(Scalar::Int(0));
        let phi = self.add(Op::Phi, &[nothing, nothing], UNTYPED);
        self.watch.lagging.push(phi);
        Some(self.watch.slots.len())
    }

    pub(super) fn close_lagging(&mut self, watched: Option<usize>, back: Option<EdgeId>) {
        let Some((watched, phi)) = watched.and_then(|watched| Some((watched, self.watch.lagging.pop()?))) else {
            return;
        };
        let operands: List<ValueId> = self.ssa[phi].operands;
        let Some(back) = back else { return self.ssa.values[phi].operands = operands.slice(0, 1) };
        // The latch has ended, and nothing has been built since.
        let latch = self.ssa[back].from;
        self.block = Some(latch);
        let mut parked = self.parked(watched, true);
        parked.push(phi);
        self.ssa.lists[operands.slice(1, 1).start()] = self.add(Op::Blend, &parked, UNTYPED);
        self.ssa.blocks[latch].values = self.ssa.values.since(self.ssa[latch].values.start());
        self.block = None;
    }
}
