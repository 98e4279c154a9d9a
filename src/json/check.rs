//! A shader with its diagnostics.

use crate::project::{Shader, Verdict};
use crate::{Diagnostic, File, Location, Position};
use serde::Serialize;

/// What came of checking one shader.
#[derive(Serialize)]
pub struct Report<'a> {
    path: &'a str,
    /// Where an embedded shader starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
    /// `null` for a shader that was skipped.
    valid: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    library: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    skipped: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    notes: &'a [String],
    diagnostics: Vec<Message<'a>>,
}

/// A diagnostic.
#[derive(Serialize)]
pub struct Message<'a> {
    rule: &'a str,
    severity: &'a str,
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    related: Vec<Label<'a>>,
    help: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Label<'a> {
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    text: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
struct Place<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<&'a str>,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

impl<'a> Message<'a> {
    /// A place has a `path` unless it is in the file `own`.
    pub fn new(diagnostic: &'a Diagnostic<Location>, own: Option<&File>) -> Self {
        let place = |place: &'a Location| {
            let (Position { line, column }, end) = (place.start(), place.end());
            let path = (Some(&*place.file) != own).then_some(&*place.file.name);
            Place { path, line, column, end_line: end.line, end_column: end.column }
        };
        let Diagnostic { rule, severity, message, span, related, help, fix } = diagnostic;
        let related =
            related.iter().map(|label| Label { message: &label.message, place: place(&label.span) }).collect();
        let fix = fix.as_ref().map(|fix| Fix {
            title: &fix.title,
            edits: fix.edits.iter().map(|(span, text)| Edit { text, place: place(span) }).collect(),
        });
        Self { rule: rule.name(), severity: severity.name(), message, place: place(span), related, help, fix }
    }
}

impl<'a> Report<'a> {
    /// A place has a `path` unless it is in the shader's own file.
    pub fn new(shader: &'a Shader) -> Self {
        let (file, start) = (&shader.location.file, shader.is_embedded.then(|| shader.location.start()));
        Self {
            path: &file.name,
            line: start.map(|start| start.line),
            column: start.map(|start| start.column),
            valid: (shader.verdict != Verdict::Skipped).then_some(shader.verdict == Verdict::Valid),
            library: shader.is_library,
            skipped: shader.verdict == Verdict::Skipped,
            notes: &shader.notes,
            diagnostics: shader.diagnostics.iter().map(|diagnostic| Message::new(diagnostic, Some(file))).collect(),
        }
    }
}
