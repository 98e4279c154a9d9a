//! Finds brackets and the bounds of statements in tokens that do not parse.

use crate::language::keyword::Keyword;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use std::ops::Range;

/// Tokens whose brackets match up to the error, and may not after it.
#[derive(Clone, Copy)]
pub struct Outline<'a>(pub &'a [Token]);

impl Outline<'_> {
    pub fn kind(self, at: usize) -> Kind {
        self.0.get(at).map_or(Kind::End, |token| token.kind)
    }

    /// The kind of the token `steps` before the one at `at`.
    pub fn before(self, at: usize, steps: usize) -> Kind {
        self.kind(at.wrapping_sub(steps))
    }

    /// The last token stands in for the end of the shader.
    pub fn span(self, at: usize) -> Span {
        self.0[at.min(self.0.len() - 1)].span
    }

    /// The brackets that are open at `at`, innermost first.
    pub fn enclosing(self, at: usize) -> impl Iterator<Item = usize> {
        let mut closed = 0;
        (0..at).rev().filter(move |&index| {
            closed -= self.kind(index).nesting();
            let is_open = closed < 0;
            closed = closed.max(0);
            is_open
        })
    }

    /// The `(` and `[` that are open at `at` within the nearest braces, innermost first.
    pub fn open_in_statement(self, at: usize) -> impl Iterator<Item = usize> {
        self.enclosing(at).take_while(move |&open| self.kind(open) != Kind::OpenBrace)
    }

    /// The token that closes every `(` and `[` open at `at`, if the statement has one.
    pub fn all_closed(self, at: usize) -> Option<usize> {
        let mut open = self.open_in_statement(at).count() as isize;
        // Semicolons belong in the head of a `for`, and slip into lists of parameters. Elsewhere one ends the search.
        let may_hold_semicolons = self.in_for_head(at) || self.enclosing(at).count() as isize == open;
        let is_end = |index| match self.kind(index) {
            Kind::Semicolon => !may_hold_semicolons,
            kind => brace_nesting(kind) != 0,
        };
        (at..self.0.len()).take_while(|&index| !is_end(index)).find(|&index| {
            open += self.kind(index).nesting();
            open == 0 && self.kind(index).nesting() < 0
        })
    }

    /// How many more `{` than `}` the shader has.
    pub fn unclosed_braces(self) -> isize {
        self.0.iter().map(|token| brace_nesting(token.kind)).sum()
    }

    /// The first `}` from `at` on that closes nothing opened since.
    pub fn closing_brace(self, at: usize) -> Option<usize> {
        let mut depth = 0;
        (at..self.0.len()).find(|&index| {
            depth += brace_nesting(self.kind(index));
            depth < 0
        })
    }

    /// Whether the `{` at `open` starts the members of a struct or a block.
    fn opens_members(self, open: usize) -> bool {
        let is_struct = |steps| self.before(open, steps) == Kind::Keyword(Keyword::Struct);
        let is_block = matches!(self.before(open, 2), Kind::Qualifier(_) | Kind::Name);
        is_struct(1) || (self.before(open, 1) == Kind::Name && (is_struct(2) || is_block))
    }

    /// Whether `at` is in the head of a `for`, whose semicolons end no statement.
    pub fn in_for_head(self, at: usize) -> bool {
        self.open_in_statement(at).last().is_some_and(|open| self.before(open, 1) == Kind::Keyword(Keyword::For))
    }

    pub fn statement_start(self, at: usize) -> usize {
        let is_boundary = |&index: &usize| {
            matches!(self.kind(index), Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Skipped)
        };
        let outermost = self.open_in_statement(at).last().unwrap_or(at);
        let mut start = (0..outermost).rfind(is_boundary).map_or(0, |index| index + 1);
        // A label is a statement of its own.
        while matches!(self.kind(start), Kind::Keyword(Keyword::Case | Keyword::Default))
            && let Some(colon) = (start..outermost).find(|&index| self.kind(index) == Kind::Colon)
        {
            start = colon + 1;
        }
        start
    }

    /// Whether the text from `at` to the next `;` or brace closes no bracket that it has not opened.
    pub fn stands_alone(self, at: usize) -> bool {
        let mut depth = 0;
        let kinds = self.0[at..].iter().map(|token| token.kind);
        kinds.take_while(|&kind| kind != Kind::Semicolon && brace_nesting(kind) == 0).all(|kind| {
            depth += kind.nesting();
            depth >= 0
        })
    }

    /// A member takes its whole struct with it, since a struct without it would not fit its constructors.
    pub fn statement_around(self, at: usize) -> Range<usize> {
        let brace = self.enclosing(at).find(|&open| self.kind(open) == Kind::OpenBrace);
        let at = brace.filter(|&open| self.opens_members(open)).unwrap_or(at);
        let start = self.statement_start(at);
        let is_nested = self.open_in_statement(at).next().is_some();
        let earliest_end = self.all_closed(at).filter(|_| is_nested).unwrap_or(at);
        let mut semicolons = if self.in_for_head(at) && earliest_end == at { 2 } else { 0 };
        let (mut depth, mut has_members) = (0, false);
        for index in start..self.0.len() {
            match self.kind(index) {
                Kind::OpenBrace => {
                    has_members |= depth == 0 && self.opens_members(index);
                    (depth, semicolons) = (depth + 1, 0);
                }
                Kind::CloseBrace if depth == 0 => return start..index.max(start + usize::from(brace.is_none())),
                Kind::CloseBrace => depth -= 1,
                Kind::Semicolon if semicolons > 0 => {
                    semicolons -= 1;
                    continue;
                }
                Kind::Semicolon => {}
                _ => continue,
            }
            let goes_on = match self.kind(index + 1) {
                Kind::Keyword(Keyword::Else) | Kind::Semicolon => true,
                Kind::Name => has_members && self.kind(index) == Kind::CloseBrace,
                _ => false,
            };
            if depth == 0 && index >= earliest_end && !goes_on {
                return start..index + 1;
            }
        }
        start..self.0.len()
    }

    /// The function or global declaration that holds `at`.
    pub fn declaration_around(self, at: usize) -> Range<usize> {
        let outermost = self.enclosing(at).filter(|&open| self.kind(open) == Kind::OpenBrace).last();
        self.statement_around(outermost.unwrap_or(at))
    }
}

fn brace_nesting(kind: Kind) -> isize {
    isize::from(kind == Kind::OpenBrace) - isize::from(kind == Kind::CloseBrace)
}
