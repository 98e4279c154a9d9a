//! `essl dump`

use super::arguments::{Dump, Representation};
use super::input::Shader;
use super::{Environment, Failure, Session, Status};
use crate::Position;
use crate::render::printable;
use std::io::Write;

pub fn run(arguments: &Dump, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    match arguments.what {
        Representation::Tokens => tokens(&shader, &session, out),
        Representation::Tree => shader.with_tree(out, |tree, out| Ok(write!(out, "{tree}")?)),
    }
}

fn tokens(shader: &Shader, session: &Session, out: &mut impl Write) -> Result<Status, Failure> {
    let tokens = match session.project.tokens(&shader.build) {
        Ok(tokens) => tokens,
        Err(diagnostics) => return shader.reject(&diagnostics),
    };
    for (span, text) in tokens {
        let (file, Position { line, column }) = shader.position(span);
        writeln!(out, "{}{line}:{column} {text}", file.map_or(String::new(), |name| printable(&name) + ":"))?;
    }
    Ok(Status::Clean)
}
