//! Splits a loop whose statements fall into independent groups, so that each part keeps fewer values alive.

use super::access::{Access, only_counts};
use super::{Change, ChangeKind, Obstacle};
use crate::ssa::effects::Summaries;
use crate::tree::{Child, ExprId, ExprKind, List, Loop, Stmt, StmtId, StmtKind, Storage, Tree, VariableId};
use foldhash::{HashMap, HashSet};

/// The copies of a loop's head may be this many times as large as its body.
const MAX_GROWTH: usize = 64;

/// `room` bounds the accesses that are looked at, of which each call brings as many as its callee has globals.
pub fn split(tree: &mut Tree, limit: u64, mut room: usize, effects: &Summaries, changes: &mut Vec<Change>) {
    for function in tree.call_order.clone() {
        let Some(body) = tree[function].body else { continue };
        let body = tree.edit_statements(body, &mut |tree, id, out| {
            if let StmtKind::Loop(repeat) = tree[id].kind {
                room = room.saturating_sub(callee_accesses(tree, effects, id));
                let kind =
                    if room == 0 { ChangeKind::PastBudget } else { split_loop(tree, id, &repeat, limit, effects, out) };
                changes.push(Change { span: tree[id].span, kind });
            }
        });
        tree[function].body = Some(body);
    }
}

fn callee_accesses(tree: &Tree, effects: &Summaries, statement: StmtId) -> usize {
    let calls = tree.exprs_in(std::iter::once(Child::Stmt(statement)), |expr| matches!(expr.kind, ExprKind::Call(..)));
    let accesses = |call: ExprId| match tree[call].kind {
        ExprKind::Call(function, _) => effects.of(function).mentions.len(),
        _ => 0,
    };
    calls.into_iter().map(accesses).sum()
}

fn split_loop(
    tree: &mut Tree,
    id: StmtId,
    repeat: &Loop,
    limit: u64,
    effects: &Summaries,
    out: &mut Vec<Stmt>,
) -> ChangeKind {
    let head = Access::of(tree, effects, repeat.initializer, [repeat.condition, repeat.step]);
    let body: Vec<_> =
        repeat.body.ids().map(|statement| Access::of(tree, effects, List::of(statement), [None; 2])).collect();
    let pressure = |part: &[usize]| pressure(tree, &head, part.iter().map(|&at| &body[at]));
    let before = pressure(&Vec::from_iter(0..body.len()));
    let groups = if before > limit { groups(tree, effects, repeat, &head, &body) } else { Err(Obstacle::LowPressure) };
    let groups = match groups {
        Ok(groups) => groups,
        Err(obstacle) => return ChangeKind::NotSplit(before, obstacle),
    };
    let (mut parts, mut waiting) = (Vec::new(), vec![&groups[..]]);
    while let Some(next) = waiting.pop() {
        let mut part = next.concat();
        part.sort_unstable();
        if next.len() > 1 && pressure(&part) > limit {
            waiting.extend([&next[next.len() / 2..], &next[..next.len() / 2]]);
        } else {
            parts.push(part);
        }
    }
    let after = parts.iter().map(|part| pressure(part)).collect();
    for part in parts {
        let statements: Vec<_> = part.into_iter().map(|at| tree[repeat.body][at]).collect();
        let body = tree.add_statements(statements);
        out.push(Stmt { kind: StmtKind::Loop(with_own_head(tree, Loop { body, ..*repeat })), span: tree[id].span });
    }
    ChangeKind::Split { before, after }
}

