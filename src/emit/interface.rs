//! The head of the output, and the declarations of globals.

use super::symbols::is_interface;
use super::{Emitter, Target};
use crate::options::{Extension, Stage, Version};
use crate::tree::{
    ExprKind, Interpolation, Layout, Sampling, Storage, StructId, Tree, Type, UniformBlock, Variable, VariableId,
};
use std::collections::HashSet;
use std::fmt::Write;

impl Emitter<'_> {
    pub(super) fn header(&mut self) {
        let tree = self.tree;
        match (self.target.desktop_version(), tree.version) {
            (Some(version), _) => _ = writeln!(self.out, "#version {version}"),
            (None, Version::Es300) => self.put("#version 300 es\n"),
            // Without it, some compilers take the text for desktop GLSL.
            (None, Version::Es100) if self.target == Target::Essl => self.put("#version 100\n"),
            (None, Version::Es100) => {}
        }
        let own: Vec<_> = tree.extensions.iter().filter_map(|extension| self.extension_name(extension)).collect();
        for name in own.iter().chain(&self.extensions) {
            self.out.extend(["#extension ", name, " : enable\n"]);
        }
        if tree.all_invariant && self.target == Target::WebGl {
            self.put("#pragma STDGL invariant(all)\n");
        }
        if let Some(views) = tree.views.filter(|_| tree.stage == Stage::Vertex || self.target == Target::WebGl) {
            _ = writeln!(self.out, "layout(num_views = {views}) in;");
        }
        self.precision_statements();
    }

    /// What the target calls an extension of the shader. Those of desktop GLSL are noted where they are used.
    fn extension_name(&self, extension: Extension) -> Option<&'static str> {
        match extension {
            _ if self.target == Target::WebGl => Some(extension.glsl_name()),
            Extension::Multiview => Some(extension.glsl_name()),
            _ if self.is_desktop() => None,
            Extension::MultiDraw | Extension::BaseVertexBaseInstance => {
                (!self.options.hardening.emulate_draw_parameters).then(|| extension.glsl_name())
            }
            Extension::ClipCullDistance => Some("GL_EXT_clip_cull_distance"),
            _ => Some(extension.glsl_name()),
        }
    }

    pub(super) fn globals(&mut self) {
        let tree = self.tree;
        tree.blocks.iter().for_each(|block| self.uniform_block(block));
        let named_types = self.nameless_types_in_use();
        let declared: Vec<_> = tree.globals.iter().copied().filter(|&id| !self.is_withheld(&tree[id])).collect();
        for group in
            declared.chunk_by(|&a, &b| nameless_type(tree, a).is_some_and(|ty| Some(ty) == nameless_type(tree, b)))
        {
            match nameless_type(tree, group[0]).filter(|ty| !named_types.contains(ty)) {
                Some(ty) => self.with_nameless_type(ty, group),
                None => group.iter().for_each(|&id| self.global(id)),
            }
        }
    }

    /// WebGL lets the stages disagree on the precision of a uniform, or the type of a varying, that one of them never
    /// uses. Drivers do not.
    fn is_withheld(&self, variable: &Variable) -> bool {
        let is_shared =
            matches!((variable.storage, self.tree.stage), (Storage::Uniform, _) | (Storage::Input, Stage::Fragment));
        is_shared && !variable.is_used && self.target != Target::WebGl
    }

    fn global(&mut self, id: VariableId) {
        let variable = &self.tree[id];
        if self.tree.is_block(variable.ty) || variable.storage == Storage::BlockMember || variable.value.is_some() {
            return;
        }
        if let Some(builtin) = variable.builtin {
            return self.builtin_declaration(id, builtin);
        }
        if !is_interface(variable) {
            let name = self.symbols.global(variable.name);
            self.symbols.variables.insert(id, name);
        }
        self.qualifiers(variable);
        self.declarator(variable.ty, variable.precision, self.symbols.variables[id]);
        self.initializer(id);
        self.put(";\n");
    }

    /// The structs that need a name after all, because a rewrite has made a variable or a value of one.
    fn nameless_types_in_use(&self) -> HashSet<StructId> {
        let tree = self.tree;
        if tree.structs.iter().all(|(_, definition)| definition.name.is_some()) {
            return HashSet::new();
        }
        let variables = tree.variables.values().filter(|variable| !is_interface(variable)).map(|variable| variable.ty);
        let values =
            tree.exprs.iter().filter(|(_, e)| matches!(e.kind, ExprKind::Constant(_) | ExprKind::Construct(_)));
        let types = variables.chain(values.map(|(_, expr)| expr.ty));
        types.filter_map(|ty| if let Type::Struct(id) = tree.element(ty) { Some(id) } else { None }).collect()
    }

    fn with_nameless_type(&mut self, ty: StructId, variables: &[VariableId]) {
        self.qualifiers(&self.tree[variables[0]]);
        self.put("struct");
        self.members(ty);
        self.out.push(' ');
        self.separated(variables, |emitter, &id| emitter.global_name(id));
        self.put(";\n");
    }

    fn global_name(&mut self, id: VariableId) {
        self.name(self.symbols.variables[id]);
        self.size(self.tree[id].ty);
    }

    fn uniform_block(&mut self, block: &UniformBlock) {
        self.require(140, "GL_ARB_uniform_buffer_object");
        self.put("layout(std140) uniform ");
        self.name(self.types.structs[block.members.index()].spelling.unwrap_or_default());
        self.members(block.members);
        if let Some(&instance) = block.variables.first().filter(|&&id| self.tree[id].storage == Storage::Uniform) {
            self.out.push(' ');
            self.global_name(instance);
        }
        self.put(";\n");
    }

    pub(super) fn qualifiers(&mut self, variable: &Variable) {
        let is_input = match variable.storage {
            Storage::Uniform => return self.put("uniform "),
            Storage::Input => true,
            Storage::Output => false,
            _ => return,
        };
        self.location(variable.layout);
        if self.is_invariant(variable) {
            self.put("invariant ");
        }
        self.put(match variable.layout.interpolation {
            Interpolation::Smooth => "",
            Interpolation::Flat => "flat ",
            Interpolation::Noperspective => "noperspective ",
        });
        match variable.layout.sampling {
            Sampling::Centroid if !self.options.workarounds.remove_invariant_and_centroid => self.put("centroid "),
            Sampling::Sample => {
                self.require(400, "GL_ARB_gpu_shader5");
                self.put("sample ");
            }
            Sampling::Center | Sampling::Centroid => {}
        }
        self.put(match (self.has_in_and_out(), is_input, self.tree.stage) {
            (true, true, _) => "in ",
            (true, false, _) => "out ",
            (false, true, Stage::Vertex) => "attribute ",
            (false, ..) => "varying ",
        });
    }

    /// Whether the dialect is one of those that came after `attribute`, `gl_FragColor` and `texture2D`.
    pub(super) fn has_in_and_out(&self) -> bool {
        self.target.desktop_version().map_or(self.tree.version == Version::Es300, |version| version >= 130)
    }

    fn location(&mut self, layout: Layout) {
        let Some(location) = layout.location else { return };
        self.require(330, "GL_ARB_explicit_attrib_location");
        _ = write!(self.out, "layout(location = {location}");
        if let Some(index) = layout.index {
            _ = write!(self.out, ", index = {index}");
        }
        self.put(") ");
    }

    pub(super) fn is_invariant(&self, variable: &Variable) -> bool {
        let (tree, is_es300) = (self.tree, self.tree.version == Version::Es300);
        if is_es300 && self.options.workarounds.remove_invariant_and_centroid {
            return false;
        }
        match (tree.stage, variable.storage) {
            _ if self.target == Target::WebGl => variable.layout.invariant,
            // Before 4.20 both ends of a varying must agree, and GLSL ES 3.00 cannot say it of an input.
            (Stage::Vertex, _) if is_es300 && variable.builtin.is_none() && self.target.is_before(420) => false,
            // Drivers differ on whether the pragma agrees with an `invariant` input, so it is spelled out.
            (Stage::Vertex, storage) => variable.layout.invariant || (tree.all_invariant && storage == Storage::Output),
            (Stage::Fragment, Storage::Input) if variable.builtin.is_none() && self.target.is_before(420) => {
                variable.layout.invariant
            }
            (Stage::Fragment, _) => variable.layout.invariant && !self.is_desktop(),
        }
    }
}

/// The struct without a name that a variable of the interface has. Giving it one would keep the stages from linking.
fn nameless_type(tree: &Tree, id: VariableId) -> Option<StructId> {
    let Type::Struct(ty) = tree.element(tree[id].ty) else { return None };
    (tree[ty].name.is_none() && is_interface(&tree[id])).then_some(ty)
}
