//! The integer arithmetic of `#if` and `#line`, with two stacks in place of recursion.

use super::{Kind, Literal, Preprocessor, Token};
use crate::diagnostic::Rule;
use crate::language::{BinaryOp, UnaryOp};
use crate::source::Span;

/// A value, or why there is none. `&&` and `||` drop a fault on the side that they do not evaluate.
type Value = Result<i32, (Span, Fault)>;

#[derive(Clone, Copy)]
enum Fault {
    Undefined(Token),
    DivisionByZero,
    ShiftOutOfRange,
}

/// Something that waits for the operand on its right.
#[derive(Clone, Copy)]
enum Pending {
    Parenthesis,
    Prefix(UnaryOp),
    Infix { left: Value, operator: Token, precedence: u8 },
}

impl Preprocessor<'_> {
    /// The value of the longest expression at the start of `tokens`, and the tokens after it.
    pub(super) fn evaluate<'t>(
        &mut self,
        directive: Span,
        tokens: &'t [Token],
        signed: bool,
    ) -> Option<(i32, &'t [Token])> {
        let (span, message, help) = match self.parse(directive, tokens, signed) {
            Ok((Ok(value), rest)) => return Some((value, rest)),
            Ok((Err((span, Fault::Undefined(name))), _)) => {
                let name = self.names.text(name.name());
                let help = format!("GLSL ES does not read an unknown name as 0: test `defined({name})` first");
                (span, format!("`{name}` is not a macro with a value"), Some(help))
            }
            Ok((Err((span, Fault::DivisionByZero)), _)) => (span, "division by zero".into(), None),
            Ok((Err((span, Fault::ShiftOutOfRange)), _)) => (span, "a shift must be by 0 to 31 bits".into(), None),
            Err((span, message)) => (span, message.into(), None),
        };
        if !self.halted {
            self.report.error(Rule::PreprocessorExpression, span, message).help_if(help);
        }
        None
    }

    fn parse<'t>(
        &self,
        directive: Span,
        tokens: &'t [Token],
        signed: bool,
    ) -> Result<(Value, &'t [Token]), (Span, &'static str)> {
        let (mut pending, mut operand, mut rest) = (Vec::new(), None, tokens);
        let end = tokens.last().map_or(directive, |last| last.span);
        while let [token, after @ ..] = rest {
            match (operand.take(), token.kind) {
                (None, Kind::OpenParen) if pending.len() >= self.options.limits.bracket_depth as usize => {
                    return Err((token.span, "parentheses are nested too deeply (limit `bracket_depth`)"));
                }
                (None, Kind::OpenParen) => pending.push(Pending::Parenthesis),
                (None, Kind::Prefix(op)) => pending.push(Pending::Prefix(op)),
                (None, Kind::Sign(BinaryOp::Subtract)) => pending.push(Pending::Prefix(UnaryOp::Negate)),
                (None, Kind::Sign(_)) => {}
                (None, Kind::Name | Kind::Painted) => operand = Some(Err((token.span, Fault::Undefined(*token)))),
                (None, Kind::Literal(Literal::Int | Literal::Uint)) if !signed || token.value as i32 >= 0 => {
                    operand = Some(Ok(token.value as i32));
                }
                (None, Kind::Literal(Literal::Int | Literal::Uint | Literal::HugeInt | Literal::HugeUint)) => {
                    return Err((token.span, "this number is too large"));
                }
                (None, _) => return Err((token.span, "expected an integer")),
                (Some(right), kind) => {
                    let precedence = match kind {
                        Kind::Sign(op) | Kind::Binary(op) if op != BinaryOp::Xor => op.precedence(),
                        Kind::Logical(op) => op.precedence(),
                        _ => 0,
                    };
                    let left = reduce(&mut pending, right, precedence);
                    if precedence > 0 {
                        pending.push(Pending::Infix { left, operator: *token, precedence });
                    } else if pending.pop().is_none() {
                        return Ok((left, rest));
                    } else if kind == Kind::CloseParen {
                        operand = Some(left);
                    } else {
                        return Err((token.span, "expected `)`"));
                    }
                }
            }
            rest = after;
        }
        let value = reduce(&mut pending, operand.ok_or((end, "expected an integer after this"))?, 0);
        if pending.is_empty() { Ok((value, rest)) } else { Err((end, "expected `)` after this")) }
    }
}

/// Applies the pending operators that bind at least as tightly as `next`.
fn reduce(pending: &mut Vec<Pending>, mut value: Value, next: u8) -> Value {
    while let Some(&top) = pending.last() {
        value = match top {
            Pending::Prefix(UnaryOp::Not) => value.map(|value| (value == 0).into()),
            Pending::Prefix(UnaryOp::BitNot) => value.map(|value| !value),
            Pending::Prefix(UnaryOp::Negate | UnaryOp::Plus) => value.map(i32::wrapping_neg),
            Pending::Infix { left, operator, precedence } if precedence >= next => apply(operator, left, value),
            Pending::Infix { .. } | Pending::Parenthesis => break,
        };
        pending.pop();
    }
    value
}

fn apply(operator: Token, left: Value, right: Value) -> Value {
    let (op, a, b) = match (operator.kind, left?) {
        (Kind::Logical(op), a) if (a != 0) == op.decisive() => return Ok(op.decisive().into()),
        (Kind::Sign(op) | Kind::Binary(op), a) => (op, a, right?),
        _ => return Ok((right? != 0).into()),
    };
    Ok(match op {
        BinaryOp::Divide | BinaryOp::Remainder if b == 0 => return Err((operator.span, Fault::DivisionByZero)),
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight if !(0..32).contains(&b) => {
            return Err((operator.span, Fault::ShiftOutOfRange));
        }
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide => a.saturating_div(b),
        BinaryOp::Remainder => a.wrapping_rem(b),
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Subtract => a.wrapping_sub(b),
        BinaryOp::ShiftLeft => a << b,
        // Unlike the language's own `>>`, the browser's preprocessor does not extend the sign.
        BinaryOp::ShiftRight => (a as u32 >> b) as i32,
        BinaryOp::Less => (a < b).into(),
        BinaryOp::Greater => (a > b).into(),
        BinaryOp::LessEqual => (a <= b).into(),
        BinaryOp::GreaterEqual => (a >= b).into(),
        BinaryOp::Equal => (a == b).into(),
        BinaryOp::NotEqual | BinaryOp::Xor => (a != b).into(),
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitXor => a ^ b,
        BinaryOp::BitOr => a | b,
    })
}
