//! Diagnostics in the form that browsers give to `getShaderInfoLog`, which pages parse.

use crate::diagnostic::{Diagnostic, Report};
use crate::options::Options;
use crate::preprocess::preprocess;
use crate::source::{Lines, Span};
use std::fmt::Write;

/// More would not be one token.
const LONGEST_QUOTE: usize = 64;

/// Writes `ERROR: 0:LINE: 'text' : message` for each diagnostic. Unlike [`Lines`], it obeys `#line`.
///
/// `strings` are the parts of the text that was validated. As in `glShaderSource`, each has the next source number,
/// and its lines count from 1.
///
/// ```
/// use essl::{Options, Stage};
///
/// let (source, options) = ("#line 40\nvoid main() { tint; }", Options::new(Stage::Vertex));
/// let log = essl::info_log(&[source], &options, essl::validate(source, &options).diagnostics());
/// assert!(log.starts_with("ERROR: 0:40: 'tint' : "));
/// ```
pub fn info_log(strings: &[&str], options: &Options, diagnostics: &[Diagnostic]) -> String {
    let mut log = String::new();
    if diagnostics.is_empty() {
        return log;
    }
    let source = strings.concat();
    let lines = Lines::new(&source);
    let numbering = numbering(strings, &source, options, &lines);
    // A page shows the line of the first error, so one about the whole shader comes last.
    let (general, placed): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|found| found.span == Span::default());
    for Diagnostic { severity, span, message, help, .. } in placed.into_iter().chain(general) {
        let (_, file, shift) = numbering[numbering.partition_point(|&(offset, ..)| offset <= span.start) - 1];
        let line = lines.line(span.start) as i64 + shift;
        let is_quotable = |text: &&str| text.len() <= LONGEST_QUOTE && !text.contains(['\n', '\r', '\'']);
        let quote = source.get(span.range()).filter(is_quotable).unwrap_or_default();
        let help: String = help.iter().map(|help| format!(" ({help})")).collect();
        // A line break from the shader could forge an entry.
        let text = format!("'{quote}' : {message}{help}").replace(char::is_control, " ");
        _ = writeln!(log, "{}: {file}:{line}: {text}", severity.name().to_uppercase());
    }
    log
}

/// Each offset at which the numbering changes, with the source number and what to add to a line from there on.
fn numbering(strings: &[&str], source: &str, options: &Options, lines: &Lines) -> Vec<(u32, i64, i64)> {
    // Validation keeps no record of `#line`, so that only a shader with a log pays for it.
    let directives =
        preprocess(source, options, &mut Report::new(options.limits.diagnostics as usize)).dialect.renumberings;
    let starts = strings.iter().scan(0, |next, string| Some(std::mem::replace(next, *next + string.len())));
    let mut changes: Vec<_> = starts.skip(1).map(|start| (start as u32, None)).collect();
    changes.extend(directives.into_iter().map(|directive| (directive.end, Some(directive))));
    changes.sort_by_key(|&(offset, _)| offset);

    let (mut numbering, mut file) = (vec![(0, 0, 0)], 0);
    for (offset, directive) in changes {
        let here = lines.line(offset) as i64;
        file = directive.map_or(file + 1, |directive| directive.file.map_or(file, i64::from));
        numbering.push(match directive {
            Some(directive) => (offset.saturating_add(1), file, i64::from(directive.line) - (here + 1)),
            None => (offset, file, 1 - here),
        });
    }
    numbering
}
