//! How a value of each type is spread over scalar slots.
//!
//! An array that is too large is blurred into one element, and a struct that is too large into one slot.

use crate::tree::{Precision, ScalarType, Tree, Type};

pub struct Layouts<'a> {
    tree: &'a Tree,
    budget: usize,
    /// For each struct, the offset of each field and then the whole width.
    offsets: Vec<Vec<usize>>,
}

/// What one slot holds.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub ty: ScalarType,
    pub precision: Option<Precision>,
    /// The component of the whole value that it stands for, unless it stands for several.
    pub component: Option<u32>,
}

impl<'a> Layouts<'a> {
    pub fn new(tree: &'a Tree, budget: u32) -> Self {
        let mut layouts = Self { tree, budget: budget as usize, offsets: Vec::with_capacity(tree.structs.len()) };
        for (_, definition) in tree.structs.iter() {
            let mut offsets = vec![0];
            for field in &definition.fields {
                offsets.push(offsets[offsets.len() - 1] + layouts.width(field.ty));
            }
            layouts.offsets.push(offsets);
        }
        layouts
    }

    #[inline]
    pub fn width(&self, ty: Type) -> usize {
        match ty {
            Type::Basic(shape) => shape.components(),
            Type::Error | Type::Void => 0,
            Type::Sampler(_) => 1,
            Type::Struct(_) if self.is_blurred(ty) => 1,
            Type::Struct(_) => self.field_offset(ty, self.tree.fields(ty).len()),
            Type::Array(_) if self.is_blurred(ty) => self.width(self.tree.element(ty)),
            Type::Array(_) => self.width(self.tree.element(ty)) * self.tree.length(ty) as usize,
        }
    }

    pub fn is_blurred(&self, ty: Type) -> bool {
        match ty {
            Type::Struct(_) => self.field_offset(ty, self.tree.fields(ty).len()) > self.budget,
            Type::Array(_) => {
                self.width(self.tree.element(ty)).saturating_mul(self.tree.length(ty) as usize) > self.budget
            }
            _ => false,
        }
    }

    /// Whether some slot stands for several components.
    pub fn has_blur(&self, ty: Type) -> bool {
        !matches!(ty, Type::Basic(_)) && self.width(ty) as u64 != self.tree.components(ty)
    }

    pub fn field_offset(&self, ty: Type, field: usize) -> usize {
        if let Type::Struct(id) = ty { self.offsets[id.index()][field] } else { 0 }
    }

    /// Describes each slot of a value whose first component has the number `first`.
    pub fn leaves(&self, ty: Type, precision: Option<Precision>, first: Option<u64>, visit: &mut impl FnMut(Leaf)) {
        let at = |offset: u64| first.map(|first| first + offset);
        let leaf =
            |ty, component: Option<u64>| Leaf { ty, precision, component: component.map(|component| component as u32) };
        match ty {
            Type::Basic(shape) => (0..shape.components()).for_each(|index| visit(leaf(shape.scalar, at(index as u64)))),
            Type::Error | Type::Void => {}
            Type::Sampler(_) => visit(leaf(ScalarType::Int, first)),
            Type::Struct(_) if self.is_blurred(ty) => visit(leaf(ScalarType::Int, None)),
            Type::Struct(_) => self
                .tree
                .fields(ty)
                .iter()
                .for_each(|field| self.leaves(field.ty, field.precision, at(field.offset), visit)),
            Type::Array(_) if self.is_blurred(ty) => self.leaves(self.tree.element(ty), precision, None, visit),
            Type::Array(_) => {
                let element = self.tree.element(ty);
                for index in 0..u64::from(self.tree.length(ty)) {
                    self.leaves(element, precision, at(index * self.tree.components(element)), visit);
                }
            }
        }
    }
}
