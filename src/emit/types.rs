//! Types, precisions, and the definitions of structs.

use super::symbols::Spelling;
use super::{Emitter, Target, push_number};
use crate::options::Stage;
use crate::tree::{Dimension, Field, Name, Precision, Sampler, ScalarType, Shape, StructId, Tree, Type};
use std::fmt::Write;

pub struct Types {
    pub structs: Vec<StructUse>,
    /// The default precisions of `float` and `int` in the output. Desktop GLSL has none.
    defaults: Option<[Precision; 2]>,
}

#[derive(Clone, Copy, Default)]
pub struct StructUse {
    pub spelling: Option<Spelling>,
    pub is_interface: bool,
    is_needed: bool,
}

impl Types {
    pub fn new(tree: &Tree, target: Target) -> Self {
        let defaults = target.desktop_version().is_none().then(|| default_precisions(tree));
        Self { structs: vec![StructUse::default(); tree.structs.len()], defaults }
    }
}

/// An operation whose operands have no precision may take the default, so that is the highest in use. It is no higher,
/// because a device may lack `highp` in fragment shaders.
fn default_precisions(tree: &Tree) -> [Precision; 2] {
    if tree.stage == Stage::Vertex {
        return [Precision::High; 2];
    }
    let variables = tree.variables.values().map(|variable| (variable.ty, variable.precision));
    let fields = tree.structs.iter().flat_map(|(_, found)| &found.fields).map(|field| (field.ty, field.precision));
    let results = tree.functions.iter().map(|(_, function)| (function.result, function.precision));
    let values = tree.exprs.iter().map(|(_, expr)| (expr.ty, expr.precision));
    let mut is_high = tree.remarks.high_defaults;
    variables.chain(fields).chain(results).chain(values).for_each(|(ty, precision)| {
        if let (Some(Precision::High), Type::Basic(shape)) = (precision, tree.element(ty)) {
            is_high[usize::from(shape.scalar.is_integer())] |= shape.scalar != ScalarType::Bool;
        }
    });
    is_high.map(|is_high| if is_high { Precision::High } else { Precision::Medium })
}

const DEPTH_RANGE: Name = Name::fixed("gl_DepthRangeParameters");

impl Emitter<'_> {
    pub(super) fn precision_statements(&mut self) {
        if let (Some([float, int]), Stage::Fragment) = (self.types.defaults, self.tree.stage) {
            self.out.extend(["precision ", float.name(), " float;\n"]);
            self.put(if int == Precision::High { "precision highp int;\n" } else { "" });
        }
    }

    /// The precision, unless it is the default, and the type without its size.
    pub(super) fn specifier(&mut self, ty: Type, precision: Option<Precision>) {
        let element = self.tree.element(ty);
        if let (Some(defaults), Some(precision)) = (self.types.defaults, precision) {
            let default = match element {
                Type::Basic(shape) => Some(defaults[usize::from(shape.scalar.is_integer())]),
                Type::Sampler(Sampler {
                    texel: ScalarType::Float,
                    dimension: Dimension::Flat | Dimension::Cube,
                    shadow: false,
                }) => Some(Precision::Low),
                _ => None,
            };
            if default != Some(precision) {
                self.out.extend([precision.name(), " "]);
            }
        }
        match element {
            Type::Basic(shape) => self.shape(shape),
            Type::Struct(id) => self.struct_name(id),
            Type::Sampler(sampler) => _ = write!(self.out, "{sampler}"),
            Type::Void | Type::Error | Type::Array(_) => self.put("void"),
        }
    }

    /// A type as a constructor or a function's result has it.
    pub(super) fn whole_type(&mut self, ty: Type, precision: Option<Precision>) {
        self.specifier(ty, precision);
        self.size(ty);
    }

    #[inline]
    pub(super) fn size(&mut self, ty: Type) {
        if ty.is_array() {
            self.out.push('[');
            push_number(&mut self.out, self.tree.length(ty));
            self.out.push(']');
        }
    }

    /// `mediump float name[2]`
    pub(super) fn declarator(&mut self, ty: Type, precision: Option<Precision>, name: Spelling) {
        self.specifier(ty, precision);
        self.out.push(' ');
        self.name(name);
        self.size(ty);
    }

    #[inline]
    pub(super) fn shape(&mut self, shape: Shape) {
        self.put(shape.name());
    }

    fn struct_name(&mut self, id: StructId) {
        let name = self.tree[id].name;
        if name == Some(DEPTH_RANGE) {
            return self.out.push_str(&self.tree[DEPTH_RANGE]);
        }
        let spelling = self.types.structs[id.index()]
            .spelling
            .unwrap_or_else(|| self.symbols.global(name.filter(|_| !self.options.workarounds.regenerate_struct_names)));
        let found = &mut self.types.structs[id.index()];
        (found.spelling, found.is_needed) = (Some(spelling), true);
        self.name(spelling);
    }

    pub(super) fn field_name(&mut self, owner: Type, field: &Field) {
        match owner {
            Type::Struct(id) if self.tree[id].name == Some(DEPTH_RANGE) => self.out.push_str(&self.tree[field.name]),
            _ => self.symbols.naming.write(&self.tree[field.name], &mut self.out),
        }
    }

    /// The braces of a struct or a block, and what is between them.
    pub(super) fn members(&mut self, id: StructId) {
        self.put(" {\n");
        for field in &self.tree[id].fields {
            self.put(if field.row_major { "  layout(row_major) " } else { "  " });
            self.specifier(field.ty, field.precision);
            self.out.push(' ');
            self.field_name(Type::Struct(id), field);
            self.size(field.ty);
            self.put(";\n");
        }
        self.out.push('}');
    }

    /// Defines the structs that have been named, and those that they hold.
    pub(super) fn structs(&mut self) {
        let mut definitions = Vec::new();
        for id in self.tree.structs.ids().rev() {
            if self.types.structs[id.index()].is_needed {
                self.put("struct ");
                self.struct_name(id);
                self.members(id);
                self.put(";\n");
                definitions.push(std::mem::take(&mut self.out));
            }
        }
        self.out.extend(definitions.into_iter().rev());
    }
}
