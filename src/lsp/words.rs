//! Text as it is written, for what no parser has seen: the unfinished statement at the cursor, and skipped code.

use super::view::View;
use crate::Span;
use crate::preprocess::{Kind, lex};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Span,
    /// The name of the directive that it is part of.
    pub directive: Option<&'a str>,
}

impl Word<'_> {
    /// Whether it can mean something that a shader declares.
    pub fn is_code(&self) -> bool {
        self.kind == Kind::Name && !matches!(self.directive, Some("include" | "error" | "extension" | "version"))
    }
}

/// The tokens and line breaks of a stretch, without any preprocessing.
pub fn words<'a>(view: View<'a>, stretch: Span) -> impl Iterator<Item = Word<'a>> {
    words_of(view.map.text(stretch), stretch.start)
}

pub fn all_words(view: View<'_>) -> impl Iterator<Item = Word<'_>> {
    view.map.pieces().iter().flat_map(move |piece| words(view, Span { start: piece.start, end: u32::MAX }))
}

/// The addresses of the directives that may bring in a file, and have not.
pub fn skipped_includes(view: View) -> impl Iterator<Item = u32> {
    let obeyed: HashSet<_> = view.map.pieces().iter().filter_map(|piece| Some(piece.included_at?.start)).collect();
    let mut hash = 0;
    all_words(view).filter_map(move |word| {
        if word.kind == Kind::Hash {
            hash = word.span.start;
        }
        let is_request = matches!((word.directive?, word.text), ("include", "include") | ("pragma", "glslify"));
        (is_request && !obeyed.contains(&hash)).then_some(hash)
    })
}

/// Their spans count from `start`.
pub fn words_of(source: &str, start: u32) -> impl Iterator<Item = Word<'_>> {
    let (mut directive, mut before) = (None, "\n");
    lex(source).map(move |(kind, range)| {
        let text = source.get(range.clone()).unwrap_or_default();
        directive = match (kind, directive) {
            (Kind::Newline, _) if before != "\\" => None,
            (Kind::Hash, None) => Some(""),
            (_, Some("")) => Some(text),
            _ => directive,
        };
        before = text;
        let span = Span { start: start + range.start as u32, end: start + range.end as u32 };
        Word { kind, text, span, directive }
    })
}

/// What comes before the cursor in its statement.
#[derive(Default)]
pub struct Context<'a> {
    /// Outermost first.
    pub open: Vec<Open<'a>>,
    /// The token before the cursor, or before the name that is being typed.
    pub before: Option<Word<'a>>,
    /// Whether a name can stand here, as it cannot in a comment, a number or a path.
    pub takes_name: bool,
}

/// A bracket or a `?` that awaits its other half.
pub struct Open<'a> {
    /// The name before a `(`.
    pub callee: Option<Word<'a>>,
    pub commas: usize,
    /// The least text that would finish it.
    pub closer: &'static str,
}

impl<'a> Context<'a> {
    pub fn at(view: View<'a>, address: u32) -> Self {
        let start = view.map.piece(Span { start: address, end: address }).start;
        let (mut context, mut last, mut end) = (Self::default(), None::<Word>, start);
        let mut directive = None;
        for word in words(view, Span { start, end: address }) {
            if word.directive.is_some() != directive.is_some() {
                context.open.clear();
            }
            (directive, end) = (word.directive, word.span.end);
            if word.kind != Kind::Newline {
                context.follow(word, last);
                context.before = last.replace(word);
            }
        }
        let touching = last.filter(|word| word.span.end == address).map(|word| word.kind);
        if touching != Some(Kind::Name) {
            context.before = last;
        }
        // The lexer leaves comments out, so what follows the last token is blanks and comments.
        let in_comment = view
            .map
            .text(Span { start: end, end: address })
            .rsplit("*/")
            .next()
            .is_some_and(|rest| rest.contains("//"));
        context.takes_name = !in_comment
            && !matches!(touching, Some(Kind::OpenComment | Kind::Literal(_) | Kind::Hash))
            && matches!(directive, None | Some("define" | "undef" | "if" | "ifdef" | "ifndef" | "elif"));
        context
    }

    fn follow(&mut self, word: Word<'a>, before: Option<Word<'a>>) {
        let callee = before.filter(|before| before.kind == Kind::Name && word.kind == Kind::OpenParen);
        let open = |closer| Open { callee, commas: 0, closer };
        match (word.kind, self.open.last_mut()) {
            (Kind::OpenParen, _) if callee.is_some_and(|name| name.text == "for") => self.open.push(open(";;)")),
            (Kind::OpenParen, _) => self.open.push(open(")")),
            (Kind::OpenBracket, _) => self.open.push(open("]")),
            (Kind::Question, _) => self.open.push(open(":0")),
            (Kind::CloseParen | Kind::CloseBracket | Kind::Colon, _) => _ = self.open.pop(),
            (Kind::Comma, Some(inner)) => inner.commas += 1,
            (Kind::Semicolon, Some(inner)) if inner.closer.starts_with(';') => inner.closer = &inner.closer[1..],
            (Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace, _) => self.open.clear(),
            _ => {}
        }
    }
}
