//! Zeroes what a function could otherwise read or give back without having set it.

use super::zero::{self, Zeros};
use crate::tree::{Case, Direction, Function, FunctionId, List, Stmt, StmtId, StmtKind, Storage, Tree, Type};

pub fn zero(tree: &mut Tree, zeros: &mut Zeros) {
    for function in tree.call_order.clone() {
        let Some(body) = tree[function].body else { continue };
        let mut body = tree.edit_statements(body, &mut hoist_from_cases);
        body = tree.edit_statements(body, &mut |tree, id, out| zero_declaration(tree, zeros, id, out));
        tree[function].body = Some(body);
        let mut before = Vec::new();
        for parameter in tree[function].parameters.ids() {
            let parameter = tree.parameters[parameter];
            if tree[parameter].storage == Storage::Parameter(Direction::Out) && !tree.has_sampler(tree[parameter].ty) {
                zeros.assign_variable(tree, parameter, &mut before);
            }
        }
        let falls_off = tree[function].result != Type::Void && !always_returns(tree, body);
        let after = if falls_off { return_zero(tree, zeros, function) } else { Vec::new() };
        tree.surround_body(function, before, &after);
    }
}

fn zero_declaration(tree: &mut Tree, zeros: &mut Zeros, id: StmtId, out: &mut Vec<Stmt>) {
    if let StmtKind::Declare(variable) = tree[id].kind
        && tree[variable].initializer.is_none()
    {
        zeros.initialize(tree, variable, out);
        if !out.is_empty() {
            out.insert(0, tree[id]);
        }
    }
}

/// A later label jumps past a declaration and its initialiser, so the variable is declared before the `switch`.
fn hoist_from_cases(tree: &mut Tree, id: StmtId, out: &mut Vec<Stmt>) {
    let StmtKind::Switch(_, cases) = tree[id].kind else { return };
    let mut hoisted = Vec::new();
    // No label follows the last case.
    for case in cases.ids().take(cases.len().saturating_sub(1)) {
        let (Case { body, .. }, mut kept, known) = (tree.cases[case], Vec::new(), hoisted.len());
        for statement in body.ids() {
            match tree[statement].kind {
                StmtKind::Declare(variable) if tree[variable].value.is_none() => {
                    hoisted.push(tree[statement]);
                    if let Some(value) = tree[variable].initializer.take() {
                        let target = tree.add_reference(variable);
                        kept.push(tree.assignment(target, value));
                    }
                }
                _ => kept.push(tree[statement]),
            }
        }
        if hoisted.len() > known {
            tree.cases[case].body = tree.add_statements(kept);
        }
    }
    if !hoisted.is_empty() {
        out.extend(hoisted.into_iter().chain([tree[id]]));
    }
}

/// `discard` does not count, because a driver may go on after it.
fn always_returns(tree: &Tree, body: List<Stmt>) -> bool {
    body.ids().next_back().is_some_and(|last| tree.always_ends_in(last, |kind| matches!(kind, StmtKind::Return(_))))
}

fn return_zero(tree: &mut Tree, zeros: &mut Zeros, function: FunctionId) -> Vec<Stmt> {
    let (Function { result, precision, span, .. }, mut out) = (tree[function].clone(), Vec::new());
    let value = if zero::is_one_constant(tree, result) {
        tree.add_zero(result, span)
    } else {
        let variable = tree.add_variable(result, precision, Storage::Local, span);
        out.push(tree.declaration_of(variable));
        zeros.assign_variable(tree, variable, &mut out);
        tree.add_reference(variable)
    };
    out.push(Stmt { kind: StmtKind::Return(Some(value)), span });
    out
}
