//! Loops (GLSL ES section 6.3), and Chromium's rule against those that plainly never end.

use super::Checker;
use super::expression::reference;
use crate::diagnostic::Rule;
use crate::language::keyword::Keyword;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{LoopHead, Statement, StatementId};
use crate::tree::{ExprId, ExprKind, List, Loop, LoopKind, Scalar, Stmt, StmtKind, Type, VariableId};

impl Checker<'_> {
    pub(super) fn loop_statement(&mut self, syntax: &LoopHead, body: StatementId) -> StmtKind {
        let keyword = syntax.keyword;
        let (outer_breaks, returns, indices) =
            (std::mem::take(&mut self.body.breaks), self.body.returns, self.body.loop_indices.len());
        self.body.loops += 1;
        self.scopes.open();
        let do_body = (keyword.kind == Kind::Keyword(Keyword::Do)).then(|| self.scoped(body, 2));
        let mut repeat = self.loop_head(syntax);
        repeat.body = do_body.unwrap_or_else(|| self.nested(body, 2));
        self.close_scope(body);
        self.body.loops -= 1;
        self.body.loop_indices.truncate(indices);
        if std::mem::replace(&mut self.body.breaks, outer_breaks) == 0
            && self.body.returns == returns
            && do_body.is_none()
        {
            self.check_can_end(repeat.condition, keyword.span);
        }
        StmtKind::Loop(repeat)
    }

    #[inline(never)]
    fn loop_head(&mut self, syntax: &LoopHead) -> Loop {
        let (keyword, start) = (syntax.keyword, self.statements.len());
        self.body.ancestors += 1;
        syntax.initializer.inspect(|&initializer| self.statement(initializer));
        let condition = syntax.condition.map(|condition| self.loop_condition(condition));
        let step = syntax.step.map(|step| self.full_expression(step, 0));
        self.body.ancestors -= 1;
        let kind = match keyword.kind {
            Kind::Keyword(Keyword::Do) => LoopKind::Do,
            Kind::Keyword(Keyword::While) => LoopKind::While,
            _ => LoopKind::For,
        };
        let initializer = self.tree.statements.take_from(&mut self.statements, start);
        let head = Loop { kind, initializer, condition, step, body: List::EMPTY };
        if self.is_es100() {
            let index = self.check_restricted_loop(&head, keyword.span);
            self.body.loop_indices.extend(index);
        }
        head
    }

    fn loop_condition(&mut self, id: StatementId) -> ExprId {
        let start = self.statements.len();
        let condition = match self.syntax.statements[id] {
            Statement::Expression(expression) => self.full_expression(expression, 0),
            _ => {
                self.statement(id);
                let [Stmt { kind: StmtKind::Declare(variable), span }] = self.statements[start..] else {
                    return self.invalid(Span::default());
                };
                let target = reference(variable, &self.tree[variable], self.tree[variable].span);
                let target = self.tree.exprs.push(target);
                match self.tree[variable].initializer.filter(|&value| self.tree[value].ty == self.tree[target].ty) {
                    Some(value) if !self.tree[target].is_const => {
                        self.tree[variable].initializer = None;
                        self.assign(Token { kind: Kind::Assign, value: 0, span }, None, target, value)
                    }
                    // `f().length() > 0` is constant, and yet calls `f` on every trip. The body sees only `true`.
                    Some(value) if self.tree[value].has_effects && self.tree[value].ty == Type::BOOL => {
                        self.tree[variable].initializer = Some(self.tree.add_scalar(Scalar::Bool(true), span));
                        value
                    }
                    _ => target,
                }
            }
        };
        self.expect_type(condition, Type::BOOL);
        condition
    }

    /// Chromium rejects a loop without `break` or `return` whose condition is plainly always true.
    fn check_can_end(&mut self, condition: Option<ExprId>, keyword: Span) {
        let starts_true =
            |id: VariableId| self.tree[id].initializer.and_then(|value| self.known_condition(value)) == Some(true);
        match condition.map(|id| (self.tree[self.reduced(id)].kind, self.known_condition(id))) {
            None | Some((_, Some(true))) => self.infinite_loop(keyword),
            Some((ExprKind::Variable(id), _)) if starts_true(id) => self.body.suspect_loops.push((id, keyword)),
            Some(_) => {}
        }
    }

    pub(super) fn check_constant_loops(&mut self) {
        for (variable, keyword) in std::mem::take(&mut self.body.suspect_loops) {
            if !self.tree[variable].is_written {
                self.infinite_loop(keyword);
            }
        }
    }

    fn infinite_loop(&mut self, keyword: Span) {
        // Appendix A has already refused it.
        if !self.is_es100() {
            self.error(
                Rule::InfiniteLoop,
                keyword,
                "this loop never ends: its condition is always true, and it has no `break` or `return`",
            );
        }
    }
}
