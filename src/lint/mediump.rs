//! Finds known values that `mediump` cannot hold, where they first come to have that precision.

use super::Pass;
use crate::flow::MEDIUMP_SMALLEST;
use crate::source::Span;
use crate::tree::{BinaryOp, ExprId, ExprKind, Precision, Scalar, StmtKind};

/// The largest 16-bit float, which is what `mediump` is on phones.
const LARGEST: f32 = 65504.0;
/// The nodes of a fold that are searched for a value that is reported already. Past them it may be reported twice.
const MAX_FOLDED: usize = 64;

pub fn is_reduced(precision: Option<Precision>) -> bool {
    precision.is_some_and(|precision| precision < Precision::High)
}

pub fn overflows(value: Scalar) -> bool {
    match value {
        Scalar::Float(x) => x.abs() > LARGEST,
        Scalar::Int(x) => i16::try_from(x).is_err(),
        Scalar::Uint(x) => u16::try_from(x).is_err(),
        Scalar::Bool(_) => false,
    }
}

pub fn underflows(value: Scalar) -> bool {
    matches!(value, Scalar::Float(x) if x != 0.0 && x.abs() < MEDIUMP_SMALLEST)
}

impl Pass<'_, '_> {
    pub(super) fn outside_mediump(&mut self) -> Vec<(Span, Scalar)> {
        let found = self.mediump.take().unwrap_or_else(|| {
            let mut search = Search { pass: self, found: Vec::new() };
            search.run();
            search.found
        });
        self.mediump.insert(found).clone()
    }
}

struct Search<'p, 'a, 't> {
    pass: &'p mut Pass<'a, 't>,
    found: Vec<(Span, Scalar)>,
}

impl Search<'_, '_, '_> {
    fn run(&mut self) {
        let tree = self.pass.tree;
        for (_, variable) in tree.variables.iter().filter(|(_, variable)| is_reduced(variable.precision)) {
            variable.initializer.inspect(|&value| self.converted(value));
        }
        tree.exprs.ids().for_each(|id| self.expr(id));
        for (_, function) in tree.functions.iter().filter(|(_, function)| is_reduced(function.precision)) {
            for statement in function.body.into_iter().flat_map(|body| tree.nested_statements(body)) {
                if let StmtKind::Return(Some(value)) = tree[statement].kind {
                    self.converted(value);
                }
            }
        }
    }

    #[inline]
    fn expr(&mut self, id: ExprId) {
        let (tree, expr) = (self.pass.tree, &self.pass.tree[id]);
        match expr.kind {
            ExprKind::Call(function, arguments) => {
                tree.bindings(function, arguments)
                    .filter(|&(_, parameter)| is_reduced(tree[parameter].precision))
                    .for_each(|(argument, _)| self.converted(argument));
            }
            // A comparison has no precision of its own.
            ExprKind::Binary(op, left, right)
                if op.is_comparison() && is_reduced(tree[left].precision.max(tree[right].precision)) =>
            {
                [left, right].into_iter().for_each(|operand| self.converted(operand));
            }
            _ if !is_reduced(expr.precision) => {}
            ExprKind::Assign(None, _, value) => self.converted(value),
            ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, left, _) => self.computed(id, &[left]),
            ExprKind::Assign(Some(_), left, right)
            | ExprKind::Binary(_, left, right)
            | ExprKind::Conditional(_, left, right) => self.computed(id, &[left, right]),
            ExprKind::Builtin(function, arguments) if function.is_math() => self.computed(id, &tree[arguments]),
            ExprKind::Construct(arguments) => self.computed(id, &tree[arguments]),
            ExprKind::Constant(_) => self.folded(id),
            _ => {}
        }
    }

    fn outlier(&mut self, id: ExprId) -> Option<Scalar> {
        self.pass.find_value(id, |value| overflows(value) || underflows(value))
    }

    fn converted(&mut self, id: ExprId) {
        let expr = &self.pass.tree[id];
        let value = if is_reduced(expr.precision) { None } else { self.outlier(id) };
        self.found.extend(value.map(|value| (expr.span, value)));
    }

    fn computed(&mut self, id: ExprId, operands: &[ExprId]) {
        operands.iter().for_each(|&operand| self.converted(operand));
        let value = self.outlier(id).filter(|_| operands.iter().all(|&operand| self.outlier(operand).is_none()));
        self.found.extend(value.map(|value| (self.pass.tree[id].span, value)));
    }

    /// The operands of a fold come just before it. A named constant has none, and is reported where it is declared.
    fn folded(&mut self, id: ExprId) {
        let (tree, span) = (self.pass.tree, self.pass.tree[id].span);
        let Some(value) = self.outlier(id) else { return };
        let earlier = tree.exprs.ids().take(id.index()).rev();
        let operands: Vec<_> =
            earlier.take_while(|&operand| span.to(tree[operand].span) == span).take(MAX_FOLDED).collect();
        let is_old = |search: &mut Self, operand: ExprId| {
            is_reduced(tree[operand].precision) && search.outlier(operand).is_some()
        };
        if !operands.is_empty() && !operands.iter().any(|&operand| is_old(self, operand)) {
            self.found.push((span, value));
        }
    }
}
