//! The current value of each component of each variable, and the log that undoes changes to them.

use super::Builder;
use crate::ssa::layout::Leaf;
use crate::ssa::{BlockId, Holder, Op, Ssa, ValueId};
use crate::tree::{Precision, ScalarType, Storage, VariableId};

#[derive(Default)]
pub struct Slots {
    all: Vec<Slot>,
    /// Each slot that has changed, once for each join, with what it held before.
    log: Vec<(usize, Option<ValueId>, usize)>,
    /// Each change to a slot, undone or not: its block, the old value, and the slot's entry before it.
    history: Vec<(BlockId, Option<ValueId>, u32)>,
    /// Only derivatives need the history.
    pub keeps_history: bool,
}

#[derive(Clone, Copy)]
struct Slot {
    /// `None` until it is first touched, so that a large uniform costs only what is read of it.
    value: Option<ValueId>,
    holder: Holder,
    leaf: Leaf,
    birth: BlockId,
    /// The length of the log just after its latest entry.
    logged: usize,
    /// Likewise for the history.
    latest: u32,
}

/// A state of the slots to go back to. Slots made after it are of no concern.
#[derive(Clone, Copy)]
pub struct Checkpoint {
    log: usize,
    slots: usize,
}

/// Where a scope starts.
#[derive(Clone, Copy)]
pub struct Scope {
    slots: usize,
    live: usize,
}

impl Slots {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { log: self.log.len(), slots: self.all.len() }
    }

    pub fn holder(&self, slot: usize) -> Holder {
        self.all[slot].holder
    }

    pub fn format(&self, slot: usize) -> (ScalarType, Option<Precision>) {
        (self.all[slot].leaf.ty, self.all[slot].leaf.precision)
    }

    /// The slots that differ from a checkpoint, with their values now.
    pub fn changes(&self, since: Checkpoint) -> impl Iterator<Item = (usize, ValueId)> {
        let entries = (since.log + 1..).zip(&self.log[since.log..]);
        let latest =
            entries.filter(move |&(length, &(slot, ..))| slot < since.slots && self.all[slot].logged == length);
        latest.filter_map(|(_, &(slot, ..))| Some((slot, self.all[slot].value?)))
    }

    /// The changes to a slot, latest first: each with the block that made it, and what the slot held before.
    pub fn past(&self, slot: usize) -> impl Iterator<Item = (BlockId, Option<ValueId>)> {
        let entry = |length: u32| self.history.get((length as usize).wrapping_sub(1));
        std::iter::successors(entry(self.all[slot].latest), move |later| entry(later.2))
            .map(|&(block, old, _)| (block, old))
    }

    /// The block in which a slot was made.
    pub fn birth(&self, slot: usize) -> BlockId {
        self.all[slot].birth
    }

    #[inline]
    fn replace(&mut self, slot: usize, value: Option<ValueId>, block: BlockId) {
        let slot = &mut self.all[slot];
        if self.keeps_history {
            self.history.push((block, slot.value, slot.latest));
            slot.latest = self.history.len() as u32;
        }
        slot.value = value;
    }

    pub fn entries_since(&self, since: Checkpoint) -> usize {
        self.log.len() - since.log
    }

    pub fn undo(&mut self, to: Checkpoint, next_block: BlockId) {
        while self.log.len() > to.log
            && let Some((slot, value, logged)) = self.log.pop()
        {
            self.replace(slot, value, next_block);
            self.all[slot].logged = logged;
        }
    }
}

