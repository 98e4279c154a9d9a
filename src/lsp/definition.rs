//! `textDocument/definition`: where a name is defined in each variant, or the file that an `#include` brings in.

use super::protocol::Answer;
use super::workspace::Workspace;
use serde_json::Value;

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let names = workspace.names_at(document, offset).into_iter();
    let defined = names.filter_map(|(view, name)| Some(view.locate(view.index.definition(name)?)));
    let included = workspace.views_at(document, offset).into_iter().filter_map(|(view, at)| {
        let mut pieces = view.map.pieces().iter();
        let piece = pieces.find(|piece| piece.included_at.is_some_and(|line| (line.start..=line.end).contains(&at)))?;
        Some(piece.source.locate(0..0, piece.origin))
    });
    let mut locations = Vec::new();
    for location in defined.chain(included).filter_map(|place| workspace.location(&place)) {
        if !locations.contains(&location) {
            locations.push(location);
        }
    }
    Ok(locations.into())
}
