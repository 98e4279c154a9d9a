//! Statements (GLSL ES chapter 6), and the limits on how deep they go.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::language::keyword::Keyword;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Expression, Statement, StatementId};
use crate::tree::{ExprId, FunctionId, List, Stmt, StmtKind, Type, VariableId};

/// A chain of `else if` with more arms than this is long. A shorter one stays whole, for the passes that read it.
const LONG_CHAIN: usize = 64;

#[derive(Clone, Copy)]
struct Arm {
    condition: Expression,
    then: StatementId,
    otherwise: Option<StatementId>,
}

/// What is known about the place in the current function.
#[derive(Default)]
pub struct Body {
    pub function: Option<FunctionId>,
    /// The indices of the enclosing loops, where Appendix A applies.
    pub loop_indices: Vec<VariableId>,
    /// Statements around this place, as written.
    nesting: u32,
    /// The same as Chromium counts them around a loop or a `switch`, where an `if` and its branch are two.
    levels: u32,
    /// Nodes above this place in Chromium's tree, less the root. It is these that `expression_depth` counts.
    pub ancestors: u32,
    /// Whether a constant condition turns this code off, and if so whether it has been found too deep.
    turned_off: Option<bool>,
    pub loops: u32,
    pub switches: u32,
    /// The `break`s of the innermost loop or switch, and the `return`s of the shader, so far.
    pub breaks: u32,
    pub returns: u32,
    returns_value: bool,
    /// Loops without an exit whose condition is a variable that starts as `true`.
    pub suspect_loops: Vec<(VariableId, Span)>,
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
    pub(super) fn nested(&mut self, id: StatementId, levels: u32) -> List<Stmt> {
        let start = self.statements.len();
        self.body.ancestors += levels;
        match self.syntax.statements[id] {
            Statement::Block(_, items, _) => {
                self.syntax.statement_lists[items].iter().for_each(|&item| self.statement(item))
            }
            _ => self.statement(id),
        }
        self.body.ancestors -= levels;
        self.tree.statements.take_from(&mut self.statements, start)
    }

    pub(super) fn scoped(&mut self, id: StatementId, levels: u32) -> List<Stmt> {
        self.scopes.open();
        self.body.levels += 1;
        let statements = self.nested(id, levels);
        self.body.levels -= 1;
        self.close_scope(id);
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
                self.compound(id, first)
            }
            Statement::Loop(head, _) => self.compound(id, self.syntax.loops[head].keyword.span),
            Statement::Declaration(ty, declarators) => self.declaration(ty, declarators),
            Statement::Function(prototype, body) => self.function(self.syntax.prototypes[prototype], body),
            Statement::Precision(qualifier, ty) => self.default_precision(qualifier, ty),
            Statement::UniformBlock(ty, instance) => self.uniform_block(ty, instance),
            Statement::Defaults(qualifiers) => self.default_layout(qualifiers),
            Statement::Expression(expression) => self.expression_statement(expression),
            Statement::Ambiguous(name, declaration, expression) => match self.scopes.find(name) {
                Symbol::Struct(_) => self.statement(declaration),
                _ => self.expression_statement(expression),
            },
            Statement::Empty(span) => self.check_depth(0, span),
            Statement::Case(keyword, _) => {
                self.error(Rule::InvalidSwitch, keyword, "a label must be directly inside a `switch`");
            }
            Statement::Return(keyword, value) => self.return_statement(keyword, value),
            Statement::Jump(keyword) => self.jump(keyword),
            // It may have been the way out.
            Statement::Skipped => (self.body.returns, self.body.returns_value) = (self.body.returns + 1, true),
        }
    }

    fn compound(&mut self, id: StatementId, span: Span) {
        let limit = self.options.limits.statement_depth;
        let (depth, levels) = match self.syntax.statements[id] {
            Statement::Block(..) => (self.body.nesting, 0),
            Statement::If(..) => (self.body.nesting, 1),
            _ => (self.body.levels, 1),
        };
        if depth >= limit {
            self.report.limit(span, "statements are nested too deeply", "statement_depth", limit);
            return;
        }
        self.check_depth(0, span);
        (self.body.nesting, self.body.levels) = (self.body.nesting + 1, self.body.levels + levels);
        let kind = match self.syntax.statements[id] {
            Statement::If(_, condition, then, otherwise) => self.if_statement(Arm { condition, then, otherwise }),
            Statement::Loop(head, body) => self.loop_statement(&self.syntax.loops[head], body),
            Statement::Switch(_, selector, body) => self.switch_statement(selector, body),
            _ => StmtKind::Block(self.scoped(id, 1)),
        };
        (self.body.nesting, self.body.levels) = (self.body.nesting - 1, self.body.levels - levels);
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
    pub(super) fn check_depth(&mut self, below: u32, span: Span) {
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
        let id = self.full_expression(expression, 0);
        if self.tree.is_block(self.tree[id].ty) {
            self.error(Rule::InvalidType, self.tree[id].span, "a block is not a value: select one of its members");
        }
        self.add_statement(StmtKind::Expr(id), self.tree[id].span);
    }

    /// Constant conditions add no depth in Chromium, so a long chain of `else if` sheds the arms that they turn off.
    fn if_statement(&mut self, mut arm: Arm) -> StmtKind {
        let is_long = std::iter::successors(Some(arm), |&arm| self.next_arm(arm)).nth(LONG_CHAIN).is_some();
        let (levels, mut chosen) = (self.body.levels, None);
        let last = loop {
            let condition = self.full_expression(arm.condition, 1);
            self.expect_type(condition, Type::BOOL);
            let known = self.known_condition(condition);
            let then = self.branch(arm.then, if chosen.is_some() { Some(false) } else { known });
            match self.next_arm(arm).filter(|_| is_long && (known.is_some() || chosen.is_some())) {
                Some(next) => (arm, self.body.levels) = (next, self.body.levels + 2),
                None => {
                    let taken = if chosen.is_some() { Some(false) } else { known.map(|taken| !taken) };
                    let otherwise = arm.otherwise.map_or(List::EMPTY, |otherwise| self.branch(otherwise, taken));
                    break StmtKind::If(condition, then, otherwise);
                }
            }
            chosen = chosen.or((known == Some(true)).then_some(StmtKind::If(condition, then, List::EMPTY)));
        };
        self.body.levels = levels;
        chosen.unwrap_or(last)
    }

    fn next_arm(&self, arm: Arm) -> Option<Arm> {
        let Statement::If(_, condition, then, otherwise) = self.syntax.statements[arm.otherwise?] else { return None };
        Some(Arm { condition, then, otherwise })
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
