//! The results of a check, for people, for editors and for programs.

mod github;
mod sarif;

use super::arguments::Format;
use crate::project::Shader;
use crate::render::is_unprintable;
use crate::{Diagnostic, Location, json, render};
use serde::Serialize;
use std::io::{self, Write};

pub struct Reporter {
    format: Format,
    color: bool,
    /// SARIF is one document, written at the end.
    log: sarif::Log,
}

impl Reporter {
    pub fn new(format: Format, color: bool) -> Self {
        Self { format, color, log: sarif::Log::default() }
    }

    pub fn shader(&mut self, shader: &Shader, out: &mut impl Write) -> io::Result<()> {
        if self.format == Format::Json {
            return write_json(&json::Report::new(shader), out);
        }
        if matches!(self.format, Format::Human | Format::Short) {
            let note = |note| render::line(&shader.location, format!("note: {note}"));
            out.write_all(shader.notes.iter().map(note).collect::<String>().as_bytes())?;
        }
        shader.diagnostics.iter().try_for_each(|diagnostic| self.diagnostic(diagnostic, out))
    }

    /// In JSON a diagnostic is part of a larger object, so this writes nothing.
    pub fn diagnostic(&mut self, diagnostic: &Diagnostic<Location>, out: &mut impl Write) -> io::Result<()> {
        match self.format {
            Format::Human => out.write_all(render::human(diagnostic, self.color).as_bytes())?,
            Format::Short => out.write_all(render::short(diagnostic).as_bytes())?,
            Format::Github => out.write_all(github::annotation(diagnostic).as_bytes())?,
            Format::Sarif => self.log.add(diagnostic),
            Format::Json => {}
        }
        Ok(())
    }

    /// `is_complete` says whether every file could be read.
    pub fn finish(self, is_complete: bool, out: &mut impl Write) -> io::Result<()> {
        if self.format == Format::Sarif { write_json(&self.log.finish(is_complete), out) } else { Ok(()) }
    }
}

/// The message, and a line for each piece of help.
fn with_help(diagnostic: &Diagnostic<Location>) -> String {
    diagnostic.help.iter().fold(diagnostic.message.clone(), |text, help| text + "\nhelp: " + help)
}

/// Writes a line of JSON that is safe on a terminal.
pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    let (text, mut written) = (serde_json::to_string(value)?, 0);
    // JSON itself escapes only the controls below the space.
    for (at, character) in text.char_indices().filter(|&(_, character)| is_unprintable(character)) {
        write!(out, "{}\\u{:04x}", &text[written..at], u32::from(character))?;
        written = at + character.len_utf8();
    }
    writeln!(out, "{}", &text[written..])
}
