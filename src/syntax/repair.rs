//! Reports a syntax error, and mends the tokens so that the rest of the shader can be checked.
//!
//! A token is put in or taken out only where its place is plain. Anything else costs the statement that holds it,
//! because a wrong guess would bring errors of its own.

mod mistake;
mod outline;

use super::parsers::Stuck;
use crate::diagnostic::Report;
use crate::language::keyword::Keyword;
use crate::language::{Name, Names};
use crate::options::Version;
use crate::preprocess::{Kind, Token};
use mistake::{Mend, Stop};
use outline::Outline;
use std::ops::Range;

/// Each repair parses the whole shader again.
const MAX_REPAIRS: usize = 24;

pub struct Repairer<'a> {
    pub tokens: &'a mut Vec<Token>,
    pub skipped: Vec<Name>,
    names: &'a Names,
    version: Version,
    repairs: usize,
    /// An error before this token is an echo of the last one.
    quiet_until: usize,
    /// How many repairs in a row have failed.
    failures: usize,
    /// Keywords that were declared as if they were names. Their uses are echoes too.
    misused: Vec<Name>,
}

impl<'a> Repairer<'a> {
    pub fn new(tokens: &'a mut Vec<Token>, names: &'a Names, version: Version) -> Self {
        let (skipped, misused) = (Vec::new(), Vec::new());
        Self { tokens, skipped, names, version, repairs: 0, quiet_until: 0, failures: 0, misused }
    }

    /// `None` means that it is time to give up.
    #[cold]
    pub fn repair(&mut self, Stuck { at, expected }: Stuck, report: &mut Report) -> Option<()> {
        self.failures = if at < self.quiet_until { self.failures + 1 } else { 0 };
        self.repairs += 1;
        let outline = Outline(self.tokens);
        let stop = Stop { outline, at, expected: &expected, names: self.names, version: self.version };
        let mend = match self.failures {
            0 if stop.keyword().is_some_and(|word| self.misused.contains(&word)) => stop.skip_statement(),
            0 => {
                self.misused.extend(stop.keyword_as_name());
                stop.report(report)
            }
            _ if at == self.tokens.len() && stop.expects("}") => Mend::Insert(at, Kind::CloseBrace),
            1 => stop.skip_statement(),
            2 => Mend::Skip(outline.declaration_around(at)),
            _ => return None,
        };
        match mend {
            _ if self.repairs > MAX_REPAIRS => return None,
            Mend::Insert(place, kind) => {
                self.tokens.insert(place, Token { kind, value: 0, span: self.tokens[place - 1].span });
                self.quiet_until = at + 3;
            }
            Mend::Remove(place) => {
                self.tokens.remove(place);
                self.quiet_until = place + 1;
            }
            Mend::Skip(range) => self.skip(range),
        }
        Some(())
    }

    fn skip(&mut self, range: Range<usize>) {
        let span = self.tokens[range.start.min(self.tokens.len() - 1)].span;
        self.quiet_until = range.start + 2;
        let removed = self.tokens.splice(range, [Token { kind: Kind::Skipped, value: 0, span }]);
        // A precision statement declares something, though it has no name.
        let declares = |token: &Token| matches!(token.kind, Kind::Name | Kind::Keyword(Keyword::Precision));
        self.skipped.extend(removed.filter(declares).map(Token::name));
    }
}
