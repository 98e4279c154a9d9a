//! The types that operators take and give (GLSL ES 3.00 sections 5.7 to 5.9).

use super::Checker;
use super::expression::float_fix;
use crate::diagnostic::Rule;
use crate::options::Spec;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::tree::{BinaryOp, Expr, ExprId, ExprKind, LogicalOp, Scalar, ScalarType, Shape, Storage, Type, UnaryOp};

impl Checker<'_> {
    pub(super) fn unary(&mut self, operator: Token, postfix: bool) -> ExprId {
        let operand = self.pop();
        let ty = self.tree[operand].ty;
        let kind = match operator.kind {
            Kind::Step(op) if postfix => ExprKind::PostStep(op, operand),
            Kind::Step(op) => ExprKind::PreStep(op, operand),
            Kind::Prefix(op) => ExprKind::Unary(op, operand),
            Kind::Sign(BinaryOp::Add) => ExprKind::Unary(UnaryOp::Plus, operand),
            _ => ExprKind::Unary(UnaryOp::Negate, operand),
        };
        let fits = ty.shape().is_some_and(|shape| match kind {
            ExprKind::Unary(UnaryOp::Not, _) => ty == Type::BOOL,
            ExprKind::Unary(UnaryOp::BitNot, _) => shape.scalar.is_integer(),
            _ => shape.scalar != ScalarType::Bool,
        });
        if !fits {
            return self.invalid_operands(operator, &[operand]);
        }
        if operator.kind == Kind::Prefix(UnaryOp::BitNot) {
            self.require_es300(operator.span, "`~`");
        }
        let expr = self.derive(kind, ty, operator.span);
        if matches!(operator.kind, Kind::Step(_)) { self.add_assignment(expr, operand) } else { self.add_folded(expr) }
    }

    #[inline]
    pub(super) fn operator(&mut self, operator: Token) -> ExprId {
        let (right, left) = (self.pop(), self.pop());
        match operator.kind {
            Kind::Sign(op) | Kind::Binary(op) => match self.binary_type(op, operator.span, left, right) {
                Some(ty) => {
                    let mut expr = self.derive(ExprKind::Binary(op, left, right), ty, operator.span);
                    if matches!(op, BinaryOp::ShiftLeft | BinaryOp::ShiftRight) {
                        expr.precision = self.tree[left].precision;
                    }
                    self.add_folded(expr)
                }
                None => self.invalid_operands(operator, &[left, right]),
            },
            Kind::Assign => self.assign(operator, None, left, right),
            Kind::Compound(op) => self.assign(operator, Some(op), left, right),
            Kind::Logical(op) => self.logical(op, operator.span, left, right),
            Kind::Comma => self.comma(operator.span, left, right),
            _ => {
                let condition = self.pop();
                self.conditional(operator.span, condition, left, right)
            }
        }
    }

    #[inline(always)]
    fn binary_type(&mut self, op: BinaryOp, span: Span, left: ExprId, right: ExprId) -> Option<Type> {
        let ty = self.tree[left].ty;
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            self.check_whole_use(left);
            self.check_whole_use(right);
            return (ty == self.tree[right].ty && self.is_whole_value(ty, span)).then_some(Type::BOOL);
        }
        let result = arithmetic_shape(op, ty.shape()?, self.tree[right].ty.shape()?)?;
        if op.is_integral() {
            self.require_es300(span, format_args!("`{}`", op.symbol()));
        }
        Some(Type::Basic(result))
    }

    /// Whether values of a type can be assigned and compared.
    #[inline]
    pub(super) fn is_whole_value(&mut self, ty: Type, span: Span) -> bool {
        if matches!(ty, Type::Basic(_)) {
            return true;
        }
        if self.tree.has_array(ty) {
            self.require_es300(span, "using a whole array as a value");
        }
        !(self.tree.is_block(ty) || self.tree.has_sampler(ty) || matches!(ty, Type::Void | Type::Error))
    }

    pub(super) fn assign(&mut self, operator: Token, op: Option<BinaryOp>, target: ExprId, value: ExprId) -> ExprId {
        let ty = self.tree[target].ty;
        let fits = match op {
            Some(op) => self.binary_type(op, operator.span, target, value) == Some(ty),
            None => self.is_whole_value(ty, operator.span),
        };
        if !fits {
            return self.invalid_operands(operator, &[target, value]);
        }
        if op.is_none() {
            self.expect_type(value, ty);
            self.check_whole_use(target);
            self.check_whole_use(value);
        }
        let expr = self.derive(ExprKind::Assign(op, target, value), ty, operator.span);
        self.add_assignment(expr, target)
    }

    fn add_assignment(&mut self, expr: Expr, target: ExprId) -> ExprId {
        self.check_writable(target);
        self.tree.exprs.push(Expr {
            is_const: false,
            has_effects: true,
            precision: self.tree[target].precision,
            ..expr
        })
    }

    fn logical(&mut self, op: LogicalOp, span: Span, left: ExprId, right: ExprId) -> ExprId {
        if !(self.expect_type(left, Type::BOOL) & self.expect_type(right, Type::BOOL)) {
            return self.invalid(span);
        }
        let expr = self.derive(ExprKind::Logical(op, left, right), Type::BOOL, span);
        match (self.known_condition(left), self.known_condition(right)) {
            (Some(value), Some(_)) => self.replace(expr, if value == op.decisive() { left } else { right }),
            _ => self.tree.exprs.push(expr),
        }
    }

    pub(super) fn known_condition(&self, id: ExprId) -> Option<bool> {
        if let [Scalar::Bool(value)] = self.tree.value(id)? { Some(*value) } else { None }
    }

    /// "Disallowed variants of GLSL ES 3.00 operators" in WebGL 2.0, and GLSL ES 1.00 section 5.7.
    fn conditional(&mut self, span: Span, condition: ExprId, yes: ExprId, no: ExprId) -> ExprId {
        let ty = self.tree[yes].ty;
        if !(self.expect_type(condition, Type::BOOL) & self.expect_type(no, ty)) || ty == Type::Error {
            return self.invalid(span);
        }
        if ty.shape().is_none() && (ty != Type::Void || self.dialect.spec == Spec::WebGl2) {
            let message = format!("WebGL does not allow `?:` on values of type `{}`", self.tree.type_name(ty));
            self.error(Rule::InvalidOperands, span, message).help("use `if` and `else`");
            return self.invalid(span);
        }
        let expr = self.derive(ExprKind::Conditional(condition, yes, no), ty, span);
        match self.known_condition(condition) {
            Some(value) => self.replace(expr, if value { yes } else { no }),
            None => self.tree.exprs.push(expr),
        }
    }

    fn comma(&mut self, span: Span, left: ExprId, right: ExprId) -> ExprId {
        for operand in [left, right] {
            let ty = self.tree[operand].ty;
            let is_block = matches!(ty, Type::Struct(id) if self.tree[id].is_block);
            if is_block || (self.dialect.spec == Spec::WebGl2 && (ty == Type::Void || self.tree.has_array(ty))) {
                let message = format!("WebGL 2 does not allow `,` on a value of type `{}`", self.tree.type_name(ty));
                return self.reject(Rule::InvalidOperands, self.tree[operand].span, message);
            }
        }
        let mut expr = self.derive(ExprKind::Comma(left, right), self.tree[right].ty, span);
        expr.precision = self.tree[right].precision;
        expr.is_const &= self.is_es100();
        // What could branch or touch memory stays, so that the timing check sees it.
        let matters = |part: ExprId| match self.tree[part].kind {
            ExprKind::Builtin(function, _) => function.is_texture(),
            ExprKind::Index(_, index) => !self.tree[index].is_const,
            kind => matches!(kind, ExprKind::Logical(..) | ExprKind::Conditional(..) | ExprKind::Comma(..)),
        };
        if self.tree[left].has_effects || self.tree.find(left, matters).is_some() {
            return self.tree.exprs.push(expr);
        }
        self.replace(expr, right)
    }

    /// Replaces an expression by the one operand that counts, where Chromium does. That can be seen:
    /// `(true ? a : b) = 1.0` is accepted for local variables.
    fn replace(&mut self, expr: Expr, operand: ExprId) -> ExprId {
        let folds = self.can_replace(&expr, operand);
        self.tree.exprs.push(if folds { Expr { span: expr.span, ..self.tree[operand] } } else { expr })
    }

    fn can_replace(&self, expr: &Expr, operand: ExprId) -> bool {
        let is_declared = matches!(self.tree[operand].kind, ExprKind::Variable(id) if !matches!(self.tree[id].storage, Storage::Local | Storage::Const));
        self.tree[operand].is_const == expr.is_const && !is_declared
    }

    /// What Chromium leaves of an expression whose other operands are kept here for the timing check.
    pub(super) fn reduced(&self, mut id: ExprId) -> ExprId {
        while let Some(operand) = self.only_operand_that_counts(id)
            && self.can_replace(&self.tree[id], operand)
        {
            id = operand;
        }
        id
    }

    fn only_operand_that_counts(&self, id: ExprId) -> Option<ExprId> {
        match self.tree[id].kind {
            ExprKind::Comma(left, right) if !self.tree[left].has_effects => Some(right),
            ExprKind::Index(array, index) if self.tree[array].ty.is_array() && !self.tree[array].has_effects => {
                let ExprKind::Construct(elements) = self.tree[array].kind else { return None };
                self.tree[elements].get(self.tree.value(index)?[0].bits() as usize).copied()
            }
            _ => None,
        }
    }

    #[cold]
    fn invalid_operands(&mut self, operator: Token, operands: &[ExprId]) -> ExprId {
        let span = operands.iter().fold(operator.span, |span, &operand| span.to(self.tree[operand].span));
        if operands.iter().any(|&operand| self.is_invalid(operand)) {
            return self.invalid(span);
        }
        let types: Vec<_> = operands.iter().map(|&id| format!("`{}`", self.tree.type_name(self.tree[id].ty))).collect();
        let mut message = format!("`{}` does not take {}", operator.text(&self.tree.names), types.join(" and "));
        let scalar_of = |id: ExprId| self.tree[id].ty.shape().map(|shape| shape.scalar);
        let (mut help, mut fix) = (None, None);
        if let [a, b] = *operands {
            let literal = |id, other| {
                let literal = self.as_literal_of(id, Type::vector(scalar_of(other)?, 1))?;
                (scalar_of(id) != scalar_of(other)).then_some((self.tree[id].span, literal))
            };
            let is_vector = self.tree[a].ty.shape().is_some_and(Shape::is_vector);
            match (operator.kind, literal(b, a).filter(|_| scalar_of(b) != Some(ScalarType::Float)).or(literal(a, b))) {
                (Kind::Binary(BinaryOp::Remainder), _) if scalar_of(a) == Some(ScalarType::Float) => {
                    help = Some("for floats, use `mod(x, y)`")
                }
                (kind, Some((span, literal))) => {
                    message += &format!(": write `{literal}`");
                    let is_integral = matches!(kind, Kind::Binary(op) | Kind::Compound(op) if op.is_integral());
                    fix = float_fix(&[(span, literal)]).filter(|_| !is_integral);
                }
                _ if scalar_of(a) != scalar_of(b) => {
                    help = Some("GLSL ES never converts implicitly: use a constructor, such as `float(…)`")
                }
                (Kind::Binary(op), _) if op.is_comparison() && is_vector => {
                    help = Some("compare vectors of one size, and order them with `lessThan` and its relatives")
                }
                _ => {}
            }
        }
        self.error(Rule::InvalidOperands, span, message).help_if(help).fix = fix;
        self.invalid(span)
    }
}

