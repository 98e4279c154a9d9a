//! Splits a loop whose statements fall into independent groups, so that each part keeps fewer values alive.

use super::{Change, ChangeKind, Obstacle};
use crate::ssa::effects::Summaries;
use crate::tree::{
    ExprId, ExprKind, List, Loop, LoopKind, Stmt, StmtId, StmtKind, Storage, Tree, VariableId, Visitor, walk_expr,
    walk_stmt,
};
use foldhash::{HashMap, HashSet};

/// The copies of a loop's head may be this many times as large as its body.
const MAX_GROWTH: usize = 64;

/// `room` bounds the accesses that are looked at, of which each call brings as many as its callee has globals.
pub fn split(tree: &mut Tree, limit: u64, mut room: usize, effects: &Summaries, changes: &mut Vec<Change>) {
    for function in tree.call_order.clone() {
        let Some(body) = tree[function].body else { continue };
        let body = tree.edit_statements(body, &mut |tree, id, out| {
            if let StmtKind::Loop(repeat) = tree[id].kind {
                let calls =
                    tree.nested_statements(List::of(id)).map(|statement| callee_accesses(tree, effects, statement));
                room = room.saturating_sub(calls.sum());
                let kind =
                    if room == 0 { ChangeKind::PastBudget } else { split_loop(tree, id, &repeat, limit, effects, out) };
                changes.push(Change { span: tree[id].span, kind });
            }
        });
        tree[function].body = Some(body);
    }
}

fn callee_accesses(tree: &Tree, effects: &Summaries, statement: StmtId) -> usize {
    let mut count = 0;
    tree.for_each_child(statement, |child| {
        child.expression().into_iter().for_each(|root| {
            tree.for_each_part(root, |part| {
                if let ExprKind::Call(function, _) = tree[part].kind {
                    count += effects.of(function).mentions.len();
                }
            })
        })
    });
    count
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

/// Whether a loop's head does nothing but count, with variables that it declares.
pub fn only_counts(tree: &Tree, effects: &Summaries, repeat: &Loop) -> bool {
    let counter = |statement: &Stmt| match statement.kind {
        StmtKind::Declare(id) if tree[id].value.is_none() && effects.is_pure(tree, tree[id].initializer?) => Some(id),
        _ => None,
    };
    let Some(own) = tree[repeat.initializer].iter().map(counter).collect::<Option<HashSet<_>>>() else { return false };
    let head = Access::of(tree, effects, List::EMPTY, [repeat.condition, repeat.step]);
    repeat.kind == LoopKind::For
        && repeat.condition.is_some()
        && !head.jumps
        && head.writes.iter().all(|written| own.contains(written))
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
        head.size * groups.len() <= MAX_GROWTH * body.iter().map(|statement| statement.size).sum::<usize>(),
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
    born.iter().zip(dead).fold((0, 0), |(alive, most), (born, dead)| (alive + born - dead, (alive + born).max(most))).1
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
    let mut mentions = Mentions(Vec::new());
    repeat.initializer.ids().chain(repeat.body.ids()).for_each(|statement| mentions.visit_stmt(tree, statement));
    [condition, step].into_iter().flatten().for_each(|expr| mentions.visit_expr(tree, expr));
    for (expr, variable) in mentions.0 {
        tree[expr].kind = ExprKind::Variable(renamed.get(&variable).copied().unwrap_or(variable));
    }
    repeat
}

struct Mentions(Vec<(ExprId, VariableId)>);

impl Visitor for Mentions {
    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        self.0.extend(if let ExprKind::Variable(variable) = tree[id].kind { Some((id, variable)) } else { None });
        walk_expr(self, tree, id);
    }
}

/// What a piece of a loop touches, its callees included. Any two accesses to one array may overlap.
struct Access<'a> {
    effects: &'a Summaries,
    mentions: Vec<VariableId>,
    writes: Vec<VariableId>,
    declared: Vec<VariableId>,
    size: usize,
    has_loop: bool,
    jumps: bool,
    /// How many `switch` statements are open, whose `break` does not leave the loop.
    switches: usize,
}

impl<'a> Access<'a> {
    fn of(tree: &Tree, effects: &'a Summaries, statements: List<Stmt>, exprs: [Option<ExprId>; 2]) -> Self {
        let [mentions, writes, declared] = Default::default();
        let mut access =
            Self { effects, mentions, writes, declared, size: 0, has_loop: false, jumps: false, switches: 0 };
        statements.ids().for_each(|statement| access.visit_stmt(tree, statement));
        exprs.into_iter().flatten().for_each(|expr| access.visit_expr(tree, expr));
        access
    }
}

impl Visitor for Access<'_> {
    fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
        match tree[id].kind {
            StmtKind::Declare(variable) => [&mut self.mentions, &mut self.writes, &mut self.declared]
                .into_iter()
                .for_each(|list| list.push(variable)),
            StmtKind::Loop(_) => self.has_loop = true,
            StmtKind::Break => self.jumps |= self.switches == 0,
            StmtKind::Continue | StmtKind::Return(_) | StmtKind::Discard => self.jumps = true,
            StmtKind::Expr(_) | StmtKind::Block(_) | StmtKind::If(..) | StmtKind::Switch(..) => {}
        }
        let opens = usize::from(matches!(tree[id].kind, StmtKind::Switch(..)));
        self.switches += opens;
        walk_stmt(self, tree, id);
        self.switches -= opens;
    }

    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        self.size += 1;
        tree.for_each_target(id, |target| self.writes.extend(tree.root_variable(target)));
        match tree[id].kind {
            ExprKind::Variable(variable) => self.mentions.push(variable),
            ExprKind::Call(function, _) => {
                let callee = self.effects.of(function);
                self.mentions.extend(&callee.mentions);
                self.writes.extend(&callee.writes);
                self.jumps |= callee.discards;
            }
            _ => {}
        }
        walk_expr(self, tree, id);
    }
}
