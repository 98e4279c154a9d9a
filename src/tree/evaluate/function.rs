//! Built-in functions on scalars (GLSL ES 3.00 sections 8.1 to 8.7). An undefined result is replaced by zero.

use super::Folded;
use crate::language::Builtin::{self, *};
use crate::language::Scalar::{self, Bool, Float, Int, Uint};

pub fn fold(function: Builtin, operands: &[Scalar], component: usize) -> Folded {
    let lesser = |a: Scalar, b: Scalar| if b < a { b } else { a };
    let greater = |a: Scalar, b: Scalar| if a < b { b } else { a };
    let half = |word: u32| (word >> (16 * (component % 2))) as u16;
    Ok(match (function, operands) {
        (Any, _) => Bool(operands.contains(&Bool(true))),
        (All, _) => Bool(!operands.contains(&Bool(false))),
        (Abs, &[Int(x)]) => Int(x.wrapping_abs()),
        (Sign, &[Int(x)]) => Int(x.signum()),
        (Min, &[x, y]) => lesser(x, y),
        (Max, &[x, y]) => greater(x, y),
        (Clamp, &[x, low, high]) if low > high => return Err(Scalar::zero(x.ty())),
        (Clamp, &[x, low, high]) => lesser(greater(x, low), high),
        (Mix, &[x, y, Bool(second)]) => {
            if second {
                y
            } else {
                x
            }
        }
        (Isnan, &[Float(x)]) => Bool(x.is_nan()),
        (Isinf, &[Float(x)]) => Bool(x.is_infinite()),
        (FloatBitsToInt, &[x]) => Int(x.bits() as i32),
        (FloatBitsToUint, &[x]) => Uint(x.bits()),
        (IntBitsToFloat | UintBitsToFloat, &[x]) => Float(f32::from_bits(x.bits())),
        (PackSnorm2x16, &[Float(x), Float(y)]) => {
            pack([x, y].map(|v| (v.clamp(-1.0, 1.0) * 32767.0).round() as i16 as u16))
        }
        (PackUnorm2x16, &[Float(x), Float(y)]) => pack([x, y].map(|v| (v.clamp(0.0, 1.0) * 65535.0).round() as u16)),
        (PackHalf2x16, &[Float(x), Float(y)]) => pack([x, y].map(to_half)),
        (UnpackSnorm2x16, &[Uint(word)]) => Float((f32::from(half(word) as i16) / 32767.0).max(-1.0)),
        (UnpackUnorm2x16, &[Uint(word)]) => Float(f32::from(half(word)) / 65535.0),
        (UnpackHalf2x16, &[Uint(word)]) => Float(from_half(half(word))),
        _ => {
            let mut floats = [0.0; 16];
            floats.iter_mut().zip(operands).for_each(|(float, operand)| *float = operand.number() as f32);
            return on_floats(function, &floats[..operands.len().min(16)], component).map(Float).ok_or(Float(0.0));
        }
    })
}

