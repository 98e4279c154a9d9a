//! `textDocument/documentSymbol`: the macros, globals, structs, blocks and functions of a file.

use super::protocol::{Answer, range, range_in};
use super::view::{View, views};
use super::workspace::Workspace;
use crate::index::Symbol;
use crate::tree::{Name, Storage};
use crate::{File, Span};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The protocol's `SymbolKind`.
#[derive(Clone, Copy)]
enum Icon {
    Field = 8,
    Interface = 11,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Struct = 23,
}

struct Entry {
    name: Name,
    span: Span,
    /// The address at which its body or its last member ends.
    end: u32,
    icon: Icon,
    detail: Option<String>,
    children: Vec<Entry>,
}

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, mut symbols) = (workspace.document(params)?, BTreeMap::new());
    for view in views(document.shaders()) {
        for entry in entries(view) {
            let place = view.locate(entry.span);
            if *place.file == *document.file {
                let key = (place.range.start, &view.index.tree[entry.name]);
                symbols.entry(key).or_insert_with(|| convert(view, &entry, &document.file));
            }
        }
    }
    Ok(symbols.into_values().collect())
}

impl Entry {
    fn new(name: Name, span: Span, icon: Icon, detail: Option<String>) -> Self {
        Self { name, span, end: span.end, icon, detail, children: Vec::new() }
    }
}

fn entries(view: View<'_>) -> impl Iterator<Item = Entry> {
    let (index, tree) = (view.index, &view.index.tree);
    let declared = index.bindings.iter().filter(|binding| !binding.is_local).filter_map(move |binding| {
        let entry = |span, icon| Entry::new(binding.name, span, icon, view.describe(binding.symbol));
        Some(match binding.symbol {
            Symbol::Function(id) => {
                let (span, ends) = (tree[id].span, &index.body_ends);
                let brace = tree[id].body.and(ends.get(ends.partition_point(|&end| end < span.start)));
                Entry { end: brace.map_or(span.end, |at| at.saturating_add(1)), ..entry(span, Icon::Function) }
            }
            Symbol::Struct(id) => {
                let fields = tree[id].fields.iter();
                let children = fields.map(|own| Entry::new(own.name, own.span, Icon::Field, Some(view.field(own))));
                let icon = if tree[id].is_block { Icon::Interface } else { Icon::Struct };
                let end = tree[id].fields.last().map_or(tree[id].span, |last| last.span).end;
                Entry { end, children: children.collect(), ..entry(tree[id].span, icon) }
            }
            Symbol::Variable(id) => match tree[id].storage {
                Storage::BlockMember => return None,
                Storage::Const => entry(tree[id].span, Icon::Constant),
                _ => entry(tree[id].span, Icon::Variable),
            },
            _ => return None,
        })
    });
    declared.chain(index.macros.iter().map(|own| Entry::new(own.name.name(), own.name.span, Icon::Constant, None)))
}

fn convert(view: View, entry: &Entry, file: &File) -> Value {
    let (name, last) = (view.locate(entry.span), view.locate(Span { start: entry.end, end: entry.end }));
    let end = if *last.file == *file { last.range.end.max(name.range.end) } else { name.range.end };
    let children = entry.children.iter().filter(|child| *view.locate(child.span).file == *file);
    json!({
        "name": &view.index.tree[entry.name],
        "detail": entry.detail.as_deref().unwrap_or_default(),
        "kind": entry.icon as u8,
        "range": range_in(file, &(name.range.start..end)),
        "selectionRange": range(&name),
        "children": children.map(|child| convert(view, child, file)).collect::<Vec<_>>(),
    })
}