/// The statements of the body, by position, in groups that share no variable which the body writes.
fn groups(
    tree: &Tree,
    effects: &Summaries,
    repeat: &Loop,
    head: &Access,
    body: &[Access],
) -> Result<Vec<Vec<usize>>, Obstacle> {
    let require = |holds: bool, obstacle| if holds { Ok(()) } else { Err(obstacle) };
    let written: HashSet<_> = body.iter().flat_map(|statement| &statement.writes).collect();
    require(!body.iter().any(|statement| statement.has_loop), Obstacle::NotInnermost)?;
    require(!body.iter().any(|statement| statement.jumps), Obstacle::Jump)?;
    require(!head.mentions.iter().any(|variable| written.contains(variable)), Obstacle::ControlFromBody)?;
    require(only_counts(tree, effects, repeat), Obstacle::OpenControl)?;

    let mut users = HashMap::<VariableId, Vec<usize>>::default();
    for (at, statement) in body.iter().enumerate() {
        statement
            .mentions
            .iter()
            .filter(|variable| written.contains(variable))
            .for_each(|&variable| users.entry(variable).or_default().push(at));
    }
    let (mut groups, mut is_grouped) = (Vec::new(), vec![false; body.len()]);
    for first in 0..body.len() {
        let (mut group, mut waiting) = (Vec::new(), vec![first]);
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_grouped[at], true) {
                group.push(at);
                waiting.extend(body[at].mentions.iter().filter_map(|variable| users.remove(variable)).flatten());
            }
        }
        groups.extend((!group.is_empty()).then_some(group));
    }
    require(groups.len() > 1, Obstacle::OneGroup)?;
    require(
        (head.size + head.mentions.len()) * groups.len()
            <= MAX_GROWTH * body.iter().map(|statement| statement.size).sum::<usize>(),
        Obstacle::LargeControl,
    )?;
    Ok(groups)
}

/// The most scalars that are alive at once. A variable from outside is alive throughout, and one that the body declares
/// from there to its last mention. Uniforms and constants need no register.
fn pressure<'a>(tree: &Tree, head: &Access, statements: impl Iterator<Item = &'a Access<'a>>) -> u64 {
    let (mut spans, mut count) = (HashMap::default(), 1);
    spans.extend(head.mentions.iter().map(|&variable| (variable, None)));
    for (at, statement) in statements.enumerate() {
        spans.extend(statement.declared.iter().map(|&variable| (variable, Some((at, at)))));
        statement
            .mentions
            .iter()
            .for_each(|&variable| spans.entry(variable).or_default().iter_mut().for_each(|span| span.1 = at));
        count = at + 1;
    }
    let (mut born, mut dead) = (vec![0; count], vec![0; count]);
    for (&variable, span) in spans
        .iter()
        .filter(|&(&id, _)| !matches!(tree[id].storage, Storage::Uniform | Storage::BlockMember | Storage::Const))
    {
        let (first, last) = span.unwrap_or((0, count - 1));
        born[first] += tree.components(tree[variable].ty);
        dead[last] += tree.components(tree[variable].ty);
    }
    let (mut alive, mut most) = (0, 0);
    for at in 0..count {
        most = most.max(alive + born[at]);
        alive = alive + born[at] - dead[at];
    }
    most
}

/// Gives a loop copies of its head and its counters, since no two statements may share a node.
fn with_own_head(tree: &mut Tree, repeat: Loop) -> Loop {
    let (mut renamed, mut initializer) = (HashMap::default(), Vec::new());
    for statement in repeat.initializer.ids() {
        let StmtKind::Declare(old) = tree[statement].kind else { continue };
        let new = tree.variables.insert(tree[old]);
        tree[new].initializer = tree[old].initializer.map(|value| tree.copy_expr(value));
        renamed.insert(old, new);
        initializer.push(tree.declaration_of(new));
    }
    let [condition, step] = [repeat.condition, repeat.step].map(|expr| expr.map(|expr| tree.copy_expr(expr)));
    let repeat = Loop { initializer: tree.add_statements(initializer), condition, step, ..repeat };
    let statements = repeat.initializer.ids().chain(repeat.body.ids()).map(Child::Stmt);
    let roots = statements.chain([condition, step].into_iter().flatten().map(Child::Expr));
    for expr in tree.exprs_in(roots, |expr| matches!(expr.kind, ExprKind::Variable(_))) {
        if let ExprKind::Variable(variable) = &mut tree[expr].kind {
            *variable = renamed.get(variable).copied().unwrap_or(*variable);
        }
    }
    repeat
}
