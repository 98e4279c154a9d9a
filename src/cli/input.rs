//! Finds shaders and reads them.

use super::arguments::Context;
use super::render::Renderer;
use super::{Failure, Status};
use crate::tree::Tree;
use crate::{Diagnostic, Options, Stage};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// A shader's text, with the options to validate it under.
pub struct Shader {
    /// The path as it was given.
    pub name: String,
    pub text: String,
    pub options: Options,
}

impl Shader {
    pub fn read(path: &Path, context: &Context, options: &Options) -> Result<Self, String> {
        let name = path.to_string_lossy().into_owned();
        let bytes =
            read_up_to(path, options.limits.source_bytes).map_err(|cause| format!("cannot read {name}: {cause}"))?;
        let stage = context.stage.or_else(|| stage_of(path));
        let stage = stage.ok_or_else(|| {
            format!("cannot tell the stage of {name}: pass `--stage`, or end its name in `.vert` or `.frag`")
        })?;
        Ok(Self { name, text: decode(bytes), options: Options { stage, ..options.clone() } })
    }

    /// Does something with the tree, or prints why there is none.
    pub fn with_tree<W: Write>(
        &self,
        out: &mut W,
        act: impl FnOnce(&Tree, &mut W) -> Result<(), Failure>,
    ) -> Result<Status, Failure> {
        let checked = crate::validate(&self.text, &self.options);
        match checked.valid() {
            Some(tree) => act(tree, out).map(|()| Status::Clean),
            None => self.reject(checked.diagnostics()),
        }
    }

    /// Errors go to standard error here, because standard output is for another format.
    pub fn reject(&self, diagnostics: &[Diagnostic]) -> Result<Status, Failure> {
        let mut stderr = std::io::stderr();
        let text = Renderer::human(&stderr).render(self, false, diagnostics);
        stderr.write_all(&text)?;
        Ok(Status::Errors)
    }
}

/// Reads a little past `limit`, which is enough for validation to refuse the file.
fn read_up_to(path: &Path, limit: u32) -> std::io::Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::with_capacity(1 << 16), u64::from(limit) + 8);
    match path.as_os_str() == "-" {
        true => std::io::stdin().take(limit).read_to_end(&mut bytes)?,
        false => std::fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?,
    };
    Ok(bytes)
}

/// Turns bytes into text as `fetch` does in a page.
pub fn decode(mut bytes: Vec<u8>) -> String {
    if bytes.starts_with("\u{feff}".as_bytes()) {
        bytes.drain(..3);
    }
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Knows `a.vert`, `a.fs`, `a.fragment.glsl`, `a_vs.glsl` and the like.
fn stage_of(path: &Path) -> Option<Stage> {
    let name = path.file_name()?.to_str()?.to_ascii_lowercase();
    let word = match name.rsplit_once('.')? {
        (stem, "glsl" | "essl") => stem.rsplit(['.', '_', '-']).next()?,
        (_, extension) => extension,
    };
    match word {
        "vert" | "vertex" | "vs" | "vsh" | "glslv" => Some(Stage::Vertex),
        "frag" | "fragment" | "fs" | "fsh" | "glslf" => Some(Stage::Fragment),
        _ => None,
    }
}

/// The given files, and the shaders in the given folders, in order. Hidden and ignored files in a folder are left out.
pub fn find(paths: &[PathBuf]) -> Vec<Result<PathBuf, String>> {
    let mut found = Vec::with_capacity(paths.len());
    for path in paths {
        if !path.is_dir() {
            found.push(Ok(path.clone()));
            continue;
        }
        let before = found.len();
        let is_shader = |path: &Path| {
            (stage_of(path).is_some() || path.extension().is_some_and(|end| end == "glsl" || end == "essl"))
                && !path.is_dir()
        };
        for entry in ignore::WalkBuilder::new(path).parents(false).sort_by_file_name(Ord::cmp).build() {
            match entry {
                Ok(entry) => found.extend(is_shader(entry.path()).then(|| Ok(entry.into_path()))),
                Err(cause) => found.push(Err(format!("cannot search {}: {cause}", path.display()))),
            }
        }
        if found.len() == before {
            found.push(Err(format!(
                "found no shader in {}: looked for `.vert`, `.frag`, `.vs`, `.fs` and `.glsl` files",
                path.display()
            )));
        }
    }
    found
}
