//! Booleans as predicates.

use super::passes::Pass;
use super::{Atom, Predicate, Relation, Scope, Term};
use crate::flow::Known;
use crate::options::Version;
use crate::ssa::{Op, Operation, ValueId};
use crate::tree::{BinaryOp, Builtin, Precision, Scalar, ScalarType, UnaryOp};
use foldhash::HashMap;

/// How deep two computations are compared to see that they are the same.
const MAX_DEPTH: usize = 8;
/// How many values a test against a constant may look at, to find the paths that set its operand to constants.
const MAX_ALTERNATIVES: usize = 32;

/// Names equal computations by the first of them.
#[derive(Default)]
pub struct Numbering {
    numbers: HashMap<ValueId, (ValueId, Scope)>,
    firsts: HashMap<Computation, ValueId>,
}

/// An operation, or none for a choice by index, with its format and operands.
type Computation = (Option<Operation>, (ScalarType, Option<Precision>), Vec<Term>);

impl Pass<'_> {
    /// The condition under which a boolean is true, given that it is computed.
    pub(super) fn truth(&mut self, id: ValueId) -> Predicate {
        let (value, operands, root) = (&self.ssa[id], self.ssa.operands(id), self.constants.root(id));
        let of = |at: usize| self.found.truths[operands[at].index()];
        if let Some(known) = self.constants.exact(id) {
            return Predicate::FALSE.negated_if(known == Scalar::Bool(true));
        }
        match value.op {
            _ if root != id && self.ssa[root].ty == ScalarType::Bool => self.found.truths[root.index()],
            Op::Phi => match self.optimism(value.block) {
                Some(true) => of(0),
                Some(false) => self.flag(id),
                None => self
                    .by_arrival(id, |pass, operand| Some(pass.found.truths[operand.index()]))
                    .unwrap_or(Predicate::TRUE),
            },
            Op::Compute(Operation::Unary(UnaryOp::Not)) => !of(0),
            Op::Compute(Operation::Function(function @ (Builtin::Any | Builtin::All), _)) => {
                let is_any = function == Builtin::Any;
                let parts: Vec<_> = (0..operands.len()).map(|at| of(at).negated_if(is_any)).collect();
                self.found.algebra.all(&parts).negated_if(is_any)
            }
            Op::Compute(Operation::Binary(op)) if self.ssa[operands[0]].ty == ScalarType::Bool => {
                self.differ(of(0), of(1)).negated_if(op == BinaryOp::Equal)
            }
            Op::Compute(Operation::Binary(op)) => self.compare(operands[0], relation(op), operands[1], value.precision),
            Op::Compute(Operation::Convert(_)) => {
                let zero = Known::exactly(Scalar::zero(self.ssa[operands[0]].ty));
                !self.against(operands[0], Relation::EQUAL, zero, value.precision)
            }
            _ => self.flag(id),
        }
    }

    pub(super) fn differ(&mut self, a: Predicate, b: Predicate) -> Predicate {
        let algebra = &mut self.found.algebra;
        let (first, second) = (algebra.and(a, !b), algebra.and(!a, b));
        algebra.or(first, second)
    }

    pub(super) fn is_case(&mut self, selector: ValueId, label: Scalar) -> Predicate {
        self.against(selector, Relation::EQUAL, Known::exactly(label), self.ssa[selector].precision)
    }

    fn flag(&mut self, id: ValueId) -> Predicate {
        let (number, scope) = self.number(id, MAX_DEPTH);
        self.found.algebra.symbol(Atom::Flag(number), ScalarType::Bool, scope)
    }

    /// The condition that a test holds of whichever operand of a phi arrives.
    fn by_arrival(
        &mut self,
        phi: ValueId,
        mut test: impl FnMut(&mut Self, ValueId) -> Option<Predicate>,
    ) -> Option<Predicate> {
        let (ssa, mut cases) = (self.ssa, Vec::new());
        for (edge, operand) in self.constants.executable.arrivals(ssa, phi) {
            let (holds, arrival) = (test(self, operand)?, self.found.arrival(ssa, edge));
            cases.push(self.found.algebra.and(arrival, holds));
        }
        Some(self.found.algebra.any(&cases))
    }

    fn compare(
        &mut self,
        left: ValueId,
        relation: Relation,
        right: ValueId,
        precision: Option<Precision>,
    ) -> Predicate {
        // Two computed bounds that the host finds equal may differ on a device, so only a literal may be inexact.
        let bound = |id| Some(self.literal(id)?.rounded(precision, self.ssa.version));
        match (bound(left), bound(right)) {
            (_, Some(bound)) => self.against(left, relation, bound, precision),
            (Some(bound), _) => self.against(right, relation.mirrored(), bound, precision),
            (None, None) => {
                let [(a, first), (b, second)] = [left, right].map(|operand| self.number(operand, MAX_DEPTH));
                // Only a float that is not a number differs from itself.
                let holds = relation.allows(Relation::EQUAL);
                if a == b && (self.ssa[a].ty != ScalarType::Float || holds == relation.allows(Relation::UNORDERED)) {
                    return Predicate::FALSE.negated_if(holds);
                }
                let relation = if a <= b { relation } else { relation.mirrored() };
                self.symbol(a.min(b), relation, Term::Value(a.max(b)), precision, first.and(second))
            }
        }
    }

    /// An exact constant, or a copy of one.
    fn literal(&self, id: ValueId) -> Option<Known> {
        let is_copy = |&id: &ValueId| matches!(self.ssa[id].op, Op::Store(..));
        let originals = std::iter::successors(Some(id), |id| is_copy(id).then(|| self.ssa.operands(*id)[0]));
        self.constants.known(id).filter(|_| originals.take(MAX_DEPTH).any(|id| self.constants.exact(id).is_some()))
    }

    fn against(&mut self, id: ValueId, relation: Relation, bound: Known, precision: Option<Precision>) -> Predicate {
        self.by_paths(id, relation, bound, precision, &mut { MAX_ALTERNATIVES }).unwrap_or_else(|| {
            let (number, scope) = self.number(id, MAX_DEPTH);
            self.symbol(number, relation, Term::constant(bound), precision, scope)
        })
    }

    /// Decides a test of a value that each path sets to a constant.
    fn by_paths(
        &mut self,
        id: ValueId,
        relation: Relation,
        bound: Known,
        precision: Option<Precision>,
        room: &mut usize,
    ) -> Option<Predicate> {
        *room = room.checked_sub(1)?;
        let id = self.constants.root(id);
        let (value, operands) = (&self.ssa[id], self.ssa.operands(id));
        let precision = value.precision.map_or(precision, |own| Some(precision.map_or(own, |outer| own.min(outer))));
        if let Some(known) = self.constants.known(id) {
            return decide(known.rounded(precision, self.ssa.version), relation, bound);
        }
        match value.op {
            Op::Store(..) | Op::Chosen => self.by_paths(operands[0], relation, bound, precision, room),
            Op::Phi if self.optimism(value.block).is_none() => {
                self.by_arrival(id, |pass, operand| pass.by_paths(operand, relation, bound, precision, room))
            }
            Op::Compute(Operation::Convert(ty)) if self.ssa[operands[0]].ty == ScalarType::Bool => {
                let case = |flag| {
                    let flag = [Known::exactly(Scalar::Bool(flag))];
                    decide(Known::compute(Operation::Convert(ty), &flag, precision, self.ssa.version)?, relation, bound)
                };
                let (yes, no) = (case(true)?, case(false)?);
                Some(if yes == no {
                    yes
                } else {
                    self.found.truths[operands[0].index()].negated_if(yes == Predicate::FALSE)
                })
            }
            _ => None,
        }
    }

    fn symbol(
        &mut self,
        value: ValueId,
        relation: Relation,
        term: Term,
        precision: Option<Precision>,
        scope: Scope,
    ) -> Predicate {
        let ty = self.ssa[value].ty;
        let (relation, is_opposite) = relation.canonical(ty);
        self.found.algebra.symbol(Atom::Compare(value, relation, term, precision), ty, scope).negated_if(is_opposite)
    }

    /// The first computation that equals this one.
    fn number(&mut self, id: ValueId, depth: usize) -> (ValueId, Scope) {
        let id = self.constants.root(id);
        let value = &self.ssa[id];
        let own = (id, Scope { newest: value.block, is_uniform: self.uniformity.is_uniform(id) });
        let operation = match value.op {
            Op::Compute(operation) if depth > 0 => Some(operation),
            Op::Select if depth > 0 => None,
            _ => return own,
        };
        if let Some(&known) = self.numbering.numbers.get(&id) {
            return known;
        }
        let (mut scope, operands) = (Scope::EVERYWHERE, self.ssa.operands(id));
        let term = |&operand: &ValueId| {
            self.literal(operand).map(Term::constant).unwrap_or_else(|| {
                let (number, its) = self.number(operand, depth - 1);
                scope = scope.and(its);
                Term::Value(number)
            })
        };
        let terms = operands.iter().map(term).collect();
        let numbered =
            (*self.numbering.firsts.entry((operation, (value.ty, value.precision), terms)).or_insert(id), scope);
        self.numbering.numbers.insert(id, numbered);
        numbered
    }
}

fn relation(op: BinaryOp) -> Relation {
    match op {
        BinaryOp::Less => Relation::LESS,
        BinaryOp::Greater => Relation::GREATER,
        BinaryOp::LessEqual => Relation::LESS.or(Relation::EQUAL),
        BinaryOp::GreaterEqual => Relation::GREATER.or(Relation::EQUAL),
        BinaryOp::Equal => Relation::EQUAL,
        _ => Relation::EQUAL.complement(),
    }
}

/// Compares two constants, unless rounding could change the outcome.
fn decide(a: Known, relation: Relation, b: Known) -> Option<Predicate> {
    let holds = |op| {
        Known::compute(Operation::Binary(op), &[a, b], Some(Precision::High), Version::Es300)
            .map(|known| known.value == Scalar::Bool(true))
    };
    let outcome = if holds(BinaryOp::Less)? {
        Relation::LESS
    } else if holds(BinaryOp::Greater)? {
        Relation::GREATER
    } else {
        Relation::EQUAL
    };
    Some(Predicate::FALSE.negated_if(relation.allows(outcome)))
}
