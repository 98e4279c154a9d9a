//! The fragment shader's inputs against the vertex shader's outputs (GLSL ES 1.00 sections 4.3.5 and 4.6.4, GLSL ES
//! 3.00 section 4.3.10, and WebGL 1.0, "Packing Restrictions for Uniforms and Varyings").

use super::Linker;
use super::compare::Difference;
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::options::{Stage, Version};
use crate::reflect::{Interface, Packing, Variable};
use crate::tree::{BuiltinVariable, Interpolation, Sampling};
use std::collections::{HashMap, HashSet};

impl<'a> Linker<'a> {
    pub(super) fn check_varyings(&mut self) {
        let outputs: HashMap<_, _> = self.vertex.varyings.iter().map(|output| (output.name.as_str(), output)).collect();
        let mut used = HashSet::new();
        for input in &self.fragment.varyings {
            match (input.builtin, outputs.get(input.name.as_str())) {
                _ if self.errors.is_full() => return,
                (Some(builtin), _) if input.active => self.check_builtin(builtin, input),
                (None, Some(&output)) if input.static_use => {
                    if let Err(difference) = self.compare_varyings([output, input]) {
                        difference.report(&mut self.errors, Rule::LinkVaryingMismatch, "varying", &input.name);
                    }
                    used.insert(&input.name);
                }
                (None, None) if input.static_use => self.missing_varying(input),
                _ => {}
            }
        }
        let takes_room = |output: &&Variable| match output.builtin {
            Some(_) => output.active && output.is_packed(),
            None => used.contains(&output.name),
        };
        let only_inputs = active_builtins(self.fragment).filter(|input| !outputs.contains_key(input.name.as_str()));
        let packed: Vec<_> = self.vertex.varyings.iter().filter(takes_room).chain(only_inputs).collect();
        self.pack_varyings(&packed);
    }

    fn compare_varyings(&mut self, pair: [&Variable; 2]) -> Result<(), Difference> {
        let spans = pair.map(|side| side.span);
        self.comparer.declarations(pair.map(|side| &side.declaration), false)?;
        Difference::check(pair, spans, interpolation, |side| format!("is `{}`", interpolation(side)))?;
        let invariant = |side: &Variable| side.invariant && self.vertex.version == Version::Es100;
        let describe = |side: &Variable| format!("is {}`invariant`", if side.invariant { "" } else { "not " });
        Difference::check(pair, spans, invariant, describe)
    }

    fn missing_varying(&mut self, input: &Variable) {
        let message = format!("varying `{}` is used here, but the vertex shader does not declare it", input.name);
        let declared = self.vertex.varyings.iter().filter(|output| output.builtin.is_none());
        let keyword = if self.vertex.version == Version::Es100 { "varying" } else { "out" };
        let size = input.array_size.map_or(String::new(), |size| format!("[{size}]"));
        let help = did_you_mean(&input.name, declared.map(|output| output.name.as_str())).unwrap_or_else(|| {
            format!("declare `{keyword} {} {}{size};` there, and write to it", input.ty, input.name)
        });
        let error = self.errors.add(Stage::Fragment, Rule::LinkVaryingMissing, input.span, message).help(help);
        if let Some(attribute) = self.vertex.attributes.iter().find(|attribute| attribute.name == input.name) {
            error.conflicts_with(
                Stage::Vertex,
                attribute.span,
                "this is an attribute, which only the vertex shader sees",
            );
            error.diagnostic.help = vec!["copy it to a varying of another name".into()];
        }
    }

    fn check_builtin(&mut self, builtin: BuiltinVariable, input: &Variable) {
        let source = match builtin {
            BuiltinVariable::FragCoord if input.invariant => BuiltinVariable::Position,
            BuiltinVariable::PointCoord if input.invariant => BuiltinVariable::PointSize,
            BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance => builtin,
            _ => return,
        };
        let output = active_builtins(self.vertex).find(|output| output.builtin == Some(source));
        let (name, source_name) = (builtin.name(), source.name());
        let (rule, message) = match output {
            _ if source != builtin => {
                if output.is_some_and(|output| output.invariant) || self.vertex.version != Version::Es100 {
                    return;
                }
                let message = format!(
                    "`{name}` can be `invariant` only if the vertex shader writes an invariant `{source_name}`"
                );
                (Rule::LinkVaryingMismatch, message)
            }
            Some(output) if output.array_size == input.array_size => return,
            Some(output) => {
                let (here, there) = (input.length(), output.length());
                (Rule::LinkVaryingMismatch, format!("`{name}` has size {here} here, but {there} in the vertex shader"))
            }
            None => {
                (Rule::LinkVaryingMissing, format!("`{name}` is used here, but the vertex shader does not write it"))
            }
        };
        let error = self.errors.add(Stage::Fragment, rule, input.span, message);
        if let Some(output) = output {
            error.conflicts_with(Stage::Vertex, output.span, format!("the vertex shader's `{source_name}`"));
        }
    }

    fn pack_varyings(&mut self, varyings: &[&'a Variable]) {
        let (packing, limit) = (Packing::of_linked(varyings.iter().copied()), self.device.max_varying_vectors);
        let Some(varying) = packing.overflow(limit.max(0) as u64) else { return };
        let (name, rows) = (&varying.name, packing.rows());
        let message =
            format!("`{name}` does not fit: the varyings need {rows} vectors, and `MAX_VARYING_VECTORS` is {limit}");
        let input = self.fragment.varyings.iter().find(|input| input.name == *name);
        let error = match input {
            Some(input) => self.errors.add(Stage::Fragment, Rule::LinkVaryingLimit, input.span, message),
            None => self.errors.add(Stage::Vertex, Rule::LinkVaryingLimit, varying.span, message),
        };
        if input.is_some() && varying.builtin.is_none() {
            error.conflicts_with(Stage::Vertex, varying.span, "the vertex shader's declaration");
        }
        let builtins: Vec<_> = varyings.iter().filter_map(|varying| Some(varying.builtin?.name())).collect();
        if !builtins.is_empty() {
            error.help(format!("that includes `{}`", builtins.join("`, `")));
        }
    }
}

fn active_builtins(shader: &Interface) -> impl Iterator<Item = &Variable> {
    shader.varyings.iter().filter(|varying| varying.builtin.is_some() && varying.active)
}

/// The qualifiers that must match. `centroid` alone need not, and nothing beside `flat` means anything.
fn interpolation(varying: &Variable) -> &'static str {
    match (varying.interpolation, varying.sampling) {
        (Interpolation::Flat, _) => "flat",
        (Interpolation::Smooth, Sampling::Center | Sampling::Centroid) => "smooth",
        (Interpolation::Smooth, Sampling::Sample) => "sample",
        (Interpolation::Noperspective, Sampling::Center) => "noperspective",
        (Interpolation::Noperspective, Sampling::Centroid) => "noperspective centroid",
        (Interpolation::Noperspective, Sampling::Sample) => "noperspective sample",
    }
}
