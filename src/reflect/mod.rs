//! What a shader shares with the page and with the other stage: its attributes, uniforms, varyings, outputs and blocks.
//!
//! An [`Interface`] is plain data that outlives its tree. It is no larger than the shader's declarations, because
//! variables share their struct types, and [`Leaves`] spells out arrays of structs only as far as it is read.
//!
//! ```
//! use essl::reflect::Interface;
//! use essl::{Options, Stage};
//!
//! let source = "struct Light { vec3 color; }; uniform Light lights[2];
//!               void main() { gl_Position = lights[1].color.rgbb; }";
//! let checked = essl::validate(source, &Options::new(Stage::Vertex));
//! let interface = Interface::new(checked.valid().unwrap());
//! let names: Vec<_> = interface.uniforms[0].leaves().map(|leaf| leaf.name).collect();
//! assert_eq!(names, ["lights[0].color", "lights[1].color"]);
//! assert_eq!(interface.uniform_packing().rows(), 2);
//! ```

mod leaves;
mod packing;
mod std140;
mod types;

pub use leaves::{Leaf, Leaves};
pub use packing::{Packing, check_packing};
pub use std140::Std140;
pub use types::{Declaration, Struct, Type};

use crate::diagnostic::{Diagnostic, Rule};
use crate::emit::Naming;
use crate::options::{Limits, Stage, Version};
use crate::source::Span;
use crate::tree::{Activity, BuiltinVariable, Interpolation, Sampling, Storage, Tree, UniformBlock, VariableId};
use types::Types;

/// The variables that one shader declares, in order, and the built-in ones that it mentions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interface {
    /// The shader's stage.
    pub stage: Stage,
    /// The version that it is written in.
    pub version: Version,
    /// The `num_views` that it declares.
    pub views: Option<u32>,
    /// The inputs of a vertex shader.
    pub attributes: Vec<Variable>,
    /// The uniforms outside any block.
    pub uniforms: Vec<Variable>,
    /// The outputs of a vertex shader, or the inputs of a fragment shader.
    pub varyings: Vec<Variable>,
    /// The outputs of a fragment shader.
    pub outputs: Vec<Variable>,
    /// The uniform blocks.
    pub blocks: Vec<Block>,
}

/// An attribute, a uniform, a varying or an output. It has the fields of its [`Declaration`] too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name and type.
    pub declaration: Declaration,
    /// Which built-in it is.
    pub builtin: Option<BuiltinVariable>,
    /// `layout(location = …)`. Set it before linking to do what `bindAttribLocation` does.
    pub location: Option<u32>,
    /// `layout(index = …)`
    pub index: Option<u8>,
    /// How a varying is interpolated.
    pub interpolation: Interpolation,
    /// Where in the pixel a varying is evaluated.
    pub sampling: Sampling,
    /// Whether it is declared `invariant`, or is an output under `#pragma STDGL invariant(all)`.
    pub invariant: bool,
    /// Whether any code mentions it, even code that cannot run.
    pub static_use: bool,
    /// Whether it is still mentioned once plainly dead code is dropped. Only then does it take up room on the device.
    pub active: bool,
}

impl std::ops::Deref for Variable {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.declaration
    }
}

/// A uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// The name by which the page knows it.
    pub name: String,
    /// The name by which the shader knows it, if its members are not global names.
    pub instance: Option<String>,
    /// The length of an array of blocks.
    pub array_size: Option<u32>,
    /// Whether `row_major` is the default of its members.
    pub row_major: bool,
    /// Its members. [`Block::leaves`] gives their offsets.
    pub members: Vec<Declaration>,
    /// The end of its last member, in bytes. It is not rounded up to 16.
    pub size: u64,
    /// Whether any code mentions it or a member.
    pub static_use: bool,
    /// Whether such code is left once plainly dead code is dropped. A block takes up a binding either way.
    pub active: bool,
    /// Its name in its declaration.
    pub span: Span,
}

