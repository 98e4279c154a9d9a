//! Diagnostics as text for people, for editors and for programs.

use super::arguments::Format;
use super::input::Shader;
use crate::{Diagnostic, Lines, Position, Severity, Span};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::{self, termcolor::Buffer};
use serde::Serialize;
use std::io::{IsTerminal, Write};
use std::ops::Range;

/// An excerpt of a longer line, as in minified code, would bury the message.
const LONGEST_EXCERPT: usize = 400;

pub struct Renderer {
    format: Format,
    color: bool,
}

impl Renderer {
    pub fn new(format: Format, stream: &impl IsTerminal) -> Self {
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        Self { format, color: format == Format::Human && stream.is_terminal() && !is_set("NO_COLOR") }
    }

    pub fn human(stream: &impl IsTerminal) -> Self {
        Self::new(Format::Human, stream)
    }

    pub fn render(&self, shader: &Shader, valid: bool, diagnostics: &[Diagnostic]) -> Vec<u8> {
        if diagnostics.is_empty() && self.format != Format::Json {
            return Vec::new();
        }
        let mut out = if self.color { Buffer::ansi() } else { Buffer::no_color() };
        let text = if diagnostics.is_empty() { "" } else { &shader.text };
        let written = match self.format {
            Format::Json => json(&mut out, &shader.name, valid, diagnostics, &Lines::new(text)),
            Format::Short => {
                let (name, lines) = (printable(&shader.name), Lines::new(text));
                diagnostics.iter().try_for_each(|diagnostic| short(&mut out, &name, diagnostic, &lines))
            }
            Format::Human => {
                let text = printable(text);
                let file = File { name: printable(&shader.name), lines: Lines::new(&text), text: &text };
                diagnostics.iter().try_for_each(|diagnostic| human(&mut out, &file, diagnostic))
            }
        };
        written.expect("spans lie in the text, and writing to memory cannot fail");
        out.into_inner()
    }
}

/// Whether a character could steer a terminal or reorder a line.
fn is_unprintable(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\t' | '\n' | '\r'))
}

/// Blanks out unprintable characters. Each keeps its length, so spans still fit.
pub fn printable(text: &str) -> String {
    let replace = |character: char| match character.len_utf8() {
        _ if !is_unprintable(character) => character,
        1 => '?',
        2 => '¿',
        _ => '\u{fffd}',
    };
    // A carriage return on its own ends a line in GLSL ES, and would overprint one in a terminal.
    let mut characters = text.chars().peekable();
    std::iter::from_fn(|| {
        characters
            .next()
            .map(|next| if next == '\r' && characters.peek() != Some(&'\n') { '\n' } else { replace(next) })
    })
    .collect()
}

fn short(out: &mut Buffer, name: &str, diagnostic: &Diagnostic, lines: &Lines) -> std::io::Result<()> {
    let Position { line, column } = lines.position(diagnostic.span.start);
    let text =
        format!("{name}:{line}:{column}: {}[{}]: {}", diagnostic.severity.name(), diagnostic.rule, diagnostic.message);
    writeln!(out, "{}", printable(&text).replace(['\n', '\r'], " "))
}

fn human(out: &mut Buffer, file: &File, diagnostic: &Diagnostic) -> std::io::Result<()> {
    let fits = |span: Span| {
        let length = |offset| file.lines.range(file.lines.line(offset)).map_or(0, |line| line.len());
        length(span.start).max(length(span.end)) <= LONGEST_EXCERPT
    };
    let notes = diagnostic.help.iter().map(|help| format!("help: {}", printable(help)));
    if !fits(diagnostic.span) || !diagnostic.related.iter().all(|label| fits(label.span)) {
        short(out, &file.name, diagnostic, &file.lines)?;
        for label in &diagnostic.related {
            let Position { line, column } = file.lines.position(label.span.start);
            writeln!(out, "  = {line}:{column}: {}", label.message)?;
        }
        return notes.into_iter().try_for_each(|note| writeln!(out, "  = {note}"));
    }
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let related = diagnostic
        .related
        .iter()
        .map(|label| codespan::Label::secondary((), label.span.range()).with_message(&label.message));
    let report = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.rule)
        .with_message(printable(&diagnostic.message))
        .with_label(codespan::Label::primary((), diagnostic.span.range()))
        .with_labels_iter(related)
        .with_notes_iter(notes);
    term::emit_to_write_style(out, &term::Config::default(), file, &report).map_err(std::io::Error::other)
}

struct File<'a> {
    name: String,
    text: &'a str,
    lines: Lines<'a>,
}

impl<'a> Files<'a> for File<'_> {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(&self.name)
    }

    fn source(&'a self, (): ()) -> Result<&'a str, files::Error> {
        Ok(self.text)
    }

    fn line_index(&self, (): (), offset: usize) -> Result<usize, files::Error> {
        Ok(self.lines.line(offset as u32) - 1)
    }

    fn line_range(&self, (): (), index: usize) -> Result<Range<usize>, files::Error> {
        self.lines.range(index + 1).ok_or(files::Error::LineTooLarge { given: index, max: index })
    }
}

#[derive(Serialize)]
struct JsonReport<'a> {
    path: &'a str,
    valid: bool,
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

#[derive(Serialize)]
struct JsonDiagnostic<'a> {
    rule: &'a str,
    severity: &'a str,
    #[serde(flatten)]
    label: JsonLabel<'a>,
    related: Vec<JsonLabel<'a>>,
    help: &'a [String],
}

#[derive(Serialize)]
struct JsonLabel<'a> {
    message: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

fn json<'a>(
    out: &mut Buffer,
    path: &str,
    valid: bool,
    diagnostics: &'a [Diagnostic],
    lines: &Lines,
) -> std::io::Result<()> {
    let label = |message: &'a str, span: Span| {
        let (Position { line, column }, end) = (lines.position(span.start), lines.position(span.end));
        JsonLabel { message, line, column, end_line: end.line, end_column: end.column }
    };
    let diagnostics = diagnostics.iter().map(|diagnostic| JsonDiagnostic {
        rule: diagnostic.rule.name(),
        severity: diagnostic.severity.name(),
        label: label(&diagnostic.message, diagnostic.span),
        related: diagnostic.related.iter().map(|related| label(&related.message, related.span)).collect(),
        help: &diagnostic.help,
    });
    let text = serde_json::to_string(&JsonReport { path, valid, diagnostics: diagnostics.collect() })?;
    // JSON itself escapes only the controls below the space.
    let mut written = 0;
    for (at, character) in text.char_indices().filter(|&(_, character)| is_unprintable(character)) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
        written = at + character.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}
