//! What the parts of a loop read and write.

use crate::ssa::effects::Summaries;
use crate::tree::{
    ExprId, ExprKind, List, Loop, LoopKind, Stmt, StmtId, StmtKind, Tree, VariableId, Visitor, walk_expr, walk_stmt,
};
use foldhash::HashSet;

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

/// What a piece of a loop touches, its callees included. Any two accesses to one array may overlap.
///
/// Unlike the effects that SSA form uses, it has every declaration, and the variables that nothing writes.
pub struct Access<'a> {
    effects: &'a Summaries,
    pub mentions: Vec<VariableId>,
    pub writes: Vec<VariableId>,
    pub declared: Vec<VariableId>,
    pub size: usize,
    pub has_loop: bool,
    pub jumps: bool,
    /// How many `switch` statements are open, whose `break` does not leave the loop.
    switches: usize,
}

impl<'a> Access<'a> {
    pub fn of(tree: &Tree, effects: &'a Summaries, statements: List<Stmt>, exprs: [Option<ExprId>; 2]) -> Self {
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