fn on_floats(function: Builtin, all: &[f32], i: usize) -> Option<f32> {
    let defined_if = |condition: bool, value: f32| condition.then_some(value);
    let (first, second) = (&all[..all.len() / 2], &all[all.len() / 2..]);
    Some(match (function, all) {
        (Radians, &[x]) => x.to_radians(),
        (Degrees, &[x]) => x.to_degrees(),
        (Sin, &[x]) => x.sin(),
        (Cos, &[x]) => x.cos(),
        (Tan, &[x]) => x.tan(),
        (Asin, &[x]) => defined_if(x.abs() <= 1.0, x.asin())?,
        (Acos, &[x]) => defined_if(x.abs() <= 1.0, x.acos())?,
        (Atan, &[x]) => x.atan(),
        (Atan, &[y, x]) => defined_if(x != 0.0 || y != 0.0, y.atan2(x))?,
        (Sinh, &[x]) => x.sinh(),
        (Cosh, &[x]) => x.cosh(),
        (Tanh, &[x]) => x.tanh(),
        (Asinh, &[x]) => x.asinh(),
        (Acosh, &[x]) => defined_if(x >= 1.0, x.acosh())?,
        (Atanh, &[x]) => defined_if(x.abs() < 1.0, x.atanh())?,
        (Pow, &[x, y]) => defined_if(x > 0.0 || (x == 0.0 && y > 0.0), x.powf(y))?,
        (Exp, &[x]) => x.exp(),
        (Log, &[x]) => defined_if(x > 0.0, x.ln())?,
        (Exp2, &[x]) => x.exp2(),
        (Log2, &[x]) => defined_if(x > 0.0, x.log2())?,
        (Sqrt, &[x]) => defined_if(x >= 0.0, x.sqrt())?,
        (Inversesqrt, &[x]) => defined_if(x > 0.0, 1.0 / x.sqrt())?,
        (Abs, &[x]) => x.abs(),
        (Sign, &[x]) => f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        (Floor, &[x]) => x.floor(),
        (Trunc, &[x]) => x.trunc(),
        (Round, &[x]) => x.round(),
        (RoundEven, &[x]) => x.round_ties_even(),
        (Ceil, &[x]) => x.ceil(),
        (Fract, &[x]) => x - x.floor(),
        (Modf, &[x]) => x.fract(),
        (Mod, &[x, y]) => defined_if(y != 0.0, x - y * (x / y).floor())?,
        (Mix, &[x, y, a]) => x * (1.0 - a) + y * a,
        (Step, &[edge, x]) => {
            if x < edge {
                0.0
            } else {
                1.0
            }
        }
        (Smoothstep, &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            defined_if(low < high, t * t * (3.0 - 2.0 * t))?
        }
        (Length, _) => dot(all, all).sqrt(),
        (Distance, _) => first.iter().zip(second).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt(),
        (Dot, _) => dot(first, second),
        // The operands are those of one component: see `call`.
        (Cross, &[a, b, c, d]) => a * b - c * d,
        (Normalize, _) => defined_if(dot(all, all) != 0.0, all[i] / dot(all, all).sqrt())?,
        (Faceforward, _) => {
            let (incident, reference) = all[all.len() / 3..].split_at(all.len() / 3);
            if dot(reference, incident) < 0.0 { all[i] } else { -all[i] }
        }
        (Reflect, _) => first[i] - 2.0 * dot(second, first) * second[i],
        (Refract, &[.., eta]) => {
            let cosine = dot(first, second);
            let k = 1.0 - eta * eta * (1.0 - cosine * cosine);
            if k < 0.0 { 0.0 } else { eta * first[i] - (eta * cosine + k.sqrt()) * second[i] }
        }
        (Determinant, _) => determinant(all),
        (Inverse, _) => {
            let size = all.len().isqrt();
            defined_if(determinant(all) != 0.0, cofactor(all, i % size, i / size) / determinant(all))?
        }
        _ => return None,
    })
}

fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

fn determinant(matrix: &[f32]) -> f32 {
    if matrix.is_empty() {
        1.0
    } else {
        (0..matrix.len().isqrt()).map(|row| matrix[row] * cofactor(matrix, 0, row)).sum()
    }
}

fn cofactor(matrix: &[f32], column: usize, row: usize) -> f32 {
    let size = matrix.len().isqrt();
    let minor: Vec<_> =
        (0..matrix.len()).filter(|at| at / size != column && at % size != row).map(|at| matrix[at]).collect();
    if (column + row).is_multiple_of(2) { determinant(&minor) } else { -determinant(&minor) }
}

fn pack([low, high]: [u16; 2]) -> Scalar {
    Uint(u32::from(high) << 16 | u32::from(low))
}

/// IEEE 754 binary16, rounded to the nearest even.
fn to_half(value: f32) -> u16 {
    let exponent = ((value.to_bits() >> 23 & 0xff) as i32 - 127).clamp(-14, 16);
    let steps = (value.abs() * 2_f32.powi(10 - exponent)).round_ties_even().min(2048.0) as i32;
    let magnitude = if value.is_nan() { 0x7fff } else { (((exponent + 14) << 10) + steps).min(0x7c00) };
    u16::from(value.is_sign_negative()) << 15 | magnitude as u16
}

fn from_half(bits: u16) -> f32 {
    let magnitude = match (i32::from(bits >> 10 & 0x1f), f32::from(bits & 0x3ff)) {
        (0, fraction) => fraction * 2_f32.powi(-24),
        (31, 0.0) => f32::INFINITY,
        (31, _) => f32::NAN,
        (exponent, fraction) => (1024.0 + fraction) * 2_f32.powi(exponent - 25),
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}
