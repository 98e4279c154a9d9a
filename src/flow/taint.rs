//! Follows a mark, such as being secret, from its sources through a form.
//!
//! Each value gets a predicate that holds whenever the value is marked.

use super::predicates::Scope;
use super::{Choice, Client, Facts, Predicate, Predicates, Propagator, Status};
use super::{Constants, Executable, Uniformity};
use crate::arena::List;
use crate::ssa::{BlockId, EdgeId, Op, Ssa, ValueId};
use foldhash::HashSet;

/// A value whose predicate keeps growing is taken to be marked always.
const MAX_CHANGES: u8 = 8;
/// Reading this many marks costs one step of the budget for predicates.
const OPERANDS_PER_STEP: usize = 16;

/// What makes a value marked.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Always,
    Never,
    Operands,
    /// The operand that a constant index selects.
    Selected,
}

pub struct Taint {
    pub executable: Executable,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    condition: Predicate,
    /// The number of steps from a source.
    distance: u32,
    changes: u8,
}

impl Taint {
    /// With `ends_at_discard`, a path that discards the pixel brings no marks to what follows.
    pub fn new(facts: &mut Facts, ends_at_discard: bool, origin: impl Fn(Op) -> Origin) -> Self {
        let Facts { ssa, constants, uniformity, predicates } = facts;
        let marks = vec![Mark { condition: Predicate::FALSE, distance: u32::MAX, changes: 0 }; ssa.values.len()];
        let mut spread =
            Spread { flows: Flows { ssa, constants, uniformity, predicates }, marks, origin, ends_at_discard };
        Self { executable: Propagator::run(ssa, &mut spread), marks: spread.marks }
    }

    /// Whether a value may be marked when a block runs, or `None` if the budget does not stretch to the answer.
    #[inline]
    pub fn is_marked(&self, predicates: &mut Predicates, value: ValueId, block: BlockId) -> Option<bool> {
        let condition = self.marks[value.index()].condition;
        if condition == Predicate::FALSE || !self.executable.block(block) {
            return Some(false);
        }
        let both = predicates.algebra.and(predicates.block(block), condition);
        predicates.algebra.decide(both)
    }

    /// The value that is nearest to a source, of those that may be marked when a block runs.
    #[inline]
    pub fn marked_component(&self, facts: &mut Facts, values: List<ValueId>, block: BlockId) -> Option<ValueId> {
        let values = facts.ssa[values].iter().copied();
        let marked = values.filter(|&value| self.is_marked(&mut facts.predicates, value, block) != Some(false));
        marked.min_by_key(|value| self.marks[value.index()].distance)
    }

    /// The values by which a mark can come to one in a block, from that back to a source. Their conditions can all hold
    /// together. `None` if the budget runs out.
    pub fn path(&self, facts: &mut Facts, last: ValueId, block: BlockId) -> Option<Vec<ValueId>> {
        let Facts { ssa, constants, uniformity, predicates } = facts;
        let mut waiting = vec![(last, predicates.block(block), 0)];
        let mut flows = Flows { ssa, constants, uniformity, predicates };
        let (mut path, mut seen) = (Vec::new(), HashSet::default());
        while let Some((value, context, length)) = waiting.pop() {
            let (mark, algebra) = (self.marks[value.index()], &mut flows.predicates.algebra);
            algebra.spend(1 + ssa[value].operands.len()).then_some(())?;
            if !algebra.can_both_hold(context, mark.condition) || !seen.insert((value, context)) {
                continue;
            }
            path.truncate(length);
            path.push(value);
            if mark.distance == 0 {
                return Some(path);
            }
            let known = waiting.len();
            for (edge, operand) in inflows(ssa, constants, &self.executable, value) {
                if self.marks[operand.index()].condition != Predicate::FALSE {
                    waiting.push((operand, flows.context_before(value, edge, context), path.len()));
                }
            }
            waiting[known..].sort_by_key(|&(operand, ..)| std::cmp::Reverse(self.marks[operand.index()].distance));
        }
        None
    }
}

/// The operands that can reach a value, each of a phi's with its edge.
#[inline]
fn inflows(
    ssa: &Ssa,
    constants: &Constants,
    executable: &Executable,
    id: ValueId,
) -> impl Iterator<Item = (Option<EdgeId>, ValueId)> {
    let edges = if matches!(ssa[id].op, Op::Phi) { &ssa[ssa[ssa[id].block].incoming] } else { &[][..] };
    let selected = constants.selected(ssa, id);
    ssa.operands(id).iter().enumerate().filter_map(move |(at, &operand)| {
        let edge = edges.get(at).copied();
        let is_open =
            edge.is_none_or(|edge| executable.edge(edge)) && (at == 0 || selected.is_none_or(|only| only == operand));
        is_open.then_some((edge, operand))
    })
}

/// What becomes of a condition on the way between an operand and its user.
struct Flows<'a> {
    ssa: &'a Ssa,
    constants: &'a Constants,
    uniformity: &'a Uniformity,
    predicates: &'a mut Predicates,
}

