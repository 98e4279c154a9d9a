//! Follows values that were never written, to where they are read or handed on.

use super::Pass;
use crate::flow::Facts;
use crate::flow::taint::{Origin, Taint};
use crate::source::Span;
use crate::ssa::{BlockId, Holder, Op, Ssa, ValueId};
use crate::tree::{Direction, ExprId, ExprKind, Storage, Tree, Type};

#[derive(Clone, Copy)]
pub struct Unwritten {
    pub holder: Holder,
    /// Where it is read, or `None` if it is unwritten when its function ends.
    pub read: Option<Span>,
    /// Whether some other path does write it.
    pub is_partly_written: bool,
}

impl Pass<'_, '_> {
    pub(super) fn unwritten(&mut self) -> Vec<Unwritten> {
        let (tree, analysis) = (self.tree, &mut self.analysis);
        self.unwritten
            .get_or_insert_with(|| analysis.forms().iter_mut().flat_map(|facts| search(tree, facts)).collect())
            .clone()
    }
}

/// A copy hands the mark on, so that passing a struct that is half filled is no fault in itself.
fn origin(op: Op) -> Origin {
    match op {
        Op::Undefined(_) => Origin::Always,
        Op::Phi | Op::Store(..) | Op::Chosen => Origin::Operands,
        Op::Select | Op::Replace(..) => Origin::Selected,
        _ => Origin::Never,
    }
}

fn search(tree: &Tree, facts: &mut Facts) -> Vec<Unwritten> {
    if !facts.ssa.has_undefined {
        return Vec::new();
    }
    let (taint, mut found) = (Taint::new(facts, true, origin), Vec::new());
    facts.predicates.ignore_nan(true);
    let mut reported = foldhash::HashSet::default();
    for at in 0..facts.ssa.evaluations.len() {
        let at = facts.ssa.evaluations[at];
        let Some(value) = taint.marked_component(facts, at.values, at.block) else { continue };
        if at.is_write || !matches!(tree[at.expr].ty, Type::Basic(_)) || tree.root_variable(at.expr).is_none() {
            continue;
        }
        let is_updated = match parent(tree, at.expr) {
            Some(ExprKind::Call(function, arguments)) => {
                let mut pairs = tree.bindings(function, arguments);
                if pairs.any(|(argument, parameter)| argument == at.expr && !tree[parameter].is_used) {
                    continue;
                }
                false
            }
            other => matches!(other, Some(ExprKind::Assign(Some(_), target, _)) if target == at.expr),
        };
        let unwritten = source(tree, facts, &taint, value, at.block, is_updated);
        found.extend(
            unwritten
                .filter(|unwritten| reported.insert(unwritten.holder))
                .map(|unwritten| Unwritten { read: unwritten.read.or(Some(tree[at.expr].span)), ..unwritten }),
        );
    }
    for at in 0..facts.ssa.exits.len() {
        let exit = facts.ssa.exits[at];
        let unwritten = taint
            .marked_component(facts, exit.values, exit.block)
            .and_then(|value| source(tree, facts, &taint, value, exit.block, false));
        found.extend(
            unwritten
                .filter(|unwritten| unwritten.holder == exit.holder)
                .map(|unwritten| Unwritten { read: None, ..unwritten }),
        );
    }
    facts.predicates.ignore_nan(false);
    found
}

/// The checker adds an expression soon after its operands. One that is further off only makes a finding less exact.
fn parent(tree: &Tree, id: ExprId) -> Option<ExprKind> {
    const REACH: usize = 256;
    tree.exprs.since(id).ids().take(REACH).map(|later| tree[later].kind).find(|&kind| {
        let mut is_parent = false;
        tree.for_each_operand(kind, |operand| is_parent |= operand == id);
        is_parent
    })
}

/// A value that a callee reads through an `inout` parameter counts as read at the call.
fn source(
    tree: &Tree,
    facts: &mut Facts,
    taint: &Taint,
    value: ValueId,
    block: BlockId,
    is_updated: bool,
) -> Option<Unwritten> {
    taint.is_marked(&mut facts.predicates, value, block)?;
    let (path, ssa) = (taint.path(facts, value, block)?, &facts.ssa);
    let Op::Undefined(holder) = ssa[*path.last()?].op else { return None };
    let read = path.iter().rev().find_map(|&value| match ssa[value].op {
        Op::Store(Holder::Variable(id), argument) if tree[id].storage == Storage::Parameter(Direction::InOut) => {
            Some(argument)
        }
        _ => None,
    });
    let phis = || path.iter().filter(|&&value| ssa[value].op == Op::Phi);
    // Predicates know nothing of what earlier trips did, and a test of something that the loop changes may.
    let may_be_guarded = !is_updated && facts.predicates.newest(block) != Ssa::ENTRY;
    let passes_loop = phis().any(|&phi| ssa[ssa[phi].block].latch.is_some());
    (!(may_be_guarded && passes_loop)).then(|| Unwritten { holder, read, is_partly_written: phis().next().is_some() })
}
