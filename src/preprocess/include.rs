//! Reads several texts as one shader: a prelude, the shader, what it includes, and an epilogue.
//!
//! Browsers have none of this. It runs only for an [`Assembly`].

use super::glslify::Modules;
use super::input::{Input, Prepared};
use super::{Kind, Preprocessor, Token};
use crate::diagnostic::Rule;
use crate::options::Version;
use crate::source::{File, Origin, Piece, Source, Span};
use logos::{Lexer, Logos};
use std::collections::HashSet;
use std::ffi::OsStr;
use typed_arena::Arena;

/// An include costs this much of `included_bytes` however short its file is.
const SMALLEST_CHARGE: usize = 256;

/// A shader as its author wrote it, with what an engine puts around it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembly {
    /// The author's text.
    pub shader: Source,
    /// Read before it, but after its `#version` line.
    pub prelude: Vec<Source>,
    /// Read after it.
    pub epilogue: Vec<Source>,
    /// The version that it is in if no `#version` line says.
    pub version: Version,
    /// Whether it is a library, which needs no `main`, default precision or `#extension`. With `None`, it is one if it
    /// has no `main`.
    pub is_library: Option<bool>,
    /// Whether to record what each name means, for an editor.
    pub(crate) wants_index: bool,
}

impl Assembly {
    /// A whole shader with nothing around it.
    pub fn new(shader: Source) -> Self {
        Self {
            shader,
            prelude: Vec::new(),
            epilogue: Vec::new(),
            version: Version::Es100,
            is_library: Some(false),
            wants_index: false,
        }
    }
}

/// A directive that asks for another file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Include<'a> {
    /// The path as it is written.
    pub path: &'a str,
    /// How it is written.
    pub style: IncludeStyle,
    /// The file that has the directive.
    pub from: &'a File,
}

impl Include<'_> {
    /// Visits all that looks like a request in a text, even in a comment or in text that `#if` turns off.
    #[cfg(feature = "project")]
    pub(crate) fn each_mentioned_in(source: &Source, visit: impl FnMut(Include)) {
        fn included(line: &str) -> Option<(&str, IncludeStyle, &str)> {
            let (_, rest) = line.split_once("include")?;
            leading_path(&rest[rest.find(['"', '\'', '<'])?..])
        }
        fn required(line: &str) -> Option<(&str, IncludeStyle, &str)> {
            let (_, arguments) = line.split_once("glslify")?.1.split_once('(')?;
            Some((arguments.split([',', ')']).next()?.trim().trim_matches(['"', '\'']), IncludeStyle::Module, ""))
        }
        let (joined, _) = super::splice::join_lines(source.text());
        let text = joined.as_deref().unwrap_or(source.text());
        let directives = text.split('#').skip(1).filter_map(|rest| rest.split(['\n', '\r']).next());
        let requests = directives.filter_map(|line| included(line).or(required(line)));
        requests.map(|(path, style, _)| Include { path, style, from: source.file() }).for_each(visit);
    }
}

/// The path in quotes or angle brackets that starts a text, and the text after it.
fn leading_path(text: &str) -> Option<(&str, IncludeStyle, &str)> {
    let (close, style) = match text.chars().next()? {
        '<' => ('>', IncludeStyle::Angled),
        quote @ ('"' | '\'') => (quote, IncludeStyle::Quoted),
        _ => return None,
    };
    text[1..].split_once(close).map(|(path, rest)| (path, style, rest))
}

/// The ways to ask for a file, each with its own places to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IncludeStyle {
    /// `#include "path"`
    Quoted,
    /// `#include <path>`
    Angled,
    /// glslify's `require(path)` or `import(path)`.
    Module,
}

/// Finds the files that a shader includes. A closure will do.
pub trait Includes {
    /// The text that a directive asks for, or a message that says why there is none.
    fn find(&mut self, include: Include) -> Result<Source, String>;
}

impl<F: FnMut(Include) -> Result<Source, String>> Includes for F {
    fn find(&mut self, include: Include) -> Result<Source, String> {
        self(include)
    }
}

