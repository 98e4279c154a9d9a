//! The tests that predicates are made of, and what they say about the values that they test.

use crate::flow::Known;
use crate::ssa::ValueId;
use crate::tree::{Precision, Scalar, ScalarType};

/// A test that is not taken apart any further. Equal computations are named by the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Flag(ValueId),
    Compare(ValueId, Relation, Term, Option<Precision>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Term {
    Value(ValueId),
    /// The type, and the bits of the value and of its error.
    Constant(ScalarType, u32, u32),
}

impl Term {
    pub fn constant(known: Known) -> Self {
        Self::Constant(known.value.ty(), known.value.bits(), known.error.to_bits())
    }

    pub fn known(self) -> Option<Known> {
        let Self::Constant(ty, bits, error) = self else { return None };
        Some(Known { value: Scalar::from_bits(ty, bits), error: f32::from_bits(error) })
    }
}

/// A set of the ways in which two numbers can compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Relation(u8);

impl Relation {
    pub const LESS: Self = Self(1);
    pub const EQUAL: Self = Self(2);
    pub const GREATER: Self = Self(4);
    /// One of them is not a number.
    pub const UNORDERED: Self = Self(8);

    pub fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn allows(self, outcome: Self) -> bool {
        self.0 & outcome.0 != 0
    }

    pub fn complement(self) -> Self {
        Self(!self.0 & 15)
    }

    /// With the two numbers exchanged.
    pub fn mirrored(self) -> Self {
        let has_one_side = self.allows(Self::LESS) != self.allows(Self::GREATER);
        if has_one_side { Self(self.0 ^ Self::LESS.or(Self::GREATER).0) } else { self }
    }

    /// One relation for a test and its opposite, and whether this is the opposite.
    pub fn canonical(self, ty: ScalarType) -> (Self, bool) {
        let is_opposite =
            if ty == ScalarType::Float { self.allows(Self::UNORDERED) } else { (self.0 & 7).count_ones() > 1 };
        let relation = if is_opposite { self.complement() } else { self };
        (Self(relation.0 & 7), is_opposite)
    }

    pub fn symbol(self) -> &'static str {
        ["", "<", "==", "<=", ">", "!=", ">=", ""][usize::from(self.0 & 7)]
    }
}

/// Something that tests narrow down: a value, or the sign of its difference from a term.
///
/// A device may hold more bits than a value's precision asks for and drop them only to compare, so tests at different
/// precisions say nothing of one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject(pub ValueId, pub Option<Term>, pub Option<Precision>);

/// A test as it bears on one subject: that stands in `relation` to some point of `bound`.
#[derive(Clone, Copy, Debug)]
pub struct Constraint {
    pub subject: usize,
    pub relation: Relation,
    pub bound: [i64; 2],
}

/// What a subject may still be. Floats are numbered in order, so that all ranges are of integers.
#[derive(Clone, Copy, Debug)]
pub struct Range {
    pub low: i64,
    pub high: i64,
    pub may_be_nan: bool,
}

impl Range {
    pub fn whole(subject: Subject, ty: ScalarType) -> Self {
        let (low, high) = match ty {
            _ if subject.1.is_some() => (-1, 1),
            ScalarType::Uint => (0, u32::MAX.into()),
            _ => (i32::MIN.into(), i32::MAX.into()),
        };
        Self { low, high, may_be_nan: ty == ScalarType::Float }
    }

    /// What is left after a test, and the point inside it that the test rules out, if any.
    pub fn narrowed(self, relation: Relation, [low, high]: [i64; 2]) -> (Self, Option<i64>) {
        let gap = i64::from(!relation.allows(Relation::EQUAL));
        let narrowed = Self {
            low: if relation.allows(Relation::LESS) { self.low } else { self.low.max(low + gap) },
            high: if relation.allows(Relation::GREATER) { self.high } else { self.high.min(high - gap) },
            may_be_nan: self.may_be_nan && relation.allows(Relation::UNORDERED),
        };
        (narrowed, (gap == 1 && low == high && (narrowed.low..=narrowed.high).contains(&low)).then_some(low))
    }
}

/// The place of a number in a [`Range`].
pub fn ordinal(value: Scalar) -> i64 {
    match value {
        Scalar::Float(x) if x < 0.0 => -i64::from(x.abs().to_bits()),
        Scalar::Float(x) => x.abs().to_bits().into(),
        other => other.number() as i64,
    }
}
