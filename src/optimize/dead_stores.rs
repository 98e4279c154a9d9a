//! Removes the statements whose writes nothing reads.
//!
//! A statement is needed if it steers the shader or makes a write that a needed statement reads. Everything that a
//! needed statement reads counts, so none is ever left reading a value that was meant to be overwritten.

use super::{Change, ChangeKind};
use crate::arena::Groups;
use crate::source::Span;
use crate::ssa::effects::Summaries;
use crate::ssa::{Budget, Forms, Holder, Op, Ssa, ValueId};
use crate::tree::{ExprId, StmtId, StmtKind, Storage, Tree};

pub fn remove(tree: &mut Tree, budget: &Budget, effects: &Summaries, changes: &mut Vec<Change>) {
    // A function that is not expanded may read anything.
    let Some(ssa) =
        tree.main().and_then(|main| Forms::new(tree, budget).build(main)).filter(|ssa| ssa.calls.is_empty())
    else {
        return;
    };
    let candidates = candidates(tree, effects);
    let is_needed = mark(tree, &ssa, &candidates);
    for (&(id, _), _) in candidates.iter().zip(is_needed).filter(|&(_, is_needed)| !is_needed) {
        let mut kind = ChangeKind::DeadStore;
        match tree[id].kind {
            StmtKind::Declare(variable) => tree[variable].initializer = None,
            other => {
                if matches!(other, StmtKind::Expr(expr) if effects.is_pure(tree, expr)) {
                    kind = ChangeKind::NoEffect;
                }
                tree[id].kind = StmtKind::Block(crate::tree::List::EMPTY);
            }
        }
        changes.push(Change { span: tree[id].span, kind });
    }
}

/// The statements that do nothing but compute and store, each with its expression. The heads of loops are left alone.
fn candidates(tree: &Tree, effects: &Summaries) -> Vec<(StmtId, ExprId)> {
    let (statements, mut is_in_head): (Vec<_>, _) =
        (tree.live_statements().collect(), vec![false; tree.statements.len()]);
    for &id in &statements {
        if let StmtKind::Loop(repeat) = tree[id].kind {
            repeat.initializer.ids().for_each(|own| is_in_head[own.index()] = true);
        }
    }
    let expression = |id: StmtId| match tree[id].kind {
        StmtKind::Expr(expr) => Some(expr),
        StmtKind::Declare(variable) if tree[variable].storage == Storage::Local => tree[variable].initializer,
        _ => None,
    };
    let candidates =
        statements.into_iter().filter(|id| !is_in_head[id.index()]).filter_map(|id| Some((id, expression(id)?)));
    candidates.filter(|&(_, expr)| !effects.has_hidden_effects(tree, expr)).collect()
}

fn mark(tree: &Tree, ssa: &Ssa, candidates: &[(StmtId, ExprId)]) -> Vec<bool> {
    // The last number stands for everything that is no candidate.
    let (rest, mut owners) = (candidates.len(), vec![candidates.len() as u32; tree.exprs.len()]);
    let mut declarations = foldhash::HashMap::<(Holder, Span), usize>::default();
    for (number, &(statement, root)) in candidates.iter().enumerate() {
        tree.for_each_part(root, |part| owners[part.index()] = number as u32);
        if let StmtKind::Declare(variable) = tree[statement].kind {
            declarations.insert((Holder::Variable(variable), tree[statement].span), number);
        }
    }
    let owner = |expr: ExprId| owners[expr.index()] as usize;
    let reads = Groups::new(rest + 1, ssa.evaluations.iter().map(|at| (owner(at.expr), at.values)));
    let mut writers = vec![rest as u32; ssa.values.len()];
    for at in ssa.evaluations.iter().filter(|at| at.is_write) {
        ssa[at.values].iter().for_each(|value| writers[value.index()] = owner(at.expr) as u32);
    }

    let (mut is_needed, mut is_live) = (vec![false; rest + 1], vec![false; ssa.values.len()]);
    let is_output = |holder| matches!(holder, Holder::Variable(id) if tree[id].storage == Storage::Output);
    let mut waiting: Vec<ValueId> =
        ssa.exits.iter().filter(|exit| is_output(exit.holder)).flat_map(|exit| &ssa[exit.values]).copied().collect();
    let mut need = |number: usize, waiting: &mut Vec<ValueId>| {
        if !std::mem::replace(&mut is_needed[number], true) {
            waiting.extend(reads.get(number).iter().flat_map(|&values| &ssa[values]));
        }
    };
    need(rest, &mut waiting);
    while let Some(value) = waiting.pop() {
        if std::mem::replace(&mut is_live[value.index()], true) {
            continue;
        }
        if let Op::Store(holder, span) = ssa[value].op {
            need(writers[value.index()] as usize, &mut waiting);
            need(declarations.get(&(holder, span)).copied().unwrap_or(rest), &mut waiting);
        }
        waiting.extend(ssa.operands(value));
    }
    is_needed
}
