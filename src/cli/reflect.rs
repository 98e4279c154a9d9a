//! `essl reflect`

use super::arguments::{Reflect, ReflectFormat};
use super::input::Shader;
use super::{Environment, Failure, Session, Status};
use crate::Naming;
use crate::reflect::{Block, Interface, Leaf, Variable};
use crate::tree::{Interpolation, Precision, Sampling};
use serde::Serialize;
use std::io::{self, Write};

/// The interface as both formats show it. Its text is made of identifiers and punctuation, so it needs no escaping.
#[derive(Serialize)]
struct Listing<'a> {
    stage: &'a str,
    version: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    views: Option<u32>,
    attributes: Vec<Entry<'a>>,
    uniforms: Vec<Entry<'a>>,
    varyings: Vec<Entry<'a>>,
    outputs: Vec<Entry<'a>>,
    blocks: Vec<BlockEntry<'a>>,
}

/// A leaf, as `reflect` and `link` print it.
#[derive(Serialize)]
pub struct Entry<'a> {
    name: String,
    mapped_name: String,
    #[serde(rename = "type")]
    gl_enum: u32,
    type_name: String,
    size: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    precision: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub block: Option<&'a str>,
    #[serde(flatten)]
    layout: Option<Layout>,
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(Serialize)]
struct Layout {
    offset: u64,
    array_stride: u64,
    matrix_stride: u64,
    row_major: bool,
}

#[derive(Serialize)]
struct Details {
    /// Those of a varying or an output that are not the default.
    qualifiers: Vec<&'static str>,
    static_use: bool,
    active: bool,
}

#[derive(Serialize)]
struct BlockEntry<'a> {
    name: &'a str,
    mapped_name: String,
    instance: Option<&'a str>,
    array_size: Option<u32>,
    size: u64,
    static_use: bool,
    active: bool,
    members: Vec<Entry<'a>>,
}

pub fn run(arguments: &Reflect, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    let checked = &shader.build.checked;
    let Some(interface) = checked.valid().map(Interface::new) else { return shader.reject(checked.diagnostics()) };
    if let Err(diagnostic) = interface.check_leaves(&shader.build.options.limits) {
        return shader.reject(&[diagnostic]);
    }
    let listing = Listing::new(&interface);
    match arguments.format {
        ReflectFormat::Table => listing.table(out)?,
        ReflectFormat::Json => writeln!(out, "{}", serde_json::to_string(&listing).map_err(io::Error::from)?)?,
    }
    Ok(Status::Clean)
}

impl<'a> Listing<'a> {
    fn new(interface: &'a Interface) -> Self {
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

    fn table(&self, out: &mut impl Write) -> io::Result<()> {
        let titles = ["attributes", "uniforms", "varyings", "outputs"].map(String::from);
        let lists = [&self.attributes, &self.uniforms, &self.varyings, &self.outputs];
        let blocks = self.blocks.iter().map(|block| {
            let length = block.array_size.map_or(String::new(), |length| format!("[{length}]"));
            let usage = usage(block.static_use, block.active).map_or(String::new(), |word| format!(", {word}"));
            (format!("block {}{length}, {} bytes{usage}", block.name, block.size), &block.members)
        });
        for (title, entries) in titles.into_iter().zip(lists).chain(blocks).filter(|(_, list)| !list.is_empty()) {
            let rows: Vec<_> = entries.iter().map(Entry::cells).collect();
            let width = |column: usize| rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
            let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
            writeln!(out, "{title}")?;
            for row in &rows {
                let cells = row.iter().zip(&widths).filter(|(_, width)| **width > 0);
                writeln!(
                    out,
                    "{}",
                    cells.map(|(cell, width)| format!("  {cell:width$}")).collect::<String>().trim_end()
                )?;
            }
        }
        Ok(())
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

    fn cells(&self) -> Vec<String> {
        let mut notes: Vec<_> = self.location.iter().map(|location| format!("location {location}")).collect();
        if let Some(layout) = &self.layout {
            let strides = [("array", layout.array_stride), ("matrix", layout.matrix_stride)];
            notes.push(format!("offset {}", layout.offset));
            notes.extend(
                strides.iter().filter(|(_, bytes)| *bytes > 0).map(|(of, bytes)| format!("{of} stride {bytes}")),
            );
            notes.extend(layout.row_major.then(|| "row_major".into()));
        }
        if let Some(details) = &self.details {
            let words = details.qualifiers.iter().copied().chain(usage(details.static_use, details.active));
            notes.extend(words.map(String::from));
        }
        let size = if self.name.ends_with(']') { format!("[{}]", self.size) } else { String::new() };
        let (ty, precision) = (format!("{}{size}", self.type_name), self.precision.unwrap_or_default().into());
        vec![self.name.clone(), ty, precision, self.mapped_name.clone(), notes.join(", ")]
    }
}

fn usage(static_use: bool, active: bool) -> Option<&'static str> {
    (!active).then_some(if static_use { "used only in dead code" } else { "unused" })
}
