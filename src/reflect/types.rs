//! Types that need no tree, and their names in the GL API.

use super::std140;
use crate::emit::Naming;
use crate::source::Span;
use crate::tree::{self, Dimension, Precision, Sampler, ScalarType, Shape, StructId, Tree};
use std::fmt;
use std::sync::Arc;

/// A name with a type: a variable, a field of a struct or a member of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// Its type or, for an array, that of each element.
    pub ty: Type,
    /// The length of an array.
    pub array_size: Option<u32>,
    /// Its precision, declared or by default, if its type takes one.
    pub precision: Option<Precision>,
    /// For a member of a block, whether it holds matrices that are stored row by row.
    pub row_major: bool,
    /// Its name in the text, or the first mention of a built-in.
    pub span: Span,
}

/// A type other than an array. It is displayed as GLSL ES writes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    /// A scalar, vector or matrix.
    Basic(Shape),
    /// A sampler.
    Sampler(Sampler),
    /// A struct.
    Struct(Arc<Struct>),
}

/// A struct.
#[derive(Debug, PartialEq, Eq)]
pub struct Struct {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its fields, in order.
    pub fields: Vec<Declaration>,
    counts: Counts,
    /// With matrices stored by column, and by row.
    pub(super) std140_sizes: [u64; 2],
}

/// What a value holds at any depth. Each struct keeps its own, so that no count walks a nest of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Counts {
    /// One for each scalar, vector and column of a matrix.
    pub vectors: u64,
    pub samplers: u64,
    pub matrices: u64,
    pub leaves: u64,
}

impl Counts {
    fn zip(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            vectors: combine(self.vectors, other.vectors),
            samplers: combine(self.samplers, other.samplers),
            matrices: combine(self.matrices, other.matrices),
            leaves: combine(self.leaves, other.leaves),
        }
    }
}

impl Declaration {
    /// Its name in a translation. Give the naming through [`Naming::for_target`] if the target keeps names.
    pub fn mapped_name(&self, naming: &Naming) -> String {
        naming.map(&self.name)
    }

    /// The length of an array, or else 1.
    pub fn length(&self) -> u32 {
        self.array_size.unwrap_or(1)
    }

    /// Its type as GLSL ES writes it, such as `vec2[4]`.
    pub fn type_name(&self) -> String {
        self.array_size.map_or_else(|| self.ty.to_string(), |size| format!("{}[{size}]", self.ty))
    }

    pub(crate) fn counts(&self) -> Counts {
        let length = u64::from(self.length());
        let each = match &self.ty {
            Type::Basic(shape) => {
                Counts { vectors: shape.columns.into(), samplers: 0, matrices: shape.is_matrix().into(), leaves: 1 }
            }
            Type::Sampler(_) => Counts { vectors: 0, samplers: 1, matrices: 0, leaves: 1 },
            Type::Struct(ty) => ty.counts,
        };
        let leaves = if self.ty.fields().is_empty() { 1 } else { length };
        each.zip(Counts { vectors: length, samplers: length, matrices: length, leaves }, u64::saturating_mul)
    }
}

impl Type {
    /// The fields of a struct, or none for any other type.
    pub fn fields(&self) -> &[Declaration] {
        if let Self::Struct(ty) = self { &ty.fields } else { &[] }
    }

    /// The constant that `getActiveUniform` gives, such as `FLOAT_VEC3`. For a struct it is `NONE`, which is 0.
    pub fn gl_enum(&self) -> u32 {
        match *self {
            Self::Basic(Shape { scalar, columns: 1, rows }) => {
                let sizes = match scalar {
                    ScalarType::Float => [0x1406, 0x8B50, 0x8B51, 0x8B52],
                    ScalarType::Int => [0x1404, 0x8B53, 0x8B54, 0x8B55],
                    ScalarType::Uint => [0x1405, 0x8DC6, 0x8DC7, 0x8DC8],
                    ScalarType::Bool => [0x8B56, 0x8B57, 0x8B58, 0x8B59],
                };
                sizes[usize::from(rows - 1)]
            }
            Self::Basic(Shape { columns, rows, .. }) => {
                let matrices = [[0x8B5A, 0x8B65, 0x8B66], [0x8B67, 0x8B5B, 0x8B68], [0x8B69, 0x8B6A, 0x8B5C]];
                matrices[usize::from(columns - 2)][usize::from(rows - 2)]
            }
            Self::Sampler(Sampler { texel, dimension, shadow }) => {
                // No 3D texture has a shadow sampler.
                let [float, int, uint, depth] = match dimension {
                    Dimension::Flat => [0x8B5E, 0x8DCA, 0x8DD2, 0x8B62],
                    Dimension::Volume => [0x8B5F, 0x8DCB, 0x8DD3, 0],
                    Dimension::Cube => [0x8B60, 0x8DCC, 0x8DD4, 0x8DC5],
                    Dimension::Layers => [0x8DC1, 0x8DCF, 0x8DD7, 0x8DC4],
                };
                match texel {
                    _ if shadow => depth,
                    ScalarType::Int => int,
                    ScalarType::Uint => uint,
                    ScalarType::Float | ScalarType::Bool => float,
                }
            }
            Self::Struct(_) => 0,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Basic(shape) => f.pad(&shape.to_string()),
            Self::Sampler(sampler) => f.pad(&sampler.to_string()),
            Self::Struct(ty) => f.pad(ty.name.as_deref().unwrap_or("struct")),
        }
    }
}

/// Copies types out of a tree, each struct once.
pub(super) struct Types<'a> {
    tree: &'a Tree,
    structs: Vec<Option<Arc<Struct>>>,
}

impl<'a> Types<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self { tree, structs: vec![None; tree.structs.len()] }
    }

    pub fn declaration(&mut self, name: &str, ty: tree::Type, precision: Option<Precision>, span: Span) -> Declaration {
        let element = match self.tree.element(ty) {
            tree::Type::Basic(shape) => Type::Basic(shape),
            tree::Type::Sampler(sampler) => Type::Sampler(sampler),
            tree::Type::Struct(id) => Type::Struct(self.structure(id)),
            other => unreachable!("no variable of a valid shader has elements of type {other:?}"),
        };
        let array_size = array_size(self.tree, ty);
        Declaration { name: name.into(), ty: element, array_size, precision, row_major: false, span }
    }

    pub fn fields(&mut self, id: StructId) -> Vec<Declaration> {
        let tree = self.tree;
        let copy = |field: &tree::Field| {
            let declaration = self.declaration(&tree[field.name], field.ty, field.precision, field.span);
            Declaration { row_major: field.row_major && declaration.counts().matrices > 0, ..declaration }
        };
        tree[id].fields.iter().map(copy).collect()
    }

    fn structure(&mut self, id: StructId) -> Arc<Struct> {
        if let Some(known) = &self.structs[id.index()] {
            return known.clone();
        }
        let fields = self.fields(id);
        let ty = Struct {
            name: self.tree[id].name.map(|name| self.tree[name].into()),
            counts: fields.iter().fold(Counts::default(), |sum, field| sum.zip(field.counts(), u64::saturating_add)),
            std140_sizes: [false, true].map(|row_major| std140::struct_size(&fields, row_major)),
            fields,
        };
        self.structs[id.index()].insert(Arc::new(ty)).clone()
    }
}

pub(super) fn array_size(tree: &Tree, ty: tree::Type) -> Option<u32> {
    ty.is_array().then(|| tree.length(ty))
}
