//! A file in, the shaders in it out: itself, or the templates and scripts in JavaScript, TypeScript and HTML.

#[cfg(feature = "html")]
mod html;
#[cfg(feature = "javascript")]
mod javascript;
#[cfg(feature = "javascript")]
mod template;
#[cfg(feature = "javascript")]
mod unmarked;

use super::{Defines, names};
use crate::{Excerpt, File, Limits, Source, Stage};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// A shader's text, and what its surroundings say about it.
#[derive(Clone, Debug)]
pub struct Unit {
    pub source: Source,
    /// Where it is in the file. The constants that it uses may lie outside.
    pub range: Range<usize>,
    pub is_embedded: bool,
    /// A stage that is stated outright. It makes the text a whole shader.
    pub stage: Option<Stage>,
    /// A stage that a name suggests.
    pub hint: Option<Stage>,
    /// The `defines` that sit beside it.
    pub defines: Defines,
    /// Whether there are more of them, which only running the program would show.
    pub has_unknown_defines: bool,
    /// Whether it is handed to the engine somewhere else, perhaps with defines.
    pub may_get_defines: bool,
    /// The class that it is passed to.
    pub class: Option<String>,
    /// The same for the two shaders of one program.
    pub program: Option<usize>,
    /// The place in the file that keeps it from being checked, and why.
    pub obstacle: Option<(Range<usize>, String)>,
    pub is_excluded: bool,
}

impl Unit {
    pub fn new(source: Source) -> Self {
        Self {
            range: 0..source.file().text().len(),
            source,
            is_embedded: false,
            stage: None,
            hint: None,
            defines: Defines::new(),
            has_unknown_defines: false,
            may_get_defines: false,
            class: None,
            program: None,
            obstacle: None,
            is_excluded: false,
        }
    }

    fn embedded(source: Source, range: Range<usize>) -> Self {
        Self { range, is_embedded: true, ..Self::new(source) }
    }

    fn blocked(file: &Arc<File>, place: Range<usize>, reason: impl Into<String>) -> Self {
        let unit = Self::embedded(Excerpt::at(place.start).finish(file), place.clone());
        Self { obstacle: Some((place, reason.into())), ..unit }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Host {
    Script,
    Page,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn host_of(path: &Path) -> Option<Host> {
    match &*extension(path) {
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Some(Host::Script),
        "html" | "htm" | "vue" | "svelte" => Some(Host::Page),
        _ => None,
    }
}

pub fn is_host(path: &Path) -> bool {
    host_of(path).is_some()
}

/// `stage` is that of a file which is itself a shader.
pub fn units(file: Arc<File>, stage: Option<Stage>, limits: &Limits) -> Vec<Unit> {
    let path = Path::new(&file.name);
    let hint = path.file_stem().and_then(|stem| names::hint_in(&stem.to_string_lossy()));
    let mut units = match host_of(path) {
        None => vec![Unit { stage, ..Unit::new(file.into()) }],
        Some(_) if file.text().len() > limits.source_bytes as usize => {
            vec![Unit::blocked(
                &file,
                0..0,
                format!("the file is too long (limit `source_bytes`: {})", limits.source_bytes),
            )]
        }
        Some(_) if hides_shaders_in_utf16(file.text()) => {
            vec![Unit::blocked(&file, 0..0, "the file seems to be in UTF-16: save it as UTF-8")]
        }
        Some(Host::Script) => in_script(&file, 0..file.text().len(), &extension(path), limits),
        Some(Host::Page) => html::units(&file, limits),
    };
    if let [only] = &mut units[..] {
        only.hint = only.hint.or(hint);
    }
    units
}

/// The text that including a file brings in. A module of JavaScript must have just one shader, as three.js's chunks do.
pub fn included(file: Arc<File>, limits: &Limits) -> Result<Source, String> {
    match &units(file.clone(), None, limits)[..] {
        [Unit { obstacle: None, source, .. }] => Ok(source.clone()),
        [Unit { obstacle: Some((_, reason)), .. }] => Err(format!("cannot include {}: {reason}", file.name)),
        _ => Err(format!("cannot include {}: it must have exactly one template that is marked `glsl`", file.name)),
    }
}

/// Most scripts have no shader, and are not parsed.
fn in_script(file: &Arc<File>, range: Range<usize>, extension: &str, limits: &Limits) -> Vec<Unit> {
    let text = &file.text()[range.clone()];
    if !(speaks_of_shaders(text) && (text.contains('`') || names::mentions_main(text))) {
        return Vec::new();
    }
    javascript::units(file, range, extension, limits)
}

/// Other languages have a `void main(` too.
fn speaks_of_shaders(text: &str) -> bool {
    ["glsl", "GLSL", "x-shader", "vertexShader", "fragmentShader", "_SHADER", "gl_Position", "gl_Frag"]
        .iter()
        .any(|word| text.contains(word))
}

/// A NUL alone proves nothing: a script may have one in a string.
fn hides_shaders_in_utf16(text: &str) -> bool {
    text.contains('\0') && !speaks_of_shaders(text) && speaks_of_shaders(&text.replace('\0', ""))
}

#[cfg(not(feature = "javascript"))]
mod javascript {
    use super::{Arc, File, Limits, Range, Unit};

    pub fn units(file: &Arc<File>, range: Range<usize>, _: &str, _: &Limits) -> Vec<Unit> {
        vec![Unit::blocked(file, range.start..range.start, "this build lacks the feature `javascript`")]
    }
}

#[cfg(not(feature = "html"))]
mod html {
    use super::{Arc, File, Limits, Unit};

    pub fn units(file: &Arc<File>, _: &Limits) -> Vec<Unit> {
        vec![Unit::blocked(file, 0..0, "this build lacks the feature `html`")]
    }
}
