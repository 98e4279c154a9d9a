//! The values of literals.

use super::Literal;

/// The bits of a number, and its kind once its size is known.
#[inline(never)]
pub fn read(literal: Literal, text: &str) -> (Literal, u32) {
    let integer = |digits: &str| match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&digits[2..], 16),
        [b'0', _, ..] => u32::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    // Browsers flush denormals, as GPUs may.
    let parse = |digits: &str| digits.parse().ok().filter(|value| *value >= f32::MIN_POSITIVE);
    let float = |digits| short_float(digits).or_else(|| parse(digits)).map_or(0, f32::to_bits);
    let without_suffix = || &text[..text.len() - 1];
    match literal {
        Literal::Int => integer(text).map_or((Literal::HugeInt, u32::MAX), |value| (literal, value)),
        Literal::Uint => integer(without_suffix()).map_or((Literal::HugeUint, u32::MAX), |value| (literal, value)),
        Literal::Float => (literal, float(text)),
        Literal::Suffixed => (literal, float(without_suffix())),
        Literal::Bool | Literal::HugeInt | Literal::HugeUint | Literal::Malformed => (literal, 0),
    }
}

/// Seven digits and a power of ten are exact, so their quotient is rounded only once. Nearly every float is that short.
fn short_float(text: &str) -> Option<f32> {
    let (mut digits, mut scale, mut step) = (0, 1, 1);
    for &byte in (text.len() <= 8).then_some(text.as_bytes())? {
        match byte {
            b'.' => step = 10,
            b'0'..=b'9' => (digits, scale) = (10 * digits + i32::from(byte - b'0'), scale * step),
            _ => return None,
        }
    }
    Some(digits as f32 / scale as f32)
}

#[test]
fn a_short_float_is_rounded_as_any_other() {
    for digits in (0..10_000_000).step_by(997).map(|number| format!("{number:07}")) {
        for text in (0..=7).map(|point| format!("{}.{}", &digits[..point], &digits[point..])) {
            assert_eq!(short_float(&text), text.parse().ok(), "{text}");
        }
    }
}
