//! What a derivative sees of the pixels around this one.
//!
//! They run in step. One that has left this path waits at a join, and its variables keep what they held when it left.

use super::Builder;
use crate::arena::List;
use crate::ssa::effects::Effects;
use crate::ssa::tails::Tails;
use crate::ssa::{BlockId, EdgeId, Holder, Op, ValueId};
use crate::tree::{Case, ExprId, FunctionId, Scalar, ScalarType, Stmt, StmtId, Storage, VariableId};
use foldhash::HashMap;
use std::collections::BTreeSet;

const UNTYPED: (ScalarType, Option<crate::tree::Precision>) = (ScalarType::Int, None);

#[derive(Default)]
pub struct Watch {
    /// How many arguments of derivatives are being evaluated.
    depth: usize,
    /// The slots that such arguments have read, of variables that may differ from pixel to pixel.
    slots: Vec<usize>,
    /// For each enclosing loop, a phi for what the pixels hold that left it on an earlier trip.
    lagging: Vec<ValueId>,
    /// The enclosing branches that have arms still to be built, which a device may run first.
    rivals: Vec<Rivals>,
    /// Found when a derivative first asks.
    tails: HashMap<FunctionId, Tails>,
}

struct Rivals {
    branch: BlockId,
    function: Option<FunctionId>,
    arms: Arms,
    /// Found when a derivative first asks.
    writes: Option<Vec<VariableId>>,
}

/// The arms that are still to be built, with the statement that they belong to.
#[derive(Clone, Copy)]
pub enum Arms {
    Else(StmtId, List<Stmt>),
    Cases(StmtId, List<Case>),
    Operand(Option<ExprId>),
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
        let mut others = self.parked(watched, false);
        others.extend(self.watch.lagging.iter().filter(|_| self.watch.slots.len() > watched));
        let others = (!others.is_empty()).then(|| self.add(Op::Blend, &others, UNTYPED));
        for at in start..self.stack.len() {
            let operands = [self.stack[at], others.unwrap_or(self.stack[at])];
            self.stack[at] = self.add_like(Op::Neighbors, &operands[..1 + usize::from(others.is_some())], 0);
        }
        self.record(argument, false, start);
    }

    /// Builds code that other pixels pass by for `arms` at the end of the block `branch`.
    pub(super) fn beside(&mut self, branch: BlockId, arms: Arms, build: impl FnOnce(&mut Self)) {
        self.watch.rivals.push(Rivals { branch, function: self.frame.function, arms, writes: None });
        build(self);
        self.watch.rivals.pop();
    }

    /// The branches whose other arms may write a variable.
    fn rival_writers(&mut self, holder: Holder) -> Vec<BlockId> {
        let Holder::Variable(variable) = holder else { return Vec::new() };
        let (tree, summaries, mut work, mut branches) = (self.tree, self.summaries, 0, Vec::new());
        let mut writes_of = |statements, expr: Option<ExprId>| {
            let effects = summaries.of_code(tree, statements, expr);
            work += effects.size + effects.mentions.len();
            effects.writes
        };
        for Rivals { branch, function, arms, writes } in &mut self.watch.rivals {
            let writes = writes.get_or_insert_with(|| match *arms {
                Arms::Else(_, statements) => writes_of(statements, None),
                Arms::Operand(expr) => writes_of(List::EMPTY, expr),
                Arms::Cases(_, cases) => {
                    let all: BTreeSet<_> = tree[cases].iter().flat_map(|case| writes_of(case.body, None)).collect();
                    all.into_iter().collect()
                }
            });
            let mut is_written = writes.binary_search(&variable).is_ok();
            if let (Arms::Else(statement, _) | Arms::Cases(statement, _), Some(function)) = (*arms, *function) {
                let tails = self.watch.tails.entry(function).or_insert_with(|| Tails::new(tree, summaries, function));
                is_written |= tails.writes(statement, variable);
            }
            branches.extend(is_written.then_some(*branch));
        }
        self.charge(work + self.watch.rivals.len());
        branches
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
        for &slot in &slots {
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
            let holder = self.slots.holder(slot);
            for branch in self.rival_writers(holder) {
                held.push((branch, self.add(Op::Outside(holder), &[], UNTYPED)));
            }
            // A caller may have left some pixels behind.
            if Some(self.ssa.function) != self.tree.main() {
                others.push(self.add(Op::Outside(holder), &[], UNTYPED));
            }
        }
        // A pixel that differs in one slot may choose otherwise among the rest, as in `a[i]`.
        if !held.is_empty() {
            let own: Vec<_> = slots.iter().map(|&slot| self.get(slot)).collect();
            let own = self.add(Op::Blend, &own, UNTYPED);
            held.extend(BTreeSet::from_iter(held.iter().map(|&(block, _)| (block, own))));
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
