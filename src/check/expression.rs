//! Reads a run of postfix nodes into a typed expression, folding constants on the way.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::{Fix, Rule};
use crate::index;
use crate::preprocess::{Kind, Literal, Token};
use crate::source::Span;
use crate::syntax::{Expression, Node};
use crate::tree::evaluate::{self, Folder};
use crate::tree::{Expr, ExprId, ExprKind, List, Precision, Scalar, ScalarType, Storage, Type, Variable, VariableId};

impl Checker<'_> {
    pub(super) fn expression(&mut self, nodes: Expression) -> ExprId {
        for &node in &self.syntax.nodes[nodes] {
            let result = match node {
                Node::Name(name) => self.variable(name),
                Node::Literal(literal) => self.literal(literal),
                Node::Group(span) => {
                    let inner = self.pop();
                    self.tree[inner].span = span;
                    inner
                }
                Node::Prefix(operator) => self.unary(operator, false),
                Node::Postfix(operator) => self.unary(operator, true),
                Node::Operator(operator) => self.operator(operator),
                Node::Field(name) => self.field(name),
                Node::Index(close) => {
                    let (index, base) = (self.pop(), self.pop());
                    self.index(base, index, close)
                }
                Node::IndexedName(_, close) => {
                    let (base, index) = (self.pop(), self.pop());
                    self.index(base, index, close)
                }
                Node::Call(call) => self.call(self.syntax.calls[call]),
                Node::Method(call) => self.method(self.syntax.calls[call]),
            };
            self.operands.push(result);
        }
        self.pop()
    }

    #[inline]
    pub(super) fn pop(&mut self) -> ExprId {
        self.operands.pop().expect("the grammar gives every node its operands")
    }

    #[inline(always)]
    fn variable(&mut self, name: Token) -> ExprId {
        let Some(id) = self.find_variable(name) else { return self.invalid(name.span) };
        let variable = &mut self.tree.variables[id];
        variable.is_used = true;
        self.tree.exprs.push(reference(id, variable, name.span))
    }

    #[inline(always)]
    pub(super) fn find_variable(&mut self, name: Token) -> Option<VariableId> {
        let found = match (self.scopes.find(name.name()), name.name().builtin_variable()) {
            (_, Some(builtin)) => self.builtin_variable(builtin, name.span),
            (Symbol::Variable(id), _) => Some(id),
            _ => {
                self.wrong_symbol(name, "variable");
                None
            }
        };
        found.inspect(|&id| self.record_use(name, index::Symbol::Variable(id)))
    }

    fn literal(&mut self, token: Token) -> ExprId {
        let (value, span) = (token.scalar(), token.span);
        match token.kind {
            Kind::Literal(Literal::Uint) => _ = self.require_es300(span, "an unsigned literal"),
            Kind::Literal(Literal::Suffixed) if self.is_es100() => {
                self.error(Rule::WrongVersion, span, "the suffix `f` needs `#version 300 es`")
                    .help(format!("write `{value}`"));
            }
            Kind::Literal(Literal::HugeInt) if self.is_es100() => {
                self.report.warning(Rule::InvalidNumber, span, "this integer does not fit in 32 bits");
            }
            Kind::Literal(Literal::HugeInt | Literal::HugeUint) => {
                self.error(Rule::InvalidNumber, span, "this integer does not fit in 32 bits");
            }
            Kind::Literal(Literal::Malformed) => {
                self.error(Rule::InvalidNumber, span, "this is not a valid number");
                return self.invalid(span);
            }
            _ => {}
        }
        let list = self.tree.constants.extend([value]);
        self.constant(list, Type::vector(value.ty(), 1), None, span)
    }

    #[inline]
    pub(super) fn constant(
        &mut self,
        value: List<Scalar>,
        ty: Type,
        precision: Option<Precision>,
        span: Span,
    ) -> ExprId {
        self.tree.exprs.push(Expr {
            kind: ExprKind::Constant(value),
            ty,
            span,
            precision,
            is_const: true,
            has_effects: false,
            depth: 1,
        })
    }

    #[cold]
    pub(super) fn invalid(&mut self, span: Span) -> ExprId {
        self.constant(List::EMPTY, Type::Error, None, span)
    }

    #[cold]
    pub(super) fn reject(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> ExprId {
        self.error(rule, span, message);
        self.invalid(span)
    }

    pub(super) fn is_invalid(&self, id: ExprId) -> bool {
        self.tree[id].ty == Type::Error
    }

    #[inline(always)]
    pub(super) fn derive(&self, kind: ExprKind, ty: Type, span: Span) -> Expr {
        self.tree.derive(kind, ty, span)
    }

    /// Adds an operator, a constructor or a call, as a constant if its value is known.
    #[inline(always)]
    pub(super) fn add_folded(&mut self, expr: Expr) -> ExprId {
        let id = self.tree.exprs.push(expr);
        if expr.is_const { self.fold(id) } else { id }
    }

    #[inline(never)]
    fn fold(&mut self, id: ExprId) -> ExprId {
        let (expr, [operands, result], tree) = (self.tree[id], &mut self.components, &mut self.tree);
        let mut known = true;
        operands.clear();
        tree.for_each_operand(expr.kind, |operand| match tree.value(operand) {
            Some(value) if !value.is_empty() => operands.extend_from_slice(value),
            _ => known = false,
        });
        if !known {
            return id;
        }
        let mut folder = Folder::default();
        evaluate::apply(&mut folder, tree, expr.kind, expr.ty, operands, result);
        let kind = ExprKind::Constant(tree.constants.take_from(result, 0));
        let folded = Expr { kind, has_effects: false, depth: 1, ..expr };
        if folder.has_guessed {
            tree.remarks.undefined_folds.push(id);
            return tree.exprs.push(folded);
        }
        tree[id] = folded;
        id
    }

    /// Reports a value that is not of type `wanted`, and says whether all is well.
    #[inline]
    pub(super) fn expect_type(&mut self, id: ExprId, wanted: Type) -> bool {
        let fits = self.tree[id].ty == wanted;
        if !fits && !self.is_invalid(id) && wanted != Type::Error {
            self.type_mismatch(id, wanted);
        }
        fits
    }

    #[cold]
    fn type_mismatch(&mut self, id: ExprId, wanted: Type) {
        let (expected, found) = (self.tree.type_name(wanted), self.tree.type_name(self.tree[id].ty));
        let mut message = format!("expected `{expected}`, found `{found}`");
        let (span, literal) = (self.tree[id].span, self.as_literal_of(id, wanted));
        let help = match literal {
            Some(literal) => {
                message += &format!(": write `{literal}`");
                None
            }
            None if expected == found => Some("these are two different structs with one name".into()),
            None => self.conversion_help(id, wanted),
        };
        self.error(Rule::TypeMismatch, span, message).help_if(help).fix =
            float_fix(literal.map(|to| (span, to)).as_slice());
    }

    /// The same number as a constant, in another type.
    pub(super) fn as_literal_of(&self, id: ExprId, wanted: Type) -> Option<Scalar> {
        let (&[value], shape) = (self.tree.value(id)?, wanted.shape()?) else { return None };
        let converted = evaluate::fold(evaluate::Operation::Convert(shape.scalar), &[value]).ok()?;
        let is_number = shape.is_scalar() && value.ty() != ScalarType::Bool && shape.scalar != ScalarType::Bool;
        // A named constant has a precision, and is not for rewriting. An integer of ten digits may have wrapped.
        let is_as_written = self.tree[id].precision.is_none() && self.tree[id].span.range().len() < 10;
        (is_number && is_as_written && converted.number() == value.number()).then_some(converted)
    }

    pub(super) fn conversion_help(&self, id: ExprId, wanted: Type) -> Option<String> {
        let (from, to) = (self.tree[id].ty.shape()?, wanted.shape()?);
        if from.scalar == to.scalar && from.is_vector() && to.components() < from.components() {
            Some(format!("select the components that you want, such as `.{}`", &"xyz"[..to.components()]))
        } else if wanted == Type::BOOL && from.is_vector() && from.scalar == ScalarType::Bool {
            Some("use `any(…)` or `all(…)`".into())
        } else if from.is_scalar() || from.components() >= to.components() {
            Some(format!("GLSL ES never converts implicitly: write `{to}(…)`"))
        } else {
            Some(format!("supply the missing components with a constructor: `{to}(…, …)`"))
        }
    }

    /// The value of an expression that must be a constant `int` or `uint`.
    pub(super) fn constant_integer(&mut self, id: ExprId, what: &str) -> Option<Scalar> {
        if !self.tree[id].ty.is_integer() {
            self.expect_type(id, Type::INT);
            return None;
        }
        self.require_value(id, what).and_then(|value| self.tree[value].first().copied())
    }

    pub(super) fn require_value(&mut self, id: ExprId, what: &str) -> Option<List<Scalar>> {
        let value = self.tree.value_list(id);
        if value.is_none() {
            self.not_constant(id, what);
        }
        value
    }

    #[cold]
    pub(super) fn not_constant(&mut self, id: ExprId, what: &str) {
        let is_varying =
            |part: ExprId| matches!(self.tree[part].kind, ExprKind::Variable(_)) && !self.tree[part].is_const;
        let culprit = self.tree.find(id, is_varying).and_then(|part| self.tree.root_variable(part));
        let label = culprit.map(|id| (self.tree[id].span, format!("`{}` is not `const`", self.tree.variable_name(id))));
        let diagnostic =
            self.error(Rule::NotConstant, self.tree[id].span, format!("{what} must be a constant expression"));
        if let Some((span, message)) = label {
            diagnostic.label(span, message);
        }
    }
}

/// The expression that names a variable. A constant that is no array or struct stands for its value.
#[inline(always)]
pub(super) fn reference(id: VariableId, variable: &Variable, span: Span) -> Expr {
    let kind = match (variable.value, variable.ty) {
        (Some(value), Type::Basic(_)) => ExprKind::Constant(value),
        _ => ExprKind::Variable(id),
    };
    let (ty, precision, is_const) = (variable.ty, variable.precision, variable.storage == Storage::Const);
    Expr { kind, ty, span, precision, is_const, has_effects: false, depth: 1 }
}

/// Writes integers as floats. The other way round, it is as likely that the place has the wrong type.
pub(super) fn float_fix(literals: &[(Span, Scalar)]) -> Option<Box<Fix>> {
    let edits: Vec<_> = literals.iter().map(|&(span, literal)| (span, literal.to_string())).collect();
    let texts: Vec<_> = edits.iter().map(|(_, text)| format!("`{text}`")).collect();
    (!edits.is_empty() && literals.iter().all(|(_, literal)| literal.ty() == ScalarType::Float))
        .then(|| Box::new(Fix { title: format!("write {}", texts.join(" and ")), edits }))
}
