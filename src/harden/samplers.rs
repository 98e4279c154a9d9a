//! GLSL ES 1.00 lets a loop's index choose from an array of samplers. GLSL 1.30 to 3.30 take only a constant.

use crate::diagnostic::{Diagnostic, Rule};
use crate::tree::{
    BinaryOp, Direction, Expr, ExprId, ExprKind, FunctionId, List, Scalar, Stmt, StmtKind, Storage, Tree, Type,
};
use std::collections::HashMap;

/// The calls that one call may become. No device has this many samplers, so it takes several arrays at once.
const MOST_CHOICES: u64 = 256;
/// The calls that all calls together may become.
const MOST_IN_ALL: u64 = 1 << 16;

/// `f(s[i], x)` becomes `choose(s, i, x)`, which has a call of `f` for each element. Arguments keep their order.
pub fn select(tree: &mut Tree) -> Result<(), Diagnostic> {
    if !tree.exprs.ids().any(|id| chosen_sampler(tree, id).is_some()) {
        return Ok(());
    }
    for id in tree.live_exprs(|expr| matches!((expr.ty, expr.kind), (Type::Sampler(_), ExprKind::Comma(..)))) {
        move_comma_into_index(tree, id);
    }
    // Each goes right after the function that it calls, or first if that is built in.
    let mut added: HashMap<Option<FunctionId>, Vec<FunctionId>> = HashMap::new();
    let mut total = 0;
    for id in tree.live_exprs(|expr| matches!(expr.kind, ExprKind::Call(..) | ExprKind::Builtin(..))) {
        let arrays = tree.arguments(id).iter().filter_map(|&argument| chosen_sampler(tree, argument));
        let lengths = arrays.map(|(array, _)| u64::from(tree.length(tree[array].ty)));
        let Some(count) = lengths.reduce(u64::saturating_mul) else { continue };
        total = count.saturating_add(total);
        if count > MOST_CHOICES || total > MOST_IN_ALL {
            let (what, most) = if count > MOST_CHOICES { ("call", MOST_CHOICES) } else { ("shader", MOST_IN_ALL) };
            let message = format!("this {what} chooses among more than {most} combinations of samplers");
            let mut error = Diagnostic::new(Rule::Untranslatable, tree[id].span, message);
            error.help("choose `glsl120`, `glsl400` or a later target, which can index samplers");
            return Err(error);
        }
        let callee = if let ExprKind::Call(callee, _) = tree[id].kind { Some(callee) } else { None };
        added.entry(callee).or_default().push(wrap(tree, id, callee));
    }
    let places = std::iter::once(None).chain(std::mem::take(&mut tree.call_order).into_iter().map(Some));
    tree.call_order = places.flat_map(|own| own.into_iter().chain(added.remove(&own).unwrap_or_default())).collect();
    // Only calls take samplers, so any other choice is made for its effects alone, and nothing asks for its type.
    for id in tree.live_exprs(|expr| matches!(expr.ty, Type::Sampler(_))) {
        if let Some((array, index)) = chosen_sampler(tree, id) {
            tree[id].kind = ExprKind::Comma(array, index);
        }
    }
    Ok(())
}

/// `(x, s[i])` becomes `(x, s)[i]`.
fn move_comma_into_index(tree: &mut Tree, id: ExprId) {
    let ExprKind::Comma(left, right) = tree[id].kind else { return };
    if let Some((array, index)) = chosen_sampler(tree, right) {
        let array = tree.add_expr(ExprKind::Comma(left, array), tree[array].ty, tree[id].span);
        tree[id].kind = ExprKind::Index(array, index);
    }
}

/// The array and the index of `s[i]`.
fn chosen_sampler(tree: &Tree, id: ExprId) -> Option<(ExprId, ExprId)> {
    match (tree[id].ty, tree[id].kind) {
        (Type::Sampler(_), ExprKind::Index(array, index)) if tree.value(index).is_none() => Some((array, index)),
        _ => None,
    }
}

fn wrap(tree: &mut Tree, id: ExprId, callee: Option<FunctionId>) -> FunctionId {
    let (call, mut outer, mut parameters, mut inner) = (tree[id], Vec::new(), Vec::new(), Vec::new());
    for (position, argument) in tree.arguments(id).to_vec().into_iter().enumerate() {
        let storage = callee.map(|callee| tree[tree[tree[callee].parameters][position]].storage);
        let mut pass = |tree: &mut Tree, value: ExprId| {
            let storage = storage.unwrap_or(Storage::Parameter(Direction::In));
            let parameter = tree.add_variable(tree[value].ty, tree[value].precision, storage, call.span);
            outer.push(value);
            parameters.push(parameter);
            tree.add_reference(parameter)
        };
        inner.push(match chosen_sampler(tree, argument) {
            Some((array, index)) => {
                let (array, index) = (pass(tree, array), pass(tree, index));
                tree.add_index(array, index)
            }
            None => pass(tree, argument),
        });
    }
    let body = choices(tree, call, &mut inner);
    let function = tree.add_function("choose", call, &parameters, body);
    let wrapped = tree.add_call(function, &outer, call.span);
    tree.replace_expr(id, wrapped);
    function
}

/// Statements that make the call with constant indices, and return.
fn choices(tree: &mut Tree, call: Expr, arguments: &mut [ExprId]) -> Vec<Stmt> {
    let span = call.span;
    let dynamic = arguments.iter().enumerate().find_map(|(at, &id)| Some((at, id, chosen_sampler(tree, id)?)));
    let Some((position, original, (array, index))) = dynamic else {
        let call = match call.kind {
            ExprKind::Call(callee, _) => tree.add_call(callee, arguments, span),
            ExprKind::Builtin(function, _) => tree.add_builtin(function, call.ty, arguments),
            _ => unreachable!("only calls take samplers"),
        };
        let leave = |value| Stmt { kind: StmtKind::Return(value), span };
        return match tree[call].ty {
            Type::Void => vec![tree.expr_statement(call), leave(None)],
            _ => vec![leave(Some(call))],
        };
    };
    let (last, mut out) = (tree.length(tree[array].ty) - 1, Vec::new());
    for at in 0..last {
        arguments[position] = tree.add_element(array, at);
        let (then, bound) = (choices(tree, call, arguments), tree.add_scalar(Scalar::Int(at as i32), span));
        let test = tree.add_binary(BinaryOp::Equal, Type::BOOL, index, bound);
        out.push(Stmt { kind: StmtKind::If(test, tree.add_statements(then), List::EMPTY), span });
    }
    arguments[position] = tree.add_element(array, last);
    out.extend(choices(tree, call, arguments));
    arguments[position] = original;
    out
}