impl Flows<'_> {
    /// Forgets what need not be the same for the operand: it is from an earlier trip, or from another pixel.
    #[inline]
    fn cross(&mut self, user: ValueId, edge: Option<EdgeId>, condition: Predicate) -> Predicate {
        let (value, algebra) = (&self.ssa[user], &mut self.predicates.algebra);
        // A pixel that waits elsewhere may have left on an earlier trip, so it shares only what never changes.
        let is_shared = |scope: Scope| {
            scope.is_uniform && (scope.newest == Ssa::ENTRY || self.uniformity.divergence(value.block).is_none())
        };
        match value.op {
            Op::Phi if edge.is_some_and(|edge| self.ssa[edge].is_back()) => {
                algebra.forget(condition, |scope| scope.newest < value.block)
            }
            Op::Parked(block) if !self.uniformity.parts_at(block) || !self.constants.executable.block(block) => {
                Predicate::FALSE
            }
            Op::Neighbors | Op::Parked(_) => algebra.forget(condition, is_shared),
            _ => condition,
        }
    }

    fn by_edge(&mut self, edge: Option<EdgeId>, condition: Predicate) -> Predicate {
        let arrival = edge.map_or(Predicate::TRUE, |edge| self.predicates.arrival(self.ssa, edge));
        self.predicates.algebra.and(arrival, condition)
    }

    /// The condition for a user to be marked, from that for an operand.
    #[inline]
    fn forwards(&mut self, user: ValueId, edge: Option<EdgeId>, condition: Predicate) -> Predicate {
        let condition = self.by_edge(edge, condition);
        self.cross(user, edge, condition)
    }

    fn context_before(&mut self, user: ValueId, edge: Option<EdgeId>, context: Predicate) -> Predicate {
        let context = self.cross(user, edge, context);
        self.by_edge(edge, context)
    }
}

struct Spread<'a, F> {
    flows: Flows<'a>,
    marks: Vec<Mark>,
    origin: F,
    ends_at_discard: bool,
}

impl<F: Fn(Op) -> Origin> Spread<'_, F> {
    fn gather(&mut self, flow: &Propagator, id: ValueId) -> (Predicate, u32) {
        let (ssa, constants) = (flow.ssa, self.flows.constants);
        // In a loop, marks may come to one operand at a time, and each has them all read again.
        let algebra = &mut self.flows.predicates.algebra;
        if !algebra.spend(ssa[id].operands.len() / OPERANDS_PER_STEP) {
            algebra.gave_up = true;
            return (Predicate::TRUE, u32::MAX);
        }
        // Most values take every operand as it is.
        if matches!(ssa[id].op, Op::Store(..) | Op::Compute(_)) {
            let marks = ssa.operands(id).iter().map(|operand| self.marks[operand.index()]);
            return marks.fold((Predicate::FALSE, u32::MAX), |(condition, distance), mark| {
                (
                    self.flows.predicates.algebra.or(condition, mark.condition),
                    distance.min(mark.distance.saturating_add(1)),
                )
            });
        }
        let inflows =
            || inflows(ssa, constants, &flow.executable, id).map(|(edge, operand)| (edge, self.marks[operand.index()]));
        let distance = inflows().map(|(_, mark)| mark.distance.saturating_add(1)).min().unwrap_or(u32::MAX);
        // Which edge a mark comes by is of no account if it comes by all.
        let is_same_join = |first: Predicate| {
            inflows().all(|(edge, mark)| mark.condition == first && edge.is_some_and(|edge| !ssa[edge].is_back()))
        };
        if let Some(first) = inflows().next().map(|(_, mark)| mark.condition).filter(|&first| is_same_join(first)) {
            return (first, distance);
        }
        let mut condition = Predicate::FALSE;
        for (edge, mark) in inflows().filter(|(_, mark)| mark.condition != Predicate::FALSE) {
            let own = self.flows.forwards(id, edge, mark.condition);
            condition = self.flows.predicates.algebra.or(condition, own);
        }
        (condition, distance)
    }
}

impl<F: Fn(Op) -> Origin> Client for Spread<'_, F> {
    #[inline]
    fn visit(&mut self, flow: &mut Propagator, id: ValueId) -> Status {
        let is_marked = |operand: &ValueId| self.marks[operand.index()].condition != Predicate::FALSE;
        let (mut condition, distance) = match (self.origin)(flow.ssa[id].op) {
            Origin::Always => (Predicate::TRUE, 0),
            Origin::Operands if flow.ssa.operands(id).iter().any(is_marked) => self.gather(flow, id),
            Origin::Selected if self.flows.constants.selected(flow.ssa, id).is_some() => self.gather(flow, id),
            Origin::Operands | Origin::Selected | Origin::Never => return Status::NotInteresting,
        };
        let (old, algebra) = (self.marks[id.index()], &mut self.flows.predicates.algebra);
        // A formula that goes round a loop grows each time, even once it says nothing new.
        let is_header_phi = matches!(flow.ssa[id].op, Op::Phi) && flow.ssa[flow.ssa[id].block].latch.is_some();
        if condition == old.condition || (is_header_phi && !algebra.can_both_hold(condition, !old.condition)) {
            return Status::NotInteresting;
        }
        if old.changes >= MAX_CHANGES {
            (condition, algebra.gave_up) = (Predicate::TRUE, true);
        }
        self.marks[id.index()] = Mark { condition, distance: distance.min(old.distance), changes: old.changes + 1 };
        if condition == Predicate::TRUE { Status::Varying } else { Status::Interesting }
    }

    fn choose(&mut self, flow: &mut Propagator, block: BlockId) -> Choice {
        if self.ends_at_discard && flow.ssa[block].discards {
            Choice::None
        } else {
            self.flows.constants.choice(flow.ssa, block)
        }
    }
}
