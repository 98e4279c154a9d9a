//! Explains a syntax error, and mends the tokens so that the rest of the shader can be checked.
//!
//! A missing `;` or closing bracket is put in. Anything else costs the statement that holds it.

use super::{TokenId, nesting};
use crate::diagnostic::{Report, Rule};
use crate::language::keyword::{Keyword, Meaning};
use crate::language::{Name, Names};
use crate::options::Version;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use lalrpop_util::ParseError;
use std::ops::Range;

/// Each repair parses the whole shader again.
const MAX_REPAIRS: usize = 24;

pub struct Repairer<'a> {
    pub tokens: Vec<Token>,
    pub skipped: Vec<Name>,
    names: &'a Names,
    version: Version,
    repairs: usize,
    /// An error before this token is an echo of the last one.
    quiet_until: usize,
    /// How many repairs in a row have failed.
    failures: usize,
}

impl<'a> Repairer<'a> {
    pub fn new(tokens: Vec<Token>, names: &'a Names, version: Version) -> Self {
        Self { tokens, skipped: Vec::new(), names, version, repairs: 0, quiet_until: 0, failures: 0 }
    }

    /// `None` means that it is time to give up.
    #[cold]
    pub fn repair(&mut self, error: ParseError<(), (Kind, TokenId), &str>, report: &mut Report) -> Option<()> {
        let (at, expected) = match error {
            ParseError::UnrecognizedToken { token: (_, (_, id), _), expected } => (id.index(), expected),
            ParseError::UnrecognizedEof { expected, .. } => (self.tokens.len(), expected),
            _ => (0, Vec::new()),
        };
        let expects = |terminal: &str| expected.iter().any(|quoted| quoted.trim_matches('"') == terminal);
        self.failures = if at < self.quiet_until { self.failures + 1 } else { 0 };
        self.repairs += 1;
        let missing = self.missing_token(at, expects);
        if self.failures == 0 {
            self.explain(at, missing, expects, report);
        }
        match (missing, self.failures) {
            _ if self.repairs > MAX_REPAIRS => return None,
            (Some((Kind::CloseBrace, _)), _) if at == self.tokens.len() => self.insert(at, Kind::CloseBrace),
            (Some((kind, _)), 0) => self.insert(at, kind),
            (_, 0 | 1) => self.skip(self.statement_around(at)),
            (_, 2) => self.skip(self.declaration_around(at)),
            _ => return None,
        }
        Some(())
    }

    fn kind(&self, at: usize) -> Kind {
        self.tokens.get(at).map_or(Kind::End, |token| token.kind)
    }

    /// The one token whose absence best explains the error.
    fn missing_token(&self, at: usize, expects: impl Fn(&str) -> bool) -> Option<(Kind, &'static str)> {
        let found = self.kind(at);
        let starts_statement = matches!(
            found,
            Kind::Name | Kind::Type | Kind::Keyword(_) | Kind::Qualifier(_) | Kind::CloseBrace | Kind::End
        );
        let ends_operand = matches!(found, Kind::Semicolon | Kind::OpenBrace | Kind::CloseParen | Kind::CloseBracket);
        let unknown_word = self.foreign_word(at).is_some();
        [
            (Kind::Semicolon, ";", starts_statement && !unknown_word),
            (Kind::CloseParen, ")", ends_operand),
            (Kind::CloseBracket, "]", ends_operand),
            (Kind::CloseBrace, "}", found == Kind::End),
        ]
        .into_iter()
        .find(|&(_, text, plausible)| plausible && expects(text))
        .map(|(kind, text, _)| (kind, text))
    }

    /// A word just before the error that is a keyword in another version of the language.
    fn foreign_word(&self, at: usize) -> Option<(Span, Rule, String)> {
        let start = self.statement_around(at).start;
        self.tokens[start..self.tokens.len().min(at + 1)].iter().filter(|token| token.kind == Kind::Name).find_map(
            |token| {
                let word = self.names.text(token.name());
                let message = match (token.name().meaning(self.version), token.name().meaning(Version::Es300), word) {
                    (Meaning::Reserved | Meaning::ExtensionQualifier(..), ..) => {
                        return Some((token.span, Rule::ReservedName, String::new()));
                    }
                    (_, Meaning::Keyword(_) | Meaning::Qualifier(_), _) => format!("`{word}` needs `#version 300 es`"),
                    (.., "buffer" | "shared" | "precise") => {
                        format!("`{word}` belongs to GLSL ES 3.10 or later, which WebGL does not have")
                    }
                    _ => return None,
                };
                Some((token.span, Rule::WrongVersion, message))
            },
        )
    }

