//! `textDocument/hover`: a name's declaration, with its precision, its value and the comment above it.

use super::protocol::{Answer, code_block, range};
use super::view::View;
use super::workspace::Workspace;
use crate::Location;
use crate::index::{Occurrence, Symbol};
use crate::tree::Type;
use serde_json::{Value, json};

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let hover = |(view, name): (View, &Occurrence)| {
        let defined = view.index.definition(name).map(|span| view.locate(span));
        let is_parameter = matches!(name.symbol, Symbol::MacroParameter(_));
        let mut lines = defined.as_ref().filter(|_| !is_parameter).map(comment_above).unwrap_or_default();
        let declaration = declaration(view, name).filter(|text| !text.is_empty())?;
        lines.push(&declaration);
        let contents = json!({ "kind": "markdown", "value": code_block(&lines.join("\n")) });
        Some(json!({ "contents": contents, "range": range(&view.locate(name.span)) }))
    };
    Ok(workspace.names_at(document, offset).into_iter().find_map(hover).into())
}

fn declaration(view: View, name: &Occurrence) -> Option<String> {
    let (tree, text) = (&view.index.tree, &view.index.tree[name.name]);
    Some(match name.symbol {
        Symbol::Struct(id) => {
            let fields: String = tree[id].fields.iter().map(|field| format!("    {};\n", view.field(field))).collect();
            format!("{} {{\n{fields}}}", view.describe(name.symbol)?)
        }
        Symbol::Builtin(builtin, key) => {
            let chosen = builtin.overloads().iter().find(|overload| overload.key == key)?;
            let others = view.overloads(builtin).filter(|overload| overload.key != key);
            let others: String = others.map(|other| format!("\n{}", view.builtin(builtin, other).text())).collect();
            let heading = if others.is_empty() { "" } else { "\n\n// Other overloads" };
            format!("{}{heading}{others}", view.builtin(builtin, chosen).text())
        }
        Symbol::Callee(_) => {
            view.signatures(text, name.site.start).iter().map(|own| own.text()).collect::<Vec<_>>().join("\n")
        }
        Symbol::Selection(Type::Basic(shape)) if shape.is_vector() && text.len() <= 4 => {
            format!("{} {text}", tree.type_name(Type::vector(shape.scalar, text.len() as u8)))
        }
        Symbol::Macro(_) => view.macro_text(view.index.macro_of(name)?),
        Symbol::MacroParameter(_) => format!("{text} // a parameter of the macro"),
        symbol => view.describe(symbol)?,
    })
}

/// The lines of `//` comment just above a name, unless it is inside brackets that open on its line.
fn comment_above(place: &Location) -> Vec<&str> {
    let (text, lines) = (place.file.text(), place.file.lines());
    let line = lines.line(place.range.start as u32);
    let before = lines.range(line).and_then(|range| text.get(range.start..place.range.start)).unwrap_or_default();
    let is_nested = before.contains('{') || before.matches('(').count() > before.matches(')').count();
    let above = (1..line).rev().filter_map(|line| Some(text[lines.range(line)?].trim()));
    let mut comment: Vec<_> = above.take_while(|line| !is_nested && line.starts_with("//")).collect();
    comment.reverse();
    comment
}
