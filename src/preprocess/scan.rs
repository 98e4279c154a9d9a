//! The loop around the lexer, where most of the time of preprocessing goes.
//!
//! What it costs is mostly branches that the processor cannot foresee, so tables stand in for them where they can.
//! This is the only caller of the lexer, which lets the compiler fold it in.

use super::macros::Macros;
use super::{Kind, Preprocessor, Token, number};
use crate::language::keyword::{Meaning, WORD_COUNT, WORDS};
use crate::language::{Name, Names};
use crate::options::Version;
use crate::source::Span;
use logos::Lexer;
use std::ops::Range;

/// How far to scan.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// A token that the parser cannot have as it is. Those before it get the parser's kinds, and go to `tokens`.
    Special,
    /// The tokens before it go to `line`.
    LineEnd,
    NextToken,
}

impl Preprocessor<'_> {
    /// Gives the token that it stops at.
    #[inline(always)]
    pub(super) fn scan(&mut self, until: Until) -> Token {
        let out = if until == Until::LineEnd { &mut self.line } else { &mut self.tokens };
        let (first, version, longest) = (out.len(), self.dialect.version, self.dialect.spec.max_token_length());
        let mut rules = Rules { until, version, longest, macros: &self.macros, at_line_start: self.at_line_start };
        let (mut kind, value) = run(&mut self.lexer, self.input.text, &mut self.names, out, &mut rules);
        self.at_line_start = rules.at_line_start;
        if self.input.moves_spans() {
            out[first..].iter_mut().for_each(|token| token.span = self.input.span(token.span.range()));
        }
        let span = self.input.span(self.lexer.span());
        match kind {
            Kind::Name | Kind::Literal(_) => self.check_length(self.lexer.span().len(), span),
            Kind::OpenComment => {
                self.unterminated_comment(span.start);
                kind = Kind::End;
            }
            _ => {}
        }
        Token { kind, value, span }
    }
}

/// The tokens and line breaks of a text, without any preprocessing.
#[cfg(all(feature = "lsp", not(target_family = "wasm")))]
pub fn lex(text: &str) -> impl Iterator<Item = (Kind, Range<usize>)> {
    let (mut lexer, mut names, macros) = (Lexer::new(text.as_bytes()), Names::new(), Macros::new());
    std::iter::from_fn(move || {
        let (until, version) = (Until::NextToken, Version::Es100);
        let mut rules = Rules { until, version, longest: usize::MAX, macros: &macros, at_line_start: false };
        let (kind, _) = run(&mut lexer, text, &mut names, &mut Vec::new(), &mut rules);
        (kind != Kind::End).then(|| (kind, lexer.span()))
    })
}

struct Rules<'a> {
    until: Until,
    version: Version,
    /// The scan stops at a longer token.
    longest: usize,
    macros: &'a Macros,
    /// Whether the next token starts its line. [`Until::Special`] passes over line breaks, and so updates this.
    at_line_start: bool,
}

/// Gives the kind and the value of the token that it stops at. Spans are offsets in `text`, which the lexer reads.
#[inline(never)]
fn run(lexer: &mut Lexer<Kind>, text: &str, names: &mut Names, out: &mut Vec<Token>, rules: &mut Rules) -> (Kind, u32) {
    let Rules { until, version, longest, macros, at_line_start } = *rules;
    // Where in `out` the current line starts, or no index at all if that was before this scan.
    let mut line_start = if at_line_start { out.len() } else { usize::MAX };
    let last = loop {
        // One space, and a mark that is a token whatever follows it, are quicker to take here than in the lexer.
        if lexer.remainder().first() == Some(&b' ') {
            lexer.bump(1);
        }
        if until != Until::NextToken
            && let Some(kind) = lexer.remainder().first().and_then(|&byte| MARKS[usize::from(byte)])
        {
            // Until its next turn, only the end of the lexer's span is right.
            let start = lexer.span().end;
            lexer.bump(1);
            out.push(Token { kind, value: 0, span: Span::new(start..start + 1) });
            continue;
        }
        let (mut kind, mut value) = (lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Stray)), 0);
        let Range { start, end } = lexer.span();
        if let Kind::Name = kind {
            value = names.intern_part(text, start..end).0;
            if end - start > longest {
                break (kind, value);
            }
            if until == Until::Special {
                match kind_of(Name(value), version) {
                    Some(plain) if macros.find(Name(value)).is_none() => kind = plain,
                    _ => break (kind, value),
                }
            }
        } else if !kind.is_punctuation() {
            if let Kind::Literal(literal) = &mut kind {
                (*literal, value) = number::read(*literal, &text[start..end]);
                if end - start > longest {
                    break (kind, value);
                }
            } else if let Kind::Blank = kind {
                continue;
            } else if let (Kind::Newline, Until::Special) = (kind, until) {
                line_start = out.len();
                continue;
            } else if !matches!((kind, until), (Kind::Hash | Kind::Stray, Until::LineEnd)) {
                break (kind, value);
            }
        }
        if until == Until::NextToken {
            break (kind, value);
        }
        out.push(Token { kind, value, span: Span::new(start..end) });
    };
    if until == Until::Special {
        rules.at_line_start = line_start == out.len();
    }
    last
}

static MARKS: [Option<Kind>; 256] = {
    use Kind::*;
    let mut kinds =
        [OpenParen, CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace, Comma, Semicolon].as_slice();
    let mut marks = [None; 256];
    while let [kind, rest @ ..] = kinds {
        marks[kind.symbol().as_bytes()[0] as usize] = Some(*kind);
        kinds = rest;
    }
    marks
};

/// The parser's kind for a word, if there is no more to say of it.
#[inline(always)]
pub fn kind_of(name: Name, version: Version) -> Option<Kind> {
    KINDS[version as usize][name.index().min(WORD_COUNT)]
}

/// By version and name. The last is for every name that is not one of the language's words.
static KINDS: [[Option<Kind>; WORD_COUNT + 1]; 2] = [kinds(Version::Es100), kinds(Version::Es300)];

const fn kinds(version: Version) -> [Option<Kind>; WORD_COUNT + 1] {
    let (mut kinds, mut index) = ([Some(Kind::Name); WORD_COUNT + 1], 0);
    while index < WORD_COUNT {
        kinds[index] = match WORDS[index].meaning[version as usize] {
            Meaning::Name => Some(Kind::Name),
            Meaning::Type(_) => Some(Kind::Type),
            Meaning::Keyword(keyword) => Some(Kind::Keyword(keyword)),
            Meaning::Qualifier(qualifier) => Some(Kind::Qualifier(qualifier)),
            Meaning::Bool(_) | Meaning::ExtensionQualifier(..) | Meaning::Reserved => None,
        };
        index += 1;
    }
    kinds
}
