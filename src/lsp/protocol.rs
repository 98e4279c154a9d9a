//! The protocol's plain values: parameters, errors, URIs, and positions in UTF-16.

use crate::{File, Location};
use lsp_server::ErrorCode;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub type Answer = Result<Value, Failure>;

pub struct Failure {
    pub code: ErrorCode,
    pub message: String,
}

impl Failure {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidParams, message)
    }
}

/// The parameter at a JSON pointer.
pub fn field<'a, T: Deserialize<'a>>(params: &'a Value, pointer: &str) -> Result<T, Failure> {
    let name = || pointer[1..].replace('/', ".");
    let value = params.pointer(pointer).ok_or_else(|| Failure::invalid(format!("`{}` is missing", name())))?;
    T::deserialize(value).map_err(|cause| Failure::invalid(format!("`{}`: {cause}", name())))
}

#[derive(Clone, Copy, Deserialize)]
pub struct Position {
    line: u32,
    character: u32,
}

impl Position {
    /// A position past the end of its line, or of the file, means that end.
    pub fn offset_in(self, file: &File) -> usize {
        let Some(line) = file.lines().range(self.line as usize + 1) else { return file.text().len() };
        let (text, mut units) = (file.text()[line.clone()].trim_end_matches(['\r', '\n']), 0);
        let reached = text.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units > self.character as usize
        });
        line.start + reached.map_or(text.len(), |(offset, _)| offset)
    }
}

fn position(file: &File, offset: usize) -> Value {
    let lines = file.lines();
    let line = lines.line(offset as u32);
    let before = lines.range(line).and_then(|line| file.text().get(line.start..offset)).unwrap_or_default();
    let character = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
    json!({ "line": line - 1, "character": character })
}

pub fn range_in(file: &File, range: &Range<usize>) -> Value {
    json!({ "start": position(file, range.start), "end": position(file, range.end) })
}

pub fn range(place: &Location) -> Value {
    range_in(&place.file, &place.range)
}

pub fn text_edit(place: &Location, text: &str) -> Value {
    json!({ "range": range(place), "newText": text })
}

/// Markdown that shows GLSL as it is, whatever backticks its comments have.
pub fn code_block(code: &str) -> String {
    let longest = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}glsl\n{code}\n{fence}")
}

/// A document that is no file, such as `untitled:1`, gets a name in the working folder.
pub fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else { return uri.replace(['/', '\\', ':'], "_").into() };
    let local = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).filter(|path| path.starts_with('/'));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.as_bytes().get(2) == Some(&b':');
    path[usize::from(has_drive)..].into()
}

pub fn uri_of(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replace(r"\\?\UNC", r"\").replace(r"\\?", "").replace('\\', "/");
    }
    let authority = if path.starts_with("//") { "" } else { "//" };
    format!("file:{authority}{}", percent_encode(path.as_bytes(), ESCAPED))
}
