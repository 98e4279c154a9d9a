//! Constants as a GPU has them. The host's floats are not the GPU's, so each carries a bound on the difference.

use crate::options::Version;
use crate::ssa::Operation;
use crate::tree::Builtin::*;
use crate::tree::evaluate::fold;
use crate::tree::{BinaryOp, Precision, Scalar, ScalarType};

/// A value that depends on no input.
#[derive(Clone, Copy, Debug)]
pub struct Known {
    /// What the host computes.
    pub value: Scalar,
    /// How far from that a device may be, at the least precision that GLSL ES allows. It may be infinite.
    pub error: f32,
}

impl PartialEq for Known {
    fn eq(&self, other: &Self) -> bool {
        self.value.bits() == other.value.bits() && self.error == other.error
    }
}

/// The most operands that a scalar operation has: those of `inverse(mat4)`.
pub(super) const MAX_OPERANDS: usize = 16;
/// Bounding a result tries every corner of its inexact operands.
const MAX_INEXACT: usize = 3;
/// The least normal 16-bit float.
pub(crate) const MEDIUMP_SMALLEST: f32 = 1.0 / 16384.0;
/// By precision, the magnitude that every device can hold.
const LARGEST: [f32; 3] = [2.0, 16384.0, f32::MAX];
/// By precision, the bits that every device has for an integer.
const INTEGER_BITS: [u32; 3] = [8, 16, 32];
/// Likewise the significant bits of a float, which may stand in for an integer in GLSL ES 1.00.
const FLOAT_DIGITS: [u32; 3] = [8, 11, 24];

impl Known {
    pub(super) fn exactly(value: Scalar) -> Self {
        Self { value, error: 0.0 }
    }

    /// The value, if every device has just that.
    pub fn exact(self) -> Option<Scalar> {
        (self.error == 0.0).then_some(self.value)
    }

    /// The least and the greatest value that a device may have.
    pub fn bounds(self) -> [Scalar; 2] {
        match self.value {
            Scalar::Float(x) if self.error > 0.0 => {
                [(x - self.error).next_down(), (x + self.error).next_up()].map(Scalar::Float)
            }
            value => [value; 2],
        }
    }

    /// After conversion to a precision (GLSL ES 3.00 section 4.5.1). No precision counts as `mediump`.
    pub(super) fn rounded(self, precision: Option<Precision>, version: Version) -> Self {
        let precision = precision.unwrap_or(Precision::Medium);
        let (bits, digits) = (INTEGER_BITS[precision as usize], FLOAT_DIGITS[precision as usize]);
        let added = match self.value {
            Scalar::Float(x) => {
                let (size, is_exact) = (x.abs() + self.error, self.error == 0.0);
                match precision {
                    _ if size.is_nan() || size > LARGEST[precision as usize] => f32::INFINITY,
                    _ if size == 0.0 => 0.0,
                    Precision::Low if is_exact && (x * 256.0).fract() == 0.0 => 0.0,
                    Precision::Low => 1.0 / 256.0,
                    Precision::Medium if is_exact && x.to_bits().trailing_zeros() >= 13 && size >= MEDIUMP_SMALLEST => {
                        0.0
                    }
                    Precision::Medium => (size / 1024.0).max(MEDIUMP_SMALLEST),
                    Precision::High if is_exact && x.is_normal() => 0.0,
                    Precision::High => (size * f32::EPSILON).max(f32::MIN_POSITIVE),
                }
            }
            Scalar::Int(x) if i64::from(x ^ (x >> 31)) >> (bits - 1) != 0 => f32::INFINITY,
            Scalar::Uint(x) if u64::from(x) >> bits != 0 => f32::INFINITY,
            Scalar::Int(x)
                if version == Version::Es100 && x.unsigned_abs().unbounded_shr(x.trailing_zeros() + digits) != 0 =>
            {
                f32::INFINITY
            }
            Scalar::Int(_) | Scalar::Uint(_) | Scalar::Bool(_) => 0.0,
        };
        Self { error: self.error + added, ..self }
    }

    /// The result of an operation, or `None` if it is undefined or if rounding could decide it.
    pub(super) fn compute(
        operation: Operation,
        operands: &[Self],
        precision: Option<Precision>,
        version: Version,
    ) -> Option<Self> {
        if matches!(operation, Operation::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight))
            && operands[1].value.bits() >= INTEGER_BITS[precision.unwrap_or(Precision::Medium) as usize]
        {
            return None;
        }
        let mut values = [Scalar::Bool(false); MAX_OPERANDS];
        values.iter_mut().zip(operands).for_each(|(value, operand)| *value = operand.value);
        let values = &mut values[..operands.len()];
        let value = fold(operation, values).ok()?;
        let own = own_error(operation, values, value, precision);
        let error = own + spread(operation, operands, values, value).unwrap_or(f32::INFINITY);
        let error = if error.is_nan() { f32::INFINITY } else { error };
        (error == 0.0 || value.ty() == ScalarType::Float).then(|| Self { value, error }.rounded(precision, version))
    }
}

