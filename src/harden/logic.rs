//! Workarounds for drivers that miscompile `&&`, `||` and the conditions of loops.

use crate::tree::{ExprKind, LogicalOp, Loop, LoopKind, Scalar, StmtKind, Tree, Type};

/// `a && b` becomes `a ? b : false`, and `a || b` becomes `a ? true : b`.
pub fn unfold(tree: &mut Tree) {
    for id in tree.exprs.ids() {
        if let ExprKind::Logical(op, left, right) = tree[id].kind {
            let settled = tree.add_scalar(Scalar::Bool(op.decisive()), tree[id].span);
            tree[id].kind = match op {
                LogicalOp::And => ExprKind::Conditional(left, right, settled),
                LogicalOp::Or => ExprKind::Conditional(left, settled, right),
            };
        }
    }
}

/// `i < n` becomes `i < n && true`.
pub fn extend_loop_conditions(tree: &mut Tree) {
    for id in tree.statements.ids() {
        if let StmtKind::Loop(repeat @ Loop { kind: LoopKind::For | LoopKind::While, condition: Some(test), .. }) =
            tree[id].kind
        {
            let always = tree.add_scalar(Scalar::Bool(true), tree[test].span);
            let both = tree.add_expr(ExprKind::Logical(LogicalOp::And, test, always), Type::BOOL, tree[test].span);
            tree[id].kind = StmtKind::Loop(Loop { condition: Some(both), ..repeat });
        }
    }
}
