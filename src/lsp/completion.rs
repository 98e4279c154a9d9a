//! `textDocument/completion`: the names in scope or, after a dot, the members of what is before it.

use super::protocol::Answer;
use super::view::{View, views, views_at};
use super::words::Context;
use super::workspace::{Document, Workspace};
use crate::Version;
use crate::index::Symbol;
use crate::language::keyword::Meaning;
use crate::preprocess::Kind;
use crate::tree::{Name, Storage, Type};
use serde_json::{Value, json};
use std::collections::HashSet;

/// The protocol's `CompletionItemKind`.
#[derive(Clone, Copy)]
enum Icon {
    Method = 2,
    Function = 3,
    Field = 5,
    Variable = 6,
    Keyword = 14,
    Constant = 21,
    Struct = 22,
}

struct Item<'a>(&'a str, Icon, Option<String>);

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let Some(&(view, address)) = workspace.views_at(document, offset).first() else { return Ok(Value::Null) };
    let context = Context::at(view, address);
    Ok(match context.before {
        _ if !context.takes_name => Value::Null,
        Some(word) if word.kind == Kind::Dot => {
            members(view, address).or_else(|| members_once_finished(document, offset, &context)).into()
        }
        _ => convert(in_scope(view, address)),
    })
}

/// The first item of a name hides the others, and the order is kept.
fn convert<'a>(items: impl IntoIterator<Item = Item<'a>>) -> Value {
    let mut seen = HashSet::new();
    let convert = |(rank, Item(label, icon, detail)): (usize, Item)| {
        let mut item = json!({ "label": label, "kind": icon as u8, "sortText": format!("{rank:06}") });
        if let Some(detail) = detail {
            item["detail"] = detail.into();
        }
        item
    };
    items.into_iter().filter(|item| seen.insert(item.0)).enumerate().map(convert).collect()
}

/// The nearest declarations come first, and the language's own words last.
fn in_scope(view: View<'_>, address: u32) -> impl Iterator<Item = Item<'_>> {
    let tree = &view.index.tree;
    let declared = view.index.in_scope(address).filter_map(move |binding| {
        let icon = match binding.symbol {
            Symbol::Function(_) => Icon::Function,
            Symbol::Struct(id) => (!tree[id].is_block).then_some(Icon::Struct)?,
            Symbol::Variable(id) if tree[id].storage == Storage::Const => Icon::Constant,
            _ => Icon::Variable,
        };
        Some(Item(&tree[binding.name], icon, view.describe(binding.symbol)))
    });
    let macros = view.index.macros_at(address);
    let macros = macros.map(move |own| Item(&tree[own.name.name()], Icon::Constant, Some(view.macro_text(own))));
    declared.chain(macros).chain(tree.names.iter().filter_map(move |name| built_in(view, name)))
}

fn built_in(view: View<'_>, name: Name) -> Option<Item<'_>> {
    let (tree, text) = (&view.index.tree, &view.index.tree[name]);
    if let Some(builtin) = name.builtin() {
        let first = view.overloads(builtin).next()?;
        return Some(Item(text, Icon::Function, Some(view.builtin(builtin, first).text())));
    }
    if let Some(variable) = name.builtin_variable() {
        return view.can_use(variable.row().availability).then_some(Item(text, Icon::Variable, None));
    }
    match name.meaning(tree.version) {
        Meaning::Name | Meaning::Reserved => None,
        Meaning::ExtensionQualifier(_, extension) if !tree.extensions.contains(extension) => None,
        _ => Some(Item(text, Icon::Keyword, None)),
    }
}

/// `None` unless the checker got to the name at the address.
fn members(view: View, address: u32) -> Option<Value> {
    let tree = &view.index.tree;
    let base = match view.name_at(address)?.symbol {
        Symbol::Field(id, _) => Type::Struct(id),
        Symbol::Selection(base) => base,
        _ => return None,
    };
    let fields = tree.fields(base).iter().map(|field| Item(&tree[field.name], Icon::Field, Some(view.field(field))));
    let size = base.shape().filter(|shape| shape.is_vector()).map_or(0, |shape| usize::from(shape.rows));
    let swizzles = ["xyzw", "rgba", "stpq"].into_iter().flat_map(|set| {
        let (letters, runs) = ((0..size).map(|at| &set[at..=at]), (2..=size).map(|length| &set[..length]));
        letters.chain(runs).map(|swizzle| Item(swizzle, Icon::Field, None))
    });
    let has_length = base.is_array() && tree.version == Version::Es300;
    let length = has_length.then(|| Item("length", Icon::Method, Some("int length()".into())));
    Some(convert(fields.chain(swizzles).chain(length)))
}

/// A statement that ends at a dot does not parse. So the checker gets a copy in which it has a name there, and an end.
fn members_once_finished(document: &Document, offset: usize, context: &Context) -> Option<Value> {
    let closers: String = context.open.iter().rev().map(|open| open.closer).collect();
    let (before, after) = document.file.text().split_at(offset);
    let shaders = document.check(format!("{before}x{closers};{after}")).ok()?;
    views_at(views(&shaders), &document.path, offset).into_iter().find_map(|(view, address)| members(view, address))
}
