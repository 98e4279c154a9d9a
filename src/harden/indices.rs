//! Clamps every dynamic index ("Out-of-Range Array Accesses" in WebGL).

use crate::options::Extension;
use crate::source::Span;
use crate::tree::{BinaryOp, Builtin, BuiltinVariable, ExprId, ExprKind, Precision, Scalar, Tree, Type};

/// GLSL ES 1.00 has no `clamp` of integers, so it needs `as_floats`.
pub fn clamp(tree: &mut Tree, as_floats: bool) {
    for id in tree.exprs.ids() {
        if let ExprKind::Index(base, index) = tree[id].kind {
            let clamped = clamped(tree, index, usable_length(tree, base) - 1, as_floats);
            tree[id].kind = ExprKind::Index(base, clamped);
        }
    }
}

fn clamped(tree: &mut Tree, index: ExprId, last: u32, as_floats: bool) -> ExprId {
    let span = tree[index].span;
    match (tree[index].kind, tree.value(index)) {
        (_, Some(&[at])) if at.bits() <= last => index,
        // Validation refuses these, but constant propagation can make one.
        (_, Some(&[at])) => tree.add_scalar(Scalar::Int(at.number().clamp(0.0, last.into()) as i32), span),
        // Appendix A overlooks the left of a comma only at the top of an index.
        (ExprKind::Comma(left, right), _) => {
            let right = clamped(tree, right, last, as_floats);
            tree.add_expr(ExprKind::Comma(left, right), tree[right].ty, span)
        }
        _ if as_floats && last < 1 << 24 => clamp_as_float(tree, index, last),
        _ => clamp_as_integer(tree, index, last),
    }
}

/// The number of elements that the driver has. `gl_FragData` has only one unless the shader asks for more.
pub fn usable_length(tree: &Tree, base: ExprId) -> u32 {
    match tree[base].kind {
        ExprKind::Comma(_, last) => usable_length(tree, last),
        ExprKind::Variable(id)
            if tree[id].builtin == Some(BuiltinVariable::FragData)
                && !tree.extensions.contains(Extension::DrawBuffers) =>
        {
            1
        }
        _ => tree.indexed(tree[base].ty).map_or(1, |(_, length)| length),
    }
}

fn clamp_as_integer(tree: &mut Tree, index: ExprId, last: u32) -> ExprId {
    let (ty, span) = (tree[index].ty, tree[index].span);
    let bound = if ty == Type::UINT { Scalar::Uint(last) } else { Scalar::Int(last as i32) };
    // A bound that the precision of the index cannot hold would wrap.
    let needed = (last > 127).then_some(if last > 32_767 { Precision::High } else { Precision::Medium });
    let bound = with_precision(tree, bound, needed, span);
    if ty == Type::UINT {
        return tree.add_builtin(Builtin::Min, ty, &[index, bound]);
    }
    let zero = tree.add_zero(ty, span);
    tree.add_builtin(Builtin::Clamp, ty, &[index, zero, bound])
}

fn clamp_as_float(tree: &mut Tree, mut index: ExprId, last: u32) -> ExprId {
    let (ty, span) = (tree[index].ty, tree[index].span);
    // The float has the precision of the index, which must hold every position exactly: `lowp` ends at 2.
    let needed = if last > 1024 { Precision::High } else { Precision::Medium };
    if tree[index].precision.is_some_and(|precision| precision < needed) {
        let zero = if ty == Type::UINT { Scalar::Uint(0) } else { Scalar::Int(0) };
        let zero = with_precision(tree, zero, Some(needed), span);
        index = tree.add_binary(BinaryOp::Add, ty, index, zero);
    }
    let float = tree.add_construct(Type::FLOAT, &[index]);
    let [zero, bound] = [0, last].map(|bound| tree.add_scalar(Scalar::Float(bound as f32), span));
    let clamped = tree.add_builtin(Builtin::Clamp, Type::FLOAT, &[float, zero, bound]);
    tree.add_construct(Type::INT, &[clamped])
}

fn with_precision(tree: &mut Tree, value: Scalar, precision: Option<Precision>, span: Span) -> ExprId {
    let id = tree.add_scalar(value, span);
    tree[id].precision = precision;
    id
}
