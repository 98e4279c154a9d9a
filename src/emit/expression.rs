//! Expressions, with only the parentheses that they need.

use super::Emitter;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, List, Precision, Swizzle, Type, UnaryOp};

// How tightly an expression binds, on the scale of `BinaryOp::precedence`.
pub const COMMA: u8 = 0;
pub const ASSIGNMENT: u8 = 1;
pub const UNARY: u8 = 13;
const POSTFIX: u8 = 14;

fn tightness(kind: ExprKind) -> u8 {
    match kind {
        ExprKind::Comma(..) => COMMA,
        ExprKind::Assign(..) | ExprKind::Conditional(..) => ASSIGNMENT,
        ExprKind::Logical(op, ..) => op.precedence(),
        ExprKind::Binary(op, ..) => op.precedence(),
        ExprKind::Unary(..) | ExprKind::PreStep(..) => UNARY,
        _ => POSTFIX,
    }
}

/// A call that is written up to its opening parenthesis.
#[derive(Clone, Copy)]
pub struct OpenCall {
    arguments: List<ExprId>,
    decisive: Option<ExprId>,
}

impl<'a> Emitter<'a> {
    /// Writes an expression in a place that takes only what binds at least as tightly as `least`.
    pub(super) fn expr(&mut self, id: ExprId, least: u8) {
        let expr = &self.tree[id];
        match expr.kind {
            ExprKind::Variable(variable) => match self.tree[variable].value {
                Some(value) => self.pooled(id, value),
                None => self.name(self.symbols.variables[variable]),
            },
            ExprKind::Constant(value) => self.constant(id, value, least),
            kind if tightness(kind) < least => {
                self.out.push('(');
                self.operation(expr);
                self.out.push(')');
            }
            _ => self.operation(expr),
        }
    }

