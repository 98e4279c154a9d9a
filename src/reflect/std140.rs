//! The layout of uniform blocks (OpenGL ES 3.0 section 2.12.6.4). WebGL has no other.

use super::{Declaration, Type};

const COMPONENT: u64 = 4;
const VECTOR: u64 = 4 * COMPONENT;

/// Where a member lies in its block's buffer, in bytes, as `getActiveUniforms` reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Std140 {
    /// From the start of the block.
    pub offset: u64,
    /// Between the elements of an array, or else 0.
    pub array_stride: u64,
    /// Between the columns or rows of a matrix, or else 0.
    pub matrix_stride: u64,
    /// Whether it is a matrix that is stored row by row.
    pub row_major: bool,
}

/// Lays out a member at the first fitting offset from `next` on, and moves `next` past it. The fields of a struct
/// inherit `row_major` from the member that holds them.
pub(super) fn place(member: &Declaration, inherits_row_major: bool, next: &mut u64) -> Std140 {
    let row_major = member.row_major || inherits_row_major;
    let is_matrix = matches!(member.ty, Type::Basic(shape) if shape.is_matrix());
    let size = match &member.ty {
        Type::Basic(shape) if is_matrix => VECTOR * u64::from(if row_major { shape.rows } else { shape.columns }),
        Type::Basic(shape) => COMPONENT * u64::from(shape.rows),
        Type::Struct(ty) => ty.std140_sizes[usize::from(row_major)],
        // No block holds one.
        Type::Sampler(_) => 0,
    };
    let (size, alignment) = match member.array_size {
        Some(_) => (round_up(size, VECTOR), VECTOR),
        None => (size, size.min(VECTOR).next_power_of_two()),
    };
    let offset = round_up(*next, alignment);
    *next = offset.saturating_add(size.saturating_mul(member.length().into()));
    Std140 {
        offset,
        array_stride: if member.array_size.is_some() { size } else { 0 },
        matrix_stride: if is_matrix { VECTOR } else { 0 },
        row_major: row_major && is_matrix,
    }
}

/// The offset just past the last of these members.
pub(super) fn end(members: &[Declaration], row_major: bool) -> u64 {
    let mut next = 0;
    members.iter().for_each(|member| _ = place(member, row_major, &mut next));
    next
}

pub(super) fn struct_size(fields: &[Declaration], row_major: bool) -> u64 {
    round_up(end(fields, row_major), VECTOR)
}

fn round_up(bytes: u64, alignment: u64) -> u64 {
    bytes.checked_next_multiple_of(alignment).unwrap_or(u64::MAX)
}
