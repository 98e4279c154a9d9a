//! Line continuation: a backslash at the end of a line joins it to the next, even inside a token or a comment.

use super::token::block_comment_length;
use crate::source::Span;
use std::ops::Range;

/// Where text was taken out, so that spans can point into the file as it was written.
#[derive(Debug, Default)]
pub struct Splices {
    /// For each continuation, its offset in the joined text and the bytes removed up to and including it.
    removed: Vec<(u32, u32)>,
}

/// The text without its continuations. Most shaders have none, and get `None`.
pub fn join_lines(text: &str) -> (Option<String>, Splices) {
    let (mut joined, mut splices, mut copied) = (String::new(), Splices::default(), 0);
    for at in memchr::memchr_iter(b'\\', text.as_bytes()) {
        let length = match text.as_bytes()[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        joined.push_str(&text[copied..at]);
        copied = at + length;
        splices.removed.push((joined.len() as u32, (copied - joined.len()) as u32));
    }
    ((copied > 0).then(|| joined + &text[copied..]), splices)
}

impl Splices {
    #[inline]
    pub fn original(&self, span: Span) -> Span {
        if self.removed.is_empty() { span } else { Span { start: self.offset(span.start), end: self.offset(span.end) } }
    }

    fn offset(&self, joined: u32) -> u32 {
        let before = self.removed.partition_point(|&(at, _)| at <= joined);
        joined + before.checked_sub(1).map_or(0, |last| self.removed[last].1)
    }

    /// The first backslash that directly follows a continuation, unless it leads to nothing but blanks.
    pub fn backslash_after_continuation(&self, source: &str) -> Option<Span> {
        let mut ends = self.removed.iter().map(|&(at, removed)| (at + removed) as usize);
        let at = ends.find(|&at| source[at..].starts_with('\\'))?;
        source[at..].bytes().any(|byte| byte != b'\\' && !byte.is_ascii_whitespace()).then(|| Span::new(at..at + 1))
    }

    /// The backslashes that make a `//` comment take in a line of code.
    pub fn in_comments(&self, joined: &str) -> impl Iterator<Item = Span> {
        let (mut comments, mut removed_before) = (line_comments(joined.as_bytes()).peekable(), 0);
        self.removed.iter().filter_map(move |&(at, removed)| {
            let (backslash, at) = (at + std::mem::replace(&mut removed_before, removed), at as usize);
            while comments.next_if(|comment| comment.end < at).is_some() {}
            let in_comment = comments.peek().is_some_and(|comment| comment.start <= at);
            let mut next_line = joined[at..].bytes().take(200).skip_while(|byte| b" \t".contains(byte));
            let takes_code = in_comment && next_line.next().is_some_and(|byte| !b"/\r\n".contains(&byte));
            takes_code.then_some(Span { start: backslash, end: backslash + 1 })
        })
    }
}

/// What follows each `//` on its line. One inside a block comment, as in a web address, starts nothing.
fn line_comments(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            at += memchr::memchr(b'/', &text[at..])? + 1;
            match &text[at..] {
                [b'*', rest @ ..] => at += 1 + block_comment_length(rest).unwrap_or(rest.len()),
                [b'/', rest @ ..] => {
                    let start = at + 1;
                    at = start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
                    return Some(start..at);
                }
                _ => {}
            }
        }
    })
}
