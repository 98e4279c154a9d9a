//! Loops.

use super::Builder;
use crate::ssa::effects::Effects;
use crate::ssa::{BlockId, EdgeId, Op, Operation, ValueId};
use crate::tree::evaluate::{Folder, Machine};
use crate::tree::{ExprId, ExprKind, Loop, LoopKind, Scalar, Type};

/// Unrolling tells apart the elements that a loop visits, and the trips that it tests for. Longer loops seldom need that.
const MAX_UNROLLED: usize = 16;
/// How many variables and parameters a loop's bound is followed through.
const MAX_COPIES: usize = 4;

/// The header of a loop whose back edge is still to come.
pub struct Header {
    block: Option<BlockId>,
    phis: Vec<(usize, ValueId)>,
}

impl Builder<'_> {
    pub(super) fn repeat(&mut self, repeat: &Loop) {
        let (scope, outer) = (self.open_scope(), self.frame);
        self.statements(repeat.initializer);
        let effects =
            Box::new(self.summaries.of_code(self.tree, repeat.body, repeat.condition.into_iter().chain(repeat.step)));
        self.charge(effects.size + effects.mentions.len());
        self.hoist(effects.stale.iter().copied());
        self.frame.on_break = self.open_target();
        if repeat.kind != LoopKind::Do {
            let onward = self.test(repeat.condition);
            self.enter(onward);
        }
        for _ in 0..self.trips_to_unroll(repeat, &effects) {
            let onward = self.trip(repeat);
            self.enter(onward);
        }
        let header = self.open_loop(&effects);
        let lagging = self.open_lagging(&effects);
        let back = self.trip(repeat);
        self.close_lagging(lagging, back);
        self.close_loop(header, back);
        self.join();
        self.frame = outer;
        self.close_scope(scope);
    }

    /// Builds the body, the step and the test, and gives the edge that goes on.
    fn trip(&mut self, repeat: &Loop) -> Option<EdgeId> {
        self.frame.on_continue = self.open_target();
        self.scope(repeat.body);
        self.join();
        self.block?;
        repeat.step.inspect(|&step| self.for_effects(step));
        self.test(repeat.condition)
    }

    fn test(&mut self, condition: Option<ExprId>) -> Option<EdgeId> {
        // A missing condition is `true`, so that every function has a path to its end, if only a dead one.
        let condition = match condition {
            Some(condition) => self.scalar(condition),
            None => self.literal(Scalar::Bool(true)),
        };
        let [onward, out] = self.branch(condition);
        self.send(out, self.frame.on_break);
        onward
    }

    /// Starts a header with a phi for each slot that the loop may write.
    pub(super) fn open_loop(&mut self, effects: &Effects) -> Header {
        let Some(entry) = self.end_with_jump() else { return Header { block: None, phis: Vec::new() } };
        let block = Some(self.start_block([entry, entry]));
        let mut variables = [&effects.writes[..], &effects.stale].concat();
        variables.sort_unstable();
        variables.dedup();
        let mut phis = Vec::new();
        for variable in variables {
            for slot in self.slots_of(variable) {
                let before = self.get(slot);
                let phi = self.add(Op::Phi, &[before, before], self.slots.format(slot));
                self.set(slot, phi);
                phis.push((slot, phi));
            }
        }
        Header { block, phis }
    }

    pub(super) fn close_loop(&mut self, header: Header, back: Option<EdgeId>) {
        let Some(block) = header.block else { return };
        let incoming = self.ssa[block].incoming;
        let Some(back) = back else {
            self.ssa.blocks[block].incoming = incoming.slice(0, 1);
            return header
                .phis
                .iter()
                .for_each(|&(_, phi)| self.ssa.values[phi].operands = self.ssa[phi].operands.slice(0, 1));
        };
        self.ssa.incoming[incoming.slice(1, 1).start()] = back;
        self.ssa.edges[back].to = block;
        self.ssa.blocks[block].latch = Some(self.ssa[back].from);
        for (slot, phi) in header.phis {
            let second = self.ssa[phi].operands.slice(1, 1).start();
            self.ssa.lists[second] = self.get(slot);
        }
    }

    /// Any number is correct, since the loop proper still follows the unrolled trips.
    fn trips_to_unroll(&mut self, repeat: &Loop, effects: &Effects) -> usize {
        let trips = self.count_trips(repeat, effects).unwrap_or(0);
        let Some(rest) = self.expansion.checked_sub(trips * effects.size) else { return 0 };
        self.expansion = rest;
        trips
    }

    /// How often a short loop of the form `for (…; i < 4; i++)` runs, if its trips are worth telling apart.
    fn count_trips(&mut self, repeat: &Loop, effects: &Effects) -> Option<usize> {
        let tree = self.tree;
        let ExprKind::Binary(comparison, counter, bound) = tree[repeat.condition?].kind else { return None };
        (effects.selects || effects.tested.contains(&tree.root_variable(counter)?)).then_some(())?;
        let (mut value, bound, mut folder) = (self.plain_value(counter)?, self.plain_value(bound)?, Folder::default());
        let (op, amount) = match tree[repeat.step?].kind {
            ExprKind::PreStep(op, _) | ExprKind::PostStep(op, _) => (op, Scalar::one(value.ty())),
            ExprKind::Assign(Some(op), _, amount) => {
                (op, self.plain_value(amount).filter(|amount| amount.ty() == value.ty())?)
            }
            _ => return None,
        };
        (0..=MAX_UNROLLED).take_while(|_| comparison.is_comparison()).find(|_| {
            let goes_on = folder.compute(Operation::Binary(comparison), &[value, bound]);
            value = folder.compute(Operation::Binary(op), &[value, amount]);
            goes_on == Scalar::Bool(false)
        })
    }

    /// The number that a constant is, or that a variable has been given as a literal.
    fn plain_value(&mut self, id: ExprId) -> Option<Scalar> {
        let is_number = matches!(self.tree[id].ty, Type::INT | Type::UINT | Type::FLOAT);
        let ExprKind::Variable(variable) = is_number.then_some(self.tree[id].kind)? else {
            return Some(self.tree.value(id)?[0]);
        };
        let mut value = self.get(self.slots_of(variable).next()?);
        for _ in 0..MAX_COPIES {
            match self.ssa[value].op {
                Op::Constant(number) => return Some(number),
                Op::Store(..) => value = self.ssa.operands(value)[0],
                _ => break,
            }
        }
        None
    }
}
