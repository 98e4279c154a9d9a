//! What the name of a file or of a variable says about the shader in it.

use crate::Stage;
use std::path::{Path, PathBuf};

/// Knows `a.vert`, `a.fs`, `a.fragment.glsl`, `a_vs.glsl` and the like.
pub fn stage_of(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    stage_word(match name.rsplit_once('.')? {
        (stem, "glsl" | "essl") => stem.rsplit(['.', '_', '-']).next()?,
        (_, extension) => extension,
    })
}

pub fn is_glsl(path: &Path) -> bool {
    let is_plain = |end: &std::ffi::OsStr| end.eq_ignore_ascii_case("glsl") || end.eq_ignore_ascii_case("essl");
    path.extension().is_some_and(is_plain) || stage_of(path).is_some()
}

/// The stage that a word anywhere in a name suggests, as in `skyVS` or `vertexShaderSource`. The last one counts.
pub fn hint_in(name: &str) -> Option<Stage> {
    let (mut words, mut before) = (String::new(), ' ');
    for character in name.chars() {
        if character.is_ascii_uppercase() && before.is_ascii_lowercase() {
            words.push(' ');
        }
        words.push(character.to_ascii_lowercase());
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
    Some(path.with_file_name([&name[..end - own.len()], other, &name[end..]].concat()))
}

const WORDS: [(&str, &str); 5] =
    [("vert", "frag"), ("vertex", "fragment"), ("vs", "fs"), ("vsh", "fsh"), ("glslv", "glslf")];

fn stage_word(word: &str) -> Option<Stage> {
    let &(vertex, _) = WORDS.iter().find(|&&(vertex, fragment)| word == vertex || word == fragment)?;
    Some(if word == vertex { Stage::Vertex } else { Stage::Fragment })
}
