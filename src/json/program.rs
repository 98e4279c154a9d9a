//! A program.

use super::Message;
use super::interface::Entry;
use crate::link::Program;
use crate::{Diagnostic, Location};
use serde::Serialize;

/// What came of linking two shaders.
#[derive(Serialize)]
pub struct Linking<'a> {
    links: bool,
    diagnostics: Vec<Message<'a>>,
    attributes: Vec<Entry<'a>>,
    uniforms: Vec<Entry<'a>>,
    blocks: Vec<Block<'a>>,
}

#[derive(Serialize)]
struct Block<'a> {
    name: &'a str,
    size: u64,
}

impl<'a> Linking<'a> {
    /// Takes what [`Build::link_and_report`](crate::project::Build::link_and_report) gives.
    pub fn new(program: Option<&'a Program>, diagnostics: &'a [Diagnostic<Location>]) -> Self {
        let attributes = program.iter().flat_map(|program| &program.attributes).map(|attribute| {
            let mut entry = Entry::new(&attribute.leaf);
            entry.location = attribute.location;
            entry
        });
        let blocks = program.map_or(&[][..], |program| &program.blocks);
        let uniforms = program.iter().flat_map(|program| &program.uniforms).map(|uniform| {
            let mut entry = Entry::new(&uniform.leaf);
            entry.block = uniform.block.map(|index| &*blocks[index].name);
            entry
        });
        Self {
            links: program.is_some_and(Program::links),
            diagnostics: diagnostics.iter().map(|diagnostic| Message::new(diagnostic, None)).collect(),
            attributes: attributes.collect(),
            uniforms: uniforms.collect(),
            blocks: blocks.iter().map(|block| Block { name: &block.name, size: block.size }).collect(),
        }
    }
}
