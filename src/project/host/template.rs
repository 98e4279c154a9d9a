//! Works out the text of a JavaScript string without running the program, and keeps where each part is from.

use crate::{Excerpt, Source};
use oxc_ast::ast::{BinaryOperator, Expression, TaggedTemplateExpression, TemplateLiteral};
use oxc_span::{GetSpan, Span};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Constants that are defined by one another. More than this is a cycle.
const MAX_DEPTH: usize = 64;
/// Operators nested in one number. Constants that each use the last one twice double the work at each level.
const MAX_ARITHMETIC: usize = 6;
/// Each step costs this much of the budget, however little text it adds.
pub const STEP_COST: usize = 64;

/// What a name stands for throughout a script.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Constant(&'a Expression<'a>),
    /// The default export of a shader file, which a bundler makes a string.
    ShaderFile(&'a str),
    /// It can change, or there are several of that name.
    Unknown,
}

/// The expression whose value is not known.
pub type Unknown = Span;

pub struct Evaluator<'a, 'b> {
    pub bindings: &'b HashMap<&'a str, Binding<'a>>,
    pub file: &'b Source,
    /// The offset of the script in its file.
    pub offset: usize,
    /// How many more bytes all templates of the script may take together.
    pub budget: usize,
    /// The literals that have gone into others, by their start.
    pub spliced: HashSet<u32>,
}

