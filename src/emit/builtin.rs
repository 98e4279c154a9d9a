//! What each dialect calls the built-ins, and which of them it needs declared.

use super::{Emitter, Target};
use crate::options::Version;
use crate::tree::{Builtin, BuiltinVariable, Class, DepthLayout, ExprId, Layout, List, Variable, VariableId};

impl Emitter<'_> {
    pub(super) fn builtin_function_name(&mut self, function: Builtin, arguments: List<ExprId>) {
        if let Some(name) = self.emulation(function, arguments) {
            return self.name(name);
        }
        let name = function.name();
        match function {
            _ if !self.is_desktop() => {}
            Builtin::FloatBitsToInt | Builtin::FloatBitsToUint | Builtin::IntBitsToFloat | Builtin::UintBitsToFloat => {
                self.require(330, "GL_ARB_shader_bit_encoding");
            }
            _ if function.class() == Class::Interpolation => self.require(400, "GL_ARB_gpu_shader5"),
            _ if function.is_lookup() && self.tree.version == Version::Es100 => return self.old_lookup_name(name),
            _ => {}
        }
        self.put(name);
    }

    /// A lookup of GLSL ES 1.00, such as `texture2DProjLodEXT`, in desktop GLSL.
    fn old_lookup_name(&mut self, name: &str) {
        let plain = name.trim_end_matches("EXT");
        if self.has_in_and_out() {
            let variant = plain.trim_start_matches("texture2D").trim_start_matches("textureCube");
            return self.out.extend(["texture", variant]);
        }
        if plain != name {
            self.require(130, "GL_ARB_shader_texture_lod");
        }
        self.out.extend([plain, if plain.ends_with("Grad") { "ARB" } else { "" }]);
    }

    pub(super) fn is_emulated_uniform(&self, builtin: BuiltinVariable) -> bool {
        matches!(builtin, BuiltinVariable::DrawId | BuiltinVariable::BaseVertex | BuiltinVariable::BaseInstance)
            && self.options.hardening.emulate_draw_parameters
            && self.target != Target::WebGl
    }

    pub(super) fn builtin_variable_name(&self, builtin: BuiltinVariable) -> &'static str {
        match builtin {
            _ if !self.is_desktop() => builtin.name(),
            BuiltinVariable::FragColor if self.has_in_and_out() => "webgl_FragColor",
            BuiltinVariable::FragData if self.has_in_and_out() => "webgl_FragData",
            BuiltinVariable::SecondaryFragColor => "webgl_SecondaryFragColor",
            BuiltinVariable::SecondaryFragData => "webgl_SecondaryFragData",
            BuiltinVariable::FragDepthExt => "gl_FragDepth",
            BuiltinVariable::InstanceId if self.target.is_before(140) => "gl_InstanceIDARB",
            BuiltinVariable::DrawId => "gl_DrawIDARB",
            BuiltinVariable::BaseVertex => "gl_BaseVertexARB",
            BuiltinVariable::BaseInstance => "gl_BaseInstanceARB",
            _ => builtin.name(),
        }
    }

    /// Writes whatever the target needs to be told about a built-in variable that the shader mentions.
    pub(super) fn builtin_declaration(&mut self, id: VariableId, builtin: BuiltinVariable) {
        use BuiltinVariable::*;
        let variable = &self.tree[id];
        let plain = Variable { layout: Layout::default(), ..*variable };
        match builtin {
            _ if self.is_emulated_uniform(builtin) => self.redeclare(id, &plain),
            DrawId | BaseVertex | BaseInstance => self.require(460, "GL_ARB_shader_draw_parameters"),
            InstanceId => self.require(140, "GL_ARB_draw_instanced"),
            SampleId | SamplePosition | SampleMask | NumSamples => self.require(400, "GL_ARB_sample_shading"),
            SampleMaskIn => self.require(400, "GL_ARB_gpu_shader5"),
            FragColor | FragData | SecondaryFragColor | SecondaryFragData
                if self.is_desktop() && self.has_in_and_out() =>
            {
                let index = matches!(builtin, SecondaryFragColor | SecondaryFragData).then_some(1);
                let is_dual =
                    [SecondaryFragColor, SecondaryFragData].iter().any(|&b| self.tree.find_builtin(b).is_some());
                // A lone output gets location 0 without the extension that saying so would need.
                let location = (is_dual || !self.target.is_before(330)).then_some(0);
                if variable.is_used {
                    self.redeclare(id, &Variable { layout: Layout { location, index, ..plain.layout }, ..plain });
                }
            }
            ClipDistance if variable.is_used => self.redeclare(id, &plain),
            CullDistance if variable.is_used => {
                self.require(450, "GL_ARB_cull_distance");
                self.redeclare(id, &plain);
            }
            FragDepth => self.depth_layout(id, &plain),
            _ => {}
        }
        if self.is_invariant(variable) && !matches!(builtin, ClipDistance | CullDistance) {
            self.put("invariant ");
            self.name(self.symbols.variables[id]);
            self.put(";\n");
        }
    }

    fn redeclare(&mut self, id: VariableId, variable: &Variable) {
        self.qualifiers(variable);
        self.declarator(variable.ty, variable.precision, self.symbols.variables[id]);
        self.put(";\n");
    }

    fn depth_layout(&mut self, id: VariableId, plain: &Variable) {
        let Some(depth) = self.tree[id].layout.depth else { return };
        self.require(420, "GL_ARB_conservative_depth");
        self.put(match depth {
            DepthLayout::Any => "layout(depth_any) ",
            DepthLayout::Greater => "layout(depth_greater) ",
            DepthLayout::Less => "layout(depth_less) ",
        });
        self.redeclare(id, plain);
    }
}
