//! Which variables a piece of code may read and write, its callees included.

use crate::tree::{
    ExprId, ExprKind, FunctionId, List, Stmt, StmtId, StmtKind, Storage, Tree, VariableId, Visitor, walk_expr,
    walk_stmt,
};

/// What one walk over some code finds. The lists are sorted and have no repeats.
#[derive(Clone, Default)]
pub struct Effects {
    pub writes: Vec<VariableId>,
    /// The variables that it reads or writes, of those that any code writes.
    pub mentions: Vec<VariableId>,
    /// Locals that it can reach without running an initialiser, and that so may hold what an earlier trip left. If it
    /// takes a derivative, all of its locals: a neighbour may have stopped on an earlier trip.
    pub stale: Vec<VariableId>,
    pub callees: Vec<FunctionId>,
    /// The number of its own nodes, and the depth of the deepest.
    pub size: usize,
    pub height: usize,
    /// Whether it indexes, by a value that is not constant, something whose elements may differ in secrecy.
    pub selects: bool,
    /// The variables that change, and that its own `if` statements compare with a constant.
    pub tested: Vec<VariableId>,
    /// Whether it takes a derivative, if only for a lookup.
    pub derives: bool,
    pub discards: bool,
}

/// The effects of each function on the globals.
pub struct Summaries(Vec<Effects>);

impl Summaries {
    /// `None` if they would hold more than `room` variables.
    pub fn new(tree: &Tree, mut room: usize) -> Option<Self> {
        let mut summaries = Self(vec![Effects::default(); tree.functions.len()]);
        for &function in &tree.call_order {
            let mut effects = summaries.of_code(tree, tree[function].body.unwrap_or(List::EMPTY), []);
            room = room.checked_sub(effects.callees.iter().map(|&callee| summaries.of(callee).mentions.len()).sum())?;
            let is_global =
                |&variable: &VariableId| matches!(tree[variable].storage, Storage::Global | Storage::Output);
            effects.writes.retain(is_global);
            effects.mentions.retain(is_global);
            summaries.0[function.index()] = effects;
        }
        Some(summaries)
    }

    pub fn of(&self, function: FunctionId) -> &Effects {
        &self.0[function.index()]
    }

    pub fn of_code(&self, tree: &Tree, statements: List<Stmt>, exprs: impl IntoIterator<Item = ExprId>) -> Effects {
        let mut scan = Scan { found: Effects::default(), initialized: Vec::new(), depth: 0 };
        statements.ids().for_each(|id| scan.visit_stmt(tree, id));
        exprs.into_iter().for_each(|id| scan.visit_expr(tree, id));
        let mut found = scan.found;
        tidy(&mut found.callees);
        for &callee in &found.callees {
            found.writes.extend(&self.of(callee).writes);
            found.mentions.extend(&self.of(callee).mentions);
            found.selects |= self.of(callee).selects;
            found.discards |= self.of(callee).discards;
            found.derives |= self.of(callee).derives;
        }
        if found.derives {
            found.stale.extend(scan.initialized);
        }
        tidy(&mut found.writes);
        tidy(&mut found.mentions);
        found
    }

    /// Whether evaluating an expression changes nothing. That holds for most, calls of many functions among them.
    pub fn is_pure(&self, tree: &Tree, id: ExprId) -> bool {
        !any_effect(tree, id, &|part| {
            let mut writes = self.is_impure_call(tree, part);
            tree.for_each_target(part, |_| writes = true);
            writes
        })
    }

    /// Whether an expression does more than write to the targets that it names.
    pub fn has_hidden_effects(&self, tree: &Tree, id: ExprId) -> bool {
        any_effect(tree, id, &|part| self.is_impure_call(tree, part))
    }

    fn is_impure_call(&self, tree: &Tree, id: ExprId) -> bool {
        matches!(tree[id].kind, ExprKind::Call(function, _) if self.of(function).discards || !self.of(function).writes.is_empty())
    }
}

fn any_effect(tree: &Tree, id: ExprId, test: &impl Fn(ExprId) -> bool) -> bool {
    let mut found = false;
    if tree[id].has_effects {
        found = test(id);
        tree.for_each_operand(tree[id].kind, |operand| found = found || any_effect(tree, operand, test));
    }
    found
}

fn tidy<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

struct Scan {
    found: Effects,
    initialized: Vec<VariableId>,
    depth: usize,
}

impl Scan {
    fn enter(&mut self) {
        self.depth += 1;
        self.found.size += 1;
        self.found.height = self.found.height.max(self.depth);
    }
}

impl Visitor for Scan {
    fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
        match tree[id].kind {
            StmtKind::Declare(variable) if tree[variable].initializer.is_none() => self.found.stale.push(variable),
            StmtKind::Declare(variable) if tree[variable].value.is_none() => self.initialized.push(variable),
            StmtKind::If(condition, ..) => {
                if let ExprKind::Binary(_, left, right) = tree[condition].kind
                    && tree[right].is_const
                {
                    self.found.tested.extend(tree.root_variable(left).filter(|&variable| tree[variable].is_written));
                }
            }
            StmtKind::Discard => self.found.discards = true,
            StmtKind::Switch(_, cases) => self.found.stale.extend(tree.declared_in(cases)),
            _ => {}
        }
        self.enter();
        walk_stmt(self, tree, id);
        self.depth -= 1;
    }

    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        match tree[id].kind {
            ExprKind::Variable(variable) if tree[variable].is_written => self.found.mentions.push(variable),
            ExprKind::Call(function, _) => self.found.callees.push(function),
            ExprKind::Builtin(function, _) => self.found.derives |= function.derived_argument().is_some(),
            ExprKind::Index(base, index) if !tree[index].is_const => {
                let is_public = |root: VariableId| {
                    matches!(
                        tree[root].storage,
                        Storage::Uniform | Storage::BlockMember | Storage::Input | Storage::Const
                    )
                };
                self.found.selects |=
                    tree.has_sampler(tree[base].ty) || !tree.root_variable(base).is_some_and(is_public);
            }
            _ => {}
        }
        if tree[id].has_effects {
            tree.for_each_target(id, |target| self.found.writes.extend(tree.root_variable(target)));
        }
        self.enter();
        walk_expr(self, tree, id);
        self.depth -= 1;
    }
}
