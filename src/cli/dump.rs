//! `essl dump`

use super::arguments::{Dump, Representation};
use super::input::Shader;
use super::render::printable;
use super::{Failure, Status};
use crate::flow::Analysis;
use crate::ssa::Budget;
use crate::{Lines, Position};
use std::io::Write;

pub fn run(arguments: &Dump, out: &mut impl Write) -> Result<Status, Failure> {
    let shader = Shader::read(&arguments.file, &arguments.context, &arguments.context.options()?)?;
    match arguments.what {
        Representation::Tokens => tokens(&shader, out),
        Representation::Tree => shader.with_tree(out, |tree, out| Ok(write!(out, "{tree}")?)),
        Representation::Ssa => analysed(&shader, out, |analysis, _| analysis.dump_ssa()),
        Representation::Constants => analysed(&shader, out, |analysis, text| analysis.dump_constants(text)),
        Representation::Predicates => analysed(&shader, out, |analysis, text| analysis.dump_predicates(text)),
    }
}

fn analysed(shader: &Shader, out: &mut impl Write, dump: fn(&mut Analysis, &str) -> String) -> Result<Status, Failure> {
    shader.with_tree(out, |tree, out| {
        let mut analysis = Analysis::new(tree, Budget::default());
        if analysis.forms().is_empty() {
            return Err(format!("{} is too large for flow analysis", shader.name).into());
        }
        Ok(out.write_all(printable(&dump(&mut analysis, &shader.text)).as_bytes())?)
    })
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
