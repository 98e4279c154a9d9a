//! `switch` and its labels (GLSL ES 3.00 section 6.2).

use super::Checker;
use crate::diagnostic::Rule;
use crate::source::Span;
use crate::syntax::{Expression, Statement, StatementId};
use crate::tree::{Case, List, Stmt, StmtKind, Type};
use foldhash::HashMap;

impl Checker<'_> {
    pub(super) fn switch_statement(&mut self, selector: Expression, body: StatementId) -> StmtKind {
        let selector = self.full_expression(selector, 1);
        let is_integer = self.tree[selector].ty.is_integer() || self.expect_type(selector, Type::INT);
        let ty = if is_integer { self.tree[selector].ty } else { Type::Error };
        let Statement::Block(_, items, _) = self.syntax.statements[body] else { return StmtKind::Expr(selector) };
        let syntax = self.syntax;
        let is_label = |&id: &StatementId| matches!(syntax.statements[id], Statement::Case(..));
        let mut groups = syntax.statement_lists[items].chunk_by(|_, next| !is_label(next)).peekable();
        let (outer_breaks, mut cases, mut seen) = (self.body.breaks, Vec::new(), HashMap::default());
        self.scopes.open();
        (self.body.switches, self.body.ancestors) = (self.body.switches + 1, self.body.ancestors + 2);
        while let Some(group) = groups.next() {
            let case = self.case_label(group[0], ty, &mut seen);
            let (start, mut is_empty) = (self.statements.len(), true);
            for &item in &group[usize::from(case.is_some())..] {
                let before = self.statements.len();
                self.statement(item);
                is_empty &= self.vanishes(item, &self.statements[before..]);
            }
            match case {
                None if !is_empty => self.statement_before_labels(self.tree[selector].span),
                Some(case) if is_empty && groups.peek().is_none() => self.empty_last_label(case.span),
                _ => {}
            }
            let body = self.tree.statements.take_from(&mut self.statements, start);
            cases.extend(case.map(|case| Case { body, ..case }));
        }
        (self.body.switches, self.body.ancestors, self.body.breaks) =
            (self.body.switches - 1, self.body.ancestors - 2, outer_breaks);
        self.close_scope(body);
        StmtKind::Switch(selector, self.tree.cases.take_from(&mut cases, 0))
    }

    /// `None` for a statement that is no label.
    #[inline(never)]
    fn case_label(&mut self, id: StatementId, ty: Type, seen: &mut HashMap<Option<u32>, Span>) -> Option<Case> {
        let Statement::Case(span, value) = self.syntax.statements[id] else { return None };
        let value = value.map(|value| self.full_expression(value, 1));
        let label = value
            .and_then(|value| self.expect_type(value, ty).then(|| self.constant_integer(value, "a case's label"))?);
        if label.is_some() == value.is_some()
            && let Some(first) = seen.insert(label.map(|label| label.bits()), span)
        {
            self.error(Rule::InvalidSwitch, span, "this label appears twice").label(first, "first here");
        }
        Some(Case { label, body: List::EMPTY, span })
    }

    /// Whether Chromium drops a statement, which was checked as `checked`, before it looks at the labels.
    fn vanishes(&self, id: StatementId, checked: &[Stmt]) -> bool {
        match (self.syntax.statements[id], checked) {
            (Statement::If(_, _, then, otherwise), &[Stmt { kind: StmtKind::If(condition, yes, no), .. }]) => {
                match self.known_condition(condition) {
                    Some(true) => self.vanishes(then, &self.tree[yes]),
                    Some(false) => otherwise.is_none_or(|otherwise| self.vanishes(otherwise, &self.tree[no])),
                    None => false,
                }
            }
            (statement, _) => matches!(statement, Statement::Precision(..)),
        }
    }

    #[cold]
    fn statement_before_labels(&mut self, selector: Span) {
        self.error(Rule::InvalidSwitch, selector, "this `switch` has a statement before its first label");
    }

    #[cold]
    fn empty_last_label(&mut self, label: Span) {
        self.error(Rule::InvalidSwitch, label, "the last label of a `switch` needs a statement after it")
            .help("add `break;`");
    }
}
