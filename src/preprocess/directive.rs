//! Reads a directive and hands it on. `#pragma`, `#line` and `#error` end here.

use super::scan::Until;
use super::{Kind, Preprocessor, Token};
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::options::{Stage, Version};
use crate::source::{Span, line_starts};

const DIRECTIVES: [&str; 13] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
];

/// What `__LINE__` and `__FILE__` need. Lines are counted only if a shader asks.
#[derive(Default)]
pub struct Numbering {
    line_starts: Option<Vec<usize>>,
    /// What the last `#line` adds to the number of a line in the file.
    shift: i64,
    pub file: i32,
}

impl Preprocessor<'_> {
    #[inline(never)]
    pub(super) fn directive(&mut self, hash: Token) {
        self.obey(hash.span);
        self.at_line_start = true;
        if self.is_skipping() {
            self.skip_inactive();
        }
    }

    fn obey(&mut self, hash: Span) {
        let name = self.scan(Until::NextToken);
        if name.ends_line() {
            return;
        }
        let (word, span) = (self.lexer.slice(), hash.to(name.span));
        self.with_line(|this, line, end| match word {
            b"define" => this.define(span, line),
            b"undef" => this.undefine(span, line),
            b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" | b"endif" => this.conditional(word, span, line),
            b"extension" => this.extension(span, line),
            b"pragma" => this.pragma(span, line),
            b"include" if this.includer.is_some() => this.include(span, line),
            b"line" => this.renumber(span, line, end),
            b"error" => {
                let text = this.source[span.end as usize..end.start as usize].trim();
                this.report.error(Rule::ErrorDirective, span, format!("#error {text}").trim_end());
            }
            b"version" => {
                match this.dialect.version_line {
                    Some(first) => this
                        .report
                        .error(Rule::InvalidVersion, span, "a shader can have only one `#version` line")
                        .label(first, "here is the other"),
                    None => {
                        this.report.error(Rule::InvalidVersion, span, "`#version` must come before everything else")
                    }
                };
                this.halt();
            }
            _ => this.unknown_directive(name.span),
        });
    }

    /// Calls `act` with the rest of the line, and the span of its line break.
    pub(super) fn with_line(&mut self, act: impl FnOnce(&mut Self, &[Token], Span)) {
        let end = self.scan(Until::LineEnd).span;
        let mut line = std::mem::take(&mut self.line);
        act(self, &line, end);
        line.clear();
        self.line = line;
    }

    pub(super) fn expect_end(&mut self, directive: Span, rest: &[Token]) {
        if let [first, ..] = rest {
            let message = format!("unexpected text after `{}`", &self.source[directive.range()]);
            self.report.error(Rule::InvalidDirective, first.span.to(rest[rest.len() - 1].span), message);
        }
    }

    #[cold]
    fn unknown_directive(&mut self, name: Span) {
        let word = &self.source[name.range()];
        let help = match word {
            "include" => Some("browsers have no `#include`: it must be resolved before the shader is compiled".into()),
            "elseif" | "elsif" => Some("did you mean `elif`?".into()),
            _ => did_you_mean(word, DIRECTIVES),
        };
        self.report.error(Rule::InvalidDirective, name, format!("unknown directive `#{word}`")).help_if(help);
    }

    /// A pragma that is unknown or malformed is ignored (GLSL ES 3.00 section 3.5).
    fn pragma(&mut self, directive: Span, line: &[Token]) {
        let word = |token: &Token| match token.kind {
            Kind::Name => self.names.text(token.name()),
            Kind::OpenParen => "(",
            Kind::CloseParen => ")",
            _ => "",
        };
        match line.iter().take(6).map(word).collect::<Vec<_>>()[..] {
            ["STDGL", "invariant", "(", "all", ")"] => {
                self.dialect.all_invariant = true;
                if (self.dialect.version, self.dialect.stage) == (Version::Es300, Stage::Fragment) {
                    self.report.error(Rule::WrongStage, directive, "`invariant(all)` is only for vertex shaders");
                }
            }
            ["once"] => self.pragma_once(),
            ["glslify", ..] => self.glslify(directive, &line[1..]),
            ["optimize" | "debug", "(", "on" | "off" | "" | "(" | ")", ")"] => {}
            [name @ ("optimize" | "debug")] | [name @ ("optimize" | "debug"), "(", _, ")"] => {
                self.report.error(Rule::InvalidDirective, directive, format!("expected `{name}(on)` or `{name}(off)`"));
            }
            _ => {}
        }
    }

    fn renumber(&mut self, directive: Span, line: &[Token], end: Span) {
        let mut expanded = Vec::new();
        self.expand_line(line, false, &mut expanded);
        let Some((number, rest)) = self.evaluate(directive, &expanded, true) else { return };
        let mut renumbering = super::version::Renumbering { end: end.start, line: number, file: None };
        if !rest.is_empty()
            && let Some((file, rest)) = self.evaluate(directive, rest, true)
        {
            renumbering.file = Some(file);
            self.expect_end(directive, rest);
            self.input.numbering.file = file;
        }
        self.dialect.renumberings.push(renumbering);
        self.check_line_overflow(end.start);
        self.input.numbering.shift += i64::from(number) - (self.line_number(end.start) + 1);
    }

    pub(super) fn line_number(&mut self, address: u32) -> i64 {
        let (written, offset) = (self.input.written.as_bytes(), self.input.offset(address));
        let starts = self.input.numbering.line_starts.get_or_insert_with(|| line_starts(written).collect());
        starts.partition_point(|&start| start <= offset) as i64 + 1 + self.input.numbering.shift
    }

    pub(super) fn check_line_overflow(&mut self, offset: u32) {
        if self.input.numbering.shift > 0 && self.line_number(offset) >= i32::MAX.into() {
            let span = Span { start: offset, end: offset };
            self.report.error(Rule::InvalidDirective, span, "after `#line`, the line number passes 2147483647");
        }
    }
}
