//! From a span back to a file.

use super::{Location, Origin, Source, Span};
use std::path::Path;

/// Says which text each [`Span`] of a shader is in.
///
/// The pieces of text have addresses in the order in which they are read, with one byte between them. A file that
/// includes another is two pieces, so spans compare as they would in the finished shader.
#[derive(Clone, Debug)]
pub struct SourceMap {
    pieces: Vec<Piece>,
    pub(crate) inactive: Vec<Span>,
}

/// A stretch of one source that is read without a break.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Piece {
    /// The address of its first byte.
    pub start: u32,
    /// The source.
    pub source: Source,
    /// The offset of its first byte in the source's text.
    pub offset: usize,
    /// Why it is part of the shader.
    pub origin: Origin,
    /// The directive that brought it in.
    pub included_at: Option<Span>,
}

impl From<Source> for SourceMap {
    /// The map of a shader that is just this text, as with [`validate`](crate::validate).
    fn from(source: Source) -> Self {
        let piece = Piece { start: 0, source, offset: 0, origin: Origin::Own, included_at: None };
        Self { pieces: vec![piece], inactive: Vec::new() }
    }
}

impl SourceMap {
    /// It can locate nothing, so it never leaves the preprocessor.
    pub(crate) const EMPTY: Self = Self { pieces: Vec::new(), inactive: Vec::new() };

    /// The file and the range of a span. One that runs on into another piece is cut short.
    pub fn locate(&self, span: Span) -> Location {
        let (piece, range) = self.find(span);
        piece.source.locate(range, piece.origin)
    }

    /// The first address of an offset in a file, if the shader has that text.
    pub fn address_of(&self, path: &Path, in_file: usize) -> Option<u32> {
        self.pieces.iter().filter(|piece| piece.source.file().path.as_deref() == Some(path)).find_map(|piece| {
            let distance = piece.source.offset_of(in_file)?.checked_sub(piece.offset)?;
            let length = self.text(Span { start: piece.start, end: u32::MAX }).len();
            // Where a piece ends, the next one of its source begins.
            let is_last = piece.offset + length == piece.source.text().len();
            (distance < length + usize::from(is_last)).then_some(piece.start + distance as u32)
        })
    }

    /// The text at a span.
    pub fn text(&self, span: Span) -> &str {
        let (piece, range) = self.find(span);
        piece.source.text().get(range).unwrap_or_default()
    }

    /// The piece in which a span starts.
    pub fn piece(&self, span: Span) -> &Piece {
        self.find(span).0
    }

    /// Every piece, by address.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The stretches that `#if` turned off in the shader's own text, in order. Each takes in the directives inside it.
    pub fn inactive(&self) -> &[Span] {
        &self.inactive
    }

    pub(crate) fn push(&mut self, piece: Piece) {
        self.pieces.push(piece);
    }

    /// One text that every span can index.
    pub(crate) fn joined(&self) -> String {
        let texts = self.pieces.iter().map(|piece| self.text(Span { start: piece.start, end: u32::MAX }));
        texts.collect::<Vec<_>>().join("\n")
    }

    fn find(&self, span: Span) -> (&Piece, std::ops::Range<usize>) {
        let index = self.pieces.partition_point(|piece| piece.start <= span.start) - 1;
        let piece = &self.pieces[index];
        let length = match self.pieces.get(index + 1) {
            Some(next) => (next.start - 1 - piece.start) as usize,
            None => piece.source.text().len() - piece.offset,
        };
        let offset = |address: u32| piece.offset + ((address - piece.start) as usize).min(length);
        (piece, offset(span.start)..offset(span.end.max(span.start)))
    }
}
