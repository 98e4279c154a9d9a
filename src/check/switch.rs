//! `switch` and its labels (GLSL ES 3.00 section 6.2).

use super::Checker;
use crate::diagnostic::Rule;
use crate::source::Span;
use crate::syntax::{Expression, Statement, StatementId};
use crate::tree::{Case, List, StmtKind, Type};
use std::collections::HashMap;

impl Checker<'_> {
    pub(super) fn switch_statement(&mut self, selector: Expression, body: StatementId) -> StmtKind {
        let selector = self.full_expression(selector, 1);
        let is_integer = self.tree[selector].ty.is_integer() || self.expect_type(selector, Type::INT);
        let Statement::Block(_, items) = self.syntax.statements[body] else { return StmtKind::Expr(selector) };
        let is_label = |&id: &StatementId| matches!(self.syntax.statements[id], Statement::Case(..));
        let groups: Vec<_> = self.syntax.statement_lists[items].chunk_by(|_, next| !is_label(next)).collect();
        let (outer_breaks, mut cases, mut seen) = (self.body.breaks, Vec::new(), HashMap::new());
        self.scopes.open();
        (self.body.switches, self.body.ancestors) = (self.body.switches + 1, self.body.ancestors + 2);
        for (number, &group) in groups.iter().enumerate() {
            let ty = if is_integer { self.tree[selector].ty } else { Type::Error };
            let case = self.case_label(group, ty, number + 1 == groups.len(), &mut seen, self.tree[selector].span);
            let start = self.statements.len();
            group[usize::from(case.is_some())..].iter().for_each(|&item| self.statement(item));
            let body = self.tree.statements.extend(self.statements.drain(start..));
            cases.extend(case.map(|case| Case { body, ..case }));
        }
        (self.body.switches, self.body.ancestors, self.body.breaks) =
            (self.body.switches - 1, self.body.ancestors - 2, outer_breaks);
        self.scopes.close();
        StmtKind::Switch(selector, self.tree.cases.extend(cases))
    }

    /// Checks the label that should start `group`.
    #[inline(never)]
    fn case_label(
        &mut self,
        group: &[StatementId],
        ty: Type,
        is_last: bool,
        seen: &mut HashMap<Option<u32>, Span>,
        selector: Span,
    ) -> Option<Case> {
        let counts = |&id: &StatementId| !matches!(self.syntax.statements[id], Statement::Precision(..));
        let Statement::Case(keyword, value) = self.syntax.statements[group[0]] else {
            if group.iter().any(counts) {
                self.error(Rule::InvalidSwitch, selector, "this `switch` has a statement before its first label");
            }
            return None;
        };
        let span = self.span(keyword);
        if is_last && !group[1..].iter().any(counts) {
            self.error(Rule::InvalidSwitch, span, "the last label of a `switch` needs a statement after it")
                .help("add `break;`");
        }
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
}
