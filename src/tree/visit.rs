//! Walking the tree. Every pass that only reads gets the children of a node from here.

use super::{Case, Expr, ExprId, ExprKind, FunctionId, List, Loop, LoopKind, Stmt, StmtId, StmtKind, Tree, VariableId};

/// A pass over the tree. Override a method to act on nodes, and call the `walk_` function to go on into them.
///
/// ```
/// use essl::tree::{ExprId, ExprKind, Tree, Visitor, walk_expr};
/// use essl::{Options, Stage};
///
/// struct Lookups(usize);
///
/// impl Visitor for Lookups {
///     fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
///         if matches!(tree[id].kind, ExprKind::Builtin(function, _) if function.is_lookup()) {
///             self.0 += 1;
///         }
///         walk_expr(self, tree, id);
///     }
/// }
///
/// let source = "uniform sampler2D t; void main() { gl_FragColor = texture2D(t, texture2D(t, vec2(0)).xy); }";
/// let checked = essl::validate(source, &Options::new(Stage::Fragment));
/// let mut lookups = Lookups(0);
/// lookups.visit_tree(checked.valid().unwrap());
/// assert_eq!(lookups.0, 2);
/// ```
pub trait Visitor {
    /// Visits the initialisers of the globals, then the body of every function.
    fn visit_tree(&mut self, tree: &Tree) {
        for initializer in tree.globals.iter().filter_map(|&global| tree[global].initializer) {
            self.visit_expr(tree, initializer);
        }
        for statement in tree.functions.iter().filter_map(|(_, function)| function.body).flat_map(|body| body.ids()) {
            self.visit_stmt(tree, statement);
        }
    }

    /// Visits a statement.
    fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
        walk_stmt(self, tree, id);
    }

    /// Visits an expression.
    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        walk_expr(self, tree, id);
    }
}

/// Visits the children of a statement.
pub fn walk_stmt<V: Visitor + ?Sized>(visitor: &mut V, tree: &Tree, id: StmtId) {
    tree.for_each_child(id, |child| match child {
        Child::Stmt(child) => visitor.visit_stmt(tree, child),
        Child::Expr(child) => visitor.visit_expr(tree, child),
    });
}

/// Visits the operands of an expression.
pub fn walk_expr<V: Visitor + ?Sized>(visitor: &mut V, tree: &Tree, id: ExprId) {
    tree.for_each_operand(tree[id].kind, |operand| visitor.visit_expr(tree, operand));
}

/// A child of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Child {
    /// A statement.
    Stmt(StmtId),
    /// An expression.
    Expr(ExprId),
}

impl Child {
    /// The child, if it is an expression.
    pub fn expression(self) -> Option<ExprId> {
        if let Self::Expr(id) = self { Some(id) } else { None }
    }

    /// The child, if it is a statement.
    pub fn statement(self) -> Option<StmtId> {
        if let Self::Stmt(id) = self { Some(id) } else { None }
    }
}

