//! `#if` and its relatives, and skipping the text that they turn off.

use super::scan::Until;
use super::token::block_comment_length;
use super::{Preprocessor, Token};
use crate::diagnostic::Rule;
use crate::source::Span;
use std::ops::Range;

pub struct Conditional {
    opened: Span,
    state: State,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Active,
    /// No group has been chosen yet.
    Waiting,
    /// An earlier group was chosen.
    Done,
    /// The whole conditional is inside skipped text.
    Buried,
}

impl Preprocessor<'_> {
    pub(super) fn is_skipping(&self) -> bool {
        self.conditionals.last().is_some_and(|conditional| conditional.state != State::Active)
    }

    pub(super) fn conditional(&mut self, word: &[u8], span: Span, line: &[Token]) {
        let choose = |chosen| if chosen { State::Active } else { State::Waiting };
        if word.starts_with(b"if") {
            let chosen = if word == b"if" {
                self.condition(span, line)
            } else {
                self.is_defined(span, line) == (word == b"ifdef")
            };
            return self.conditionals.push(Conditional { opened: span, state: choose(chosen), has_else: false });
        }
        let Some(mut open) = self.conditionals.pop() else {
            self.report.error(
                Rule::UnbalancedConditional,
                span,
                format!("`{}` without `#if`", &self.source[span.range()]),
            );
            return;
        };
        if word != b"elif" {
            self.expect_end(span, line);
        }
        if word == b"endif" {
            return;
        }
        if open.has_else {
            self.report
                .error(Rule::UnbalancedConditional, span, format!("`{}` after `#else`", &self.source[span.range()]))
                .label(open.opened, "in this conditional");
        }
        open.has_else |= word == b"else";
        open.state = match open.state {
            State::Waiting => choose(word == b"else" || self.condition(span, line)),
            State::Active | State::Done | State::Buried => State::Done,
        };
        self.conditionals.push(open);
    }

    fn condition(&mut self, directive: Span, line: &[Token]) -> bool {
        let mut expanded = std::mem::take(&mut self.expanded);
        self.expand_line(line, true, &mut expanded);
        let (value, rest) = self.evaluate(directive, &expanded, false).unwrap_or_default();
        self.expect_end(directive, rest);
        expanded.clear();
        self.expanded = expanded;
        value != 0
    }

    fn is_defined(&mut self, directive: Span, line: &[Token]) -> bool {
        let Some((name, rest)) = self.macro_name(directive, line) else { return false };
        self.expect_end(directive, rest);
        self.macros.find(name.name()).is_some()
    }

    /// At the end of a text, which began inside `outer` conditionals.
    pub(super) fn close_conditionals(&mut self, outer: usize) {
        if let Some(open) = self.conditionals.last().filter(|_| self.conditionals.len() > outer)
            && !self.halted
        {
            let message = format!("this `{}` has no `#endif`", &self.source[open.opened.range()]);
            self.report.error(Rule::UnbalancedConditional, open.opened, message);
            self.halt();
        }
    }

    /// Moves past the directive that turns the text on again.
    pub(super) fn skip_inactive(&mut self) {
        let start = self.lexer.span().end;
        let end = loop {
            let Some(hash) = self.skip_to_directive() else { break self.input.text.len() };
            self.obey_while_skipping(hash);
            if !self.is_skipping() {
                break hash;
            }
        };
        if self.includer.as_ref().is_some_and(|includer| includer.is_in_own_text()) {
            self.source.map.inactive.push(self.input.span(start..end));
        }
    }

    /// In skipped text, only the nesting of conditionals matters.
    fn obey_while_skipping(&mut self, hash: usize) {
        self.scan(Until::NextToken);
        let (word, span) = (self.lexer.slice(), self.input.span(hash..self.lexer.span().end));
        let buried = self.conditionals.last().is_some_and(|conditional| conditional.state == State::Buried);
        self.at_line_start =
            matches!(word, [b'\n' | b'\r', ..] | b"endif") || (!buried && matches!(word, b"elif" | b"else"));
        match word {
            b"if" | b"ifdef" | b"ifndef" => {
                self.conditionals.push(Conditional { opened: span, state: State::Buried, has_else: false });
            }
            [b'e', ..] if self.at_line_start => self.with_line(|this, line, _| this.conditional(word, span, line)),
            _ => {}
        }
    }

    /// Moves just past the next `#` that starts a line, and gives its offset.
    ///
    /// Such text is two fifths of some engines' shaders, so it is searched and not lexed.
    fn skip_to_directive(&mut self) -> Option<usize> {
        let (text, start) = (self.input.text.as_bytes(), self.lexer.span().end);
        // Whether only blanks and comments lie between the last line break and `at`.
        let (mut at, mut blank_so_far) = (start, std::mem::take(&mut self.at_line_start));
        let found = loop {
            let next = memchr::memchr2(b'#', b'/', &text[at..]).map_or(text.len(), |distance| at + distance);
            if let Some(last) = text[at..next].iter().rfind(|byte| !matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)) {
                blank_so_far = matches!(last, b'\n' | b'\r');
            }
            self.check_skipped_length(at..next);
            at = match &text[next..] {
                _ if self.halted => return None,
                [] => break None,
                [b'#', ..] if blank_so_far => break Some(next),
                [b'/', b'/', rest @ ..] => next + 2 + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', rest @ ..] => match block_comment_length(rest) {
                    Some(length) => next + 2 + length,
                    None => {
                        self.unterminated_comment(self.input.span(next..next).start);
                        return None;
                    }
                },
                _ => {
                    blank_so_far = false;
                    next + 1
                }
            };
        };
        self.lexer.bump(found.map_or(text.len(), |hash| hash + 1) - start);
        found
    }

    /// The limit on a token's length holds in skipped text too. A token past it covers one of the sampled bytes.
    #[inline]
    fn check_skipped_length(&mut self, stretch: Range<usize>) {
        let limit = self.dialect.spec.max_token_length();
        let text = &self.input.text.as_bytes()[stretch.clone()];
        let in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
        let mut sample = limit;
        while sample < text.len() {
            let start = sample - text[..sample].iter().rev().take_while(in_word).count();
            let end = sample + text[sample..].iter().take_while(in_word).count();
            if end - start > limit {
                return self.check_length(end - start, self.input.span(stretch.start + start..stretch.start + end));
            }
            sample += limit;
        }
    }
}
