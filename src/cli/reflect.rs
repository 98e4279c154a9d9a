//! `essl reflect`

use super::arguments::{Reflect, ReflectFormat};
use super::input::Shader;
use super::report::write_json;
use super::{Environment, Failure, Session, Status};
use crate::json::{Entry, Reflection};
use crate::reflect::Interface;
use std::io::{self, Write};

pub fn run(arguments: &Reflect, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    let checked = &shader.build.checked;
    let Some(interface) = checked.valid().map(Interface::new) else { return shader.reject(checked.diagnostics()) };
    if let Err(diagnostic) = interface.check_leaves(&shader.build.options.limits) {
        return shader.reject(&[diagnostic]);
    }
    let listing = Reflection::new(&interface);
    match arguments.format {
        ReflectFormat::Table => listing.table(out)?,
        ReflectFormat::Json => write_json(&listing, out)?,
    }
    Ok(Status::Clean)
}

impl Reflection<'_> {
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
