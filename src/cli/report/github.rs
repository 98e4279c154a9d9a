//! The workflow commands with which GitHub Actions annotates a line.

use crate::render::printable;
use crate::{Diagnostic, Location};

pub fn annotation(diagnostic: &Diagnostic<Location>) -> String {
    let Diagnostic { span, severity, rule, .. } = diagnostic;
    let (start, end) = (span.start(), span.end());
    let file = escape(span.file.name.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    // GitHub takes columns only within one line, and its last column is inside the range.
    let columns = match start.line == end.line {
        true => format!(",col={},endColumn={}", start.column, start.column.max(end.column - 1)),
        false => String::new(),
    };
    let (level, message) = (severity.name(), escape(&super::with_help(diagnostic)));
    format!("::{level} file={file},line={},endLine={}{columns},title={rule}::{message}\n", start.line, end.line)
}

fn escape(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}
