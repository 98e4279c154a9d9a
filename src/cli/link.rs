//! `essl link`

use super::arguments::{Format, Link};
use super::input::Shader;
use super::reflect::Entry;
use super::report::{Reporter, json};
use super::{Environment, Failure, Session, Status};
use crate::link::Program;
use crate::{Diagnostic, Location, Stage};
use serde::Serialize;
use std::io::Write;
use std::path::Path;

#[derive(Serialize)]
struct Listing<'a> {
    links: bool,
    diagnostics: Vec<json::Entry<'a>>,
    attributes: Vec<Entry<'a>>,
    uniforms: Vec<Entry<'a>>,
    blocks: Vec<Block<'a>>,
}

#[derive(Serialize)]
struct Block<'a> {
    name: &'a str,
    size: u64,
}

pub fn run(arguments: &Link, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let read = |path: &Path, stage| {
        let mut setup = Session::setup(&arguments.context, environment)?;
        (setup.config.stage, setup.config.library) = (Some(stage), Some(false));
        Shader::read(path, &Session::with_setup(setup, &arguments.context, environment)).map(|shader| shader.build)
    };
    let builds = [read(&arguments.vertex, Stage::Vertex)?, read(&arguments.fragment, Stage::Fragment)?];
    let own = builds.iter().flat_map(|build| build.checked.diagnostics().iter().map(|found| build.locate(found)));
    let (program, errors) = builds[0].link(&builds[1]).unzip();
    let diagnostics: Vec<_> = own.chain(errors.into_iter().flatten()).collect();
    let links = program.as_ref().is_some_and(Program::links);
    let mut reporter = Reporter::new(arguments.format, environment.color_output);
    diagnostics.iter().try_for_each(|diagnostic| reporter.diagnostic(diagnostic, out))?;
    reporter.finish(true, out)?;
    match arguments.format {
        Format::Json => json::write_line(&Listing::new(links, &program.unwrap_or_default(), &diagnostics), out)?,
        Format::Human => writeln!(out, "the program {}", if links { "links" } else { "does not link" })?,
        Format::Short | Format::Sarif | Format::Github => {}
    }
    Ok(if links { Status::Clean } else { Status::Errors })
}

impl<'a> Listing<'a> {
    fn new(links: bool, program: &'a Program, diagnostics: &'a [Diagnostic<Location>]) -> Self {
        let attributes = program.attributes.iter().map(|attribute| {
            let mut entry = Entry::new(&attribute.leaf);
            entry.location = attribute.location;
            entry
        });
        let uniforms = program.uniforms.iter().map(|uniform| {
            let mut entry = Entry::new(&uniform.leaf);
            entry.block = uniform.block.map(|index| &*program.blocks[index].name);
            entry
        });
        Self {
            links,
            diagnostics: diagnostics.iter().map(|diagnostic| json::Entry::new(diagnostic, None)).collect(),
            attributes: attributes.collect(),
            uniforms: uniforms.collect(),
            blocks: program.blocks.iter().map(|block| Block { name: &block.name, size: block.size }).collect(),
        }
    }
}
