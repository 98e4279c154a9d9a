//! What an editor needs to know of macros, and the tokens no longer show. Plain validation keeps none of it.

use super::{Kind, Preprocessor, Token};
use crate::arena::List;
use crate::diagnostic::Report;
use crate::language::Name;
use crate::source::Span;
use std::collections::{BTreeSet, HashMap, HashSet};

#[derive(Default)]
pub struct Trace {
    pub definitions: Vec<Definition>,
    /// Each name that was taken for a macro's, with where it is written.
    pub mentions: Vec<(Token, Span)>,
    /// The tokens that there were, if an error left none to validate.
    pub unfinished: Option<Vec<Token>>,
    /// For a name that came out of macros at a site, its places in their bodies.
    spellings: HashMap<(Span, Name), BTreeSet<Span>>,
    /// Those of them that have been mentioned, which one expansion may do again and again.
    expanded: HashSet<(Span, Name)>,
    /// The latest definition of each name.
    latest: HashMap<Name, usize>,
    /// The report as it was when validation stopped, and reading went on for the editor alone.
    verdict: Option<Report>,
}

/// One `#define`.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Token,
    pub parameters: Option<Vec<Token>>,
    pub body: Vec<Token>,
    /// The address of the `#undef` that ends it.
    pub end: u32,
}

impl Trace {
    /// Where a name is written, if a macro's body supplied it. Equal names from one site cannot be told apart.
    pub fn spellings(&self, name: Token) -> Option<&BTreeSet<Span>> {
        self.spellings.get(&(name.span, name.name()))
    }

    #[cold]
    pub(super) fn mention(&mut self, name: Token) {
        match self.spellings.get(&(name.span, name.name())) {
            Some(_) if !self.expanded.insert((name.span, name.name())) => {}
            Some(places) => self.mentions.extend(places.iter().map(|&place| (name, place))),
            None => self.mentions.push((name, name.span)),
        }
    }

    #[cold]
    pub(super) fn substitute(&mut self, site: Span, body: &[Token]) {
        for token in body.iter().filter(|token| token.kind == Kind::Name) {
            self.spellings.entry((site, token.name())).or_default().insert(token.span);
        }
    }

    #[cold]
    pub(super) fn undefine(&mut self, name: Token) {
        if let Some(index) = self.latest.remove(&name.name()) {
            self.definitions[index].end = name.span.end;
        }
    }
}

impl Preprocessor<'_> {
    #[inline]
    pub(super) fn trace(&mut self, note: impl FnOnce(&mut Trace)) {
        if let Some(trace) = &mut self.trace {
            note(trace);
        }
    }

    #[inline]
    pub(super) fn trace_definition(&mut self, name: Token, parameters: Option<List<Token>>, body: List<Token>) {
        let Some(trace) = &mut self.trace else { return };
        let copy = |list: List<Token>| self.macros.tokens[list].to_vec();
        trace.undefine(name);
        trace.latest.insert(name.name(), trace.definitions.len());
        trace.definitions.push(Definition { name, parameters: parameters.map(copy), body: copy(body), end: u32::MAX });
    }

    /// Validation ends at an include that fails. An editor still wants the names in the text after it.
    pub(super) fn halt_at_include(&mut self) {
        let Some(trace) = &mut self.trace else { return self.halt() };
        let report = std::mem::replace(self.report, Report::new(self.options.limits.diagnostics as usize));
        trace.verdict.get_or_insert(report);
    }

    pub(super) fn finish_trace(&mut self) {
        let Some(trace) = &mut self.trace else { return };
        if let Some(report) = trace.verdict.take() {
            (*self.report, self.halted) = (report, true);
        }
        trace.unfinished = self.halted.then(|| std::mem::take(&mut self.tokens));
    }
}
