//! Macro expansion, as in C++ but without `#` and `##`.
//!
//! Tokens are read from a stack of frames. An argument is expanded before it is substituted: its frame is a floor
//! that reading never passes, and what comes out goes to the call that waits for it.

use super::macros::{DEFINED, FILE, LINE, Macro, MacroUse};
use super::{Kind, Literal, Preprocessor, Token};
use crate::arena::Id;
use crate::diagnostic::Rule;
use crate::source::Span;
use std::ops::Range;

#[derive(Default)]
pub struct Expander {
    frames: Vec<Frame>,
    /// The tokens that frames and calls refer to.
    buffer: Vec<Token>,
    /// Tokens in the frames of macros.
    open_tokens: usize,
    /// Tokens copied so far.
    work: usize,
}

struct Frame {
    unread: Range<usize>,
    length: usize,
    /// `None` for an argument or a directive's line.
    of: Option<Id<Macro>>,
}

/// A macro call whose arguments are being expanded.
struct Call {
    callee: Id<Macro>,
    site: Span,
    /// The arguments that are left, last first.
    waiting: Vec<Range<usize>>,
    expanded: Vec<Token>,
    /// Where each finished argument ends in `expanded`.
    ends: Vec<usize>,
    /// Macros whose expansion ended inside the argument list. They stay disabled for its arguments.
    ended: Vec<Id<Macro>>,
}