    fn explain(&self, at: usize, missing: Option<(Kind, &str)>, expects: impl Fn(&str) -> bool, report: &mut Report) {
        if let Some((span, rule, message)) = self.foreign_word(at) {
            // The preprocessor has already reported a reserved word.
            if rule != Rule::ReservedName {
                report.error(rule, span, message);
            }
            return;
        }
        let (found, before) = (self.kind(at), self.kind(at.wrapping_sub(1)));
        let previous = self.tokens[at.saturating_sub(1)].span;
        let span = self.tokens.get(at).filter(|_| missing.is_none()).map_or(previous, |token| token.span);
        let wanted = [
            (expects("return"), "a statement"),
            (expects("precision") && !expects("literal"), "a declaration"),
            (expects("literal"), "an expression"),
            (expects("type"), "a type"),
            (expects("name") && !expects("step"), "a name"),
            (expects("while"), "`while`"),
            (expects(":"), "`:`"),
            (expects("]"), "`]`"),
            (expects(")") && expects(","), "`,` or `)`"),
            (expects(")"), "`)`"),
            (expects(";") && expects("{"), "`{` or `;`"),
            (expects(";"), "`;`"),
            (expects("("), "`(`"),
            (expects("{"), "`{`"),
            (expects("qualifier"), "`lowp`, `mediump` or `highp`"),
            (true, "`=`"),
        ];
        let wanted = wanted.iter().find(|(applies, _)| *applies).map_or("", |(_, text)| text);
        let message = match missing {
            Some((_, text)) => format!("expected `{text}` after this"),
            None => format!("expected {wanted}, found {}", self.describe(at)),
        };
        let diagnostic = report.error(Rule::Syntax, span, message);
        if let Some((Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace, _)) = missing
            && let Some(open) = self.enclosing(at).next()
        {
            diagnostic.label(self.tokens[open].span, "to close this");
        }
        diagnostic.help_if(match (before, found) {
            (Kind::CloseBracket, Kind::OpenBracket) => {
                Some("arrays of arrays belong to GLSL ES 3.10, which WebGL does not have")
            }
            (Kind::Assign, Kind::OpenBrace) => {
                Some("GLSL ES has no initialiser lists: use a constructor, such as `float[2](1.0, 2.0)`")
            }
            (Kind::Type, Kind::CloseParen) | (Kind::CloseParen, Kind::Name)
                if self.kind(at.wrapping_sub(2)) == Kind::Type =>
            {
                Some("GLSL ES has no casts: use a constructor, such as `float(x)`")
            }
            (Kind::CloseBrace | Kind::Semicolon, Kind::Semicolon) => {
                Some("remove this `;`: browsers reject it outside a function")
            }
            (Kind::Type, Kind::Type | Kind::Keyword(_) | Kind::Qualifier(_)) => {
                Some("a keyword cannot be used as a name")
            }
            (_, Kind::Keyword(Keyword::Else)) => {
                Some("this `else` follows no `if`: check the braces and semicolons before it")
            }
            _ => None,
        });
    }

    fn describe(&self, at: usize) -> String {
        self.tokens.get(at).map_or("the end of the shader".into(), |token| format!("`{}`", token.text(self.names)))
    }

    /// The brackets that are open at `at`, innermost first.
    fn enclosing(&self, at: usize) -> impl Iterator<Item = usize> {
        let mut closed = 0;
        (0..at).rev().filter(move |&index| {
            closed -= nesting(self.kind(index));
            let is_open = closed < 0;
            closed = closed.max(0);
            is_open
        })
    }

    fn statement_around(&self, at: usize) -> Range<usize> {
        // The semicolons in the head of a `for` end no statement.
        let mut parentheses = self.enclosing(at).take_while(|&open| self.kind(open) != Kind::OpenBrace);
        let head = parentheses.find(|&open| self.kind(open.wrapping_sub(1)) == Kind::Keyword(Keyword::For));
        let is_boundary = |&index: &usize| {
            matches!(self.kind(index), Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Skipped)
        };
        let start = (0..head.unwrap_or(at)).rfind(is_boundary).map_or(0, |index| index + 1);
        let mut semicolons = if head.is_some() { 2 } else { 0 };
        let mut depth = 0;
        for index in start..self.tokens.len() {
            match self.kind(index) {
                Kind::OpenBrace => (depth, semicolons) = (depth + 1, 0),
                Kind::CloseBrace if depth == 0 => {
                    return start..index.max(start + usize::from(self.enclosing(index).next().is_none()));
                }
                Kind::CloseBrace => depth -= 1,
                Kind::Semicolon if semicolons > 0 => {
                    semicolons -= 1;
                    continue;
                }
                Kind::Semicolon => {}
                _ => continue,
            }
            let goes_on = matches!(self.kind(index + 1), Kind::Keyword(Keyword::Else) | Kind::Semicolon);
            if depth == 0 && index >= at && !goes_on {
                return start..index + 1;
            }
        }
        start..self.tokens.len()
    }

    fn declaration_around(&self, at: usize) -> Range<usize> {
        let outermost = self.enclosing(at).filter(|&open| self.kind(open) == Kind::OpenBrace).last();
        self.statement_around(outermost.unwrap_or(at))
    }

    fn insert(&mut self, at: usize, kind: Kind) {
        self.tokens.insert(at, Token { kind, value: 0, span: self.tokens[at - 1].span });
        self.quiet_until = at + 4;
    }

    fn skip(&mut self, range: Range<usize>) {
        let span = self.tokens[range.start.min(self.tokens.len() - 1)].span;
        self.quiet_until = range.start + 2;
        let removed = self.tokens.splice(range, [Token { kind: Kind::Skipped, value: 0, span }]);
        self.skipped.extend(removed.filter(|token| token.kind == Kind::Name).map(Token::name));
    }
}
