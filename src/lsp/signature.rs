//! `textDocument/signatureHelp`: the overloads of the innermost call that is open at the cursor.

use super::describe::Signature;
use super::protocol::Answer;
use super::view::View;
use super::words::Context;
use super::workspace::Workspace;
use serde_json::{Value, json};

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    Ok(workspace.views_at(document, offset).into_iter().find_map(|(view, address)| help(view, address)).into())
}

fn help(view: View, address: u32) -> Option<Value> {
    Context::at(view, address).open.iter().rev().find_map(|open| {
        let callee = open.callee?;
        let signatures = Some(view.signatures(callee.text, callee.span.start)).filter(|all| !all.is_empty())?;
        let resolved = view.name_at(callee.span.start).map(|name| name.symbol);
        let fitting = || signatures.iter().position(|own| own.parameters.len() > open.commas);
        let active = signatures.iter().position(|own| Some(own.symbol) == resolved).or_else(fitting);
        Some(json!({
            "signatures": signatures.iter().map(convert).collect::<Vec<_>>(),
            "activeSignature": active.unwrap_or(0),
            "activeParameter": open.commas,
        }))
    })
}

/// Parameters are given by their offsets, since two may read alike.
fn convert(signature: &Signature) -> Value {
    let mut next = signature.head.len() + "(".len();
    let parameter = |text: &String| {
        let start = next;
        next += text.len() + ", ".len();
        json!({ "label": [start, start + text.len()] })
    };
    json!({ "label": signature.text(), "parameters": signature.parameters.iter().map(parameter).collect::<Vec<_>>() })
}
