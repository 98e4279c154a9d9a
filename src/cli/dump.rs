//! `essl dump`

use super::arguments::{Dump, Representation};
use super::input::Shader;
use super::{Environment, Failure, Session, Status};
use crate::flow::Analysis;
use crate::render::{one_line, printable};
use crate::ssa::Budget;
use crate::{Position, SourceMap};
use std::io::Write;

pub fn run(arguments: &Dump, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let session = Session::new(&arguments.context, environment)?;
    let shader = Shader::read(&arguments.file, &session)?;
    match arguments.what {
        Representation::Tokens => tokens(&shader, &session, out),
        Representation::Tree => shader.with_tree(out, |tree, out| Ok(write!(out, "{tree}")?)),
        Representation::Ssa => analysed(&shader, out, |analysis, _| analysis.dump_ssa()),
        Representation::Constants => analysed(&shader, out, |analysis, map| analysis.dump_constants(map)),
        Representation::Predicates => analysed(&shader, out, |analysis, map| analysis.dump_predicates(map)),
    }
}

fn analysed(
    shader: &Shader,
    out: &mut impl Write,
    dump: fn(&mut Analysis, &SourceMap) -> String,
) -> Result<Status, Failure> {
    shader.with_tree(out, |tree, out| {
        let mut analysis = Analysis::new(tree, Budget::default());
        if analysis.forms().is_empty() && !tree.call_order.is_empty() {
            return Err(String::from("the shader is too large for flow analysis").into());
        }
        Ok(out.write_all(printable(&dump(&mut analysis, &shader.build.map)).as_bytes())?)
    })
}

fn tokens(shader: &Shader, session: &Session, out: &mut impl Write) -> Result<Status, Failure> {
    let tokens = match session.project.tokens(&shader.build) {
        Ok(tokens) => tokens,
        Err(diagnostics) => return shader.reject(&diagnostics),
    };
    for (span, text) in tokens {
        let (file, Position { line, column }) = shader.build.position(span);
        writeln!(out, "{}{line}:{column} {text}", file.map_or(String::new(), |name| format!("{}:", one_line(&name))))?;
    }
    Ok(Status::Clean)
}