    /// This function recurses, so each case is left to one with a small frame.
    fn operation(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => unreachable!("a leaf is no operation"),
            ExprKind::Unary(op, operand) => self.prefix(op, operand),
            ExprKind::Binary(op, left, right) => self.binary(op, left, right),
            ExprKind::Logical(op, left, right) => self.infix(left, op.symbol(), op.precedence(), right),
            ExprKind::Assign(op, target, value) => self.assignment(op, target, value),
            ExprKind::PreStep(op, target) => self.affixed(step_symbol(op), target, ""),
            ExprKind::PostStep(op, target) => self.affixed("", target, step_symbol(op)),
            ExprKind::Conditional(condition, yes, no) => self.conditional(condition, yes, no),
            ExprKind::Comma(left, right) => self.comma(left, right),
            ExprKind::Index(base, index) => self.index(base, index),
            ExprKind::Field(base, field) => self.field(base, field),
            ExprKind::Swizzle(base, swizzle) => self.swizzle(base, swizzle),
            ExprKind::Length(base) => self.affixed("", base, ".length()"),
            ExprKind::Construct(_) | ExprKind::Call(..) | ExprKind::Builtin(..) => self.calls(expr),
        }
    }

    /// Of the operands that decide an operation's precision, the constant that must have a name for it to stay the same.
    #[inline]
    fn decisive_constant(&self, operands: &[ExprId]) -> Option<ExprId> {
        let (mut constant, mut others): ((Option<Precision>, _), _) = ((None, None), None);
        for &id in operands {
            let operand = &self.tree[id];
            match operand.kind {
                ExprKind::Constant(_) if operand.precision > constant.0 => constant = (operand.precision, Some(id)),
                ExprKind::Constant(_) => {}
                _ => others = others.max(operand.precision),
            }
        }
        constant.1.filter(|_| constant.0 > others && !self.is_desktop())
    }

    #[inline]
    fn operand(&mut self, id: ExprId, least: u8, decisive: Option<ExprId>) {
        match self.tree[id].kind {
            ExprKind::Constant(value) if decisive == Some(id) => self.pooled(id, value),
            _ => self.expr(id, least),
        }
    }

    /// The one operand that decides the precision.
    #[inline]
    fn sole_operand(&mut self, id: ExprId, least: u8) {
        self.operand(id, least, self.decisive_constant(&[id]));
    }

    fn prefix(&mut self, op: UnaryOp, operand: ExprId) {
        self.put(op.symbol());
        let start = self.out.len();
        self.sole_operand(operand, UNARY);
        if matches!(op, UnaryOp::Plus | UnaryOp::Negate) && self.out[start..].starts_with(op.symbol()) {
            self.out.insert(start, ' ');
        }
    }

    fn binary(&mut self, op: BinaryOp, left: ExprId, right: ExprId) {
        let is_shift = matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight);
        let decisive = self.decisive_constant(&[left, if is_shift { left } else { right }]);
        self.operand(left, op.precedence(), decisive);
        self.spaced(op.symbol());
        self.operand(right, op.precedence() + 1, decisive);
    }

    fn infix(&mut self, left: ExprId, symbol: &str, precedence: u8, right: ExprId) {
        self.expr(left, precedence);
        self.spaced(symbol);
        self.expr(right, precedence + 1);
    }

    #[inline]
    fn spaced(&mut self, symbol: &str) {
        self.out.push(' ');
        symbol.chars().for_each(|character| self.out.push(character));
        self.out.push(' ');
    }

    fn assignment(&mut self, op: Option<BinaryOp>, target: ExprId, value: ExprId) {
        self.expr(target, UNARY);
        let Some(op) = op else {
            self.put(" = ");
            return self.expr(value, ASSIGNMENT);
        };
        self.out.push(' ');
        self.put(op.symbol());
        self.put("= ");
        self.operand(value, ASSIGNMENT, self.decisive_constant(&[target, value]));
    }

    fn affixed(&mut self, before: &str, target: ExprId, after: &str) {
        self.put(before);
        self.expr(target, POSTFIX);
        self.put(after);
    }

    fn conditional(&mut self, condition: ExprId, yes: ExprId, no: ExprId) {
        let decisive = self.decisive_constant(&[yes, no]);
        self.expr(condition, ASSIGNMENT + 1);
        self.put(" ? ");
        self.operand(yes, ASSIGNMENT, decisive);
        self.put(" : ");
        self.operand(no, ASSIGNMENT, decisive);
    }

    fn comma(&mut self, left: ExprId, right: ExprId) {
        self.expr(left, COMMA);
        self.put(", ");
        self.sole_operand(right, ASSIGNMENT);
    }

    fn index(&mut self, base: ExprId, index: ExprId) {
        self.sole_operand(base, POSTFIX);
        self.out.push('[');
        self.expr(index, COMMA);
        self.out.push(']');
    }

    fn field(&mut self, base: ExprId, field: u32) {
        let owner = self.tree[base].ty;
        self.expr(base, POSTFIX);
        self.out.push('.');
        self.field_name(owner, &self.tree.fields(owner)[field as usize]);
    }

    fn swizzle(&mut self, base: ExprId, swizzle: Swizzle) {
        self.sole_operand(base, POSTFIX);
        self.out.push('.');
        self.out.extend(swizzle.letters());
    }

    /// Writes a call, and any that are first arguments within it, in a loop: clamping nests three for each index.
    fn calls(&mut self, outermost: &Expr) {
        let (known, mut is_innermost) = (self.open_calls.len(), true);
        let mut call = self.open_call(outermost);
        while let Some(inner) = self.call_in_first_place(call) {
            self.open_calls.push(call);
            call = self.open_call(inner);
        }
        loop {
            for position in usize::from(!is_innermost)..call.arguments.len() {
                if position > 0 {
                    self.put(", ");
                }
                self.operand(self.tree[call.arguments][position], ASSIGNMENT, call.decisive);
            }
            self.out.push(')');
            if self.open_calls.len() == known {
                return;
            }
            (call, is_innermost) = (self.open_calls.swap_remove(self.open_calls.len() - 1), false);
        }
    }

    fn call_in_first_place(&self, call: OpenCall) -> Option<&'a Expr> {
        let first = &self.tree[*self.tree[call.arguments].first()?];
        matches!(first.kind, ExprKind::Construct(_) | ExprKind::Call(..) | ExprKind::Builtin(..)).then_some(first)
    }

    fn open_call(&mut self, call: &Expr) -> OpenCall {
        let (arguments, decide_precision) = match call.kind {
            ExprKind::Construct(arguments) => {
                self.whole_type(call.ty, None);
                (arguments, matches!(self.tree.element(call.ty), Type::Basic(_)))
            }
            ExprKind::Call(function, arguments) => {
                self.name(self.symbols.functions[function.index()]);
                (arguments, false)
            }
            ExprKind::Builtin(function, arguments) => {
                self.builtin_function_name(function, arguments);
                (arguments, function.is_math())
            }
            _ => unreachable!("nothing else has arguments"),
        };
        self.out.push('(');
        OpenCall {
            arguments,
            decisive: decide_precision.then(|| self.decisive_constant(&self.tree[arguments])).flatten(),
        }
    }
}

fn step_symbol(op: BinaryOp) -> &'static str {
    if op == BinaryOp::Add { "++" } else { "--" }
}
