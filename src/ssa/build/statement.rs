//! Statements other than loops.

use super::Builder;
use super::control::Arrivals;
use crate::source::Span;
use crate::ssa::{Holder, Op};
use crate::tree::{Case, ExprId, List, Stmt, StmtId, StmtKind, VariableId};

impl Builder<'_> {
    pub(super) fn scope(&mut self, statements: List<Stmt>) {
        let scope = self.open_scope();
        self.statements(statements);
        self.close_scope(scope);
    }

    pub(super) fn statements(&mut self, statements: List<Stmt>) {
        self.depth += 1;
        for id in statements.ids() {
            let Some(block) = self.block.filter(|_| !self.is_full()) else { break };
            self.ssa.statements.push((id, block));
            self.statement(id);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, id: StmtId) {
        let statement = &self.tree[id];
        match &statement.kind {
            StmtKind::Expr(expr) => self.for_effects(*expr),
            StmtKind::Declare(variable) => self.declare(*variable, statement.span),
            StmtKind::Block(body) => self.scope(*body),
            StmtKind::If(condition, then, otherwise) => self.if_statement(*condition, *then, *otherwise),
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Switch(selector, cases) => self.switch(*selector, *cases),
            StmtKind::Break => self.jump(self.frame.on_break),
            StmtKind::Continue => self.jump(self.frame.on_continue),
            StmtKind::Return(value) => self.return_statement(*value, statement.span),
            StmtKind::Discard => {
                let block = self.current_block();
                self.ssa.blocks[block].discards = true;
                let onward = self.end_with_jump();
                self.enter(onward);
            }
        }
    }

    pub(super) fn declare(&mut self, variable: VariableId, span: Span) {
        let start = self.stack.len();
        let initializer = self.tree[variable].initializer.filter(|_| self.tree[variable].value.is_none());
        initializer.inspect(|&value| self.expr(value));
        let is_reused = self.bases.contains_key(variable);
        let base = if is_reused { self.bases[variable] } else { self.allocate(Holder::Variable(variable)) };
        if initializer.is_some() {
            self.store_all(base, start, span);
        } else if is_reused && self.tree[variable].value.is_none() {
            self.unset(variable);
        }
    }

    /// Leaves a variable without a value, though its storage may still hold the old one.
    pub(super) fn unset(&mut self, variable: VariableId) {
        for slot in self.slots_of(variable) {
            let old = self.get(slot);
            let value = self.add_like(Op::Undefined(Holder::Variable(variable)), &[old], 0);
            self.set(slot, value);
        }
    }

    /// Gives slots to locals ahead of their declarations, so that they outlive them.
    pub(super) fn hoist(&mut self, variables: impl Iterator<Item = VariableId>) {
        for variable in variables {
            if !self.bases.contains_key(variable) {
                self.allocate(Holder::Variable(variable));
            }
        }
    }

    fn if_statement(&mut self, condition: ExprId, then: List<Stmt>, otherwise: List<Stmt>) {
        let condition = self.scalar(condition);
        let (target, branch) = (self.open_target(), self.current_block());
        let [yes, no] = self.branch(condition);
        self.enter(yes);
        self.arm(branch, |this| this.scope(then));
        self.jump(target);
        self.rewind(target);
        if otherwise.is_empty() {
            self.send(no, target);
        } else {
            self.enter(no);
            self.arm(branch, |this| this.scope(otherwise));
        }
        self.join();
    }

    fn switch(&mut self, selector: ExprId, cases: List<Case>) {
        let (tree, selector, scope) = (self.tree, self.scalar(selector), self.open_scope());
        self.hoist(tree.declared_in(cases));
        let (target, branch) = (self.open_target(), self.current_block());
        let outer_break = std::mem::replace(&mut self.frame.on_break, target);
        let implied_default = tree[cases].iter().all(|case| case.label.is_some()).then_some(None);
        let mut edges =
            self.end_block(Some(selector), tree[cases].iter().map(|case| case.label).chain(implied_default)).ids();
        for case in &tree[cases] {
            self.enter_case(edges.next(), target);
            self.arm(branch, |this| this.statements(case.body));
        }
        self.jump(target);
        self.rewind(target);
        self.send(edges.next(), target);
        self.frame.on_break = outer_break;
        self.join();
        self.close_scope(scope);
    }

    /// Joins the path that falls through from the case above with the one from the selector.
    fn enter_case(&mut self, edge: Option<crate::ssa::EdgeId>, target: usize) {
        let (mut arrivals, checkpoint) = (Arrivals::default(), self.targets[target].checkpoint);
        let from_above = self.end_with_jump();
        self.add_arrival(&mut arrivals, checkpoint, from_above);
        self.rewind(target);
        self.add_arrival(&mut arrivals, checkpoint, edge);
        self.merge(arrivals);
    }

    fn return_statement(&mut self, value: Option<ExprId>, keyword: Span) {
        if let Some(value) = value {
            let start = self.stack.len();
            self.expr(value);
            self.store_all(self.frame.result, start, keyword.to(self.tree[value].span));
        }
        self.jump(self.frame.on_return);
    }
}
