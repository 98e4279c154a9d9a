//! The front end as one call: text in, verdict and tree out.

use crate::arena::release;
use crate::diagnostic::{Diagnostic, Report, Rule, Severity};
use crate::index::{Index, Recorder};
use crate::language::Names;
use crate::options::Options;
use crate::preprocess::{Dialect, MacroUse, Preprocessed, preprocess};
use crate::source::{Lines, Span};
use crate::tree::Tree;
use crate::{check, syntax};
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

/// The outcome of [`validate`].
#[derive(Clone, Debug)]
pub struct Checked {
    diagnostics: Vec<Diagnostic>,
    /// Boxed, because a result is moved several times for each shader.
    tree: Option<Box<Tree>>,
    /// What its names mean, valid or not, if its assembly asks for that.
    #[cfg_attr(any(not(feature = "lsp"), target_family = "wasm"), allow(dead_code))]
    pub(crate) index: Option<Arc<Index>>,
}

impl Checked {
    /// Whether a browser accepts the shader.
    pub fn is_valid(&self) -> bool {
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }

    /// The tree, which later passes take. Only a valid shader has one.
    pub fn valid(&self) -> Option<&Tree> {
        self.tree.as_deref()
    }

    /// The tree, for the passes that rewrite it.
    ///
    /// # Errors
    ///
    /// The diagnostics, if the shader is not valid.
    pub fn into_tree(self) -> Result<Tree, Vec<Diagnostic>> {
        self.tree.map(|tree| *tree).ok_or(self.diagnostics)
    }

    /// Takes the tree out, for a caller that still needs the verdict or the diagnostics.
    pub fn take_tree(&mut self) -> Option<Tree> {
        self.tree.take().map(|tree| *tree)
    }

    /// Every independent error and warning, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// [`validate`] for the benchmark: calls `phase_done` after preprocessing and again after parsing.
    #[doc(hidden)]
    pub fn in_phases(source: &str, options: &Options, phase_done: &mut dyn FnMut()) -> Self {
        validate_in_phases(source, options, phase_done)
    }
}

/// Validates a shader as a browser's `compileShader` does.
///
/// Any text gets an answer, in time and memory that [`Limits`](crate::Limits) bound.
pub fn validate(source: &str, options: &Options) -> Checked {
    validate_in_phases(source, options, || {})
}

fn validate_in_phases(source: &str, options: &Options, mut phase_done: impl FnMut()) -> Checked {
    let mut report = Report::new(options.limits.diagnostics as usize);
    let preprocessed = preprocess(source, options, &mut report);
    phase_done();
    check_tokens(preprocessed, || source.into(), options, report, phase_done)
}

/// `source` gives the text that the spans index. Only an invalid shader needs it.
pub(crate) fn check_tokens<'a>(
    Preprocessed { tokens, names, dialect, macro_uses, trace }: Preprocessed,
    source: impl FnOnce() -> Cow<'a, str>,
    options: &Options,
    mut report: Report,
    mut phase_done: impl FnMut(),
) -> Checked {
    let mut recorder = trace.map(Recorder::new);
    let syntax = tokens.and_then(|mut tokens| {
        let syntax = syntax::parse(&mut tokens, &names, dialect.version, &options.limits, &mut report);
        match &mut recorder {
            Some(recorder) => recorder.tokens = tokens,
            None => release(tokens),
        }
        syntax
    });
    phase_done();
    let (mut tree, names) = match syntax {
        Some(syntax) => {
            (Some(Box::new(check::check(&syntax, names, &dialect, options, &mut report, recorder.as_mut()))), None)
        }
        None => (None, Some(names)),
    };
    let index = recorder.and_then(|recorder| match &tree {
        Some(tree) => Some(recorder.finish(Tree::clone(tree), report.is_full())),
        None => Some(index_remains(recorder, names.clone()?, &dialect, options)),
    });
    let is_valid = !report.has_errors();
    let mut diagnostics = report.finish();
    if !is_valid {
        let source = &source();
        drop_echoes_of_characters(&mut diagnostics, source);
        diagnostics = merge_uses_of_names(diagnostics, source);
        diagnostics.iter_mut().for_each(|diagnostic| drop_uncertain_fix(diagnostic, source, &macro_uses));
    }
    if let Some(names) = tree.as_ref().map(|tree| &tree.names).or(names.as_ref()) {
        diagnostics.iter_mut().for_each(|diagnostic| label_macros(diagnostic, &macro_uses, names));
    }
    if let Some(tree) = &mut tree {
        tree.remarks.macro_uses = macro_uses;
    }
    Checked { diagnostics, tree: tree.filter(|_| is_valid), index: index.map(Arc::new) }
}

