//! Sparse conditional constant propagation. It assumes that code is dead and values are constant until shown otherwise.

use super::known::{Known, MAX_OPERANDS};
use super::{Choice, Client, Executable, Propagator, Status};
use crate::ssa::{BlockId, Op, Operation, Ssa, Value, ValueId};
use crate::tree::{BinaryOp, Builtin, Precision, Scalar, ScalarType, UnaryOp};

/// A value whose error grows on every trip of a loop would never settle.
const MAX_CHANGES: u8 = 6;
/// A phi with more operands could be read again for each of them, so every visit counts as a change.
const WIDE: usize = 64;

/// What is known of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fact {
    /// Nothing yet. In the end, that it is never computed.
    Unknown,
    /// It depends on no input.
    Constant(Known),
    /// It equals an earlier value, which is varying.
    Same(ValueId),
    /// Nothing.
    Varying,
}

/// The constants of one form.
#[derive(Clone, Debug)]
pub struct Constants {
    /// The blocks and edges that the constants leave possible.
    pub executable: Executable,
    facts: Vec<Fact>,
    changes: Vec<u8>,
}

impl Constants {
    /// Finds the constants.
    pub fn new(ssa: &Ssa) -> Self {
        let count = ssa.values.len();
        let mut constants =
            Self { executable: Executable::default(), facts: vec![Fact::Unknown; count], changes: vec![0; count] };
        constants.executable = Propagator::run(ssa, &mut constants);
        constants
    }

    /// What is known of a value.
    #[inline]
    fn fact(&self, id: ValueId) -> Fact {
        self.facts[id.index()]
    }

    /// A value that depends on no input.
    #[inline]
    pub fn known(&self, id: ValueId) -> Option<Known> {
        if let Fact::Constant(known) = self.fact(id) { Some(known) } else { None }
    }

    /// A value that is the same on every device.
    pub fn exact(&self, id: ValueId) -> Option<Scalar> {
        self.known(id)?.exact()
    }

    /// The earliest value that this one is a copy of.
    pub fn root(&self, id: ValueId) -> ValueId {
        if let Fact::Same(root) = self.fact(id) { root } else { id }
    }

    /// The ways out of a block that its selector leaves open.
    pub fn choice(&self, ssa: &Ssa, block: BlockId) -> Choice {
        let Some(value) = ssa[block].selector.and_then(|selector| self.exact(selector)) else { return Choice::All };
        let labelled = |label| ssa[block].outgoing.ids().find(|&edge| ssa[edge].label == label);
        labelled(Some(value)).or_else(|| labelled(None)).map_or(Choice::All, Choice::One)
    }

    /// The operand that a [`Op::Select`] or an [`Op::Replace`] gives, if its index is known and in range.
    pub(crate) fn selected(&self, ssa: &Ssa, id: ValueId) -> Option<ValueId> {
        let operands = ssa.operands(id);
        match ssa[id].op {
            Op::Select => operands[1..].get(self.exact(operands[0])?.bits() as usize).copied(),
            Op::Replace(position, count) => {
                let index = Some(self.exact(operands[0])?.bits()).filter(|&index| index < count)?;
                Some(operands[if index == position { 1 } else { 2 }])
            }
            _ => None,
        }
    }

    /// An operand as its user gets it.
    #[inline]
    fn converted(&self, ssa: &Ssa, operand: ValueId, user: &Value) -> Fact {
        let keeps = match ssa[operand].precision {
            // That of a boolean is the precision of the comparison that made it.
            _ if user.ty == ScalarType::Bool => true,
            from @ Some(_) => from <= user.precision,
            None => user.precision == Some(Precision::High),
        };
        match self.fact(operand) {
            Fact::Constant(known) if !keeps => Fact::Constant(known.rounded(user.precision, ssa.version)),
            Fact::Same(_) | Fact::Varying if !keeps => Fact::Varying,
            Fact::Varying => Fact::Same(operand),
            fact => fact,
        }
    }

