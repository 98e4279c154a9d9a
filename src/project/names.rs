//! What the name of a file or of a variable says about the shader in it.

use crate::Stage;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Knows `a.vert`, `a.fs`, `a.fragment.glsl`, `a_vs.glsl` and the like.
pub fn stage_of(path: &Path) -> Option<Stage> {
    let (stem, extension) = path.file_name()?.to_str()?.rsplit_once('.')?;
    stage_word(if is_plain(extension.as_ref()) { stem.rsplit(['.', '_', '-']).next()? } else { extension })
}

/// Whether an extension says that a file is GLSL, and not for which stage.
fn is_plain(extension: &OsStr) -> bool {
    extension.eq_ignore_ascii_case("glsl") || extension.eq_ignore_ascii_case("essl")
}

pub fn is_glsl(path: &Path) -> bool {
    path.extension().is_some_and(is_plain) || stage_of(path).is_some()
}

/// The stage that a word anywhere in a name suggests, as in `skyVS` or `vertexShaderSource`. The last one counts.
pub fn hint_in(name: &str) -> Option<Stage> {
    let (mut words, mut before) = (String::new(), ' ');
    for character in name.chars() {
        if character.is_ascii_uppercase() && before.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(character);
        before = character;
    }
    words.rsplit(|character: char| !character.is_ascii_alphabetic()).find_map(stage_word)
}

/// The name that the other stage's file would have: `a.vert` for `a.frag`, `sky_fs.glsl` for `sky_vs.glsl`.
pub fn partner(path: &Path) -> Option<PathBuf> {
    let stage = stage_of(path)?;
    let name = path.file_name()?.to_str()?;
    let lower = name.to_ascii_lowercase();
    let end = lower.strip_suffix(".glsl").or(lower.strip_suffix(".essl")).unwrap_or(&lower).len();
    let orient = |(vertex, fragment)| if stage == Stage::Vertex { (vertex, fragment) } else { (fragment, vertex) };
    let (own, other): (&str, &str) = WORDS.into_iter().map(orient).find(|(own, _)| lower[..end].ends_with(own))?;
    let (start, mut other) = (end - own.len(), other.to_owned());
    // `VERT` goes with `FRAG`, and `Vertex` with `Fragment`.
    let capitals = name[start..end].bytes().take_while(u8::is_ascii_uppercase).count();
    let capitals = if capitals == own.len() { other.len() } else { capitals.min(1) };
    other[..capitals].make_ascii_uppercase();
    Some(path.with_file_name([&name[..start], &other, &name[end..]].concat()))
}

const WORDS: [(&str, &str); 5] =
    [("vert", "frag"), ("vertex", "fragment"), ("vs", "fs"), ("vsh", "fsh"), ("glslv", "glslf")];

fn stage_word(word: &str) -> Option<Stage> {
    let is = |other: &str| word.eq_ignore_ascii_case(other);
    let &(vertex, _) = WORDS.iter().find(|&&(vertex, fragment)| is(vertex) || is(fragment))?;
    Some(if is(vertex) { Stage::Vertex } else { Stage::Fragment })
}

pub fn is_in_package(path: &Path) -> bool {
    path.iter().any(|folder| folder == "node_modules")
}

/// Whether a text that has not been parsed seems to declare `main`.
pub fn mentions_main(text: &str) -> bool {
    text.match_indices("main").any(|(at, word)| {
        let is_in_comment =
            |before: &str| ["//", " *"].iter().any(|mark| before.trim_end_matches([' ', '\t']).ends_with(mark));
        text[..at].trim_end().strip_suffix("void").is_some_and(|before| !is_in_comment(before))
            && text[at + word.len()..].trim_start().starts_with('(')
    })
}