impl Preprocessor<'_> {
    /// Expands a token of the text, and whatever it takes in from the text after it.
    pub(super) fn expand_text(&mut self, first: Token, out: &mut Vec<Token>) {
        self.expander.buffer.clear();
        self.expand(first, false, out);
    }

    /// Expands the line of a directive. In a `condition`, `defined` is an operator.
    pub(super) fn expand_line(&mut self, line: &[Token], condition: bool, out: &mut Vec<Token>) {
        let (start, depth) = (self.expander.buffer.len(), self.expander.frames.len());
        self.expander.buffer.extend_from_slice(line);
        self.push_frame(start..start + line.len(), None);
        while let Some(first) = self.next_in_frames(None) {
            self.expand(first, condition, out);
        }
        self.expander.frames.truncate(depth);
    }

    /// Expands `first`, and goes on until no macro that it led to is open.
    fn expand(&mut self, first: Token, condition: bool, out: &mut Vec<Token>) {
        let depth = self.expander.frames.len();
        let mut calls: Vec<Call> = Vec::new();
        let mut next = Some(first);
        while !self.halted {
            match next {
                Some(token) => {
                    if let Some(token) = self.expand_token(token, condition, &mut calls) {
                        calls.last_mut().map_or(&mut *out, |call| &mut call.expanded).push(token);
                    }
                }
                None => {
                    let Some(mut call) = calls.pop() else { return };
                    self.expander.frames.pop();
                    call.ends.push(call.expanded.len());
                    self.advance(call, &mut calls);
                }
            }
            self.close_finished_frames(None);
            if calls.is_empty() && self.expander.frames.len() <= depth {
                return;
            }
            next = self.next_in_frames(None);
        }
    }

    /// The token itself, or nothing if it starts an expansion.
    fn expand_token(&mut self, token: Token, condition: bool, calls: &mut Vec<Call>) -> Option<Token> {
        if token.kind != Kind::Name {
            return (token.kind != Kind::End).then_some(token);
        }
        // In WebGL, a `defined` that comes out of a macro is no operator.
        if condition && token.name() == DEFINED && self.expander.frames.last().is_some_and(|frame| frame.of.is_none()) {
            return Some(self.defined(token));
        }
        let Some(id) = self.macros.find(token.name()) else { return Some(token) };
        if self.macros.table[id].disabled {
            return Some(Token { kind: Kind::Painted, ..token });
        }
        self.trace(|trace| trace.mention(token));
        self.macros.table[id].open += 1;
        if self.macros.table[id].parameters.is_none() {
            self.substitute(id, token.span, &[], &[]);
        } else if !self.take_open_paren() {
            self.macros.table[id].open -= 1;
            return Some(token);
        } else if calls.len() >= self.options.limits.macro_depth as usize {
            self.give_up(
                token.span,
                "macro calls are nested too deeply",
                "macro_depth",
                self.options.limits.macro_depth,
            );
        } else if let Some(call) = self.collect_arguments(id, token.span) {
            self.advance(call, calls);
        }
        None
    }

    fn defined(&mut self, operator: Token) -> Token {
        let parenthesized = self.take_open_paren();
        let name = self.next_in_frames(None).filter(|token| token.kind == Kind::Name);
        let closed = !parenthesized || self.next_in_frames(None).is_some_and(|token| token.kind == Kind::CloseParen);
        if name.is_none() || !closed {
            self.report.error(Rule::PreprocessorExpression, operator.span, "expected `defined(NAME)`");
        }
        self.trace(|trace| name.into_iter().for_each(|name| trace.mention(name)));
        let value = name.and_then(|name| self.macros.find(name.name())).is_some().into();
        Token { kind: Kind::Literal(Literal::Int), value, ..operator }
    }

    fn take_open_paren(&mut self) -> bool {
        let Some(token) = self.next_for_call(None) else { return false };
        if token.kind != Kind::OpenParen {
            match self.expander.frames.last_mut() {
                Some(frame) => frame.unread.start -= 1,
                None => self.lookahead = Some(token),
            }
        }
        token.kind == Kind::OpenParen
    }

    fn collect_arguments(&mut self, callee: Id<Macro>, name: Span) -> Option<Call> {
        let (mut tokens, mut commas, mut ended, mut depth) = (Vec::with_capacity(32), Vec::new(), Vec::new(), 0);
        let site = loop {
            let Some(token) = self.next_for_call(Some(&mut ended)) else {
                if !self.halted {
                    self.report.error(Rule::MacroArguments, name, "the arguments of this macro have no closing `)`");
                }
                self.halt();
                return None;
            };
            match token.kind {
                Kind::CloseParen if depth == 0 => break name.to(token.span),
                Kind::Comma if depth == 0 => commas.push(tokens.len()),
                kind => {
                    depth += i32::from(kind == Kind::OpenParen) - i32::from(kind == Kind::CloseParen);
                    tokens.push(token);
                }
            }
        };
        let Macro { name, parameters, definition, .. } = self.macros.table[callee];
        let wanted = parameters.map_or(0, |list| list.len());
        let given = commas.len() + usize::from(wanted > 0 || !commas.is_empty() || !tokens.is_empty());
        if given != wanted {
            let message = format!(
                "the macro `{}` takes {}, not {given}",
                self.names.text(name),
                crate::diagnostic::count(wanted, "argument")
            );
            self.report
                .error(Rule::MacroArguments, site, message)
                .label(definition.unwrap_or_default(), "defined here");
            self.halt();
            return None;
        }
        let base = self.expander.buffer.len();
        self.expander.buffer.extend_from_slice(&tokens);
        self.charge(tokens.len(), site);
        let bound =
            |index: usize| base + index.checked_sub(1).map_or(0, |i| commas.get(i).copied().unwrap_or(tokens.len()));
        let waiting = (0..given).rev().map(|index| bound(index)..bound(index + 1)).collect();
        let mut ends = Vec::with_capacity(given + 1);
        ends.push(0);
        Some(Call { callee, site, waiting, expanded: Vec::with_capacity(tokens.len()), ends, ended })
    }

    /// Starts on the call's next argument or, if none is left, on its body.
    fn advance(&mut self, mut call: Call, calls: &mut Vec<Call>) {
        if let Some(argument) = call.waiting.pop() {
            self.push_frame(argument, None);
            return calls.push(call);
        }
        for ended in call.ended {
            self.macros.table[ended].disabled = false;
        }
        self.substitute(call.callee, call.site, &call.expanded, &call.ends);
    }

    /// Opens a frame on the macro's body. Argument `i` is `arguments[bounds[i]..bounds[i + 1]]`.
    fn substitute(&mut self, id: Id<Macro>, site: Span, arguments: &[Token], bounds: &[usize]) {
        let Macro { name, body, definition, parameters, .. } = self.macros.table[id];
        let (start, limit) = (self.expander.buffer.len(), self.options.limits.open_macro_tokens);
        for index in body.ids() {
            let held = (self.expander.buffer.len() - start).max(arguments.len()) + self.expander.open_tokens;
            if parameters.is_some() && held > limit as usize {
                return self.give_up(site, "this macro expands to too many tokens", "open_macro_tokens", limit);
            }
            let token = self.macros.tokens[index];
            let value = match (token.kind, name) {
                (Kind::Parameter, _) => {
                    let index = token.value as usize;
                    self.expander.buffer.extend_from_slice(&arguments[bounds[index]..bounds[index + 1]]);
                    continue;
                }
                (_, LINE) => self.line_number(site.end - 1) as u32,
                (_, FILE) => self.input.numbering.file as u32,
                _ => token.value,
            };
            self.expander.buffer.push(Token { kind: token.kind, value, span: site });
        }
        if let Some(trace) = &mut self.trace {
            trace.substitute(site, &self.macros.tokens[body]);
        }
        let unread = start..self.expander.buffer.len();
        self.charge(unread.len() + arguments.len() + 1, site);
        self.expander.open_tokens += unread.len();
        self.push_frame(unread, Some(id));
        self.macros.table[id].disabled = true;

        // The outermost macros at a site say the most, and a few are enough.
        let crowded = self.macros.uses.iter().nth_back(2).is_some_and(|earlier| earlier.site == site);
        if let Some(definition) = definition.filter(|_| !crowded) {
            self.macros.uses.push(MacroUse { name, site, definition });
        }
    }

    fn push_frame(&mut self, unread: Range<usize>, of: Option<Id<Macro>>) {
        self.expander.frames.push(Frame { length: unread.len(), unread, of });
    }

    fn close_finished_frames(&mut self, mut ended: Option<&mut Vec<Id<Macro>>>) {
        while let Some(&Frame { ref unread, length, of: Some(id) }) = self.expander.frames.last()
            && unread.is_empty()
        {
            self.expander.frames.pop();
            self.expander.open_tokens -= length;
            self.macros.table[id].open -= 1;
            match &mut ended {
                Some(ended) => ended.push(id),
                None => self.macros.table[id].disabled = false,
            }
        }
    }

    fn next_in_frames(&mut self, ended: Option<&mut Vec<Id<Macro>>>) -> Option<Token> {
        self.close_finished_frames(ended);
        let index = self.expander.frames.last_mut().filter(|_| !self.halted)?.unread.next()?;
        Some(self.expander.buffer[index])
    }

    /// A call may run on past the end of the macro that named it, into the text.
    fn next_for_call(&mut self, ended: Option<&mut Vec<Id<Macro>>>) -> Option<Token> {
        let token = self.next_in_frames(ended);
        if self.expander.frames.is_empty() {
            Some(self.next_in_text()).filter(|token| token.kind != Kind::End)
        } else {
            token
        }
    }

    fn charge(&mut self, tokens: usize, site: Span) {
        self.expander.work += tokens;
        let limit = self.options.limits.macro_tokens;
        if self.expander.work > limit as usize {
            self.give_up(site, "macro expansion takes too much work", "macro_tokens", limit);
        }
    }

    fn give_up(&mut self, site: Span, what: &str, name: &str, limit: u32) {
        if !self.halted {
            self.report.limit(site, what, name, limit);
        }
        self.halt();
    }
}
