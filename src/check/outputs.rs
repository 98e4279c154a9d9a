//! Rules about a shader's outputs as a whole: colour locations, and the sizes of the clip and cull distances.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::options::{Extension, Stage};
use crate::source::Span;
use crate::tree::{BuiltinVariable, ExprId, ExprKind, Name, Storage, Type, Variable, VariableId};

const DISTANCES: [BuiltinVariable; 2] = [BuiltinVariable::ClipDistance, BuiltinVariable::CullDistance];

#[derive(Default)]
pub struct Outputs {
    distances: [Distances; 2],
    depth_redeclared: bool,
    /// The number of elements of `gl_FragData` that are in use.
    frag_data: u32,
}

/// Unless it is redeclared, a distance array is as long as its constant indices need.
#[derive(Default, Clone, Copy)]
struct Distances {
    declared: Option<u32>,
    indexed: u32,
    dynamic_index: Option<Span>,
    length_call: Option<Span>,
}

impl Checker<'_> {
    fn builtin_named(&self, id: ExprId) -> Option<BuiltinVariable> {
        self.named_variable(id)?.builtin
    }

    fn distances(&mut self, builtin: Option<BuiltinVariable>) -> Option<&mut Distances> {
        Some(&mut self.outputs.distances[DISTANCES.iter().position(|&known| Some(known) == builtin)?])
    }

    pub(super) fn note_index_of(&mut self, base: ExprId, index: Option<i64>, span: Span) {
        let builtin = self.builtin_named(base);
        match (self.distances(builtin), index) {
            (Some(distances), Some(index)) => distances.indexed = distances.indexed.max(index as u32 + 1),
            (Some(distances), None) => distances.dynamic_index = Some(span),
            (None, Some(index @ 1..)) if builtin == Some(BuiltinVariable::FragData) => {
                self.outputs.frag_data = self.outputs.frag_data.max(index as u32 + 1);
                self.require_extension(Extension::DrawBuffers, &format!("gl_FragData[{index}]"), span);
            }
            (None, _) => {}
        }
    }

    /// Says whether the length of `base` may still change.
    pub(super) fn note_length_of(&mut self, base: ExprId) -> bool {
        let span = self.tree[base].span;
        self.distances(self.builtin_named(base)).map(|distances| distances.length_call = Some(span)).is_some()
    }

    /// Says whether the built-in may still be redeclared.
    pub(super) fn note_redeclaration(&mut self, builtin: BuiltinVariable, ty: Type) -> bool {
        let length = self.tree.length(ty);
        let Some(distances) = self.distances(Some(builtin)) else {
            return !std::mem::replace(&mut self.outputs.depth_redeclared, true);
        };
        distances.declared.replace(length).is_none()
            && distances.indexed == 0
            && distances.dynamic_index.or(distances.length_call).is_none()
    }

    /// Checks an operand that may be a whole built-in array.
    #[inline]
    pub(super) fn check_whole_use(&mut self, id: ExprId) {
        if !self.tree[id].ty.is_array() {
            return;
        }
        let builtin = self.builtin_named(self.after_commas(id));
        if builtin == Some(BuiltinVariable::FragData) {
            self.outputs.frag_data = self.tree.length(self.tree[id].ty);
        }
        if self.distances(builtin).is_some_and(|distances| distances.declared.is_none()) {
            self.needs_size(self.tree[id].span);
        }
    }

    fn needs_size(&mut self, span: Span) {
        self.error(Rule::InvalidOutputs, span, "this use of the distances needs their size")
            .help("declare it first, such as `out float gl_ClipDistance[2];`");
    }

    fn mentioned(&self, builtin: BuiltinVariable) -> Option<VariableId> {
        if let Symbol::Variable(id) = self.scopes.find(Name::of_variable(builtin)) { Some(id) } else { None }
    }

    pub(super) fn check_outputs(&mut self) {
        self.size_distances();
        if self.dialect.stage == Stage::Fragment {
            if self.is_es100() { self.check_builtin_colors() } else { self.check_locations() }
        }
    }

    fn size_distances(&mut self) {
        let mut total = 0;
        for (builtin, distances) in DISTANCES.into_iter().zip(self.outputs.distances) {
            let Some(id) = self.mentioned(builtin) else { continue };
            let length = distances.declared.unwrap_or(distances.indexed);
            let unsized_use = distances.dynamic_index.or(distances.length_call.filter(|_| length == 0));
            if let Some(span) = unsized_use.filter(|_| distances.declared.is_none()) {
                self.needs_size(span);
            }
            let limit = self.options.device.max_combined_clip_and_cull_distances;
            total += length;
            if builtin == BuiltinVariable::CullDistance
                && length > 0
                && (total > length || limit == 0)
                && i64::from(total) > limit.into()
            {
                let message = format!("the shader uses {total} clip and cull distances, but the device has {limit}");
                self.error(Rule::InvalidOutputs, self.tree[id].span, message);
            }
            self.tree.remarks.empty_distances.extend((length == 0).then_some(id));
            let ty = self.tree.array_of(Type::FLOAT, length.max(1));
            self.tree[id].ty = ty;
            for expr in self.tree.exprs.ids() {
                if self.tree[expr].kind == ExprKind::Variable(id) {
                    self.tree[expr].ty = ty;
                }
            }
        }
    }

    /// GLSL ES 1.00 section 7.2, and `EXT_blend_func_extended`.
    fn check_builtin_colors(&mut self) {
        use BuiltinVariable::{FragColor, FragData, SecondaryFragColor, SecondaryFragData};
        let used = |builtin| self.mentioned(builtin).map(|id| self.tree[id]).filter(|variable| variable.is_used);
        let (color, data) = (used(FragColor).or(used(SecondaryFragColor)), used(FragData).or(used(SecondaryFragData)));
        let (secondary, limit) = (used(SecondaryFragData), self.options.device.max_dual_source_draw_buffers);
        if let (Some(color), Some(data)) = (color, data) {
            let [first, second] = [color, data].map(|variable| variable.builtin.map_or("", BuiltinVariable::name));
            self.error(Rule::InvalidOutputs, data.span, format!("a shader cannot use both `{first}` and `{second}`"))
                .label(color.span, "the other is used here");
        }
        if let Some(secondary) = secondary.filter(|_| i64::from(self.outputs.frag_data) > limit.into()) {
            let message = format!("with a secondary colour, only {limit} of `gl_FragData` can be used");
            self.error(Rule::InvalidOutputs, secondary.span, message);
        }
    }

    /// GLSL ES 3.00 section 4.3.8.2, and `EXT_blend_func_extended`.
    fn check_locations(&mut self) {
        let is_color = |variable: &Variable| variable.storage == Storage::Output && variable.builtin.is_none();
        let outputs: Vec<_> = self.tree.globals.iter().map(|&id| self.tree[id]).filter(is_color).collect();
        let is_dual = outputs.iter().any(|output| output.layout.index == Some(1));
        let limit = if is_dual {
            self.options.device.max_dual_source_draw_buffers
        } else {
            self.options.device.max_draw_buffers
        };
        let mut placed: Vec<(std::ops::Range<i64>, &Variable)> = Vec::new();
        for output in &outputs {
            let first = i64::from(output.layout.location.unwrap_or(0));
            let range = first..first + i64::from(self.tree.length(output.ty));
            let scalar = |variable: &Variable| self.tree.element(variable.ty).shape().map(|shape| shape.scalar);
            let same_index = |other: &Variable| other.layout.index.unwrap_or(0) == output.layout.index.unwrap_or(0);
            let overlapping = placed.iter().filter(|(other, _)| other.start < range.end && range.start < other.end);
            let conflict =
                overlapping.map(|(_, other)| other).find(|other| same_index(other) || scalar(other) != scalar(output));
            if output.layout.location.is_none() && outputs.len() > 1 {
                self.error(
                    Rule::InvalidOutputs,
                    output.span,
                    "with several outputs, each needs `layout(location = …)`",
                );
            } else if range.end > limit.into() {
                self.error(
                    Rule::InvalidOutputs,
                    output.span,
                    format!("this output needs location {}, but the last is {}", range.end - 1, limit - 1),
                );
            } else if let Some(other) = conflict {
                self.error(Rule::InvalidOutputs, output.span, "this output shares a location with another")
                    .label(other.span, "the other");
            } else {
                placed.push((range, output));
            }
        }
    }
}
