//! glslify's modules: `#pragma glslify: noise = require(./noise)`, `export(noise)` and `import(./common)`.
//!
//! A module is included once, and its global names are its own. When all is read, the tokens of each module are
//! renamed: a global that another module has too gets a suffix, and a required name becomes the exported one.

use super::{IncludeStyle, Kind, Preprocessor, Token};
use crate::diagnostic::Rule;
use crate::language::keyword::Keyword;
use crate::language::{Name, Names};
use crate::source::Span;
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::ops::Range;

pub struct Modules {
    /// The shader itself comes first.
    all: Vec<Module>,
    /// By file, and by what the `require` passes in.
    known: HashMap<(OsString, Vec<(Name, Meaning)>), usize>,
    /// Each `require` that binds a name, with its module.
    required: Vec<(Span, usize)>,
}

#[derive(Default)]
struct Module {
    tokens: Vec<Range<usize>>,
    export: Option<Name>,
    names: HashMap<Name, Meaning>,
}

/// What a name stands for in a module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
    /// A global of its own, by its name in the finished shader.
    Global(Name),
    ExportOf(usize),
    /// A name in the module that required it.
    Passed(usize, Name),
}

impl Modules {
    pub fn new() -> Self {
        Self { all: vec![Module::default()], known: HashMap::new(), required: Vec::new() }
    }

    pub fn claim_tokens(&mut self, module: usize, tokens: Range<usize>) {
        self.all[module].tokens.push(tokens);
    }

    fn name_globals(&mut self, tokens: &[Token], names: &mut Names) {
        let mut taken = HashSet::new();
        for (index, module) in self.all.iter_mut().enumerate() {
            for name in module.tokens.iter().flat_map(|range| declared_globals(&tokens[range.clone()])) {
                module.names.entry(name).or_insert_with(|| {
                    Meaning::Global(if taken.insert(name) { name } else { fresh_name(name, index, names) })
                });
            }
        }
    }

    fn resolve(&self, mut module: usize, mut name: Name) -> Name {
        // Modules that export each other's exports go round for ever.
        for _ in 0..2 * self.all.len() {
            (module, name) = match self.all[module].names.get(&name) {
                None => break,
                Some(&Meaning::Global(name)) => return name,
                Some(&Meaning::ExportOf(other)) => (other, self.all[other].export.unwrap_or(name)),
                Some(&Meaning::Passed(other, name)) => (other, name),
            };
        }
        name
    }

    /// Fields keep their names, where they are declared and where they are selected.
    fn rename(&self, module: usize, tokens: &mut [Token]) {
        let (mut before, mut in_struct) = (Kind::End, false);
        for token in tokens {
            let is_field = before == Kind::Dot || (in_struct && ends_type(before));
            match token.kind {
                Kind::Keyword(Keyword::Struct) => in_struct = true,
                Kind::CloseBrace => in_struct = false,
                Kind::Name if !is_field => token.value = self.resolve(module, token.name()).0,
                _ => {}
            }
            before = token.kind;
        }
    }
}

/// Whether a declared name can follow such a token.
fn ends_type(kind: Kind) -> bool {
    matches!(kind, Kind::Type | Kind::Name | Kind::CloseBracket | Kind::CloseBrace | Kind::Comma)
}

fn declared_globals(tokens: &[Token]) -> impl Iterator<Item = Name> {
    let mut depth = 0;
    tokens.windows(3).filter_map(move |window| {
        let [before, name, after] = *window else { return None };
        depth += before.kind.nesting();
        let is_declared = (ends_type(before.kind) || before.kind == Kind::Keyword(Keyword::Struct))
            && (after.kind.nesting() > 0 || matches!(after.kind, Kind::Semicolon | Kind::Comma | Kind::Assign));
        (depth == 0 && name.kind == Kind::Name && is_declared).then_some(name.name())
    })
}

