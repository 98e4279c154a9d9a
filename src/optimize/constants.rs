//! Replaces the expressions that always have one value by constants.

use super::dead_code::outcome;
use super::{Change, ChangeKind, Simplifier};
use crate::options::Version;
use crate::tree::{Child, ExprId, ExprKind, LogicalOp, Loop, Scalar, StmtKind};

pub fn substitute(simplifier: &mut Simplifier) {
    let tree = &*simplifier.tree;
    let mut roots: Vec<_> =
        tree.globals.iter().filter_map(|&global| Some((tree[global].initializer?, Use::Stored))).collect();
    let mut waiting: Vec<_> = tree.live_bodies().flat_map(|body| body.ids()).collect();
    while let Some(id) = waiting.pop() {
        match tree[id].kind {
            // Appendix A fixes the form of the head.
            StmtKind::Loop(Loop { body, .. }) if tree.version == Version::Es100 => waiting.extend(body.ids()),
            kind => tree.for_each_child(id, |child| match child {
                Child::Stmt(child) => waiting.push(child),
                // WebGL refuses a loop whose condition is plainly true.
                Child::Expr(child) if matches!(kind, StmtKind::Loop(_)) => roots.push((child, Use::Variable)),
                Child::Expr(child) => roots.push((child, Use::Stored)),
            }),
        }
    }
    roots.into_iter().for_each(|(root, its)| simplifier.fold(root, its));
}

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Use {
    /// It is stored, passed or tested, so its precision decides nothing else.
    Stored,
    Operand,
    /// It must not become a constant, though parts of it may.
    Variable,
}

impl Simplifier<'_> {
    /// An operation that is not itself replaced keeps an operand that is not constant. Otherwise the driver would fold
    /// it, with the host's `sin` and its own idea of an undefined result, or refuse it.
    fn fold(&mut self, id: ExprId, its: Use) {
        if self.tree[id].is_const || (its != Use::Variable && self.replace(id)) {
            return;
        }
        if let Some(operand) = self.deciding_operand(id, its) {
            self.fold(operand, its);
            self.changes.push(Change { span: self.tree[id].span, kind: ChangeKind::DeadCode });
            return self.tree.replace_expr(id, operand);
        }
        let mut operands = self.operands(id);
        while let Some((operand, its)) = operands.pop() {
            self.fold(
                operand,
                if operands.is_empty() && self.needs_variable(id, operand) { Use::Variable } else { its },
            );
        }
    }

    /// The operands that are not constant yet.
    fn operands(&self, id: ExprId) -> Vec<(ExprId, Use)> {
        let (tree, mut operands) = (&*self.tree, Vec::new());
        let usual = if matches!(tree[id].kind, ExprKind::Assign(None, ..) | ExprKind::Call(..)) {
            Use::Stored
        } else {
            Use::Operand
        };
        tree.for_each_operand(tree[id].kind, |operand| {
            operands.extend((!tree[operand].is_const).then_some((operand, usual)))
        });
        let mut keep = |kept: ExprId| {
            operands.iter_mut().filter(|(operand, _)| *operand == kept).for_each(|(_, its)| *its = Use::Variable)
        };
        tree.for_each_target(id, &mut keep);
        match tree[id].kind {
            ExprKind::Index(base, index) => {
                keep(base);
                let count = tree.indexed(tree[base].ty).map_or(0, |(_, count)| count);
                if self.summary.value(index).is_none_or(|known| known[0].value.bits() >= count) {
                    keep(index);
                }
            }
            ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => keep(base),
            // A driver that folds the choice forgets the precision of the other arm.
            ExprKind::Conditional(test, yes, no) if tree[yes].precision != tree[no].precision => keep(test),
            _ => {}
        }
        operands
    }

    /// Whether `id` would become a constant expression if this one operand did.
    fn needs_variable(&self, id: ExprId, operand: ExprId) -> bool {
        let mut others_are_constant = true;
        self.tree.for_each_operand(self.tree[id].kind, |other| {
            others_are_constant &= other == operand || self.tree[other].is_const
        });
        let is_folded = match self.tree[id].kind {
            ExprKind::Call(..) => false,
            ExprKind::Builtin(function, _) => !function.is_texture(),
            _ => true,
        };
        others_are_constant && is_folded
    }

    /// A constant keeps the precision of what it replaces.
    fn replace(&mut self, id: ExprId) -> bool {
        let expr = self.tree[id];
        let Some(known) = self.summary.value(id).filter(|known| known.iter().all(|one| one.error.is_finite())) else {
            return false;
        };
        let is_longer = matches!(expr.kind, ExprKind::Variable(_)) && known.len() > 4;
        if is_longer || !self.effects.is_pure(self.tree, id) {
            return false;
        }
        let values: Vec<Scalar> = known.iter().map(|one| one.value).collect();
        let constant = self.tree.add_constant(values, expr.ty, expr.span);
        self.tree[constant].precision = expr.precision;
        self.tree.replace_expr(id, constant);
        self.changes.push(Change { span: expr.span, kind: ChangeKind::Constant });
        true
    }

    /// The operand that `?:`, `&&` or `||` always gives, if that can stand in its place.
    fn deciding_operand(&self, id: ExprId, its: Use) -> Option<ExprId> {
        let tree = &*self.tree;
        let known = |test: ExprId| outcome(tree, self.summary, test).filter(|_| self.effects.is_pure(tree, test));
        let operand = match tree[id].kind {
            ExprKind::Conditional(test, yes, no) => [no, yes][usize::from(known(test)?)],
            ExprKind::Logical(op, left, right) if known(left) == Some(op == LogicalOp::And) => right,
            ExprKind::Logical(op, left, right) if known(right) == Some(op == LogicalOp::And) => left,
            _ => return None,
        };
        ((its == Use::Stored || tree[operand].precision == tree[id].precision) && !tree[operand].is_const)
            .then_some(operand)
    }
}
