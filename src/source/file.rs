//! Files, and the GLSL text in them.

use super::{Lines, Position, line_starts};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// A text with a name.
#[derive(Debug)]
pub struct File {
    /// What messages call it.
    pub name: String,
    /// Where it is. Text that lies in no file of its own, such as a preset's, has none.
    pub path: Option<PathBuf>,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl File {
    /// A file that is ready to be shared.
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), path, text: text.into(), line_starts: OnceLock::new() })
    }

    /// All of its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its lines, which are found once.
    pub fn lines(&self) -> Lines<'_> {
        let find = || std::iter::once(0).chain(line_starts(self.text.as_bytes())).collect();
        Lines { text: &self.text, starts: self.line_starts.get_or_init(find).into() }
    }

    /// The path or, failing that, the name.
    pub(crate) fn identity(&self) -> &std::ffi::OsStr {
        self.path.as_ref().map_or(self.name.as_ref(), |path| path.as_os_str())
    }
}

impl PartialEq for File {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for File {}

/// Why a text is part of a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// It is what was asked to be checked.
    Own,
    /// The shader includes it, directly or not.
    Included,
    /// The engine adds it: a define, a prelude, an epilogue, or something that those include.
    Preset,
}

/// A range of bytes in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub file: Arc<File>,
    /// The bytes of its text.
    pub range: Range<usize>,
    /// How that text came into the shader.
    pub origin: Origin,
    /// Whether the shader has these very bytes. It is false where they stand for other text, as `${size}` does.
    pub is_verbatim: bool,
}

impl Location {
    /// The position of the first byte.
    pub fn start(&self) -> Position {
        self.file.lines().position(self.range.start as u32)
    }

    /// The position just past the last byte.
    pub fn end(&self) -> Position {
        self.file.lines().position(self.range.end as u32)
    }
}

/// GLSL text that knows where it is from: a whole file, or an [`Excerpt`] of one. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct Source {
    file: Arc<File>,
    excerpt: Option<Arc<Excerpt>>,
}

impl From<Arc<File>> for Source {
    fn from(file: Arc<File>) -> Self {
        Self { file, excerpt: None }
    }
}

impl Source {
    /// The file that holds it.
    pub fn file(&self) -> &Arc<File> {
        &self.file
    }

    /// The text.
    pub fn text(&self) -> &str {
        self.excerpt.as_ref().map_or(&self.file.text, |excerpt| &excerpt.text)
    }

    /// The offset in the text of an offset in the file, if the text has that very byte or ends there.
    pub fn offset_of(&self, in_file: usize) -> Option<usize> {
        let Some(excerpt) = &self.excerpt else { return Some(in_file) };
        let holds = |stretch: &&Stretch| {
            stretch.is_verbatim && (stretch.in_file.start..=stretch.in_file.end).contains(&in_file)
        };
        excerpt.stretches.iter().rfind(holds).map(|stretch| stretch.start + in_file - stretch.in_file.start)
    }

    /// The bytes of the file that an excerpt has as they are.
    #[cfg(feature = "project")]
    pub(crate) fn verbatim(&self) -> impl Iterator<Item = Range<usize>> {
        let stretches = self.excerpt.iter().flat_map(|excerpt| &excerpt.stretches);
        stretches.filter(|stretch| stretch.is_verbatim).map(|stretch| stretch.in_file.clone())
    }

    /// Where a range of the text is in the file.
    pub fn locate(&self, range: Range<usize>, origin: Origin) -> Location {
        let (range, is_verbatim) = match &self.excerpt {
            Some(excerpt) => excerpt.locate(range),
            None => (range, true),
        };
        Location { file: self.file.clone(), range, origin, is_verbatim }
    }
}

/// Text that is put together from parts of one file, such as a template in JavaScript.
#[derive(Clone, Debug)]
pub struct Excerpt {
    text: String,
    /// In the order of the text, and never none.
    stretches: Vec<Stretch>,
}

#[derive(Clone, Debug)]
struct Stretch {
    start: usize,
    in_file: Range<usize>,
    is_verbatim: bool,
}

impl Excerpt {
    /// No text yet, at an offset in the file.
    pub fn at(offset: usize) -> Self {
        Self { text: String::new(), stretches: vec![Stretch { start: 0, in_file: offset..offset, is_verbatim: true }] }
    }

    /// The text so far.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Adds a range of a source's text.
    pub fn copy(&mut self, from: &Source, range: Range<usize>) {
        let Some(excerpt) = &from.excerpt else { return self.push(&from.text()[range.clone()], range, true) };
        let mut start = range.start;
        while start < range.end {
            let next = excerpt.stretches.get(excerpt.index(start) + 1);
            let end = next.map_or(range.end, |next| next.start.min(range.end));
            let (in_file, is_verbatim) = excerpt.locate(start..end);
            self.push(&excerpt.text[start..end], in_file, is_verbatim);
            start = end;
        }
    }

    /// Adds text that a range of a source's text stands for.
    pub fn substitute(&mut self, text: &str, from: &Source, range: Range<usize>) {
        self.push(text, from.locate(range, Origin::Own).range, false);
    }

    /// The text as a source. `file` is the one that its parts are from.
    pub fn finish(self, file: &Arc<File>) -> Source {
        Source { file: file.clone(), excerpt: Some(Arc::new(self)) }
    }

    fn push(&mut self, text: &str, in_file: Range<usize>, is_verbatim: bool) {
        if !text.is_empty() {
            self.stretches.push(Stretch { start: self.text.len(), in_file, is_verbatim });
            self.text.push_str(text);
        }
    }

    fn index(&self, offset: usize) -> usize {
        self.stretches.partition_point(|stretch| stretch.start <= offset) - 1
    }

    fn locate(&self, range: Range<usize>) -> (Range<usize>, bool) {
        let [first, last] = [range.start, range.end.max(range.start + 1) - 1].map(|offset| self.index(offset));
        let (head, tail) = (&self.stretches[first], &self.stretches[last]);
        let inside = |stretch: &Stretch, offset: usize| stretch.in_file.start + offset - stretch.start;
        let start = if head.is_verbatim { inside(head, range.start) } else { head.in_file.start };
        let end = if tail.is_verbatim { inside(tail, range.end) } else { tail.in_file.end };
        (start..end.max(start), first == last && head.is_verbatim)
    }
}
