//! One text that is being read, and the addresses of all that have been.

use super::directive::Numbering;
use super::splice::{self, Splices};
use crate::diagnostic::{Report, Rule};
use crate::source::{SourceMap, Span};
use std::ops::{Index, Range};

/// A text made ready for the lexer.
pub struct Prepared {
    /// The length of the text before any NUL.
    readable: usize,
    /// The text without its line continuations, if it has any.
    joined: Option<String>,
    splices: Splices,
    /// Chromium stops reading at a NUL. Other browsers go on, so text after one would run without having been checked.
    is_cut_short: bool,
}

impl Prepared {
    pub fn new(written: &str) -> Self {
        let (text, rest) = written.split_at(memchr::memchr(0, written.as_bytes()).unwrap_or(written.len()));
        let (joined, splices) = splice::join_lines(text);
        let is_cut_short = rest.bytes().any(|byte| byte != 0 && !byte.is_ascii_whitespace());
        Self { readable: text.len(), joined, splices, is_cut_short }
    }
}

pub struct Input<'a> {
    /// The text as it was written.
    pub written: &'a str,
    /// The text with its lines joined, which the lexer reads.
    pub text: &'a str,
    prepared: &'a Prepared,
    /// What turns an offset in `written` into an address. It grows with each file that this text includes.
    pub shift: u32,
    pub numbering: Numbering,
    /// The backslashes that continue a comment and are still to be reported, last first.
    continued: Vec<Span>,
}

impl<'a> Input<'a> {
    pub fn new(written: &'a str, prepared: &'a Prepared, shift: u32) -> Self {
        let text = prepared.joined.as_deref().unwrap_or(&written[..prepared.readable]);
        let mut continued: Vec<_> = prepared.splices.in_comments(text).collect();
        continued.reverse();
        Self { written, text, prepared, shift, numbering: Numbering::default(), continued }
    }

    /// The addresses of a range of `text`.
    #[inline]
    pub fn span(&self, range: Range<usize>) -> Span {
        self.shifted(self.prepared.splices.original(Span::new(range)))
    }

    /// Whether [`span`](Self::span) changes anything.
    #[inline]
    pub fn moves_spans(&self) -> bool {
        self.shift != 0 || self.prepared.joined.is_some()
    }

    #[inline]
    fn shifted(&self, span: Span) -> Span {
        Span { start: span.start + self.shift, end: span.end + self.shift }
    }

    /// The offset in `written` of an address.
    pub fn offset(&self, address: u32) -> usize {
        address.saturating_sub(self.shift) as usize
    }

    /// Reports where Chromium would stop reading, and says whether the text is worth reading here.
    pub fn check_readable(&self, report: &mut Report) -> bool {
        let Prepared { readable, is_cut_short, .. } = *self.prepared;
        if is_cut_short {
            let span = self.shifted(Span::new(readable..readable + 1));
            report
                .error(Rule::InvalidCharacter, span, "the shader contains a NUL character")
                .help("if the file is in UTF-16, save it as UTF-8");
        }
        // As at a NUL, the text that Chromium leaves unread would run unchecked elsewhere.
        if let Some(span) = self.prepared.splices.backslash_after_continuation(&self.written[..readable]) {
            report
                .error(
                    Rule::InvalidCharacter,
                    self.shifted(span),
                    "Chromium stops reading at a backslash that starts a continued line",
                )
                .help("put a space before it");
        }
        !is_cut_short
    }

    /// Reports the continued comments before an offset in `written`, whose addresses are now final.
    pub fn warn_of_comments(&mut self, before: usize, report: &mut Report) {
        while let Some(span) = self.continued.pop_if(|span| (span.start as usize) < before) {
            report
                .warning(
                    Rule::ContinuedComment,
                    self.shifted(span),
                    "this backslash makes the next line part of the comment",
                )
                .help("if you see no backslash, the file is probably in Shift JIS: save it as UTF-8");
        }
    }
}

/// The text as written, which spans point into.
pub struct Written<'a> {
    pub shader: &'a str,
    /// Empty if there is no text but the shader's.
    pub map: SourceMap,
}

impl Index<Range<usize>> for Written<'_> {
    type Output = str;

    fn index(&self, range: Range<usize>) -> &str {
        if self.map.pieces().is_empty() { &self.shader[range] } else { self.map.text(Span::new(range)) }
    }
}
