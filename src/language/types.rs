//! Types and the values that they hold.

use super::Name;
use crate::arena::Id;
use crate::source::Span;
use std::fmt;

/// The type of a value. Precision is no part of it. Equal types compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
// As two whole words. With a one-byte tag it is copied in overlapping parts, which stalls the processor.
#[repr(u32)]
pub enum Type {
    /// The type of an expression that has an error. A valid shader has none.
    Error,
    /// `void`
    Void,
    /// A scalar, vector or matrix.
    Basic(Shape),
    /// A sampler.
    Sampler(Sampler),
    /// A struct, or the instance of a uniform block.
    Struct(StructId),
    /// An array.
    Array(Id<Array>),
}

impl Type {
    /// `bool`
    pub const BOOL: Self = Self::vector(ScalarType::Bool, 1);
    /// `int`
    pub const INT: Self = Self::vector(ScalarType::Int, 1);
    /// `uint`
    pub const UINT: Self = Self::vector(ScalarType::Uint, 1);
    /// `float`
    pub const FLOAT: Self = Self::vector(ScalarType::Float, 1);

    /// A vector, or with a `size` of 1 a scalar.
    pub const fn vector(scalar: ScalarType, size: u8) -> Self {
        Self::Basic(Shape { scalar, columns: 1, rows: size })
    }

    /// A matrix of floats.
    pub const fn matrix(columns: u8, rows: u8) -> Self {
        Self::Basic(Shape { scalar: ScalarType::Float, columns, rows })
    }

    /// The shape of a scalar, vector or matrix.
    pub fn shape(self) -> Option<Shape> {
        if let Self::Basic(shape) = self { Some(shape) } else { None }
    }

    /// Whether this is an array.
    pub fn is_array(self) -> bool {
        matches!(self, Self::Array(_))
    }

    /// Whether this is `int` or `uint`.
    pub fn is_integer(self) -> bool {
        self == Self::INT || self == Self::UINT
    }
}

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScalarType {
    /// `float`
    Float,
    /// `int`
    Int,
    /// `uint`
    Uint,
    /// `bool`
    Bool,
}

impl ScalarType {
    /// Whether this is `int` or `uint`.
    pub fn is_integer(self) -> bool {
        matches!(self, Self::Int | Self::Uint)
    }

    fn prefix(self) -> &'static str {
        ["", "i", "u", "b"][self as usize]
    }
}

/// A scalar (1 by 1), a vector (one column) or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Shape {
    /// The type of each component.
    pub scalar: ScalarType,
    /// The number of columns.
    pub columns: u8,
    /// The number of components in a column.
    pub rows: u8,
}

impl Shape {
    /// Its keyword.
    pub fn name(self) -> &'static str {
        const VECTORS: [[&str; 4]; 4] = [
            ["float", "vec2", "vec3", "vec4"],
            ["int", "ivec2", "ivec3", "ivec4"],
            ["uint", "uvec2", "uvec3", "uvec4"],
            ["bool", "bvec2", "bvec3", "bvec4"],
        ];
        const MATRICES: [[&str; 3]; 3] =
            [["mat2", "mat2x3", "mat2x4"], ["mat3x2", "mat3", "mat3x4"], ["mat4x2", "mat4x3", "mat4"]];
        match (usize::from(self.columns), usize::from(self.rows)) {
            (1, size) => VECTORS[self.scalar as usize][size - 1],
            (columns, rows) => MATRICES[columns - 2][rows - 2],
        }
    }

    /// The number of components.
    pub fn components(self) -> usize {
        usize::from(self.columns * self.rows)
    }

    /// Whether there is one component.
    pub fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether there is one column of several components.
    pub fn is_vector(self) -> bool {
        self.columns == 1 && self.rows > 1
    }

    /// Whether there are several columns.
    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The type of a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(4))]
pub struct Sampler {
    /// The type of a texel's components.
    pub texel: ScalarType,
    /// The shape of the texture.
    pub dimension: Dimension,
    /// Whether a lookup compares depths.
    pub shadow: bool,
}

impl Sampler {
    /// A different number below 16 for each sampler type.
    pub(crate) const fn index(self) -> usize {
        4 * if self.shadow { 3 } else { self.texel as usize } + self.dimension as usize
    }
}

impl fmt::Display for Sampler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let dimension = ["2D", "3D", "Cube", "2DArray"][self.dimension as usize];
        write!(f, "{}sampler{dimension}{}", self.texel.prefix(), if self.shadow { "Shadow" } else { "" })
    }
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    /// `2D`
    Flat,
    /// `3D`
    Volume,
    /// `Cube`
    Cube,
    /// `2DArray`
    Layers,
}

