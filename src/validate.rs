//! The front end as one call: text in, verdict and tree out.

use crate::diagnostic::{Diagnostic, Report};
use crate::language::Names;
use crate::options::Options;
use crate::preprocess::{MacroUse, Preprocessed, preprocess};
use crate::source::Span;
use crate::tree::Tree;
use crate::{check, syntax};

/// The outcome of [`validate`].
#[derive(Clone, Debug)]
pub struct Checked {
    diagnostics: Vec<Diagnostic>,
    tree: Option<Tree>,
}

impl Checked {
    /// Whether a browser accepts the shader.
    pub fn is_valid(&self) -> bool {
        self.tree.is_some()
    }

    /// The tree, which later passes take. Only a valid shader has one.
    pub fn valid(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// Every independent error and warning, in the order of the text.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// Validates a shader as a browser's `compileShader` does.
///
/// Any text gets an answer, in time and memory that [`Limits`](crate::Limits) bound.
pub fn validate(source: &str, options: &Options) -> Checked {
    let mut report = Report::new(options.limits.diagnostics as usize);
    let Preprocessed { tokens, names, dialect, macro_uses } = preprocess(source, options, &mut report);
    let syntax = tokens.and_then(|tokens| syntax::parse(tokens, &names, dialect.version, &options.limits, &mut report));
    let (tree, names) = match syntax {
        Some(syntax) => (Some(check::check(&syntax, names, &dialect, options, &mut report)), None),
        None => (None, Some(names)),
    };
    let is_valid = !report.has_errors();
    let mut diagnostics = report.finish();
    if let Some(names) = tree.as_ref().map(|tree| &tree.names).or(names.as_ref()) {
        diagnostics.iter_mut().for_each(|diagnostic| label_macros(diagnostic, &macro_uses, names));
    }
    Checked { diagnostics, tree: tree.filter(|_| is_valid) }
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
    let Preprocessed { tokens, names, .. } = preprocess(source, options, &mut report);
    match tokens.filter(|_| !report.has_errors()) {
        Some(tokens) => Ok(tokens.iter().map(|token| (token.span, token.text(&names))).collect()),
        None => Err(report.finish()),
    }
}
