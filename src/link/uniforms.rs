//! Uniforms outside blocks: both stages see the same ones, and they fit the device (GLSL ES 1.00 section 4.3.4).

use super::{Linker, Uniform};
use crate::diagnostic::Rule;
use crate::options::Stage;
use crate::reflect::{Interface, Variable};
use crate::source::Span;
use std::collections::{HashMap, HashSet};

impl Linker<'_> {
    pub(super) fn check_uniforms(&mut self) {
        let declared: HashMap<_, _> = self.vertex.uniforms.iter().map(|uniform| (&uniform.name, uniform)).collect();
        for fragment in &self.fragment.uniforms {
            let Some(&vertex) = declared.get(&fragment.name).filter(|_| !self.errors.is_full()) else { continue };
            let with_precision = vertex.static_use && fragment.static_use;
            if let Err(difference) = self.comparer.declarations([vertex, fragment], with_precision) {
                difference.report(&mut self.errors, Rule::LinkUniformMismatch, "uniform", &fragment.name);
            }
        }
        self.check_uniform_limits();
    }

    /// Chromium does not pack uniforms: it counts a whole vector for each scalar, vector and column.
    fn check_uniform_limits(&mut self) {
        let (vertex, fragment, device, known) = (self.vertex, self.fragment, self.device, self.errors.0.len());
        for (shader, vectors, units) in [
            (
                vertex,
                (device.max_vertex_uniform_vectors, "MAX_VERTEX_UNIFORM_VECTORS"),
                (device.max_vertex_texture_image_units, "MAX_VERTEX_TEXTURE_IMAGE_UNITS"),
            ),
            (
                fragment,
                (device.max_fragment_uniform_vectors, "MAX_FRAGMENT_UNIFORM_VECTORS"),
                (device.max_texture_image_units, "MAX_TEXTURE_IMAGE_UNITS"),
            ),
        ] {
            self.check_total(Rule::LinkUniformLimit, vectors, "uniform vectors", uses(shader, |u| u.counts().vectors));
            self.check_total(Rule::LinkSamplerLimit, units, "samplers", samplers(shader));
        }
        if self.errors.0.len() == known {
            let units = (device.max_combined_texture_image_units, "MAX_COMBINED_TEXTURE_IMAGE_UNITS");
            self.check_total(Rule::LinkSamplerLimit, units, "samplers", samplers(vertex).chain(samplers(fragment)));
        }
    }

    pub(super) fn active_uniforms(&self) -> Vec<Uniform> {
        let mut listed = HashSet::new();
        let all = self.vertex.uniforms.iter().chain(&self.fragment.uniforms);
        let active = all.filter(|uniform| uniform.active && listed.insert(&uniform.name));
        active.flat_map(|uniform| uniform.leaves()).map(|leaf| Uniform { leaf, block: None }).collect()
    }
}

fn samplers(shader: &Interface) -> impl Iterator<Item = (Stage, &str, Span, u64)> + Clone {
    uses(shader, |uniform| uniform.counts().samplers)
}

fn uses(shader: &Interface, amount: fn(&Variable) -> u64) -> impl Iterator<Item = (Stage, &str, Span, u64)> + Clone {
    let active = shader.uniforms.iter().filter(|uniform| uniform.active);
    active.map(move |uniform| (shader.stage, uniform.name.as_str(), uniform.span, amount(uniform)))
}
