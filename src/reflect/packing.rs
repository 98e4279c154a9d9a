//! Whether variables fit in a grid of four columns (GLSL ES 1.00 Appendix A, section 7).

use super::{Declaration, Interface, Struct, Type, Variable};
use crate::diagnostic::{Diagnostic, Rule};
use crate::options::{Device, Stage};
use crate::tree::{BuiltinVariable, Shape, Tree};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Rejects a shader whose uniforms cannot be packed into the device's vectors.
///
/// WebGL lets a browser do this at compile time, as Firefox and Servo do. Chromium leaves it to linking.
pub fn check_packing(tree: &Tree, device: &Device) -> Result<(), Diagnostic> {
    Interface::new(tree).check_packing(device)
}

impl Interface {
    /// The uniforms that the shader mentions. Samplers and blocks take no rows.
    pub fn uniform_packing(&self) -> Packing<'_> {
        Packing::new(self.uniforms.iter().filter(|uniform| uniform.static_use))
    }

    /// The varyings that the shader mentions, with the built-in ones that take room.
    pub fn varying_packing(&self) -> Packing<'_> {
        Packing::new(self.varyings.iter().filter(|varying| varying.static_use && varying.is_packed()))
    }

    /// [`check_packing`], for a caller that has the interface already.
    pub fn check_packing(&self, device: &Device) -> Result<(), Diagnostic> {
        let (limit, name) = match self.stage {
            Stage::Vertex => (device.max_vertex_uniform_vectors, "MAX_VERTEX_UNIFORM_VECTORS"),
            Stage::Fragment => (device.max_fragment_uniform_vectors, "MAX_FRAGMENT_UNIFORM_VECTORS"),
        };
        let packing = self.uniform_packing();
        packing.overflow(limit.max(0) as u64).map_or(Ok(()), |uniform| {
            let (uniform, span, rows) = (&uniform.name, uniform.span, packing.rows());
            let message =
                format!("`{uniform}` does not fit: the uniforms need {rows} vectors, and `{name}` is {limit}");
            Err(Diagnostic::new(Rule::LinkUniformLimit, span, message))
        })
    }
}

impl Variable {
    /// Whether a varying takes room in the grid.
    pub(crate) fn is_packed(&self) -> bool {
        self.builtin != Some(BuiltinVariable::Position)
    }
}

/// A set of variables, in the order in which they are packed.
#[derive(Clone, Debug)]
pub struct Packing<'a> {
    pieces: Vec<Piece<'a>>,
}

/// A rectangle to be placed `copies` times: once for each element of the arrays of structs around it.
#[derive(Clone, Copy, Debug)]
struct Piece<'a> {
    owner: &'a Variable,
    columns: u8,
    rows: u64,
    copies: u64,
    /// The place of its type in the order of packing.
    rank: Reverse<(u8, u8)>,
}

impl<'a> Piece<'a> {
    /// A matrix takes a square, and a `mat2` two whole rows (GLSL ES 3.00 section 11).
    fn new(owner: &'a Variable, shape: Shape, length: u32, copies: u64) -> Self {
        let side = shape.columns.max(shape.rows);
        let (columns, rows) = match side {
            _ if !shape.is_matrix() => (side, 1),
            2 => (4, 2),
            _ => (side, side),
        };

        Self { owner, columns, rows: u64::from(rows) * u64::from(length), copies, rank: Reverse((columns, rows)) }
    }
}

