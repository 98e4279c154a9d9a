//! Shaders in a page: `<script type="x-shader/…">`, and the templates in its other scripts.

use super::{Unit, in_script};
use crate::project::names::{hint_in, mentions_main};
use crate::{Excerpt, File, Limits, Stage};
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer, naive_next_state};
use std::ops::Range;
use std::sync::Arc;

pub fn units(file: &Arc<File>, limits: &Limits) -> Vec<Unit> {
    let mut tokens = Tokenizer::new_with_emitter(file.text(), DefaultEmitter::<usize>::new_with_span());
    let (mut units, mut open) = (Vec::new(), None);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) if tag.name == b"script" && is_empty(&tag) => {
                units.extend(script(file, &tag, tag.span.end, limits))
            }
            Token::StartTag(tag) if !is_empty(&tag) => {
                if let Some(state) = naive_next_state(&tag.name) {
                    tokens.set_state(state);
                }
                open = Some(tag).filter(|tag| tag.name == b"script");
            }
            Token::EndTag(end) => {
                units.extend(open.take().iter().flat_map(|tag| script(file, tag, end.span.start, limits)))
            }
            _ => {}
        }
    }
    units.extend(open.iter().flat_map(|tag| script(file, tag, file.text().len(), limits)));
    let scripts = |stage| units.iter().filter(|unit| unit.program.is_none() && unit.stage == Some(stage)).count();
    if scripts(Stage::Vertex) == 1 && scripts(Stage::Fragment) == 1 {
        units.iter_mut().filter(|unit| unit.stage.is_some()).for_each(|unit| _ = unit.program.get_or_insert(0));
    }
    units
}

/// In components and in SVG, `/>` ends an element. HTML ignores it, so a script without a source may still have text.
fn is_empty(tag: &StartTag<usize>) -> bool {
    let has_source = || tag.attributes.keys().any(|name| name.ends_with(b"src") || name.ends_with(b"href"));
    tag.self_closing && (tag.name != b"script" || has_source())
}

fn script(file: &Arc<File>, tag: &StartTag<usize>, end: usize, limits: &Limits) -> Vec<Unit> {
    let attribute = |name: &str| {
        tag.attributes.get(name.as_bytes()).map_or(String::new(), |value| String::from_utf8_lossy(value).trim().into())
    };
    let (kind, range) = (attribute("type").to_ascii_lowercase(), tag.span.end..end);
    if kind.starts_with("x-shader") || kind.contains("glsl") {
        if file.text()[range.clone()].trim().is_empty() && !attribute("src").is_empty() {
            let reason = "its text is in another file: check that one";
            return vec![Unit::blocked(file, tag.span.start..tag.span.end, reason)];
        }
        vec![shader(file, range, hint_in(&kind), hint_in(&attribute("id")))]
    } else if kind.is_empty() || ["script", "module", "babel", "jsx"].iter().any(|word| kind.contains(word)) {
        let (language, usual) = (attribute("lang"), if kind.contains("typescript") { "ts" } else { "js" });
        in_script(file, range, if language.is_empty() { usual } else { &language }, limits)
    } else if mentions_main(&file.text()[range]) {
        let reason = "this script declares `main`, but its type is not `x-shader/x-vertex` or `x-shader/x-fragment`";
        vec![Unit::blocked(file, tag.span.start..tag.span.end, reason)]
    } else {
        Vec::new()
    }
}

/// Pages trim the text, so that `#version` can have a line of its own after the tag.
fn shader(file: &Arc<File>, range: Range<usize>, stage: Option<Stage>, hint: Option<Stage>) -> Unit {
    let text = &file.text()[range.clone()];
    let start =
        if text.trim_start().starts_with("#version") { range.end - text.trim_start().len() } else { range.start };
    let mut excerpt = Excerpt::at(start);
    excerpt.copy(&file.clone().into(), start..range.end);
    Unit { stage, hint, may_get_defines: true, ..Unit::embedded(excerpt.finish(file), range) }
}