impl Tree {
    /// Calls `visit` with each child of a statement, in the order in which they first run.
    pub fn for_each_child(&self, id: StmtId, mut visit: impl FnMut(Child)) {
        let none = List::EMPTY;
        let (before, head, bodies, after) = match self[id].kind {
            StmtKind::Expr(expr) => (none, Some(expr), [none; 2], [None; 2]),
            StmtKind::Declare(variable) => (none, self[variable].initializer, [none; 2], [None; 2]),
            StmtKind::Return(value) => (none, value, [none; 2], [None; 2]),
            StmtKind::Block(body) => (none, None, [body, none], [None; 2]),
            StmtKind::If(condition, then, otherwise) => (none, Some(condition), [then, otherwise], [None; 2]),
            StmtKind::Loop(Loop { kind: LoopKind::Do, initializer, condition, step, body }) => {
                (initializer, None, [body, none], [step, condition])
            }
            StmtKind::Loop(Loop { kind: _, initializer, condition, step, body }) => {
                (initializer, condition, [body, none], [step, None])
            }
            StmtKind::Switch(selector, cases) => {
                visit(Child::Expr(selector));
                for case in &self[cases] {
                    for child in case.body.ids() {
                        visit(Child::Stmt(child));
                    }
                }
                return;
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => return,
        };
        for (statements, expr) in [(before, head), (bodies[0], None), (bodies[1], after[0]), (none, after[1])] {
            for child in statements.ids() {
                visit(Child::Stmt(child));
            }
            if let Some(child) = expr {
                visit(Child::Expr(child));
            }
        }
    }

    /// Calls `visit` with each operand of an expression, from left to right.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn for_each_operand(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        match kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => {}
            ExprKind::Unary(_, a)
            | ExprKind::PreStep(_, a)
            | ExprKind::PostStep(_, a)
            | ExprKind::Field(a, _)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Length(a) => visit(a),
            ExprKind::Binary(_, a, b)
            | ExprKind::Logical(_, a, b)
            | ExprKind::Assign(_, a, b)
            | ExprKind::Comma(a, b)
            | ExprKind::Index(a, b) => {
                visit(a);
                visit(b);
            }
            ExprKind::Conditional(a, b, c) => {
                visit(a);
                visit(b);
                visit(c);
            }
            ExprKind::Construct(arguments) | ExprKind::Call(_, arguments) | ExprKind::Builtin(_, arguments) => {
                for &argument in &self[arguments] {
                    visit(argument);
                }
            }
        }
    }

    /// Calls `visit` with each operand that an expression itself writes to: its target, or its `out` arguments.
    pub fn for_each_target(&self, id: ExprId, mut visit: impl FnMut(ExprId)) {
        match self[id].kind {
            ExprKind::Assign(_, target, _) | ExprKind::PreStep(_, target) | ExprKind::PostStep(_, target) => {
                visit(target)
            }
            ExprKind::Builtin(function, arguments) => {
                function.output().into_iter().for_each(|index| visit(self[arguments][index]))
            }
            ExprKind::Call(function, arguments) => {
                self.bindings(function, arguments)
                    .filter(|&(_, parameter)| self[parameter].storage.is_copied_out())
                    .for_each(|(argument, _)| visit(argument));
            }
            _ => {}
        }
    }

    /// The statements of a list and all those inside them, in no particular order.
    pub fn nested_statements(&self, statements: List<Stmt>) -> impl Iterator<Item = StmtId> {
        let mut waiting: Vec<_> = statements.ids().collect();
        std::iter::from_fn(move || {
            waiting.pop().inspect(|&id| self.for_each_child(id, |child| waiting.extend(child.statement())))
        })
    }

    /// The bodies of the functions that can run.
    pub(crate) fn live_bodies(&self) -> impl Iterator<Item = List<Stmt>> {
        self.call_order.iter().filter_map(|&function| self[function].body)
    }

    /// Their statements at every depth, in no particular order.
    pub fn live_statements(&self) -> impl Iterator<Item = StmtId> {
        self.live_bodies().flat_map(|body| self.nested_statements(body))
    }

    /// Every expression that passes `test` in the functions that can run, operands before their users.
    pub(crate) fn live_exprs(&self, test: impl Fn(&Expr) -> bool) -> Vec<ExprId> {
        if !self.exprs.iter().any(|(_, expr)| test(expr)) {
            return Vec::new();
        }
        self.exprs_in(self.live_bodies().flat_map(List::ids).map(Child::Stmt), test)
    }

    /// Every expression that passes `test` in these nodes, operands before their users.
    pub(crate) fn exprs_in(&self, roots: impl Iterator<Item = Child>, test: impl Fn(&Expr) -> bool) -> Vec<ExprId> {
        let (mut waiting, mut found): (Vec<_>, _) = (roots.collect(), Vec::new());
        while let Some(next) = waiting.pop() {
            match next {
                Child::Stmt(id) => self.for_each_child(id, |child| waiting.push(child)),
                Child::Expr(id) => {
                    found.extend(test(&self[id]).then_some(id));
                    self.for_each_operand(self[id].kind, |operand| waiting.push(Child::Expr(operand)));
                }
            }
        }
        found.reverse();
        found
    }

    /// Whether every path through a statement plainly ends in one that passes `test`.
    pub(crate) fn always_ends_in(&self, id: StmtId, test: fn(StmtKind) -> bool) -> bool {
        let ends = |list: List<Stmt>| list.ids().next_back().is_some_and(|last| self.always_ends_in(last, test));
        match self[id].kind {
            StmtKind::Block(body) => ends(body),
            StmtKind::If(_, then, otherwise) => ends(then) && ends(otherwise),
            kind => test(kind),
        }
    }

    /// Each argument of a call, with the parameter that takes it.
    pub(crate) fn bindings(
        &self,
        function: FunctionId,
        arguments: List<ExprId>,
    ) -> impl Iterator<Item = (ExprId, VariableId)> {
        self[arguments].iter().copied().zip(self[self[function].parameters].iter().copied())
    }

    /// The variables in the scope of a `switch`. A later case sees one without running its declaration.
    pub fn declared_in(&self, cases: List<Case>) -> impl Iterator<Item = VariableId> {
        let statements = self[cases].iter().flat_map(|case| &self[case.body]);
        statements.filter_map(
            |statement| if let StmtKind::Declare(variable) = statement.kind { Some(variable) } else { None },
        )
    }

    /// Calls `visit` with each part of an expression, itself included.
    pub fn for_each_part(&self, id: ExprId, mut visit: impl FnMut(ExprId)) {
        self.find(id, |part| {
            visit(part);
            false
        });
    }

    /// The first part of an expression, itself included, that passes `test`.
    pub fn find(&self, id: ExprId, mut test: impl FnMut(ExprId) -> bool) -> Option<ExprId> {
        let (mut next, mut waiting) = (id, Vec::new());
        while !test(next) {
            let known = waiting.len();
            self.for_each_operand(self[next].kind, |operand| waiting.push(operand));
            waiting[known..].reverse();
            next = waiting.pop()?;
        }
        Some(next)
    }
}
