//! Makes `texelFetch` give zero outside the texture ("Texel Fetches" in WebGL 2), without a branch.

use crate::tree::{
    BinaryOp, Builtin, Dimension, Direction, Expr, ExprId, ExprKind, FunctionId, Precision, Scalar, ScalarType, Stmt,
    StmtKind, Storage, Tree, Type,
};
use std::collections::HashMap;

/// `texelFetchOffset(s, p, l, o)` becomes `texelFetch(s, p + o, l)`.
pub fn add_offsets(tree: &mut Tree) {
    for id in tree.exprs.ids() {
        if let ExprKind::Builtin(Builtin::TexelFetchOffset, arguments) = tree[id].kind
            && let [sampler, place, level, mut offset] = tree[arguments]
        {
            let ty = tree[place].ty;
            // An offset has no layer.
            if tree[offset].ty != ty {
                let layer = tree.add_zero(Type::INT, tree[offset].span);
                offset = tree.add_construct(ty, &[offset, layer]);
            }
            let place = tree.add_binary(BinaryOp::Add, ty, place, offset);
            let fetch = tree.add_builtin(Builtin::TexelFetch, tree[id].ty, &[sampler, place, level]);
            tree.replace_expr(id, fetch);
        }
    }
}

/// Sends each fetch through a function. No two samplers share one, or the timing check could confuse their texels.
pub fn guard(tree: &mut Tree) {
    let (mut shared, mut added) = (HashMap::new(), Vec::new());
    for id in tree.live_exprs(|expr| matches!(expr.kind, ExprKind::Builtin(Builtin::TexelFetch, _))) {
        let (ExprKind::Builtin(..), &[sampler, place, level]) = (tree[id].kind, tree.arguments(id)) else { continue };
        let has_level = tree.value(level) != Some(&[Scalar::Int(0)]);
        let owner = if let ExprKind::Variable(variable) = tree[sampler].kind { Ok(variable) } else { Err(id) };
        let function = *shared.entry((owner, has_level)).or_insert_with(|| {
            added.push(guarded_fetch(tree, tree[id], tree[sampler], tree[place].ty, has_level));
            added[added.len() - 1]
        });
        let call = tree.add_call(function, &[sampler, place, level][..2 + usize::from(has_level)], tree[id].span);
        tree.replace_expr(id, call);
    }
    tree.call_order.splice(..0, added);
}

/// Fetches the nearest texel that there is, and gives zero unless it is the one that was asked for.
fn guarded_fetch(tree: &mut Tree, fetch: Expr, sampler: Expr, coordinates: Type, has_level: bool) -> FunctionId {
    let (span, high, mut body) = (fetch.span, Some(Precision::High), Vec::new());
    let parameters = [(sampler.ty, sampler.precision), (coordinates, high), (Type::INT, high)]
        .map(|(ty, precision)| tree.add_variable(ty, precision, Storage::Parameter(Direction::In), span));
    let [sampler, place, asked_level] = parameters.map(|parameter| tree.add_reference(parameter));
    let (zero, one) = (tree.add_zero(Type::INT, span), tree.add_scalar(Scalar::Int(1), span));
    let mut level = zero;
    if has_level {
        level = existing_level(tree, sampler, coordinates, asked_level);
        level = store(tree, level, &mut body);
    }
    let size = tree.add_builtin(Builtin::TextureSize, coordinates, &[sampler, level]);
    let last = tree.add_binary(BinaryOp::Subtract, coordinates, size, one);
    // A level that the texture lacks has a size of zero, and `clamp` is undefined for bounds that cross.
    let below = tree.add_builtin(Builtin::Min, coordinates, &[place, last]);
    let nearest = tree.add_builtin(Builtin::Max, coordinates, &[below, zero]);
    let nearest = store(tree, nearest, &mut body);
    let texel = tree.add_builtin(Builtin::TexelFetch, fetch.ty, &[sampler, nearest, level]);

    let wide = Type::vector(ScalarType::Int, tree.components(coordinates) as u8 + 1);
    let [found, asked] = [[nearest, level], [place, asked_level]]
        .map(|both| if has_level { tree.add_construct(wide, &both) } else { both[0] });
    let is_inside = tree.add_binary(BinaryOp::Equal, Type::BOOL, found, asked);
    let result = keep_if(tree, texel, is_inside);
    body.push(Stmt { kind: StmtKind::Return(Some(result)), span });
    tree.add_function("fetch", fetch, &parameters[..2 + usize::from(has_level)], body)
}

/// `level` if a texture of this size can have it, and otherwise 0.
fn existing_level(tree: &mut Tree, sampler: ExprId, coordinates: Type, level: ExprId) -> ExprId {
    let span = tree[level].span;
    let [zero, widest_shift] = [0, 31].map(|bound| tree.add_scalar(Scalar::Int(bound), span));
    let mut size = tree.add_builtin(Builtin::TextureSize, coordinates, &[sampler, zero]);
    if matches!(tree[sampler].ty, Type::Sampler(sampler) if sampler.dimension == Dimension::Layers) {
        size = tree.add_construct(Type::vector(ScalarType::Int, 2), &[size]);
    }
    let (ty, shift) = (tree[size].ty, tree.add_builtin(Builtin::Clamp, Type::INT, &[level, zero, widest_shift]));
    let (halved, nothing) = (tree.add_binary(BinaryOp::ShiftRight, ty, size, shift), tree.add_zero(ty, span));
    let exists = tree.add_binary(BinaryOp::NotEqual, Type::BOOL, halved, nothing);
    keep_if(tree, shift, exists)
}

/// `value` or zero. Floats are selected, because an infinite one times zero is not zero.
fn keep_if(tree: &mut Tree, value: ExprId, condition: ExprId) -> ExprId {
    let ty = tree[value].ty;
    if ty == Type::vector(ScalarType::Float, 4) {
        let zero = tree.add_zero(ty, tree[value].span);
        let mask = tree.add_construct(Type::vector(ScalarType::Bool, 4), &[condition]);
        return tree.add_builtin(Builtin::Mix, ty, &[zero, value, mask]);
    }
    let factor = tree.add_construct(ty, &[condition]);
    tree.add_binary(BinaryOp::Multiply, ty, value, factor)
}

fn store(tree: &mut Tree, value: ExprId, body: &mut Vec<Stmt>) -> ExprId {
    let variable = tree.add_variable(tree[value].ty, Some(Precision::High), Storage::Local, tree[value].span);
    tree[variable].initializer = Some(value);
    body.push(tree.declaration_of(variable));
    tree.add_reference(variable)
}
