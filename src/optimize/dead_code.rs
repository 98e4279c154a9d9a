//! Removes the statements that cannot run, and the tests that always come out the same.

use super::{Change, ChangeKind, Simplifier};
use crate::flow::Summary;
use crate::tree::{Case, ExprId, List, Loop, Scalar, Stmt, StmtId, StmtKind, Storage, Tree};

pub fn remove(simplifier: &mut Simplifier) {
    for function in simplifier.tree.call_order.clone() {
        // If it cannot run, its calls go and it follows.
        if let Some(body) = simplifier.tree[function].body.filter(|&body| !simplifier.is_dead(body)) {
            simplifier.tree[function].body = Some(simplifier.list(body));
        }
    }
}

/// The value that a condition always has.
pub fn outcome(tree: &Tree, summary: &Summary, condition: ExprId) -> Option<bool> {
    let value = tree.value(condition).map(|folded| folded[0]).or_else(|| summary.value(condition)?[0].exact())?;
    Some(value == Scalar::Bool(true))
}

impl Simplifier<'_> {
    fn is_dead(&self, list: List<Stmt>) -> bool {
        list.ids().next().is_some_and(|first| !self.summary.can_run(first))
    }

    fn list(&mut self, list: List<Stmt>) -> List<Stmt> {
        let (mut kept, mut is_reported) = (Vec::with_capacity(list.len()), false);
        for id in list.ids() {
            let statement = self.tree[id];
            if self.summary.can_run(id) {
                self.statement(id, &mut kept);
                continue;
            }
            if !std::mem::replace(&mut is_reported, true) {
                self.changes.push(Change { span: statement.span, kind: ChangeKind::DeadCode });
            }
            // A later case of a `switch` may still use it.
            if let StmtKind::Declare(variable) = statement.kind {
                if self.tree[variable].storage == Storage::Local {
                    self.tree[variable].initializer = None;
                }
                kept.push(statement);
            }
        }
        self.tree.add_statements(kept)
    }

    fn statement(&mut self, id: StmtId, out: &mut Vec<Stmt>) {
        let kind = match self.tree[id].kind {
            StmtKind::Block(body) => StmtKind::Block(self.list(body)),
            StmtKind::If(condition, then, otherwise) => self.selection(condition, [then, otherwise], out),
            StmtKind::Loop(repeat) => StmtKind::Loop(Loop { body: self.list(repeat.body), ..repeat }),
            StmtKind::Switch(selector, cases) => self.switch(selector, cases),
            other => other,
        };
        out.push(Stmt { kind, span: self.tree[id].span });
    }

    fn selection(&mut self, condition: ExprId, arms: [List<Stmt>; 2], out: &mut Vec<Stmt>) -> StmtKind {
        let [then, otherwise] = [self.list(arms[0]), self.list(arms[1])];
        let Some(outcome) = outcome(self.tree, self.summary, condition) else {
            return StmtKind::If(condition, then, otherwise);
        };
        if !self.effects.is_pure(self.tree, condition) {
            out.push(self.tree.expr_statement(condition));
        }
        StmtKind::Block(if outcome { then } else { otherwise })
    }

    fn switch(&mut self, selector: ExprId, cases: List<Case>) -> StmtKind {
        let mut kept = Vec::new();
        for case in cases.ids() {
            let case = self.tree.cases[case];
            let (is_dead, body) = (self.is_dead(case.body), self.list(case.body));
            kept.extend((!(is_dead && body.is_empty())).then_some(Case { body, ..case }));
        }
        if kept.is_empty() {
            StmtKind::Expr(selector)
        } else {
            StmtKind::Switch(selector, self.tree.cases.extend(kept))
        }
    }
}
