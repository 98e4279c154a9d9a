//! Diagnostics as text for people. No character of a shader or of its name can steer the terminal.
//!
//! ```
//! use essl::{File, Options, Source, SourceMap, Stage, render};
//!
//! let file = File::new("a.vert", None, "void main() { break; }");
//! let checked = essl::validate(file.text(), &Options::new(Stage::Vertex));
//! let map = SourceMap::from(Source::from(file));
//! let diagnostic = checked.diagnostics()[0].map(|&span| map.locate(span));
//! assert!(render::short(&diagnostic).starts_with("a.vert:1:15: error[invalid-jump]"));
//! ```

use crate::{Diagnostic, File, Location, Position, Severity};
use codespan_reporting::diagnostic as codespan;
use codespan_reporting::files::{self, Files};
use codespan_reporting::term::termcolor::{Buffer, ColorSpec, WriteColor};
use codespan_reporting::term::{self, Config};
use std::io::{self, Write};
use std::ops::Range;

/// An excerpt of a longer line, as in minified code, would bury the message.
const LONGEST_EXCERPT: usize = 400;

/// One line, as compilers print it: `a.frag:2:26: error[type-mismatch]: …`.
pub fn short(diagnostic: &Diagnostic<Location>) -> String {
    let Diagnostic { span, severity, rule, message, .. } = diagnostic;
    line(span, format_args!("{}[{rule}]: {message}", severity.name()))
}

/// The message with excerpts of the source, its labels and its help. `color` adds ANSI escapes.
pub fn human(diagnostic: &Diagnostic<Location>, color: bool) -> String {
    let places = || std::iter::once(&diagnostic.span).chain(diagnostic.related.iter().map(|label| &label.span));
    let notes = diagnostic.help.iter().map(|help| format!("help: {help}"));
    if !places().all(is_on_short_lines) {
        let labels = diagnostic.related.iter().map(|label| format!("  = {}", line(&label.span, &label.message)));
        let notes = notes.map(|note| format!("  = {}\n", printable(&note)));
        return std::iter::once(short(diagnostic)).chain(labels).chain(notes).collect();
    }
    let files = Shown(places().map(|place| &*place.file).collect());
    let id = |place: &Location| files.0.iter().position(|&file| *file == *place.file).unwrap_or_default();
    let severity = match diagnostic.severity {
        Severity::Error => codespan::Severity::Error,
        Severity::Warning => codespan::Severity::Warning,
    };
    let related = diagnostic.related.iter().map(|label| {
        codespan::Label::secondary(id(&label.span), label.span.range.clone()).with_message(&label.message)
    });
    let report = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.rule)
        .with_message(one_line(&diagnostic.message))
        .with_label(codespan::Label::primary(0, diagnostic.span.range.clone()))
        .with_labels_iter(related)
        .with_notes_iter(notes);
    let mut out = Printable(if color { Buffer::ansi() } else { Buffer::no_color() });
    match term::emit_to_write_style(&mut out, &Config::default(), &files, &report) {
        Ok(()) => String::from_utf8_lossy(out.0.as_slice()).into_owned(),
        Err(_) => short(diagnostic),
    }
}

/// Any text on one line, after its place.
pub(crate) fn line(place: &Location, text: impl std::fmt::Display) -> String {
    let (Position { line, column }, mut whole) = (place.start(), String::with_capacity(256));
    _ = std::fmt::write(&mut whole, format_args!("{}:{line}:{column}: {text}", place.file.name));
    if let std::borrow::Cow::Owned(mended) = one_line(&whole) {
        whole = mended;
    }
    whole + "\n"
}

/// The text with `?` for each character that could steer a terminal or reorder a line.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|character| character == '\r' || is_unprintable(character), "?")
}

/// Likewise, and with a space for each line break.
pub(crate) fn one_line(text: &str) -> std::borrow::Cow<'_, str> {
    // Nearly all text is plain ASCII, which this finds out without a branch for each character.
    match text.bytes().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(&byte)) {
        true => text.into(),
        false => printable(text).replace('\n', " ").into(),
    }
}

pub(crate) fn is_unprintable(character: char) -> bool {
    let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\t' | '\n' | '\r'))
}

fn is_on_short_lines(place: &Location) -> bool {
    let lines = place.file.lines();
    let length = |offset: usize| lines.range(lines.line(offset as u32)).map_or(0, |line| line.len());
    length(place.range.start).max(length(place.range.end)) <= LONGEST_EXCERPT
}

/// Lets colours through, and no other escape.
struct Printable(Buffer);

impl Write for Printable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(printable(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl WriteColor for Printable {
    fn supports_color(&self) -> bool {
        self.0.supports_color()
    }

    fn set_color(&mut self, color: &ColorSpec) -> io::Result<()> {
        self.0.set_color(color)
    }

    fn reset(&mut self) -> io::Result<()> {
        self.0.reset()
    }
}

struct Shown<'a>(Vec<&'a File>);

impl<'a> Files<'a> for Shown<'_> {
    type FileId = usize;
    type Name = String;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<String, files::Error> {
        Ok(one_line(&self.0[id].name).into())
    }

    fn source(&'a self, id: usize) -> Result<&'a str, files::Error> {
        Ok(self.0[id].text())
    }

    fn line_index(&self, id: usize, offset: usize) -> Result<usize, files::Error> {
        Ok(self.0[id].lines().line(offset as u32) - 1)
    }

    fn line_range(&self, id: usize, index: usize) -> Result<Range<usize>, files::Error> {
        self.0[id].lines().range(index + 1).ok_or(files::Error::LineTooLarge { given: index, max: index })
    }
}
