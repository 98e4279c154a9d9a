//! Tells the recorder, if there is one, what each name was found to mean. Without one, each call is a single branch.

use super::Checker;
use super::scope;
use crate::index::{Role, Symbol};
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Statement, StatementId};
use crate::tree::{Function, FunctionId, Name, StructId, Type};

impl Checker<'_> {
    #[inline]
    pub(super) fn record_use(&mut self, name: Token, symbol: Symbol) {
        if let Some(recorder) = &mut self.recorder {
            recorder.note(name.name(), name.span, symbol, Role::Use);
        }
    }

    #[inline]
    pub(super) fn record_declaration(&mut self, name: Name, span: Span, symbol: scope::Symbol) {
        let Some(recorder) = &mut self.recorder else { return };
        let symbol = match symbol {
            scope::Symbol::Variable(id) => Symbol::Variable(id),
            scope::Symbol::Struct(id) | scope::Symbol::Block(id) => Symbol::Struct(id),
            scope::Symbol::Function(_) | scope::Symbol::None => return,
        };
        recorder.bind(name, span, symbol, Role::Definition, self.scopes.depth());
    }

    #[inline]
    pub(super) fn record_function(&mut self, id: FunctionId, declared: &Function, has_body: bool) {
        let Some(recorder) = &mut self.recorder else { return };
        let role = if has_body { Role::Definition } else { Role::Prototype };
        recorder.bind(declared.name, declared.span, Symbol::Function(id), role, 0);
        // Those of a prototype enter no scope.
        for &parameter in self.tree[declared.parameters].iter().filter(|_| !has_body) {
            if let Some(name) = self.tree[parameter].name {
                recorder.note(name, self.tree[parameter].span, Symbol::Variable(parameter), Role::Definition);
            }
        }
    }

    #[inline]
    pub(super) fn record_fields(&mut self, id: StructId) {
        let Some(recorder) = &mut self.recorder else { return };
        for (index, field) in (0..).zip(&self.tree[id].fields) {
            recorder.note(field.name, field.span, Symbol::Field(id, index), Role::Definition);
        }
    }

    /// A name after the dot that follows a value of type `base`.
    #[inline]
    pub(super) fn record_selection(&mut self, base: Type, name: Token) {
        if self.recorder.is_some() && base != Type::Error {
            let field = match base {
                Type::Struct(id) => self.tree[id].find(name.name()).map(|index| Symbol::Field(id, index)),
                _ => None,
            };
            self.record_use(name, field.unwrap_or(Symbol::Selection(base)));
        }
    }

    /// A call whose arguments choose no overload.
    #[cold]
    pub(super) fn record_failed_call(&mut self, callee: Token) {
        match self.scopes.find(callee.name()) {
            scope::Symbol::Struct(id) => self.record_use(callee, Symbol::Struct(id)),
            _ if callee.kind == Kind::Name => self.record_use(callee, Symbol::Callee(callee.name())),
            _ => {}
        }
    }

    /// Closes the innermost scope, whose last statement is `last`.
    #[inline]
    pub(super) fn close_scope(&mut self, last: StatementId) {
        if self.recorder.is_some() {
            self.record_scope_end(last);
        }
        self.scopes.close();
    }

    #[cold]
    fn record_scope_end(&mut self, mut last: StatementId) {
        let (Some(recorder), syntax) = (&mut self.recorder, self.syntax) else { return };
        recorder.close(self.scopes.depth(), |tokens, reach| {
            loop {
                last = match syntax.statements[last] {
                    Statement::If(_, _, then, otherwise) => otherwise.unwrap_or(then),
                    Statement::Loop(_, body) | Statement::Switch(_, _, body) => body,
                    Statement::Block(_, _, close) => return block_end(tokens, close as usize),
                    _ => return statement_end(&tokens[tokens.partition_point(|token| token.span.start < reach)..]),
                }
            }
        });
    }
}

/// A brace that the parser put in has the span of the token before it, and the block runs on to the next.
fn block_end(tokens: &[Token], close: usize) -> u32 {
    let written = tokens[close..].iter().find(|token| token.span != tokens[close - 1].span);
    written.map_or(u32::MAX, |token| token.span.start)
}

fn statement_end(rest: &[Token]) -> u32 {
    let end = rest.iter().find(|token| matches!(token.kind, Kind::Semicolon | Kind::CloseBrace));
    end.map_or(u32::MAX, |token| token.span.start)
}
