//! `essl link`

use super::arguments::{Format, Link};
use super::input::Shader;
use super::report::{Reporter, write_json};
use super::{Environment, Failure, Session, Status};
use crate::link::Program;
use crate::{Stage, json};
use std::io::Write;
use std::path::Path;

pub fn run(arguments: &Link, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let read = |path: &Path, stage| {
        let mut setup = Session::setup(&arguments.context, environment)?;
        (setup.config.stage, setup.config.library) = (Some(stage), Some(false));
        Shader::read(path, &Session::with_setup(setup, &arguments.context, environment)).map(|shader| shader.build)
    };
    let builds = [read(&arguments.vertex, Stage::Vertex)?, read(&arguments.fragment, Stage::Fragment)?];
    let (program, diagnostics) = builds[0].link_and_report(&builds[1]);
    let links = program.as_ref().is_some_and(Program::links);
    let mut reporter = Reporter::new(arguments.format, environment.color_output);
    diagnostics.iter().try_for_each(|diagnostic| reporter.diagnostic(diagnostic, out))?;
    reporter.finish(true, out)?;
    match arguments.format {
        Format::Json => write_json(&json::Linking::new(program.as_ref(), &diagnostics), out)?,
        Format::Human => writeln!(out, "the program {}", if links { "links" } else { "does not link" })?,
        Format::Short | Format::Sarif | Format::Github => {}
    }
    Ok(if links { Status::Clean } else { Status::Errors })
}
