//! Operators and conversions on scalars (GLSL ES 3.00 sections 4.1.3, 5.4.1 and 5.9). Integers wrap.

use super::Folded;
use crate::language::Scalar::{Bool, Float, Int, Uint};
use crate::language::{BinaryOp, Scalar, ScalarType, UnaryOp};

pub fn unary(op: UnaryOp, a: Scalar) -> Scalar {
    match (op, a) {
        (UnaryOp::Plus, _) => a,
        (_, Bool(a)) => Bool(!a),
        (_, Float(a)) => Float(-a),
        (UnaryOp::BitNot, _) => Scalar::from_bits(a.ty(), !a.bits()),
        _ => Scalar::from_bits(a.ty(), a.bits().wrapping_neg()),
    }
}

pub fn binary(op: BinaryOp, a: Scalar, b: Scalar) -> Folded {
    let (x, y) = (a.bits(), b.bits());
    let bits = match (op, a, b) {
        (BinaryOp::Less, ..) => return Ok(Bool(a < b)),
        (BinaryOp::Greater, ..) => return Ok(Bool(a > b)),
        (BinaryOp::LessEqual, ..) => return Ok(Bool(a <= b)),
        (BinaryOp::GreaterEqual, ..) => return Ok(Bool(a >= b)),
        (BinaryOp::Equal, ..) => return Ok(Bool(a == b)),
        (BinaryOp::NotEqual | BinaryOp::Xor, ..) => return Ok(Bool(a != b)),
        (BinaryOp::Add, Float(a), Float(b)) => (a + b).to_bits(),
        (BinaryOp::Subtract, Float(a), Float(b)) => (a - b).to_bits(),
        (BinaryOp::Multiply, Float(a), Float(b)) => (a * b).to_bits(),
        (_, Float(a), Float(b)) => return if b == 0.0 { Err(Float(a / b)) } else { Ok(Float(a / b)) },
        (BinaryOp::Add, ..) => x.wrapping_add(y),
        (BinaryOp::Subtract, ..) => x.wrapping_sub(y),
        (BinaryOp::Multiply, ..) => x.wrapping_mul(y),
        (BinaryOp::Divide | BinaryOp::Remainder, _, Int(0)) | (BinaryOp::Divide, Int(i32::MIN), Int(-1)) => {
            return Err(Int(i32::MAX));
        }
        (BinaryOp::Divide | BinaryOp::Remainder, _, Uint(0)) => return Err(Uint(u32::MAX)),
        (BinaryOp::Divide, Int(a), Int(b)) => (a / b) as u32,
        (BinaryOp::Divide, ..) => x / y,
        (BinaryOp::Remainder, Int(a), Int(b)) if a < 0 || b < 0 => return Err(Int(0)),
        (BinaryOp::Remainder, ..) => x % y,
        (BinaryOp::ShiftLeft | BinaryOp::ShiftRight, ..) if y > 31 => return Err(Scalar::from_bits(a.ty(), 0)),
        (BinaryOp::ShiftLeft, ..) => x << y,
        (BinaryOp::ShiftRight, Int(a), _) => (a >> y) as u32,
        (BinaryOp::ShiftRight, ..) => x >> y,
        (BinaryOp::BitAnd, ..) => x & y,
        (BinaryOp::BitXor, ..) => x ^ y,
        (BinaryOp::BitOr, ..) => x | y,
    };
    Ok(Scalar::from_bits(a.ty(), bits))
}

pub fn convert(a: Scalar, to: ScalarType) -> Folded {
    const INTS: std::ops::Range<f32> = i32::MIN as f32..i32::MAX as f32;
    match (to, a) {
        (ScalarType::Bool, _) => Ok(Bool(a.number() != 0.0)),
        (ScalarType::Float, _) => Ok(Float(a.number() as f32)),
        (ScalarType::Int, Float(a)) => {
            if INTS.contains(&a) {
                Ok(Int(a as i32))
            } else {
                Err(Int(i32::MIN))
            }
        }
        (ScalarType::Uint, Float(a)) if (0.0..u32::MAX as f32).contains(&a) => Ok(Uint(a as u32)),
        (ScalarType::Uint, Float(a)) => Err(Uint(a as i64 as u32)),
        (ScalarType::Int, _) => Ok(Int(a.bits() as i32)),
        (ScalarType::Uint, _) => Ok(Uint(a.bits())),
    }
}