impl Builder<'_> {
    pub(super) fn open_scope(&self) -> Scope {
        Scope { slots: self.slots.all.len(), live: self.live.len() }
    }

    pub(super) fn close_scope(&mut self, scope: Scope) {
        self.slots.all.truncate(scope.slots);
        for variable in self.live.drain(scope.live..) {
            self.bases.remove(variable);
        }
    }

    /// Makes the slots of a variable or a result, and gives the first.
    pub(super) fn allocate(&mut self, holder: Holder) -> usize {
        let (base, (ty, precision)) = (self.slots.all.len(), self.holder_type(holder));
        let birth = self.block.unwrap_or(Ssa::ENTRY);
        self.layouts.leaves(ty, precision, Some(0), &mut |leaf| {
            self.slots.all.push(Slot { value: None, holder, leaf, birth, logged: 0, latest: 0 })
        });
        self.charge(self.slots.all.len() - base);
        if let Holder::Variable(variable) = holder {
            self.bases.insert(variable, base);
            self.live.push(variable);
        }
        base
    }

    /// Moves the values from `start` up on the stack into new slots, and gives the first.
    pub(super) fn spill(&mut self, start: usize) -> usize {
        let base = self.slots.all.len();
        for value in self.stack.drain(start..) {
            let leaf = Leaf { ty: self.ssa[value].ty, precision: self.ssa[value].precision, component: None };
            self.slots.all.push(Slot {
                value: Some(value),
                holder: Holder::Temporary,
                leaf,
                birth: Ssa::ENTRY,
                logged: 0,
                latest: 0,
            });
        }
        base
    }

    /// Makes slots for a result that different paths supply.
    pub(super) fn temporary(&mut self, width: usize, (ty, precision): (ScalarType, Option<Precision>)) -> usize {
        let slot = Slot {
            value: None,
            holder: Holder::Temporary,
            leaf: Leaf { ty, precision, component: None },
            birth: Ssa::ENTRY,
            logged: 0,
            latest: 0,
        };
        self.slots.all.extend(std::iter::repeat_n(slot, width));
        self.slots.all.len() - width
    }

    pub(super) fn slots_of(&self, variable: VariableId) -> std::ops::Range<usize> {
        self.bases.get(variable).map_or(0..0, |&base| base..base + self.layouts.width(self.tree[variable].ty))
    }

    #[inline]
    pub(super) fn get(&mut self, slot: usize) -> ValueId {
        self.slots.all[slot].value.unwrap_or_else(|| {
            let value = self.initial_value(slot);
            self.slots.all[slot].value = Some(value);
            value
        })
    }

    #[inline]
    pub(super) fn set(&mut self, slot: usize, value: ValueId) {
        let Slot { value: old, logged, .. } = self.slots.all[slot];
        if self.targets.last().is_some_and(|target| slot < target.checkpoint.slots && logged <= target.checkpoint.log) {
            self.slots.log.push((slot, old, logged));
            self.slots.all[slot].logged = self.slots.log.len();
        }
        self.slots.replace(slot, Some(value), self.current_block());
        self.note_write(slot, value);
    }

    /// What a slot holds before any code of this form has written it.
    fn initial_value(&mut self, slot: usize) -> ValueId {
        let (Slot { holder, leaf, .. }, tree) = (self.slots.all[slot], self.tree);
        let Holder::Variable(id) = holder else {
            return self.add_to_entry(Op::Undefined(holder), self.slots.format(slot));
        };
        let (variable, is_main) = (&tree[id], Some(self.ssa.function) == tree.main());
        let known = variable
            .value
            .or_else(|| tree.value_list(variable.initializer.filter(|_| variable.storage == Storage::Global)?));
        let op = match (variable.storage, known.filter(|_| is_main || !variable.is_written)) {
            (_, Some(known)) => {
                let Some(component) = leaf.component else {
                    return self.add_to_entry(Op::Blend, self.slots.format(slot));
                };
                let literal = self.literal(tree[known][component as usize]);
                if variable.storage == Storage::Const {
                    return literal;
                }
                // A global rounds its initialiser to its own precision.
                let stored = self.add(Op::Store(holder, variable.span), &[literal], self.slots.format(slot));
                self.ssa.values[stored].block = Ssa::ENTRY;
                return stored;
            }
            (Storage::Uniform | Storage::BlockMember | Storage::Input, _) => Op::Input(id, leaf.component),
            (Storage::Local, _) => Op::Undefined(holder),
            _ if is_main => Op::Undefined(holder),
            _ => Op::Outside(holder),
        };
        self.add_to_entry(op, self.slots.format(slot))
    }
}