impl<'a> Packing<'a> {
    /// Takes the variables apart and sorts them, as Appendix A does.
    pub fn new(variables: impl IntoIterator<Item = &'a Variable>) -> Self {
        let mut level: Vec<(_, &Declaration, u64)> =
            variables.into_iter().map(|variable| (variable, &variable.declaration, 1)).collect();
        let mut pieces = Vec::with_capacity(level.len());
        // All uses of a struct at one depth are taken apart together, or a nest of them would take exponential time.
        while !level.is_empty() {
            let (mut structs, mut known) = (Vec::<(_, &Struct, u64)>::new(), HashMap::new());
            for (owner, declaration, copies) in level {
                match &declaration.ty {
                    Type::Basic(shape) => pieces.push(Piece::new(owner, *shape, declaration.length(), copies)),
                    Type::Sampler(_) => {}
                    Type::Struct(ty) => {
                        let index = *known.entry(Arc::as_ptr(ty)).or_insert_with(|| {
                            structs.push((owner, ty, 0));
                            structs.len() - 1
                        });
                        let (_, _, total) = &mut structs[index];
                        *total = total.saturating_add(copies.saturating_mul(declaration.length().into()));
                    }
                }
            }
            let fields = |(owner, ty, copies): (_, &'a Struct, _)| ty.fields.iter().map(move |f| (owner, f, copies));
            level = structs.into_iter().flat_map(fields).collect();
        }
        pieces.sort_by_key(|piece| (piece.rank, Reverse(piece.rows)));
        Self { pieces }
    }

    /// Varyings as Chromium links them. The fields of structs go first and unsorted, only neighbours of one type are
    /// sorted by length, and a matrix that is not square takes only its own rectangle. A struct among varyings holds
    /// no struct or array.
    pub(crate) fn of_linked(varyings: impl IntoIterator<Item = &'a Variable>) -> Self {
        let piece = |owner, declaration: &Declaration| {
            let Type::Basic(shape) = declaration.ty else { return None };
            let square = Piece::new(owner, shape, declaration.length(), 1);
            let is_oblong = shape.is_matrix() && shape.columns != shape.rows;
            Some(if is_oblong {
                Piece { columns: shape.rows, rows: declaration.counts().vectors, ..square }
            } else {
                square
            })
        };
        let (mut others, mut structs): (Vec<_>, Vec<_>) =
            varyings.into_iter().partition(|varying| varying.ty.fields().is_empty());
        structs.sort_by_key(|varying| &varying.name);
        others.sort_by_key(|&varying| piece(varying, varying).map(|piece| piece.rank));
        for alike in others.chunk_by_mut(|a, b| a.ty == b.ty) {
            alike.sort_by_key(|varying| Reverse(varying.length()));
        }
        let fields = structs.into_iter().flat_map(|owner| owner.ty.fields().iter().map(move |field| (owner, field)));
        let all = fields.chain(others.into_iter().map(|owner| (owner, &owner.declaration)));
        Self { pieces: all.filter_map(|(owner, declaration)| piece(owner, declaration)).collect() }
    }

    /// The first variable that finds no room in a grid of so many rows, or `None` if they all fit.
    pub fn overflow(&self, rows: u64) -> Option<&'a Variable> {
        if self.unpacked_rows() <= rows {
            return None;
        }
        let mut grid = Grid::new(rows);
        self.pieces.iter().find(|piece| !grid.place(piece)).map(|piece| piece.owner)
    }

    /// The number of rows that the variables need: they fit in so many, and not in one fewer.
    pub fn rows(&self) -> u64 {
        let (mut least, mut enough) = (0, self.unpacked_rows());
        while least < enough {
            let middle = least.midpoint(enough);
            if self.overflow(middle).is_some() { least = middle + 1 } else { enough = middle }
        }
        enough
    }

    /// The number of rows that they need if no two share one.
    pub fn unpacked_rows(&self) -> u64 {
        self.pieces.iter().fold(0, |sum, piece| sum.saturating_add(piece.rows.saturating_mul(piece.copies)))
    }
}

/// Runs of rows that are alike, so that the work does not grow with the number of rows.
struct Grid {
    /// The first row of each run, and a bit for each of its columns that is taken. The last run is past the end.
    runs: Vec<(u64, u8)>,
}

impl Grid {
    const PAST_THE_END: u8 = u8::MAX;

    fn new(rows: u64) -> Self {
        Self { runs: vec![(0, 0), (rows, Self::PAST_THE_END)] }
    }

    /// Says whether there was room.
    fn place(&mut self, piece: &Piece) -> bool {
        let mut copies = piece.copies;
        while copies > 0 {
            let Some((columns, gap, from_bottom)) = self.choose(piece) else { return false };
            // The same gap would be chosen for each copy until it is full.
            let batch = copies.min((gap.end - gap.start) / piece.rows);
            let start = if from_bottom { gap.end - batch * piece.rows } else { gap.start };
            self.take(start..start + batch * piece.rows, columns);
            copies -= batch;
        }
        true
    }

    /// Wide pieces fill the left from the top, pairs then the right from the bottom, and scalars the fullest column.
    fn choose(&self, piece: &Piece) -> Option<(u8, Range<u64>, bool)> {
        let fitting = |columns| self.gaps(columns).filter(|gap| gap.end - gap.start >= piece.rows);
        let from_top = |columns| Some((columns, fitting(columns).next()?, false));
        let free = |columns| self.gaps(columns).map(|gap| gap.end - gap.start).sum::<u64>();
        match piece.columns {
            1 => (0..4).filter_map(|column| from_top(1 << column)).min_by_key(|(column, ..)| free(*column)),
            2 => from_top(0b0011).or_else(|| Some((0b1100, fitting(0b1100).last()?, true))),
            width => from_top((1 << width) - 1),
        }
    }

    /// The stretches of rows in which all of `columns` are free.
    fn gaps(&self, columns: u8) -> impl Iterator<Item = Range<u64>> {
        let mut start = None;
        self.runs.iter().filter_map(move |&(row, taken)| {
            if taken & columns != 0 {
                return Some(start.take()?..row);
            }
            start.get_or_insert(row);
            None
        })
    }

    fn take(&mut self, rows: Range<u64>, columns: u8) {
        let [first, end] = [rows.start, rows.end].map(|row| self.split(row));
        self.runs[first..end].iter_mut().for_each(|(_, taken)| *taken |= columns);
        self.runs.dedup_by_key(|(_, taken)| *taken);
    }

    /// Makes a run start at `row`, and gives its index.
    fn split(&mut self, row: u64) -> usize {
        self.runs.binary_search_by_key(&row, |&(first, _)| first).unwrap_or_else(|index| {
            self.runs.insert(index, (row, self.runs[index - 1].1));
            index
        })
    }
}