/// An array type. GLSL ES has no arrays of arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of each element.
    pub element: Type,
    /// The number of elements.
    pub length: u32,
}

/// The handle of a [`Struct`].
pub type StructId = Id<Struct>;

/// A struct or a uniform block.
#[derive(Clone, Debug)]
pub struct Struct {
    /// Its name, if it has one.
    pub name: Option<Name>,
    /// Its fields, in order.
    pub fields: Vec<Field>,
    /// Whether it is a uniform block.
    pub is_block: bool,
    /// Where it is declared.
    pub span: Span,
    /// Whether a field, at any depth, is an array.
    pub has_array: bool,
    /// Whether a field, at any depth, is a sampler.
    pub has_sampler: bool,
    /// 1, plus the depth of its deepest struct field.
    pub(crate) depth: u32,
    pub(crate) components: u64,
    pub(crate) vectors: u64,
    /// The index of each field, sorted by name.
    pub(crate) by_name: Vec<u32>,
}

impl Struct {
    /// The index of the field called `name`.
    pub fn find(&self, name: Name) -> Option<u32> {
        let found = self.by_name.binary_search_by_key(&name, |&index| self.fields[index as usize].name);
        found.ok().map(|at| self.by_name[at])
    }
}

/// A field of a struct or a member of a uniform block.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name.
    pub name: Name,
    /// Its type.
    pub ty: Type,
    /// Its precision, if its type takes one.
    pub precision: Option<Precision>,
    /// In a block, whether its matrices are stored row by row.
    pub row_major: bool,
    /// Where it is declared.
    pub span: Span,
    /// The number of components before it.
    pub(crate) offset: u64,
}

/// A precision qualifier, ordered from low to high.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// `lowp`
    Low,
    /// `mediump`
    Medium,
    /// `highp`
    High,
}

impl Precision {
    /// The keyword.
    pub fn name(self) -> &'static str {
        ["lowp", "mediump", "highp"][self as usize]
    }

    /// As `Option::max`, but without its branches.
    #[inline(always)]
    pub(crate) fn higher(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        let rank = |precision: Option<Self>| (precision.map_or(3, |known| known as u8) + 1) & 3;
        std::hint::select_unpredictable(rank(a) < rank(b), b, a)
    }
}

/// The value of one component.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[repr(u32)]
pub enum Scalar {
    /// A `float`.
    Float(f32),
    /// An `int`.
    Int(i32),
    /// A `uint`.
    Uint(u32),
    /// A `bool`.
    Bool(bool),
}

impl Scalar {
    /// Its type.
    pub fn ty(self) -> ScalarType {
        match self {
            Self::Float(_) => ScalarType::Float,
            Self::Int(_) => ScalarType::Int,
            Self::Uint(_) => ScalarType::Uint,
            Self::Bool(_) => ScalarType::Bool,
        }
    }

    /// The value as a number. An `f64` holds each of them exactly.
    pub fn number(self) -> f64 {
        match self {
            Self::Float(value) => value.into(),
            Self::Int(value) => value.into(),
            Self::Uint(value) => value.into(),
            Self::Bool(value) => u8::from(value).into(),
        }
    }

    pub(crate) fn zero(ty: ScalarType) -> Self {
        Self::from_bits(ty, 0)
    }

    pub(crate) fn one(ty: ScalarType) -> Self {
        if ty == ScalarType::Float { Self::Float(1.0) } else { Self::from_bits(ty, 1) }
    }

    /// The opposite of [`bits`](Self::bits).
    pub fn from_bits(ty: ScalarType, bits: u32) -> Self {
        match ty {
            ScalarType::Float => Self::Float(f32::from_bits(bits)),
            ScalarType::Int => Self::Int(bits as i32),
            ScalarType::Uint => Self::Uint(bits),
            ScalarType::Bool => Self::Bool(bits != 0),
        }
    }

    /// The value's 32 bits, which tell apart what `==` does not: the two zeros, and a NaN from nothing.
    pub fn bits(self) -> u32 {
        match self {
            Self::Float(value) => value.to_bits(),
            Self::Int(value) => value as u32,
            Self::Uint(value) => value,
            Self::Bool(value) => value.into(),
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Uint(value) => write!(f, "{value}u"),
            Self::Bool(value) => write!(f, "{value}"),
        }
    }
}
