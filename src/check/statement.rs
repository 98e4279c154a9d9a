//! Statements (GLSL ES chapter 6), and the limits on how deep they go.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::language::keyword::Keyword;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Expression, LoopHead, Node, Statement, StatementId};
use crate::tree::{Case, ExprId, ExprKind, FunctionId, List, Loop, LoopKind, Stmt, StmtKind, Type, VariableId};
use std::collections::HashMap;

/// What is known about the place in the current function.
#[derive(Default)]
pub struct Body {
    pub function: Option<FunctionId>,
    /// The indices of the enclosing loops, where Appendix A applies.
    pub loop_indices: Vec<VariableId>,
    /// Statements around this place, as written.
    nesting: u32,
    /// Nodes above this place in Chromium's tree, less the root. It is these that `expression_depth` counts.
    ancestors: u32,
    /// Whether a constant condition turns this code off, and if so whether it has been found too deep.
    turned_off: Option<bool>,
    loops: u32,
    switches: u32,
    /// The `break`s of the innermost loop or switch, and the `return`s of the shader, so far.
    breaks: u32,
    returns: u32,
    returns_value: bool,
    /// Loops without an exit whose condition is a variable that starts as `true`.
    suspect_loops: Vec<(VariableId, Span)>,
}

impl Checker<'_> {
    pub(super) fn function_body(&mut self, id: FunctionId, body: StatementId) -> List<Stmt> {
        (self.body.function, self.body.returns_value) = (Some(id), false);
        let statements = self.nested(body, 2);
        let function = &self.tree[id];
        if !matches!(function.result, Type::Void | Type::Error) && !self.body.returns_value {
            let message =
                format!("`{}` never returns its `{}`", self.text(function.name), self.tree.type_name(function.result));
            self.error(Rule::InvalidReturn, function.span, message);
        }
        self.body.function = None;
        statements
    }

    /// Checks a statement, or the contents of a block, `levels` deeper in the tree but in the same scope.
    fn nested(&mut self, id: StatementId, levels: u32) -> List<Stmt> {
        let start = self.statements.len();
        self.body.ancestors += levels;
        match self.syntax.statements[id] {
            Statement::Block(_, items) => {
                self.syntax.statement_lists[items].iter().for_each(|&item| self.statement(item))
            }
            _ => self.statement(id),
        }
        self.body.ancestors -= levels;
        self.tree.statements.extend(self.statements.drain(start..))
    }

    fn scoped(&mut self, id: StatementId, levels: u32) -> List<Stmt> {
        self.scopes.open();
        let statements = self.nested(id, levels);
        self.scopes.close();
        statements
    }

    #[inline]
    pub(super) fn add_statement(&mut self, kind: StmtKind, span: Span) {
        self.statements.push(Stmt { kind, span });
    }

    /// This function recurses, so each case is left to one whose frame is gone before the next level starts.
    pub(super) fn statement(&mut self, id: StatementId) {
        match self.syntax.statements[id] {
            _ if self.report.is_full() => {}
            Statement::Block(first, ..) | Statement::If(first, ..) | Statement::Switch(first, ..) => {
                self.compound(id, self.span(first))
            }
            Statement::Loop(head, _) => self.compound(id, self.span(self.syntax.loops[head].keyword)),
            Statement::Declaration(ty, declarators) => self.declaration(ty, declarators),
            Statement::Function(prototype, body) => self.function(self.syntax.prototypes[prototype], body),
            Statement::Precision(qualifier, ty) => self.default_precision(self.token(qualifier), ty),
            Statement::UniformBlock(ty, instance) => self.uniform_block(ty, instance),
            Statement::Defaults(qualifiers) => self.default_layout(qualifiers),
            Statement::Expression(expression) => self.expression_statement(expression),
            Statement::Empty(token) => self.check_depth(0, self.span(token)),
            Statement::Case(keyword, _) => {
                self.error(Rule::InvalidSwitch, self.span(keyword), "a label must be directly inside a `switch`");
            }
            Statement::Return(keyword, value) => self.return_statement(self.span(keyword), value),
            Statement::Jump(keyword) => self.jump(self.token(keyword)),
            // It may have been the way out.
            Statement::Skipped => (self.body.returns, self.body.returns_value) = (self.body.returns + 1, true),
        }
    }

    fn compound(&mut self, id: StatementId, span: Span) {
        let limit = self.options.limits.statement_depth;
        if self.body.nesting >= limit {
            self.report.limit(span, "statements are nested too deeply", "statement_depth", limit);
            return;
        }
        self.check_depth(0, span);
        self.body.nesting += 1;
        let kind = match self.syntax.statements[id] {
            Statement::If(_, condition, then, otherwise) => self.if_statement(condition, then, otherwise),
            Statement::Loop(head, body) => self.loop_statement(&self.syntax.loops[head], body),
            Statement::Switch(_, selector, body) => self.switch_statement(selector, body),
            _ => StmtKind::Block(self.scoped(id, 1)),
        };
        self.body.nesting -= 1;
        self.add_statement(kind, span);
    }

    /// An expression that is no part of another, `levels` below the current statement.
    #[inline]
    pub(super) fn full_expression(&mut self, expression: Expression, levels: u32) -> ExprId {
        let id = self.expression(expression);
        self.check_depth(levels + u32::from(self.tree[id].depth) - 1, self.tree[id].span);
        id
    }

    #[inline]
    fn check_depth(&mut self, below: u32, span: Span) {
        // A depth sticks at the largest value that a node can store.
        let limit = self.options.limits.expression_depth.min(u32::from(u16::MAX) - 1);
        if self.body.ancestors + below >= limit {
            match &mut self.body.turned_off {
                Some(too_deep) => *too_deep = true,
                None if below == 0 && self.body.ancestors > limit + 1 => {}
                None => _ = self.report.limit(span, "this is nested too deeply", "expression_depth", limit),
            }
        }
    }

    fn expression_statement(&mut self, expression: Expression) {
        // `S;` declares nothing, as `float;` does.
        if let [Node::Name(name)] = self.syntax.nodes[expression]
            && matches!(self.scopes.find(self.token(name).name()), Symbol::Struct(_))
        {
            return;
        }
        let id = self.full_expression(expression, 0);
        if matches!(self.tree.element(self.tree[id].ty), Type::Struct(ty) if self.tree[ty].is_block) {
            self.error(Rule::InvalidType, self.tree[id].span, "a block is not a value: select one of its members");
        }
        self.add_statement(StmtKind::Expr(id), self.tree[id].span);
    }

    fn if_statement(&mut self, condition: Expression, then: StatementId, otherwise: Option<StatementId>) -> StmtKind {
        let condition = self.full_expression(condition, 1);
        self.expect_type(condition, Type::BOOL);
        let known = self.known_condition(condition);
        let then = self.branch(then, known);
        let otherwise = otherwise.map_or(List::EMPTY, |otherwise| self.branch(otherwise, known.map(|taken| !taken)));
        StmtKind::If(condition, then, otherwise)
    }

    /// Chromium drops a branch that a constant turns off before it measures depth. Here it is kept if it can be.
    fn branch(&mut self, id: StatementId, taken: Option<bool>) -> List<Stmt> {
        if taken != Some(false) {
            return self.scoped(id, if taken.is_some() { 1 } else { 2 });
        }
        let outer = self.body.turned_off.replace(false);
        let statements = self.scoped(id, 1);
        if std::mem::replace(&mut self.body.turned_off, outer) == Some(true) { List::EMPTY } else { statements }
    }

    fn loop_statement(&mut self, syntax: &LoopHead, body: StatementId) -> StmtKind {
        let keyword = self.token(syntax.keyword);
        let (outer_breaks, returns, indices) =
            (std::mem::take(&mut self.body.breaks), self.body.returns, self.body.loop_indices.len());
        self.body.loops += 1;
        self.scopes.open();
        let do_body = (keyword.kind == Kind::Keyword(Keyword::Do)).then(|| self.scoped(body, 2));
        let mut repeat = self.loop_head(syntax);
        repeat.body = do_body.unwrap_or_else(|| self.nested(body, 2));
        self.scopes.close();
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
        let (keyword, start) = (self.token(syntax.keyword), self.statements.len());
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
        let initializer = self.tree.statements.extend(self.statements.drain(start..));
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
                let target = self.reference(variable, self.tree[variable].span);
                match self.tree[variable]
                    .initializer
                    .filter(|&value| !self.tree[target].is_const && self.tree[value].ty == self.tree[target].ty)
                {
                    Some(value) => {
                        self.tree[variable].initializer = None;
                        self.assign(Token { kind: Kind::Assign, value: 0, span }, None, target, value)
                    }
                    None => target,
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
        match condition.map(|id| (self.tree[id].kind, self.known_condition(id))) {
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

    fn switch_statement(&mut self, selector: Expression, body: StatementId) -> StmtKind {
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

    fn return_statement(&mut self, keyword: Span, value: Option<Expression>) {
        let result = self.body.function.map_or(Type::Error, |function| self.tree[function].result);
        let value = value.map(|value| self.full_expression(value, 1));
        match (value, result) {
            (Some(value), Type::Void) => {
                _ = self.error(Rule::InvalidReturn, self.tree[value].span, "a `void` function cannot return a value")
            }
            (Some(value), _) => _ = self.expect_type(value, result),
            (None, Type::Void | Type::Error) => self.check_depth(0, keyword),
            (None, _) => {
                _ = self.error(
                    Rule::InvalidReturn,
                    keyword,
                    format!("this function must return a `{}`", self.tree.type_name(result)),
                )
            }
        }
        (self.body.returns, self.body.returns_value) = (self.body.returns + 1, true);
        self.add_statement(StmtKind::Return(value), keyword);
    }

    fn jump(&mut self, keyword: Token) {
        let (kind, allowed, rule, message) = match keyword.kind {
            Kind::Keyword(Keyword::Break) => {
                self.body.breaks += 1;
                (
                    StmtKind::Break,
                    self.body.loops + self.body.switches > 0,
                    Rule::InvalidJump,
                    "`break` must be inside a loop or a `switch`",
                )
            }
            Kind::Keyword(Keyword::Continue) => {
                (StmtKind::Continue, self.body.loops > 0, Rule::InvalidJump, "`continue` must be inside a loop")
            }
            _ => (
                StmtKind::Discard,
                self.dialect.stage == Stage::Fragment,
                Rule::WrongStage,
                "`discard` is only for fragment shaders",
            ),
        };
        if !allowed {
            self.error(rule, keyword.span, message);
        }
        self.check_depth(0, keyword.span);
        self.add_statement(kind, keyword.span);
    }
}