fn fresh_name(name: Name, mut number: usize, names: &mut Names) -> Name {
    loop {
        let (text, known) = (format!("{}_{number}", names.text(name).trim_end_matches('_')), names.len());
        let fresh = names.intern(&text);
        if fresh.index() == known {
            return fresh;
        }
        number += 1;
    }
}

impl Preprocessor<'_> {
    /// `line` is what follows `#pragma glslify`.
    pub(super) fn glslify(&mut self, directive: Span, line: &[Token]) {
        let span = line.last().map_or(directive, |last| directive.to(last.span));
        if self.includer.is_some() && self.obey_glslify(span, line).is_none() && !self.halted {
            let message = "expected `#pragma glslify: name = require(path)`, `export(name)` or `import(path)`";
            self.report.error(Rule::InvalidInclude, span, message);
            self.halt();
        }
    }

    fn obey_glslify(&mut self, directive: Span, line: &[Token]) -> Option<()> {
        let [Token { kind: Kind::Colon, .. }, line @ ..] = line else { return None };
        let line = if let [line @ .., Token { kind: Kind::Semicolon, .. }] = line { line } else { line };
        let (alias, call) = binding(line).map_or((None, line), |(name, call)| (Some(name), call));
        let [verb, Token { kind: Kind::OpenParen, .. }, arguments @ .., Token { kind: Kind::CloseParen, .. }] = call
        else {
            return None;
        };
        let current = self.includer.as_ref()?.module();
        let is_import = match (&self.source[verb.span.range()], arguments) {
            ("export", [name @ Token { kind: Kind::Name, .. }]) => {
                self.includer.as_mut()?.modules.all[current].export = Some(name.name());
                return Some(());
            }
            ("import", _) => true,
            ("require", _) => false,
            _ => return None,
        };
        let mut arguments = arguments.split(|token| token.kind == Kind::Comma);
        let span = arguments.next().and_then(|path| Some(path.first()?.span.to(path.last()?.span)))?;
        let passed = arguments.map(|argument| match binding(argument)? {
            (name, [value @ Token { kind: Kind::Name, .. }]) => Some((name, Meaning::Passed(current, value.name()))),
            _ => None,
        });
        let passed: Vec<_> = passed.collect::<Option<_>>()?;
        let path = self.source[span.range()].trim_matches(['"', '\'']).to_owned();
        let source = self.find(&path, IncludeStyle::Module, span)?;
        if is_import {
            self.enter_included(source, directive, None);
            return Some(());
        }
        let modules = &mut self.includer.as_mut()?.modules;
        let next = modules.all.len();
        let module = *modules.known.entry((source.file().identity().into(), passed.clone())).or_insert(next);
        if let Some(alias) = alias {
            modules.all[current].names.insert(alias, Meaning::ExportOf(module));
            modules.required.push((span, module));
        }
        if module == next {
            modules.all.push(Module { names: passed.into_iter().collect(), ..Module::default() });
            self.enter_included(source, directive, Some(module));
        }
        Some(())
    }

    pub(super) fn link_modules(&mut self) {
        let modules = self.includer.as_mut().map(|includer| &mut includer.modules);
        let Some(modules) = modules.filter(|modules| modules.all.len() > 1 && !self.halted) else { return };
        for &(span, _) in modules.required.iter().filter(|&&(_, module)| modules.all[module].export.is_none()) {
            self.report
                .error(Rule::InvalidInclude, span, "this module exports nothing")
                .help("end it with `#pragma glslify: export(name)`");
            self.halted = true;
        }
        modules.name_globals(&self.tokens, &mut self.names);
        for (index, module) in modules.all.iter().enumerate() {
            module.tokens.iter().for_each(|range| modules.rename(index, &mut self.tokens[range.clone()]));
        }
    }
}

/// `name = rest`
fn binding(tokens: &[Token]) -> Option<(Name, &[Token])> {
    let [name @ Token { kind: Kind::Name, .. }, Token { kind: Kind::Assign, .. }, rest @ ..] = tokens else {
        return None;
    };
    Some((name.name(), rest))
}