impl<'a> Evaluator<'a, '_> {
    pub fn range(&self, span: Span) -> Range<usize> {
        self.offset + span.start as usize..self.offset + span.end as usize
    }

    /// The expression that a name stands for, or any other expression itself.
    pub fn follow(&self, mut expression: &'a Expression<'a>) -> &'a Expression<'a> {
        for _ in 0..MAX_DEPTH {
            expression = expression.get_inner_expression();
            let Expression::Identifier(name) = expression else { break };
            let Some(&Binding::Constant(value)) = self.bindings.get(name.name.as_str()) else { break };
            expression = value;
        }
        expression
    }

    /// Adds what an expression gives as a string.
    pub fn text(&mut self, written: &'a Expression<'a>, out: &mut Excerpt, depth: usize) -> Result<(), Unknown> {
        let (span, expression) = (written.span(), self.follow(written));
        self.budget = self.budget.checked_sub(STEP_COST).filter(|_| depth < MAX_DEPTH).ok_or(span)?;
        if let Some(number) = self.number(expression) {
            // Outside this range JavaScript writes an exponent.
            let is_plain = number == 0.0 || (1e-6..1e21).contains(&number.abs());
            return if is_plain { self.substitute(&(number + 0.0).to_string(), span, out) } else { Err(span) };
        }
        match expression {
            Expression::TemplateLiteral(template) => self.template(template, out, depth),
            Expression::TaggedTemplateExpression(tagged) if changes_nothing(tagged) => {
                self.template(&tagged.quasi, out, depth)
            }
            Expression::StringLiteral(literal) => {
                self.spliced.insert(literal.span.start);
                self.substitute(&literal.value, span, out)
            }
            Expression::BooleanLiteral(literal) => self.substitute(&literal.value.to_string(), span, out),
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                let is_number = |operand| {
                    self.number(operand).is_some() || matches!(self.follow(operand), Expression::BooleanLiteral(_))
                };
                if is_number(&sum.left) && is_number(&sum.right) {
                    return Err(span);
                }
                [&sum.left, &sum.right].into_iter().try_for_each(|operand| self.text(operand, out, depth + 1))
            }
            _ => self.substitute(&self.other(expression).ok_or(span)?, span, out),
        }
    }

    fn other(&self, expression: &'a Expression<'a>) -> Option<String> {
        if let Expression::Identifier(name) = expression {
            let Binding::ShaderFile(path) = self.bindings.get(name.name.as_str())? else { return None };
            return Some(format!("\n#include \"{path}\"\n"));
        }
        if let Expression::CallExpression(call) = expression {
            let method =
                call.callee.as_member_expression().filter(|it| it.static_property_name() == Some("toFixed"))?;
            let digits = self.number(call.arguments.first()?.as_expression()?)?;
            let number = self.number(method.object()).filter(|number| number.abs() < 1e21)?;
            // JavaScript rounds a tie away from zero, and Rust to the even digit.
            let is_tie = (number * 10_f64.powf(digits)).fract().abs() == 0.5;
            return ((0.0..=100.0).contains(&digits) && !is_tie).then(|| format!("{number:.*}", digits as usize));
        }
        // three.js keeps under `ShaderChunk.fog` what `#include <fog>` brings in.
        let member = expression.as_member_expression().filter(|it| last_name(it.object()) == Some("ShaderChunk"))?;
        Some(format!("\n#include <{}>\n", member.static_property_name()?))
    }

    fn number(&self, expression: &'a Expression<'a>) -> Option<f64> {
        self.arithmetic(expression, MAX_ARITHMETIC)
    }

    fn arithmetic(&self, expression: &'a Expression<'a>, levels: usize) -> Option<f64> {
        let operand = |operand| self.arithmetic(operand, levels.checked_sub(1)?);
        match self.follow(expression) {
            Expression::NumericLiteral(literal) => Some(literal.value),
            Expression::UnaryExpression(unary) if unary.operator.as_str() == "-" => Some(-operand(&unary.argument)?),
            Expression::BinaryExpression(binary) => {
                let (right, left) = (operand(&binary.right)?, operand(&binary.left)?);
                match binary.operator {
                    BinaryOperator::Addition => Some(left + right),
                    BinaryOperator::Subtraction => Some(left - right),
                    BinaryOperator::Multiplication => Some(left * right),
                    BinaryOperator::Division => Some(left / right),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn substitute(&mut self, text: &str, span: Span, out: &mut Excerpt) -> Result<(), Unknown> {
        self.budget = self.budget.checked_sub(text.len()).ok_or(span)?;
        out.substitute(text, self.file, self.range(span));
        Ok(())
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>, out: &mut Excerpt, depth: usize) -> Result<(), Unknown> {
        if depth > 0 {
            self.spliced.insert(template.span.start);
        }
        // Each stretch of text starts after the backtick or after a `}`.
        for (index, stretch) in template.quasis.iter().enumerate() {
            self.budget = self.budget.checked_sub(stretch.span.size() as usize).ok_or(template.span)?;
            self.unescape(self.range(stretch.span), out).ok_or(stretch.span)?;
            template.expressions.get(index).map_or(Ok(()), |expression| self.text(expression, out, depth + 1))?;
        }
        Ok(())
    }

    fn unescape(&self, Range { mut start, end }: Range<usize>, out: &mut Excerpt) -> Option<()> {
        let text = self.file.text();
        while let Some(distance) = text[start..end].find('\\') {
            let at = start + distance;
            let (character, length) = escape(&text[at + 1..end])?;
            out.copy(self.file, start..at);
            start = at + 1 + length;
            out.substitute(&String::from_iter(character), self.file, at..start);
        }
        out.copy(self.file, start..end);
        Some(())
    }
}

/// The character that the text after a backslash stands for, and the length of that text.
fn escape(rest: &str) -> Option<(Option<char>, usize)> {
    let code = |digits: Range<usize>, length| {
        let number = u32::from_str_radix(rest.get(digits)?, 16).ok()?;
        Some((Some(char::from_u32(number).unwrap_or(char::REPLACEMENT_CHARACTER)), length))
    };
    match rest.chars().next()? {
        '\r' if rest.starts_with("\r\n") => Some((None, 2)),
        end @ ('\r' | '\n' | '\u{2028}' | '\u{2029}') => Some((None, end.len_utf8())),
        'x' => code(1..3, 3),
        'u' if rest.starts_with("u{") => rest.find('}').and_then(|close| code(2..close, close + 1)),
        'u' => code(1..5, 5),
        other => {
            let control = "0btnvfr".find(other).map(|index| char::from(b"\0\x08\t\n\x0b\x0c\r"[index]));
            Some((Some(control.unwrap_or(other)), other.len_utf8()))
        }
    }
}

/// Whether a template gives the same text with its tag as without.
fn changes_nothing(tagged: &TaggedTemplateExpression) -> bool {
    let has_escape = || tagged.quasi.quasis.iter().any(|stretch| stretch.value.raw.contains('\\'));
    is_glsl_tag(&tagged.tag) || (tagged.tag.is_specific_member_access("String", "raw") && !has_escape())
}

/// `b` for both `b` and `a.b`.
pub fn last_name<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression.get_inner_expression() {
        Expression::Identifier(name) => Some(name.name.as_str()),
        other => other.as_member_expression()?.static_property_name(),
    }
}

pub fn is_glsl_tag(tag: &Expression) -> bool {
    last_name(tag).is_some_and(|name| name.eq_ignore_ascii_case("glsl") || name == "glslify")
}