/// Checks what was read before an error stopped validation, for its names alone.
#[cold]
fn index_remains(mut recorder: Recorder, names: Names, dialect: &Dialect, options: &Options) -> Index {
    let mut unheard = Report::new(options.limits.diagnostics as usize);
    recorder.tokens = recorder.unfinished_tokens().unwrap_or_default();
    let syntax = syntax::parse(&mut recorder.tokens, &names, dialect.version, &options.limits, &mut unheard);
    let syntax = syntax.unwrap_or_default();
    let tree = check::check(&syntax, names, dialect, options, &mut unheard, Some(&mut recorder));
    recorder.finish(tree, true)
}

/// A line that lost an invalid character was not parsed as it was written, so its other errors mean nothing.
fn drop_echoes_of_characters(diagnostics: &mut Vec<Diagnostic>, source: &str) {
    let is_cause = |diagnostic: &Diagnostic| diagnostic.rule == Rule::InvalidCharacter;
    if !diagnostics.iter().any(is_cause) {
        return;
    }
    let lines = Lines::new(source);
    let line = |diagnostic: &Diagnostic| lines.line(diagnostic.span.start);
    let spoiled: Vec<_> = diagnostics.iter().filter(|diagnostic| is_cause(diagnostic)).map(line).collect();
    diagnostics.retain(|diagnostic| {
        is_cause(diagnostic)
            || diagnostic.rule == Rule::LimitExceeded
            || spoiled.binary_search(&line(diagnostic)).is_err()
    });
    diagnostics
        .dedup_by(|later, earlier| is_cause(later) && later.message == earlier.message && line(later) == line(earlier));
}

/// An undeclared or reserved name is one mistake, however often it is used.
fn merge_uses_of_names(diagnostics: Vec<Diagnostic>, source: &str) -> Vec<Diagnostic> {
    let (mut merged, mut firsts) = (Vec::<Diagnostic>::new(), HashMap::new());
    for diagnostic in diagnostics {
        let first = match diagnostic.rule {
            Rule::UndeclaredName | Rule::ReservedName => {
                let key = (diagnostic.message.clone(), source.get(diagnostic.span.range()));
                *firsts.entry(key).or_insert(merged.len())
            }
            _ => merged.len(),
        };
        match merged.get_mut(first) {
            Some(first) => _ = first.label(diagnostic.span, "also here"),
            None => merged.push(diagnostic),
        }
    }
    merged
}

/// The checker sees values, and would rewrite `1 / 2` or a macro as readily as `1`. Only plain digits are certain.
fn drop_uncertain_fix(diagnostic: &mut Diagnostic, source: &str, uses: &[MacroUse]) {
    let is_certain = |&(span, _): &(Span, String)| {
        let digits = source.get(span.range()).unwrap_or("?").trim_start_matches('-');
        let is_decimal =
            digits.bytes().all(|byte| byte.is_ascii_digit()) && (digits == "0" || !digits.starts_with('0'));
        span.start == span.end || (is_decimal && !uses.iter().any(|found| found.site.to(span) == found.site))
    };
    diagnostic.fix.take_if(|fix| !fix.edits.iter().all(is_certain));
}

/// Points at the definitions of the macros that the offending text came from.
fn label_macros(diagnostic: &mut Diagnostic, uses: &[MacroUse], names: &Names) {
    let span = diagnostic.span;
    for found in uses.iter().filter(|found| found.site == span).take(3) {
        diagnostic.label(found.definition, format!("this comes from the macro `{}`", names.text(found.name)));
    }
}

/// The tokens that the parser sees, each with its text, or the errors that leave none.
pub fn tokens(source: &str, options: &Options) -> Result<Vec<(Span, String)>, Vec<Diagnostic>> {
    let mut report = Report::new(options.limits.diagnostics as usize);
    spell_tokens(preprocess(source, options, &mut report), report)
}

pub(crate) fn spell_tokens(
    Preprocessed { tokens, names, .. }: Preprocessed,
    report: Report,
) -> Result<Vec<(Span, String)>, Vec<Diagnostic>> {
    match tokens.filter(|_| !report.has_errors()) {
        Some(tokens) => Ok(tokens.iter().map(|token| (token.span, token.text(&names))).collect()),
        None => Err(report.finish()),
    }
}