pub struct Includer<'a> {
    includes: &'a mut dyn Includes,
    /// Keeps each text for as long as the lexers live.
    texts: &'a Arena<(Source, Prepared)>,
    prelude: std::slice::Iter<'a, Source>,
    epilogue: std::slice::Iter<'a, Source>,
    current: Frame<'a>,
    /// The texts that wait for it to end, outermost first.
    suspended: Vec<(Frame<'a>, Input<'a>, Lexer<'a, Kind>)>,
    /// The files with `#pragma once`.
    once: HashSet<&'a OsStr>,
    bytes: usize,
    pub modules: Modules,
    /// Whether any token is from the shader or its includes.
    pub has_code: bool,
    /// How many tokens there were when the current piece began.
    tokens_before: usize,
}

#[derive(Clone, Copy)]
struct Frame<'a> {
    source: &'a Source,
    origin: Origin,
    included_at: Option<Span>,
    /// How many conditionals were open when it began.
    conditionals: usize,
    /// The glslify module that its names belong to.
    module: usize,
}

impl<'a> Includer<'a> {
    pub fn new(assembly: &'a Assembly, includes: &'a mut dyn Includes, texts: &'a Arena<(Source, Prepared)>) -> Self {
        Self {
            includes,
            texts,
            prelude: assembly.prelude.iter(),
            epilogue: assembly.epilogue.iter(),
            current: Frame {
                source: &assembly.shader,
                origin: Origin::Own,
                included_at: None,
                conditionals: 0,
                module: 0,
            },
            suspended: Vec::new(),
            once: HashSet::new(),
            bytes: 0,
            modules: Modules::new(),
            has_code: false,
            tokens_before: 0,
        }
    }

    pub fn module(&self) -> usize {
        self.current.module
    }

    pub fn is_in_own_text(&self) -> bool {
        self.current.origin == Origin::Own
    }
}

impl<'a> Preprocessor<'a> {
    pub(super) fn include(&mut self, directive: Span, line: &[Token]) {
        let span = line.first().zip(line.last()).map_or(directive, |(first, last)| first.span.to(last.span));
        // Some engines end the line with a semicolon.
        let text = self.source[span.range()].trim_end_matches(';').trim_end().to_owned();
        let Some((path, style, "")) = leading_path(&text) else {
            self.report.error(Rule::InvalidInclude, span, "expected `#include \"file\"` or `#include <file>`");
            return self.halt_at_include();
        };
        if let Some(source) = self.find(path, style, span) {
            self.enter_included(source, directive.to(span), None);
        }
    }

    pub(super) fn find(&mut self, path: &str, style: IncludeStyle, span: Span) -> Option<Source> {
        let includer = self.includer.as_mut()?;
        let found = includer.includes.find(Include { path, style, from: includer.current.source.file() });
        let report = |message| {
            self.report.error(Rule::InvalidInclude, span, message);
            self.halt_at_include();
        };
        found.map_err(report).ok()
    }

    pub(super) fn pragma_once(&mut self) {
        if let Some(includer) = &mut self.includer {
            includer.once.insert(includer.current.source.file().identity());
        }
    }

    /// Goes on in an included file, whose names belong to `module` or else to the current one.
    pub(super) fn enter_included(&mut self, source: Source, directive: Span, module: Option<usize>) {
        let Some(includer) = self.includer.as_mut().filter(|_| !self.halted) else { return };
        if includer.once.contains(source.file().identity()) {
            return;
        }
        let limits = &self.options.limits;
        includer.bytes += source.text().len().max(SMALLEST_CHARGE);
        let open: Vec<_> = includer.suspended.iter().map(|(frame, ..)| frame).chain([&includer.current]).collect();
        // A guard may end a cycle. It has failed to if a directive is reached from inside its own file.
        let range = |span| self.source.map.locate(span).range;
        let is_here = |pair: &[&Frame]| {
            pair[0].source.file() == includer.current.source.file()
                && pair[1].included_at.map(range) == Some(range(directive))
        };
        if let Some(first) = open.windows(2).position(is_here) {
            let names: Vec<_> = open[first..].iter().map(|frame| &*frame.source.file().name).collect();
            self.report
                .error(Rule::InvalidInclude, directive, format!("the includes form a cycle: {}", names.join(" -> ")))
                .help("break the cycle, or start one of the files with `#pragma once`");
        } else if open.len() > limits.include_depth as usize {
            self.report.limit(directive, "includes are nested too deeply", "include_depth", limits.include_depth);
        } else if includer.bytes > limits.included_bytes as usize {
            self.report.limit(directive, "the shader includes too much text", "included_bytes", limits.included_bytes);
        } else {
            let origin = if includer.current.origin == Origin::Preset { Origin::Preset } else { Origin::Included };
            return self.enter(source, origin, Some(directive), module);
        }
        self.halt();
    }

