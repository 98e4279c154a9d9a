//! Takes `length()` away from the driver, which may drop the effects of the array's expression or refuse it.

use crate::tree::{ExprKind, Scalar, Tree, Type};

/// `f().length()` becomes `(f()[0], 3)`.
pub fn fold(tree: &mut Tree) {
    for id in tree.exprs.ids() {
        if let ExprKind::Length(array) = tree[id].kind {
            let span = tree[id].span;
            let mut length = tree.add_scalar(Scalar::Int(tree.length(tree[array].ty) as i32), span);
            if tree[array].has_effects {
                let effects = tree.add_element(array, 0);
                length = tree.add_expr(ExprKind::Comma(effects, length), Type::INT, span);
            }
            tree.replace_expr(id, length);
        }
    }
}
