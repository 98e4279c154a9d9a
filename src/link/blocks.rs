//! Uniform blocks (GLSL ES 3.00 section 4.3.7; WebGL 2.0, "Uniform block matching"). Their layout is `std140`, so
//! every block counts, whether or not it is used.

use super::compare::{Difference, describe_order};
use super::{Block, Linker, Uniform};
use crate::diagnostic::Rule;
use crate::options::Stage;
use crate::reflect::{self, Declaration, Interface};
use crate::source::Span;
use std::collections::{HashMap, HashSet};

impl Linker<'_> {
    pub(super) fn check_blocks(&mut self) {
        if self.vertex.blocks.is_empty() && self.fragment.blocks.is_empty() {
            return;
        }
        let declared: HashMap<_, _> = self.vertex.blocks.iter().map(|block| (&block.name, block)).collect();
        for fragment in &self.fragment.blocks {
            let Some(&vertex) = declared.get(&fragment.name).filter(|_| !self.errors.is_full()) else { continue };
            if let Err(difference) = self.compare_blocks([vertex, fragment]) {
                difference.report(&mut self.errors, Rule::LinkBlockMismatch, "block", &fragment.name);
            }
        }
        self.check_global_names();
        self.check_block_limits();
    }

    fn compare_blocks(&mut self, pair: [&reflect::Block; 2]) -> Result<(), Difference> {
        let spans = pair.map(|side| side.span);
        let sizes = pair.map(|side| side.array_size);
        let describe_size = |size: Option<u32>| size.map_or("is no array".into(), |n| format!("is an array of {n}"));
        Difference::check(sizes, spans, |size| size, describe_size)?;
        let named = pair.map(|side| side.instance.is_some());
        let describe_name = |named| format!("has {} instance name", if named { "an" } else { "no" });
        Difference::check(named, spans, |named| named, describe_name)?;
        Difference::check(pair.map(|side| side.row_major), spans, |major| major, describe_order)?;
        self.comparer.fields(pair.map(|side| &side.members[..]), spans, true)
    }

    /// The members of a block without an instance name share one scope with the uniforms of both stages.
    fn check_global_names(&mut self) {
        let declared: HashMap<_, _> = global_names(self.vertex).map(|found| (&found.0.name, found)).collect();
        let describe = |block: Option<&str>| block.map_or("a uniform".into(), |name| format!("a member of `{name}`"));
        for (fragment, block) in global_names(self.fragment) {
            if let Some(&(vertex, other)) = declared.get(&fragment.name).filter(|(_, other)| *other != block) {
                let (name, here, there) = (&fragment.name, describe(block), describe(other));
                let message = format!("`{name}` is {here} here, but {there} in the vertex shader");
                self.errors
                    .add(Stage::Fragment, Rule::LinkNameConflict, fragment.span, message)
                    .conflicts_with(Stage::Vertex, vertex.span, format!("here it is {there}"))
                    .help("rename one of them, or give the block an instance name");
            }
        }
    }

    fn check_block_limits(&mut self) {
        let (vertex, fragment, device, known) = (self.vertex, self.fragment, self.device, self.errors.0.len());
        for (shader, limit) in [
            (vertex, (device.max_vertex_uniform_blocks, "MAX_VERTEX_UNIFORM_BLOCKS")),
            (fragment, (device.max_fragment_uniform_blocks, "MAX_FRAGMENT_UNIFORM_BLOCKS")),
        ] {
            self.check_total(Rule::LinkBlockLimit, limit, "uniform blocks", bindings(shader));
        }
        if self.errors.0.len() == known {
            let limit = (device.max_combined_uniform_blocks, "MAX_COMBINED_UNIFORM_BLOCKS");
            self.check_total(Rule::LinkBlockLimit, limit, "uniform blocks", bindings(vertex).chain(bindings(fragment)));
        }
        let (limit, mut reported) = (device.max_uniform_block_size, HashSet::new());
        for shader in [vertex, fragment] {
            for block in shader.blocks.iter().filter(|block| block.size > limit.max(0) as u64) {
                let (name, size) = (&block.name, block.size);
                if reported.insert(name) {
                    let message = format!("`{name}` takes {size} bytes, and `MAX_UNIFORM_BLOCK_SIZE` is {limit}");
                    self.errors.add(shader.stage, Rule::LinkBlockLimit, block.span, message);
                }
            }
        }
    }

    /// Also adds their members to `uniforms`.
    pub(super) fn list_blocks(&self, uniforms: &mut Vec<Uniform>) -> Vec<Block> {
        let (mut blocks, mut listed) = (Vec::new(), HashSet::new());
        for block in self.vertex.blocks.iter().chain(&self.fragment.blocks).filter(|block| listed.insert(&block.name)) {
            uniforms.extend(block.leaves().map(|leaf| Uniform { leaf, block: Some(blocks.len()) }));
            blocks.extend((0..block.length()).map(|index| Block { name: block.element_name(index), size: block.size }));
        }
        blocks
    }
}

/// Each with the name of its block.
fn global_names(shader: &Interface) -> impl Iterator<Item = (&Declaration, Option<&str>)> {
    let open = shader.blocks.iter().filter(|block| block.instance.is_none());
    let members = open.flat_map(|block| block.members.iter().map(|member| (member, Some(block.name.as_str()))));
    shader.uniforms.iter().map(|uniform| (&uniform.declaration, None)).chain(members)
}

fn bindings(shader: &Interface) -> impl Iterator<Item = (Stage, &str, Span, u64)> + Clone {
    shader.blocks.iter().map(|block| (shader.stage, block.name.as_str(), block.span, block.length().into()))
}
