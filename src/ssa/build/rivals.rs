//! What the pixels in the other arms of a branch may have written, if a device runs those arms first.
//!
//! A compiler may turn `if (a) { b; return; } c;` into `if (a) b; else c;`, so all code counts until the paths have
//! met again. That code is built after the derivative that asks, which so gets its operands last.

use super::Builder;
use super::neighbors::UNTYPED;
use crate::arena::Groups;
use crate::ssa::{BlockId, Holder, Op, ValueId};

#[derive(Default)]
pub struct Rivals {
    arms: Vec<Arm>,
    /// The arms that are being built, by their index.
    open: Vec<usize>,
    questions: Vec<Question>,
    /// The values that slots have been given, in order.
    writes: Vec<(usize, Write)>,
}

struct Arm {
    branch: BlockId,
    /// How many slots there were at the branch. Other arms cannot reach later ones.
    slots: usize,
    /// Where the code starts that may run before this arm.
    rivals_from: BlockId,
}

#[derive(Clone, Copy)]
struct Write {
    /// Tells apart the variables that use one slot in turn.
    holder: Holder,
    block: BlockId,
    value: ValueId,
}

/// What one derivative needs to know of the rivals of one arm.
struct Question {
    arm: usize,
    slots: Vec<(usize, Holder)>,
    /// All that its argument reads in this pixel.
    own: ValueId,
    /// An [`Op::Parked`] that has no operands yet.
    answer: ValueId,
}

impl Rivals {
    pub fn is_in_arm(&self) -> bool {
        !self.open.is_empty()
    }
}

impl Builder<'_> {
    /// Builds one arm of the branch at the end of a block.
    pub(super) fn arm(&mut self, branch: BlockId, build: impl FnOnce(&mut Self)) {
        let index = self.rivals.arms.len();
        self.rivals.arms.push(Arm { branch, slots: self.slots.len(), rivals_from: branch });
        self.rivals.open.push(index);
        build(self);
        self.rivals.open.pop();
        self.rivals.arms[index].rivals_from = self.ssa.blocks.next_id();
    }

    /// A write matters if a derivative has asked already, or may ask later in the same loop.
    #[inline]
    pub(super) fn note_write(&mut self, slot: usize, value: ValueId) {
        if !self.rivals.questions.is_empty() || self.watch.is_in_loop() {
            let write = Write { holder: self.slots.holder(slot), block: self.current_block(), value };
            self.rivals.writes.push((slot, write));
        }
    }

    /// At the end of a loop: an arm that leaves it may wait for all of its later trips.
    pub(super) fn add_later_trips(&mut self, header: BlockId) {
        let first = self.rivals.arms.iter().rposition(|arm| arm.branch < header);
        let inside = &mut self.rivals.arms[first.map_or(0, |outside| outside + 1)..];
        let work = inside.len();
        inside
            .iter_mut()
            .filter(|arm| self.ssa[arm.branch].reconverges.is_none())
            .for_each(|arm| arm.rivals_from = header);
        self.charge(work);
    }

    /// For each open arm, a value that will stand for what its rivals write to some slots.
    pub(super) fn ask_rivals(&mut self, slots: &[usize], own: ValueId) -> Vec<ValueId> {
        let mut answers = Vec::new();
        for arm in self.rivals.open.clone() {
            let Arm { branch, slots: reach, .. } = self.rivals.arms[arm];
            self.charge(slots.len());
            let slots: Vec<_> =
                slots.iter().filter(|&&slot| slot < reach).map(|&slot| (slot, self.slots.holder(slot))).collect();
            if !slots.is_empty() && !self.is_full() {
                let answer = self.add(Op::Parked(branch), &[], UNTYPED);
                self.rivals.questions.push(Question { arm, slots, own, answer });
                answers.push(answer);
            }
        }
        answers
    }

    /// Once the whole form is built.
    pub(super) fn answer_questions(&mut self) {
        let Rivals { arms, questions, writes, .. } = std::mem::take(&mut self.rivals);
        let Some(count) = questions.iter().map(|question| arms[question.arm].slots).max() else { return };
        let writes = Groups::new(count, writes.iter().copied().filter(|&(slot, _)| slot < count));
        for Question { arm, slots, own, answer } in questions {
            let (Arm { branch, rivals_from, .. }, mut values, mut work) = (&arms[arm], Vec::new(), 0);
            for (slot, holder) in slots {
                let all = writes.get(slot);
                let later = all[all.partition_point(|write| write.block < *rivals_from)..].iter();
                for write in later.take_while(|write| self.ssa[*branch].reconverges.is_none_or(|end| write.block < end))
                {
                    values.extend((write.holder == holder).then_some(write.value));
                    work += 1;
                }
            }
            self.charge(work - values.len());
            if self.is_full() {
                return;
            }
            if !values.is_empty() {
                let operands = self.ssa.lists.extend(values.into_iter().chain([own]));
                (self.ssa.values[answer].operands, self.ssa.has_late_operands) = (operands, true);
            }
        }
    }
}
