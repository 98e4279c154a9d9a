//! The variables of a shader.

use crate::Naming;
use crate::reflect::{Block, Interface, Leaf, Variable};
use crate::tree::{Interpolation, Precision, Sampling};
use serde::Serialize;

/// The interface as both formats show it. Its text is made of identifiers and punctuation, so it needs no escaping.
#[derive(Serialize)]
pub struct Reflection<'a> {
    pub(crate) stage: &'a str,
    pub(crate) version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) views: Option<u32>,
    pub(crate) attributes: Vec<Entry<'a>>,
    pub(crate) uniforms: Vec<Entry<'a>>,
    pub(crate) varyings: Vec<Entry<'a>>,
    pub(crate) outputs: Vec<Entry<'a>>,
    pub(crate) blocks: Vec<BlockEntry<'a>>,
}

/// A leaf, as `reflect` and `link` print it.
#[derive(Serialize)]
pub struct Entry<'a> {
    pub(crate) name: String,
    pub(crate) mapped_name: String,
    #[serde(rename = "type")]
    pub(crate) gl_enum: u32,
    pub(crate) type_name: String,
    pub(crate) size: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) precision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) location: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) block: Option<&'a str>,
    #[serde(flatten)]
    pub(crate) layout: Option<Layout>,
    #[serde(flatten)]
    pub(crate) details: Option<Details>,
}

#[derive(Serialize)]
pub struct Layout {
    pub(crate) offset: u64,
    pub(crate) array_stride: u64,
    pub(crate) matrix_stride: u64,
    pub(crate) row_major: bool,
}

#[derive(Serialize)]
pub struct Details {
    /// Those of a varying or an output that are not the default.
    pub(crate) qualifiers: Vec<&'static str>,
    pub(crate) static_use: bool,
    pub(crate) active: bool,
}

#[derive(Serialize)]
pub struct BlockEntry<'a> {
    pub(crate) name: &'a str,
    pub(crate) mapped_name: String,
    pub(crate) instance: Option<&'a str>,
    pub(crate) array_size: Option<u32>,
    pub(crate) size: u64,
    pub(crate) static_use: bool,
    pub(crate) active: bool,
    pub(crate) members: Vec<Entry<'a>>,
}

impl<'a> Reflection<'a> {
    /// Takes structs apart, as WebGL does.
    pub fn new(interface: &'a Interface) -> Self {
        let entries = |variables: &[Variable]| variables.iter().flat_map(Entry::all_of).collect();
        let block = |block: &'a Block| BlockEntry {
            name: &block.name,
            mapped_name: block.mapped_name(&Naming::default()),
            instance: block.instance.as_deref(),
            array_size: block.array_size,
            size: block.size,
            static_use: block.static_use,
            active: block.active,
            members: block.leaves().map(|leaf| Entry::new(&leaf)).collect(),
        };
        Self {
            stage: interface.stage.name(),
            version: interface.version.number(),
            views: interface.views,
            attributes: entries(&interface.attributes),
            uniforms: entries(&interface.uniforms),
            varyings: entries(&interface.varyings),
            outputs: entries(&interface.outputs),
            blocks: interface.blocks.iter().map(block).collect(),
        }
    }
}

impl Entry<'_> {
    pub fn new(leaf: &Leaf) -> Self {
        Self {
            name: leaf.name.clone(),
            mapped_name: leaf.mapped_name(&Naming::default()),
            gl_enum: leaf.ty.gl_enum(),
            type_name: leaf.ty.to_string(),
            size: leaf.size,
            precision: leaf.precision.map(Precision::name),
            location: None,
            block: None,
            layout: leaf.layout.map(|layout| Layout {
                offset: layout.offset,
                array_stride: layout.array_stride,
                matrix_stride: layout.matrix_stride,
                row_major: layout.row_major,
            }),
            details: None,
        }
    }

    fn all_of(variable: &Variable) -> impl Iterator<Item = Self> {
        let qualifiers = [
            (variable.invariant, "invariant"),
            (variable.interpolation == Interpolation::Flat, "flat"),
            (variable.interpolation == Interpolation::Noperspective, "noperspective"),
            (variable.sampling == Sampling::Centroid, "centroid"),
            (variable.sampling == Sampling::Sample, "sample"),
            (variable.index == Some(1), "index = 1"),
        ];
        variable.leaves().map(move |leaf| {
            let qualifiers = qualifiers.iter().filter_map(|&(present, word)| present.then_some(word)).collect();
            let details = Details { qualifiers, static_use: variable.static_use, active: variable.active };
            Self { location: variable.location, details: Some(details), ..Self::new(&leaf) }
        })
    }
}
