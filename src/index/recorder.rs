//! Takes down what the preprocessor and the checker resolve.

use super::{Binding, Index, Occurrence, Role, Symbol};
use crate::preprocess::{Kind, Token, Trace};
use crate::source::Span;
use crate::tree::{Name, Tree};
use std::collections::HashSet;

pub struct Recorder {
    trace: Box<Trace>,
    /// As they were parsed. They tell where scopes end.
    pub tokens: Vec<Token>,
    occurrences: Vec<Occurrence>,
    /// What names from macros have meant at each site, so that a long body is not gone through once for each name.
    expanded: HashSet<(Span, Name, Symbol)>,
    bindings: Vec<Binding>,
    /// The local bindings whose scopes are open, each with its depth.
    open: Vec<(usize, usize)>,
    body_ends: Vec<u32>,
    /// The end of the latest name.
    reach: u32,
}

impl Recorder {
    pub fn new(trace: Box<Trace>) -> Self {
        let defined: HashSet<_> = trace.definitions.iter().map(|definition| definition.name.span).collect();
        let mention = |&(token, span): &(Token, Span)| {
            let role = if defined.contains(&span) { Role::Definition } else { Role::Use };
            Occurrence { span, site: token.span, name: token.name(), symbol: Symbol::Macro(token.name()), role }
        };
        let mut occurrences: Vec<_> = trace.mentions.iter().map(mention).collect();
        for definition in &trace.definitions {
            let parameters = definition.parameters.as_deref().unwrap_or_default();
            let uses = definition.body.iter().filter(|token| token.kind == Kind::Parameter);
            let uses = uses.map(|token| (token.span, parameters[token.value as usize], Role::Use));
            for (span, parameter, role) in parameters.iter().map(|&own| (own.span, own, Role::Definition)).chain(uses) {
                let (name, symbol) = (parameter.name(), Symbol::MacroParameter(parameter.span));
                occurrences.push(Occurrence { span, site: span, name, symbol, role });
            }
        }
        let (tokens, expanded, bindings, open, body_ends) = Default::default();
        Self { trace, tokens, occurrences, expanded, bindings, open, body_ends, reach: 0 }
    }

    /// The tokens that there were, if preprocessing stopped early.
    pub fn unfinished_tokens(&mut self) -> Option<Vec<Token>> {
        self.trace.unfinished.take()
    }

    #[cold]
    pub fn note(&mut self, name: Name, site: Span, symbol: Symbol, role: Role) {
        self.reach = self.reach.max(site.end);
        let occurrence = Occurrence { span: site, site, name, symbol, role };
        match self.trace.spellings(Token { kind: Kind::Name, value: name.0, span: site }) {
            None => self.occurrences.push(occurrence),
            Some(places) if self.expanded.insert((site, name, symbol)) => {
                self.occurrences.extend(places.iter().map(|&span| Occurrence { span, ..occurrence }));
            }
            Some(_) => {}
        }
    }

    /// Notes a declaration inside `depth` scopes.
    #[cold]
    pub fn bind(&mut self, name: Name, site: Span, symbol: Symbol, role: Role, depth: usize) {
        self.note(name, site, symbol, role);
        self.open.extend((depth > 0).then_some((self.bindings.len(), depth)));
        self.bindings.push(Binding { name, symbol, scope: Span { end: u32::MAX, ..site }, is_local: depth > 0 });
    }

    /// Ends the scope at `depth`. `find_end` is given the tokens and the end of the last name in it.
    pub fn close(&mut self, depth: usize, find_end: impl FnOnce(&[Token], u32) -> u32) {
        if depth > 1 && self.open.last().is_none_or(|&(_, own)| own < depth) {
            return;
        }
        let end = find_end(&self.tokens, self.reach);
        while let Some((index, _)) = self.open.pop_if(|&mut (_, own)| own == depth) {
            self.bindings[index].scope.end = end;
        }
        self.body_ends.extend((depth == 1).then_some(end));
    }

    pub fn finish(self, tree: Tree, is_partial: bool) -> Index {
        let Self { trace, occurrences, bindings, body_ends, .. } = self;
        Index { tree, occurrences, bindings, macros: trace.definitions, body_ends, is_partial }
    }
}
