//! Finds names in a file without checking it: in all of a shader file, and in a script's strings that look like code.

use crate::lsp::words::{Word, words_of};
use crate::project::is_host;
use crate::{File, Location, Origin};
use std::ops::Range;
use std::sync::Arc;

pub struct Mention<'a> {
    pub name: &'a str,
    pub place: Location,
    pub is_in_macro: bool,
}

pub fn mentions<'a>(file: &Arc<File>, names: &[&'a str]) -> Vec<Mention<'a>> {
    let (text, mut found) = (file.text(), Vec::new());
    let is_script = file.path.as_deref().is_some_and(is_host);
    for stretch in if is_script { code_strings(text) } else { Vec::from_iter(Some(0..text.len())) } {
        // An escape must not run into the name after it. No offset changes.
        let code = text[stretch.clone()].replace("\\n", " \n").replace("\\t", "  ");
        found.extend(words_of(&code, stretch.start as u32).filter(Word::is_code).filter_map(|word| {
            let name = names.iter().find(|&&name| name == word.text)?;
            let place = place(file, word.span.start as usize);
            Some(Mention { name, place, is_in_macro: word.directive == Some("define") })
        }));
    }
    found
}

pub fn place(file: &Arc<File>, start: usize) -> Location {
    Location { file: file.clone(), range: start..start, origin: Origin::Own, is_verbatim: true }
}

/// The text of the strings and templates that have a statement or a macro, as a path or a message seldom does.
/// It takes a page or a script that does not parse as well, so it knows only quotes, braces and comments.
fn code_strings(text: &str) -> Vec<Range<usize>> {
    let is_code = |stretch: &Range<usize>| [";", "#define"].iter().any(|sign| text[stretch.clone()].contains(sign));
    let (bytes, mut at, mut found) = (text.as_bytes(), 0, Vec::new());
    // For each open brace, the stretches so far of the template that it interrupts.
    let mut braces = Vec::<Vec<Range<usize>>>::new();
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        let mut stretches = if byte == b'}' { braces.pop().unwrap_or_default() } else { Vec::new() };
        match (byte, bytes.get(at)) {
            (b'\\', _) => at += 1,
            (b'/', Some(b'/')) => at = next(bytes, at, &[b"\n", b"\r"]),
            (b'/', Some(b'*')) => at = text[at..].find("*/").map_or(at, |distance| at + distance + 2),
            (b'{', _) => braces.push(Vec::new()),
            (b'"' | b'\'', _) => {
                let end = next(bytes, at, &[&[byte], b"\n"]);
                // A lone quote is in prose or in a regular expression.
                if bytes.get(end) == Some(&byte) {
                    found.extend(Some(at..end).filter(is_code));
                    at = end + 1;
                }
            }
            _ if byte == b'`' || !stretches.is_empty() => {
                let end = next(bytes, at, &[b"`", b"${"]);
                stretches.push(at..end);
                at = end + 1;
                if bytes.get(end) == Some(&b'$') {
                    braces.push(stretches);
                    at += 1;
                } else if stretches.iter().any(is_code) {
                    found.extend(stretches);
                }
            }
            _ => {}
        }
    }
    found
}

/// Where the first of some marks is that no backslash escapes, or else the end.
fn next(bytes: &[u8], mut at: usize, marks: &[&[u8]]) -> usize {
    while at < bytes.len() && !marks.iter().any(|mark| bytes[at..].starts_with(mark)) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at.min(bytes.len())
}