/// How far a device's own arithmetic may stray, before its result is rounded.
fn own_error(operation: Operation, operands: &[Scalar], result: Scalar, precision: Option<Precision>) -> f32 {
    let precision = precision.unwrap_or(Precision::Medium) as usize;
    let unit = [1.0 / 256.0, 1.0 / 1024.0, f32::EPSILON][precision];
    let (a, b, size) = (operands[0].number(), operands[operands.len() - 1].number(), result.number().abs() as f32);
    let unless = |is_exact: bool| if is_exact { 0.0 } else { (size * f32::EPSILON).max(f32::MIN_POSITIVE) };
    // Even an `f64` can lose the smaller term of a sum, which taking the other away again shows.
    let sum = |b: f64| unless(result.number() - a == b && result.number() - b == a);
    match operation {
        _ if result.ty() != ScalarType::Float && operands[0].ty() != ScalarType::Float => 0.0,
        Operation::Binary(BinaryOp::Add) => sum(b),
        Operation::Binary(BinaryOp::Subtract) => sum(-b),
        Operation::Binary(BinaryOp::Multiply) => unless(a * b == result.number()),
        Operation::Convert(ScalarType::Float) => unless(a == result.number()),
        // A device may multiply by the reciprocal.
        Operation::Binary(BinaryOp::Divide)
            if !(f32::MIN_POSITIVE..=LARGEST[precision]).contains(&(b.abs().recip() as f32)) =>
        {
            f32::INFINITY
        }
        Operation::Binary(BinaryOp::Divide) | Operation::Function(Sqrt | Inversesqrt | Radians | Degrees, _) => {
            4.0 * unit * size
        }
        Operation::Unary(_) | Operation::Binary(_) | Operation::Convert(_) => 0.0,
        Operation::Function(Abs | Sign | Floor | Ceil | Trunc | RoundEven | Min | Max | Clamp | Step, _) => 0.0,
        Operation::Function(Mix, _) if operands[2].ty() == ScalarType::Bool => 0.0,
        Operation::Function(Fract, _) => sum(-a.floor()),
        Operation::Function(function @ (Pow | Exp | Exp2 | Log | Log2), _) => {
            // The error of `exp2` grows with its argument, and `pow` multiplies that of `log2` by its exponent.
            let exponent = if function == Pow { b.abs() as f32 } else { 0.0 };
            ((128.0 + 8.0 * size.max(1.0).log2() + 4.0 * exponent) * unit).exp_m1() * (size + 1.0)
        }
        Operation::Function(Dot | Mix | Length, _) => {
            let largest = operands.iter().fold(1.0, |largest, operand| operand.number().abs().max(largest));
            let count = operands.len() as f32;
            let products = (largest * largest) as f32 * count;
            // On the way, a product may overflow, or underflow and lose up to 16 units of a length.
            if products > LARGEST[precision] { f32::INFINITY } else { (products * count + 16.0) * unit }
        }
        // The language sets no bound on the others.
        Operation::Function(..) => f32::INFINITY,
    }
}

/// How far inexact operands can move a result. With an operation that has a bound of its own, the farthest is at a
/// corner of their ranges.
fn spread(operation: Operation, operands: &[Known], values: &mut [Scalar], result: Scalar) -> Option<f32> {
    let inexact = || operands.iter().enumerate().filter(|(_, operand)| operand.error > 0.0);
    let count = inexact().count();
    if count == 0 {
        return Some(0.0);
    }
    let overlap = |a: Known, b: Known| a.bounds()[0] <= b.bounds()[1] && b.bounds()[0] <= a.bounds()[1];
    let zero = Known::exactly(Scalar::Float(0.0));
    let has_gap = match operation {
        Operation::Binary(BinaryOp::Equal | BinaryOp::NotEqual) => overlap(operands[0], operands[1]),
        Operation::Binary(BinaryOp::Divide) | Operation::Convert(ScalarType::Bool) => {
            overlap(operands[operands.len() - 1], zero)
        }
        Operation::Function(Fract, _) => true,
        _ => false,
    };
    if has_gap || count > MAX_INEXACT || inexact().any(|(_, operand)| operand.error.is_infinite()) {
        return None;
    }
    (0..1_usize << count).try_fold(0.0_f32, |farthest, corner| {
        inexact().enumerate().for_each(|(bit, (at, operand))| values[at] = operand.bounds()[corner >> bit & 1]);
        let distance = (fold(operation, values).ok()?.number() - result.number()).abs() as f32;
        distance.is_finite().then(|| farthest.max(distance))
    })
}
