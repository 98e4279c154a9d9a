//! Built-in variables. Each enters the tree when the shader first mentions it.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::language::{Access, Availability};
use crate::options::{Extension, Spec, Stage};
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::tree::{BuiltinVariable, Field, Name, Precision, Scalar, Storage, Type, Variable, VariableId};

impl Checker<'_> {
    pub(super) fn builtin_variable(&mut self, builtin: BuiltinVariable, span: Span) -> Option<VariableId> {
        let (name, availability) = (Name::of_variable(builtin), builtin.row().availability);
        if !availability.in_version(self.dialect.version) || !availability.in_stage(self.dialect.stage) {
            self.unavailable(
                availability,
                &format!("`{}`", builtin.name()),
                Token { kind: Kind::Name, value: name.0, span },
            );
            return None;
        }
        if let Some(extension) = availability.extension {
            self.require_extension(extension, builtin.name(), span);
        }
        if let Symbol::Variable(id) = self.scopes.find(name) {
            return Some(id);
        }
        let variable = self.describe_builtin(builtin, span);
        let id = self.tree.variables.insert(variable);
        self.tree.globals.push(id);
        self.scopes.bind_global(name, Symbol::Variable(id));
        Some(id)
    }

    fn describe_builtin(&mut self, builtin: BuiltinVariable, span: Span) -> Variable {
        let (row, mut device) = (builtin.row(), self.options.device.clone());
        // WebGL 1 has one draw buffer without the extension, and WebGL 2 lets GLSL ES 1.00 write only one.
        let has_buffers = self.dialect.spec == Spec::WebGl2 && builtin == BuiltinVariable::MaxDrawBuffers;
        if !has_buffers && !self.dialect.available.contains(Extension::DrawBuffers) {
            device.max_draw_buffers = 1;
        }
        let (storage, value) = match (row.access, self.dialect.stage) {
            (Access::Constant(value), _) => {
                (Storage::Const, Some(self.tree.constants.extend([Scalar::Int(value(&device))])))
            }
            (Access::Uniform, _) => (Storage::Uniform, None),
            (Access::Input, _) | (Access::Varying, Stage::Fragment) => (Storage::Input, None),
            (Access::Output, _) | (Access::Varying, Stage::Vertex) => (Storage::Output, None),
        };
        let ty = match row.length {
            Some(length) => self.tree.array_of(row.element, length(&device).max(1) as u32),
            None if builtin == BuiltinVariable::DepthRange => {
                let (ty, precision) = (row.element, Some(Precision::High));
                let names = const { [Name::fixed("near"), Name::fixed("far"), Name::fixed("diff")] };
                let fields =
                    names.map(|name| Field { name, ty, precision, row_major: false, span, offset: 0 }).to_vec();
                Type::Struct(self.add_struct(
                    Some(const { Name::fixed("gl_DepthRangeParameters") }),
                    fields,
                    false,
                    span,
                ))
            }
            None => row.element,
        };
        let variable =
            Variable::new(Some(Name::of_variable(builtin)), ty, builtin.precision(self.dialect.version), storage, span);
        Variable { builtin: Some(builtin), value, ..variable }
    }

    /// Explains why this shader cannot use a built-in that others can.
    #[cold]
    pub(super) fn unavailable(&mut self, availability: Availability, feature: &str, name: Token) {
        if availability.in_version(self.dialect.version) {
            let stage = availability.stage.map_or("", Stage::name);
            let help = self.text(name.name()).ends_with("Lod").then(|| {
                format!("use `{}EXT`, with `#extension GL_EXT_shader_texture_lod : enable`", self.text(name.name()))
            });
            self.error(Rule::WrongStage, name.span, format!("{feature} is only for {stage} shaders")).help_if(help);
        } else if self.require_es300(name.span, feature) {
            let help = match self.text(name.name()) {
                "gl_FragColor" | "gl_FragData" => {
                    Some("declare an output, such as `out vec4 color;`, and write to that".into())
                }
                old if old.starts_with("texture") || old == "gl_FragDepthEXT" => {
                    Some(format!("write `{}`", old.replace("2D", "").replace("Cube", "").replace("EXT", "")))
                }
                _ => None,
            };
            self.error(Rule::WrongVersion, name.span, format!("{feature} is not part of GLSL ES 3.00")).help_if(help);
        }
    }

    /// Two extensions let a shader declare a built-in again, to give it a size or a layout.
    pub(super) fn redeclare_builtin(&mut self, builtin: BuiltinVariable, declared: Variable) {
        let span = declared.span;
        let is_distance = matches!(builtin, BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance);
        if builtin == BuiltinVariable::FragDepth && !self.is_es100() {
            self.require_extension(Extension::ConservativeDepth, "out float gl_FragDepth", span);
        } else if !is_distance {
            self.error(Rule::Redefinition, span, format!("`{}` is built in, and cannot be declared", builtin.name()));
            return;
        }
        let Some(id) = self.builtin_variable(builtin, span) else { return };
        let original = self.tree[id];
        let same_type = (self.tree.element(declared.ty), declared.ty.is_array()) == (Type::FLOAT, is_distance);
        if !(same_type && declared.storage == original.storage)
            || self.tree.length(declared.ty) > self.tree.length(original.ty)
        {
            let direction = if original.storage == Storage::Input { "in" } else { "out" };
            let size = if is_distance {
                format!(", with a size of at most {}", self.tree.length(original.ty))
            } else {
                String::new()
            };
            self.error(
                Rule::Redefinition,
                span,
                format!("`{}` can only be declared as `{direction} float`{size}", builtin.name()),
            );
        } else if !self.note_redeclaration(builtin, declared.ty) || original.layout.invariant {
            self.error(
                Rule::Redefinition,
                span,
                format!("`{}` can be declared only once, before it is used", builtin.name()),
            );
        } else {
            self.tree[id] =
                Variable { ty: declared.ty, layout: declared.layout, precision: declared.precision, span, ..original };
        }
    }
}