impl Interface {
    /// Reflects a shader.
    pub fn new(tree: &Tree) -> Self {
        let (activity, mut types) = (Activity::new(tree), Types::new(tree));
        let mut interface = Self {
            stage: tree.stage,
            version: tree.version,
            views: tree.views,
            attributes: Vec::new(),
            uniforms: Vec::new(),
            varyings: Vec::new(),
            outputs: Vec::new(),
            blocks: tree.blocks.iter().map(|block| Block::new(tree, block, &activity, &mut types)).collect(),
        };
        for &id in &tree.globals {
            let list = match (tree[id].storage, tree.stage) {
                // The device supplies it to both stages, and it takes no room.
                _ if tree[id].builtin == Some(BuiltinVariable::ViewId) => continue,
                (Storage::Uniform, _) if !tree.is_block(tree[id].ty) => &mut interface.uniforms,
                (Storage::Input, Stage::Vertex) => &mut interface.attributes,
                (Storage::Output, Stage::Vertex) | (Storage::Input, Stage::Fragment) => &mut interface.varyings,
                (Storage::Output, Stage::Fragment) => &mut interface.outputs,
                _ => continue,
            };
            list.push(Variable::new(tree, id, &activity, &mut types));
        }
        interface
    }

    /// Refuses an interface with more leaves than [`Limits`] allow. Call it before collecting them all: one short line
    /// can declare millions.
    pub fn check_leaves(&self, limits: &Limits) -> Result<(), Diagnostic> {
        let variables = [&self.attributes, &self.uniforms, &self.varyings, &self.outputs].into_iter().flatten();
        let members = self.blocks.iter().flat_map(|block| &block.members);
        let (mut total, limit) = (0_u64, limits.reflected_variables);
        for declaration in variables.map(|variable| &variable.declaration).chain(members) {
            total = total.saturating_add(declaration.counts().leaves);
            if total > limit.into() {
                let message = format!("there are too many variables to list (limit `reflected_variables`: {limit})");
                return Err(Diagnostic::new(Rule::LimitExceeded, declaration.span, message));
            }
        }
        Ok(())
    }
}

impl Variable {
    fn new(tree: &Tree, id: VariableId, activity: &Activity, types: &mut Types) -> Self {
        let (variable, layout) = (&tree[id], tree[id].layout);
        // These stay declared, with their size, whatever is dropped.
        let is_distance =
            matches!(variable.builtin, Some(BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance));
        Self {
            declaration: types.declaration(tree.variable_name(id), variable.ty, variable.precision, variable.span),
            builtin: variable.builtin,
            location: layout.location,
            index: layout.index,
            interpolation: layout.interpolation,
            sampling: layout.sampling,
            invariant: layout.invariant || (tree.all_invariant && variable.storage == Storage::Output),
            static_use: variable.is_used,
            active: if is_distance { !tree.remarks.empty_distances.contains(&id) } else { activity.contains(id) },
        }
    }
}

impl Block {
    fn new(tree: &Tree, block: &UniformBlock, activity: &Activity, types: &mut Types) -> Self {
        let instance = block.variables.first().copied().filter(|&id| tree.is_block(tree[id].ty));
        let (definition, members) = (&tree[block.members], types.fields(block.members));
        Self {
            name: definition.name.map_or("", |name| &tree[name]).into(),
            instance: instance.map(|id| tree.variable_name(id).into()),
            array_size: instance.and_then(|id| types::array_size(tree, tree[id].ty)),
            row_major: block.row_major,
            size: std140::end(&members, false),
            members,
            static_use: block.variables.iter().any(|&id| tree[id].is_used),
            active: block.variables.iter().any(|&id| activity.contains(id)),
            span: definition.span,
        }
    }

    /// Its name in a translation. Give the naming through [`Naming::for_target`] if the target keeps names.
    pub fn mapped_name(&self, naming: &Naming) -> String {
        naming.map(&self.name)
    }

    /// The number of bindings that it takes.
    pub fn length(&self) -> u32 {
        self.array_size.unwrap_or(1)
    }

    /// What `getActiveUniformBlockName` calls one of its elements.
    pub fn element_name(&self, index: u32) -> String {
        if self.array_size.is_some() { format!("{}[{index}]", self.name) } else { self.name.clone() }
    }
}