/// The result of any operator but `==` and `!=`.
#[inline(always)]
fn arithmetic_shape(op: BinaryOp, left: Shape, right: Shape) -> Option<Shape> {
    let componentwise = match (left.is_scalar(), right.is_scalar()) {
        (_, true) => Some(left),
        (true, false) => Some(right),
        (false, false) => ((left.columns, left.rows) == (right.columns, right.rows)).then_some(left),
    };
    let boolean = Shape { scalar: ScalarType::Bool, columns: 1, rows: 1 };
    match op {
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => componentwise.filter(|&shape| {
            shape == left && left.scalar.is_integer() && right.scalar.is_integer() && shape.rows >= right.rows
        }),
        BinaryOp::Xor => (left == boolean && right == boolean).then_some(boolean),
        _ if left.scalar != right.scalar || left.scalar == ScalarType::Bool => None,
        BinaryOp::Multiply if left.is_matrix() && !right.is_scalar() => {
            (left.columns == right.rows).then_some(Shape { columns: right.columns, ..left })
        }
        BinaryOp::Multiply if left.is_vector() && right.is_matrix() => {
            (left.rows == right.rows).then_some(Shape { rows: right.columns, ..left })
        }
        _ if op.is_comparison() => (left.is_scalar() && right.is_scalar()).then_some(boolean),
        _ => componentwise.filter(|_| !op.is_integral() || left.scalar.is_integer()),
    }
}