    /// Goes on in the next part of the prelude, if the shader's own text is waiting for one.
    pub(super) fn enter_prelude(&mut self) {
        let includer = self.includer.as_mut().filter(|includer| !self.halted && includer.suspended.is_empty());
        if let Some(part) = includer.and_then(|includer| includer.prelude.next()) {
            self.enter(part.clone(), Origin::Preset, None, None);
        }
    }

    /// At the end of a text, goes on in the one that follows it, and says whether there is one.
    #[cold]
    pub(super) fn next_text(&mut self) -> bool {
        let Some(includer) = &self.includer else { return false };
        self.close_conditionals(includer.current.conditionals);
        let Some(includer) = self.includer.as_mut().filter(|_| !self.halted) else { return false };
        if let Some((frame, mut input, lexer)) = includer.suspended.pop() {
            let offset = input.offset(input.span(lexer.span()).end);
            input.shift = self.end_piece() - offset as u32;
            self.begin_piece(frame, input, lexer, offset);
            self.enter_prelude();
        } else if let Some(part) = includer.epilogue.next() {
            self.enter(part.clone(), Origin::Preset, None, None);
        } else {
            self.end_piece();
            return false;
        }
        true
    }

    fn enter(&mut self, source: Source, origin: Origin, included_at: Option<Span>, module: Option<usize>) {
        let Some(&Includer { texts, current, .. }) = self.includer.as_deref() else { return };
        let (start, prepared) = (self.end_piece(), Prepared::new(source.text()));
        if u64::from(start) + source.text().len() as u64 > u64::from(u32::MAX / 2) {
            self.report.error(Rule::LimitExceeded, included_at.unwrap_or_default(), "the shader is longer than 2 GiB");
            return self.halt();
        }
        let (source, prepared) = &*texts.alloc((source, prepared));
        let (conditionals, module) = (self.conditionals.len(), module.unwrap_or(current.module));
        let input = Input::new(source.text(), prepared, start);
        let lexer = Kind::lexer(input.text.as_bytes());
        let left = self.begin_piece(Frame { source, origin, included_at, conditionals, module }, input, lexer, 0);
        if let Some(includer) = &mut self.includer {
            includer.suspended.push((current, left.0, left.1));
        }
        if !self.input.check_readable(self.report) {
            return self.halt();
        }
        // A prelude, or a file that the first line includes, may supply the `#version` line.
        let is_first = included_at.is_none_or(|directive| self.source.map.piece(directive).start == directive.start);
        if is_first && self.tokens.is_empty() && self.dialect.version_line.is_none() {
            self.read_version();
            if self.dialect.version_line.is_some() {
                self.predefine_macros();
            }
        }
    }

    /// Gives the address at which the next piece starts.
    fn end_piece(&mut self) -> u32 {
        let end = self.input.span(self.lexer.span()).end;
        self.input.warn_of_comments(self.input.offset(end), self.report);
        if let Some(includer) = &mut self.includer {
            let before = std::mem::replace(&mut includer.tokens_before, self.tokens.len());
            includer.has_code |= includer.current.origin != Origin::Preset && before < self.tokens.len();
            includer.modules.claim_tokens(includer.current.module, before..self.tokens.len());
        }
        end + 1
    }

    /// Gives the input and the lexer that it displaces.
    fn begin_piece(
        &mut self,
        frame: Frame<'a>,
        input: Input<'a>,
        lexer: Lexer<'a, Kind>,
        offset: usize,
    ) -> (Input<'a>, Lexer<'a, Kind>) {
        let Frame { source, origin, included_at, .. } = frame;
        let start = input.shift + offset as u32;
        self.source.map.push(Piece { start, source: source.clone(), offset, origin, included_at });
        if let Some(includer) = &mut self.includer {
            includer.current = frame;
        }
        self.at_line_start = true;
        (std::mem::replace(&mut self.input, input), std::mem::replace(&mut self.lexer, lexer))
    }
}
