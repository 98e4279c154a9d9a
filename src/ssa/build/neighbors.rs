//! What a derivative sees of the pixels around this one.
//!
//! They run in step. One that has left this path waits at a join, and its variables keep what they held when it left.

use super::Builder;
use crate::arena::List;
use crate::ssa::effects::Effects;
use crate::ssa::{BlockId, EdgeId, Holder, Op, ValueId};
use crate::tree::{ExprId, Precision, Scalar, ScalarType, Storage, VariableId};
use std::collections::BTreeSet;

pub const UNTYPED: (ScalarType, Option<Precision>) = (ScalarType::Int, None);

#[derive(Default)]
pub struct Watch {
    /// How many arguments of derivatives are being evaluated.
    depth: usize,
    /// The slots that such arguments have read, of variables that may differ from pixel to pixel.
    slots: Vec<usize>,
    /// For each enclosing loop, a phi for what the pixels hold that left it on an earlier trip.
    lagging: Vec<ValueId>,
}

impl Watch {
    /// Whether the code is in a loop that takes a derivative.
    pub fn is_in_loop(&self) -> bool {
        !self.lagging.is_empty()
    }
}

impl Builder<'_> {
    #[inline]
    pub(super) fn get_watched(&mut self, slot: usize) -> ValueId {
        let changes = |id: VariableId| match self.tree[id].storage {
            Storage::Local => true,
            Storage::Parameter(_) => !self.tree.has_sampler(self.tree[id].ty),
            _ => self.tree[id].is_written,
        };
        if self.watch.depth > 0 && matches!(self.slots.holder(slot), Holder::Variable(id) if changes(id)) {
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
        let mut others = self.held_by_others(&self.watched(watched));
        others.extend(self.watch.lagging.iter().filter(|_| self.watch.slots.len() > watched));
        let others = (!others.is_empty()).then(|| self.add(Op::Blend, &others, UNTYPED));
        for at in start..self.stack.len() {
            let operands = [self.stack[at], others.unwrap_or(self.stack[at])];
            self.stack[at] = self.add_like(Op::Neighbors, &operands[..1 + usize::from(others.is_some())], 0);
        }
        self.record(argument, false, start);
    }

    /// The watched slots from number `first` on that still exist, each once.
    fn watched(&self, first: usize) -> Vec<usize> {
        let exists = |&slot: &usize| slot < self.slots.len() && !self.is_full();
        let mut slots: Vec<_> = self.watch.slots[first..].iter().copied().filter(exists).collect();
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// What other pixels may hold in some slots, if that is not what this one holds.
    fn held_by_others(&mut self, slots: &[usize]) -> Vec<ValueId> {
        let (mut held, mut others) = (self.held_at_departures(slots, false), self.held_by_callers(slots));
        if !held.is_empty() || (self.rivals.is_in_arm() && !slots.is_empty()) {
            // A pixel that differs in one slot may choose otherwise among the rest, as in `a[i]`.
            let own: Vec<_> = slots.iter().map(|&slot| self.get(slot)).collect();
            let own = self.add(Op::Blend, &own, UNTYPED);
            held.extend(BTreeSet::from_iter(held.iter().map(|&(block, _)| (block, own))));
            others.extend(self.ask_rivals(slots, own));
        }
        others.extend(self.park(held));
        others
    }

    /// What some slots held wherever pixels left this path, with or without what they still hold.
    fn held_at_departures(&mut self, slots: &[usize], with_own: bool) -> Vec<(BlockId, ValueId)> {
        let Some(first) = slots.iter().map(|&slot| self.slots.birth(slot)).min() else { return Vec::new() };
        let (departures, mut held) = (self.departures(first), Vec::new());
        for &slot in slots {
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
        }
        held
    }

    /// A caller may have left some pixels behind.
    fn held_by_callers(&mut self, slots: &[usize]) -> Vec<ValueId> {
        let slots = if Some(self.ssa.function) == self.tree.main() { &[] } else { slots };
        slots.iter().map(|&slot| self.add(Op::Outside(self.slots.holder(slot)), &[], UNTYPED)).collect()
    }

    fn park(&mut self, held: Vec<(BlockId, ValueId)>) -> Vec<ValueId> {
        held.into_iter().map(|(block, value)| self.add_like(Op::Parked(block), &[value], 0)).collect()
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
        self.add_later_trips(self.ssa[phi].block);
        let held = self.held_at_departures(&self.watched(watched), true);
        let mut parked = self.park(held);
        parked.push(phi);
        self.ssa.lists[operands.slice(1, 1).start()] = self.add(Op::Blend, &parked, UNTYPED);
        self.ssa.blocks[latch].values = self.ssa.values.since(self.ssa[latch].values.start());
        self.block = None;
    }
}
