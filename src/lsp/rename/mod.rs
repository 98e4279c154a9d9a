//! `textDocument/rename`. A rename is complete and changes no meaning, or it is refused with the reason.

mod obstacles;
mod raw;
mod trial;

use super::protocol::{Answer, Failure, field, range, text_edit};
use super::references::{Family, key, survey};
use super::view::View;
use super::workspace::Workspace;
use crate::index::{Occurrence, Symbol};
use crate::language::keyword::Meaning;
use crate::project::is_in_package;
use crate::tree::{Name, Names};
use crate::{Location, Origin, Version};
use lsp_server::ErrorCode;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Refuses at once what can be refused without the new name.
pub fn prepare(workspace: &Workspace, params: &Value) -> Answer {
    let (view, name) = target(workspace, params)?;
    Ok(range(&view.locate(name.span)))
}

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (new, (view, name)) = (field::<&str>(params, "/newName")?, target(workspace, params)?);
    let old = view.map.text(name.span);
    let refuse = |reason: String| refusal(old, &reason);
    check_new_name(new).map_err(refuse)?;
    let (files, gap) = survey(workspace, workspace.document(params)?, &[old, new, &view.index.tree[name.name]]);
    let family = Family::around(&files, &view.locate(name.span), &view.index.tree[name.name]);
    let places: BTreeMap<_, _> = family.members.iter().map(|member| (key(&member.place), &member.place)).collect();
    let places: Vec<_> = places.into_values().collect();
    if old != new {
        obstacles::check(&files, gap, &family, old, new).map_err(refuse)?;
        trial::check(workspace, &files, &places, new).map_err(refuse)?;
    }
    let mut changes = BTreeMap::<_, Vec<_>>::new();
    for place in places {
        let uri = place.file.path.as_deref().map(|path| workspace.uri_of(path));
        uri.into_iter().for_each(|uri| changes.entry(uri).or_default().push(text_edit(place, new)));
    }
    Ok(json!({ "changes": changes }))
}

fn refusal(name: &str, reason: &str) -> Failure {
    Failure::new(ErrorCode::RequestFailed, format!("cannot rename `{name}`: {reason}"))
}

fn target<'a>(workspace: &'a Workspace, params: &Value) -> Result<(View<'a>, &'a Occurrence), Failure> {
    let (document, offset) = workspace.cursor(params)?;
    let nothing = || Failure::new(ErrorCode::RequestFailed, "there is no name here that the shader declares");
    let &(view, name) = workspace.names_at(document, offset).first().ok_or_else(nothing)?;
    let reason = match (name.symbol, view.index.definition(name)) {
        (Symbol::Callee(_), _) => Some("this call fits no function".into()),
        (Symbol::Macro(_), None) => Some("the shader does not define it".into()),
        (Symbol::Selection(_), _) => Some("it is no field of a struct".into()),
        (_, None) => Some("it is built in".into()),
        (Symbol::Function(_), _) if name.name == Name::MAIN => Some("it is the entry point".into()),
        (_, Some(span)) => why_fixed(&view.locate(span)),
    };
    reason.map_or(Ok((view, name)), |reason| Err(refusal(view.map.text(name.span), &reason)))
}

/// Why the text at a place is not the author's to change.
fn why_fixed(place: &Location) -> Option<String> {
    match &place.file.path {
        Some(path) if is_in_package(path) => Some(format!("a package has it, at {}", at(place))),
        path if path.is_none() || place.origin == Origin::Preset => {
            Some(format!("the preset or the configuration has it, in {}", place.file.name))
        }
        _ => (!place.is_verbatim).then(|| format!("the text at {} only stands for it", at(place))),
    }
}

fn at(place: &Location) -> String {
    let name = place.file.path.as_deref().and_then(|path| path.file_name());
    format!("{}:{}", name.map_or(place.file.name.as_str().into(), |name| name.to_string_lossy()), place.start().line)
}

/// Names that are reserved by their form are left to the trial.
fn check_new_name(text: &str) -> Result<(), String> {
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_word || !text.starts_with(|first: char| !first.is_ascii_digit()) {
        return Err(format!("`{text}` is not a name"));
    }
    let name = Names::new().intern(text);
    if Version::ALL.iter().any(|&version| name.meaning(version) != Meaning::Name) {
        Err(format!("`{text}` is a reserved word"))
    } else if name.builtin().is_some() || name == Name::MAIN {
        Err(format!("`{text}` is built in"))
    } else {
        Ok(())
    }
}
