//! Makes the rename in a copy of the files, and asks the checker whether everything still means what it did.

use super::at;
use crate::lsp::buffers::{Buffers, Overlay};
use crate::lsp::references::Surveyed;
use crate::lsp::view::{View, views};
use crate::lsp::workspace::Workspace;
use crate::project::Shader;
use crate::{Diagnostic, Location, Severity};
use std::collections::HashMap;

/// `places` are in order, file by file.
pub fn check(workspace: &Workspace, files: &[Surveyed], places: &[&Location], new: &str) -> Result<(), String> {
    let copy = Buffers::over(Overlay::new(&workspace.buffers));
    for group in places.chunk_by(|a, b| a.file == b.file) {
        let (file, mut text, mut copied) = (&group[0].file, String::new(), 0);
        for place in group {
            text.extend([&file.text()[copied..place.range.start], new]);
            copied = place.range.end;
        }
        file.path.iter().for_each(|path| _ = copy.set(path, &[&text, &file.text()[copied..]].concat()));
    }
    let project = Overlay::new(&copy).project();
    files.iter().filter(|surveyed| surveyed.outcome.is_ok()).try_for_each(|surveyed| {
        let after = surveyed.file.path.as_deref().map_or(Ok(Vec::new()), |path| project.check(path))?;
        if let Some(error) = new_error(surveyed.shaders(), &after) {
            return Err(format!("that would be an error at {}: {}", at(&error.span), error.message));
        }
        let changed =
            views(surveyed.shaders()).zip(views(&after)).find_map(|(before, after)| difference(before, after));
        changed.map_or(Ok(()), |place| Err(format!("`{new}` would mean something else at {}", at(&place))))
    })
}

/// A rename moves no line, but it may change a message.
fn new_error<'a>(before: &'a [Shader], after: &'a [Shader]) -> Option<&'a Diagnostic<Location>> {
    let errors = |shaders: &'a [Shader]| {
        shaders.iter().flat_map(|shader| &shader.diagnostics).filter(|found| found.severity == Severity::Error)
    };
    let key = |error: &'a Diagnostic<Location>| (error.rule, &error.span.file, error.span.start().line);
    errors(after).find(|error| !errors(before).any(|old| key(old) == key(error)))
}

/// The first name that does not go with the same names as before.
fn difference(before: View, after: View) -> Option<Location> {
    let firsts = |view: View| {
        let mut firsts = HashMap::new();
        let occurrences = view.index.occurrences.iter().enumerate();
        occurrences.map(|(index, own)| *firsts.entry(own.symbol).or_insert(index)).collect::<Vec<_>>()
    };
    let (old, new) = (firsts(before), firsts(after));
    let index = (0..old.len().max(new.len())).find(|&index| old.get(index) != new.get(index))?;
    let view = if old.len() < new.len() { after } else { before };
    Some(view.locate(view.index.occurrences[index].span))
}