    #[inline]
    fn evaluate(&self, flow: &Propagator, id: ValueId) -> Fact {
        let (ssa, value) = (flow.ssa, &flow.ssa[id]);
        match value.op {
            // Not even `highp` holds every literal: a device may flush a denormal.
            Op::Constant(constant) => {
                Fact::Constant(Known::exactly(constant).rounded(Some(Precision::High), ssa.version))
            }
            Op::Store(..) | Op::Chosen => self.converted(ssa, ssa.operands(id)[0], value),
            Op::Compute(operation) => self.compute(ssa, operation, value),
            Op::Phi => {
                let operands =
                    flow.executable.arrivals(ssa, id).map(|(_, operand)| self.converted(ssa, operand, value));
                operands.fold(Fact::Unknown, meet)
            }
            Op::Select | Op::Replace(..) => {
                self.selected(ssa, id).map_or(Fact::Varying, |operand| self.converted(ssa, operand, value))
            }
            Op::Flatten(count) => {
                let index = |at: usize| Some(self.exact(ssa.operands(id)[at])?.bits());
                let flat = || index(0)?.checked_mul(count)?.checked_add(index(1).filter(|&inner| inner < count)?);
                flat().map_or(Fact::Varying, |flat| Fact::Constant(Known::exactly(Scalar::Int(flat as i32))))
            }
            Op::Input(..)
            | Op::Outside(_)
            | Op::Undefined(_)
            | Op::Lookup(_)
            | Op::Neighbors
            | Op::Parked(_)
            | Op::Blend
            | Op::Unspecified => Fact::Varying,
        }
    }

    #[inline]
    fn compute(&self, ssa: &Ssa, operation: Operation, value: &Value) -> Fact {
        let operands = &ssa[value.operands];
        if operands.len() > MAX_OPERANDS || !operands.iter().all(|&operand| self.known(operand).is_some()) {
            return self
                .identity(operation, value.ty, operands)
                .map_or(Fact::Varying, |operand| self.converted(ssa, operand, value));
        }
        let mut known = [Known::exactly(Scalar::Bool(false)); MAX_OPERANDS];
        for (known, &operand) in known.iter_mut().zip(operands) {
            // A comparison converts its operands as any operation on their type does.
            if let Fact::Constant(converted) = self.converted(ssa, operand, &Value { ty: ssa[operand].ty, ..*value }) {
                *known = converted;
            }
        }
        Known::compute(operation, &known[..operands.len()], value.precision, ssa.version)
            .map_or(Fact::Varying, Fact::Constant)
    }

    /// The operand that an operation gives unchanged. Float arithmetic has none: it may flush and round.
    #[inline]
    fn identity(&self, operation: Operation, ty: ScalarType, operands: &[ValueId]) -> Option<ValueId> {
        let is = |at: usize, bits: u32| self.exact(operands[at]).is_some_and(|value| value.bits() == bits);
        let at = match operation {
            Operation::Unary(UnaryOp::Plus) => 0,
            Operation::Function(Builtin::Mix, _) => match self.exact(operands[2])? {
                Scalar::Bool(second) => second.into(),
                _ => return None,
            },
            _ if !ty.is_integer() => return None,
            Operation::Binary(BinaryOp::Add | BinaryOp::Subtract) if is(1, 0) => 0,
            Operation::Binary(BinaryOp::Multiply) if is(1, 1) => 0,
            Operation::Binary(BinaryOp::Add) if is(0, 0) => 1,
            Operation::Binary(BinaryOp::Multiply) if is(0, 1) => 1,
            _ => return None,
        };
        Some(operands[at])
    }
}

fn meet(a: Fact, b: Fact) -> Fact {
    match (a, b) {
        (Fact::Unknown, other) | (other, Fact::Unknown) => other,
        (Fact::Constant(a), Fact::Constant(b)) if a.value.bits() == b.value.bits() => {
            Fact::Constant(Known { error: a.error.max(b.error), ..a })
        }
        _ if a == b => a,
        _ => Fact::Varying,
    }
}

impl Client for Constants {
    #[inline]
    fn visit(&mut self, flow: &mut Propagator, id: ValueId) -> Status {
        let mut fact = self.evaluate(flow, id);
        if fact == self.fact(id) && flow.ssa[id].operands.len() <= WIDE {
            return Status::NotInteresting;
        }
        self.changes[id.index()] += 1;
        if self.changes[id.index()] > MAX_CHANGES {
            fact = Fact::Varying;
        }
        self.facts[id.index()] = fact;
        if fact == Fact::Varying { Status::Varying } else { Status::Interesting }
    }

    fn choose(&mut self, flow: &mut Propagator, block: BlockId) -> Choice {
        self.choice(flow.ssa, block)
    }
}
