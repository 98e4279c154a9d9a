//! `essl dump`

use super::arguments::{Dump, Representation};
use super::input::Shader;
use super::{Failure, Status};
use crate::{Lines, Position};
use std::io::Write;

pub fn run(arguments: &Dump, out: &mut impl Write) -> Result<Status, Failure> {
    let shader = Shader::read(&arguments.file, &arguments.context, &arguments.context.options()?)?;
    match arguments.what {
        Representation::Tokens => tokens(&shader, out),
        Representation::Tree => shader.with_tree(out, |tree, out| Ok(write!(out, "{tree}")?)),
    }
}

fn tokens(shader: &Shader, out: &mut impl Write) -> Result<Status, Failure> {
    let tokens = match crate::tokens(&shader.text, &shader.options) {
        Ok(tokens) => tokens,
        Err(diagnostics) => return shader.reject(&diagnostics),
    };
    let lines = Lines::new(&shader.text);
    for (span, text) in tokens {
        let Position { line, column } = lines.position(span.start);
        writeln!(out, "{line}:{column} {text}")?;
    }
    Ok(Status::Clean)
}
