//! `textDocument/codeAction`: the fixes that `essl check --fix` would make.

use super::diagnostics;
use super::protocol::{Answer, Position, field, text_edit};
use super::workspace::Workspace;
use crate::project::{agreed_edits, line_end};
use crate::{Diagnostic, Location};
use serde_json::{Value, json};
use std::collections::HashSet;

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let document = workspace.document(params)?;
    let offset = |pointer| field::<Position>(params, pointer).map(|position| position.offset_in(&document.file));
    let (start, end) = (offset("/range/start")?, offset("/range/end")?);
    let kinds = params["context"]["only"].as_array();
    let is_wanted = kinds.is_none_or(|kinds| kinds.iter().any(|kind| kind == "quickfix"));
    let (line_end, mut seen) = (line_end(document.file.text().as_bytes()), HashSet::new());
    let agreed: HashSet<_> = agreed_edits(document.shaders()).into_iter().collect();
    let action = |diagnostic: &Diagnostic<Location>| {
        let (fix, place) = (diagnostic.fix.as_ref()?, &diagnostic.span);
        let is_here = *place.file == *document.file && place.range.start <= end && start <= place.range.end;
        let edits = fix.edits.iter().map(|(place, text)| text_edit(place, &text.replace('\n', line_end)));
        let is_agreed = |(place, text): &(Location, String)| agreed.contains(&(place.range.clone(), text.clone()));
        (is_wanted && is_here && fix.edits.iter().all(is_agreed) && seen.insert(diagnostic.key())).then(|| {
            json!({
                "title": fix.title,
                "kind": "quickfix",
                "isPreferred": true,
                "diagnostics": [diagnostics::convert(workspace, diagnostic)],
                "edit": { "changes": { &document.uri: edits.collect::<Vec<_>>() } },
            })
        })
    };
    Ok(document.shaders().iter().flat_map(|shader| &shader.diagnostics).filter_map(action).collect())
}
