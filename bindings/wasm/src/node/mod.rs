//! The large module, for Node alone: the command line, and projects for the Vite plugin.

mod system;

use crate::to_json;
use essl::cli::{self, Environment};
use essl::json::Message;
use essl::project::{self, Setup};
use essl::render;
use serde::Serialize;
use std::collections::BTreeSet;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use system::{Files, Stream};
use wasm_bindgen::prelude::*;

/// Runs a command line, whose first word is the program's name, and gives the exit status.
#[wasm_bindgen]
pub fn run(words: Vec<String>, color_output: bool, color_errors: bool) -> u8 {
    let mut environment = Environment::new(Arc::new(Files), Stream::INPUT, Stream::ERRORS);
    (environment.color_output, environment.color_errors) = (color_output, color_errors);
    cli::run(words.into_iter().map(Into::into), &environment, &mut BufWriter::with_capacity(1 << 16, Stream::OUTPUT))
}

/// Checks files, and remembers the configurations and includes that it has read.
#[wasm_bindgen]
pub struct Project(project::Project);

#[derive(Serialize)]
struct Outcome<'a> {
    findings: Vec<Finding<'a>>,
    /// The files that the shaders are made of. There are none if there is no shader.
    sources: BTreeSet<&'a Path>,
}

#[derive(Serialize)]
struct Finding<'a> {
    #[serde(flatten)]
    message: Message<'a>,
    /// As the command line prints it.
    text: String,
}

#[wasm_bindgen]
impl Project {
    /// `config` and `preset` are as on the command line.
    #[wasm_bindgen(constructor)]
    pub fn new(config: Option<String>, preset: Option<String>) -> Self {
        let mut setup = Setup::default();
        (setup.config_file, setup.config.preset) = (config.map(PathBuf::from), preset);
        Self(project::Project::new(Arc::new(Files), setup))
    }

    /// Checks the shaders in a file, if it is one that the project covers.
    pub fn check(&self, path: &str) -> Result<String, JsError> {
        let path = Path::new(path);
        let shaders = self.0.covers(path).and_then(|covers| if covers { self.0.check(path) } else { Ok(Vec::new()) });
        let shaders = shaders.map_err(|cause| JsError::new(&cause))?;
        let findings = shaders.iter().flat_map(|shader| &shader.diagnostics);
        let findings =
            findings.map(|found| Finding { message: Message::new(found, None), text: render::human(found, false) });
        let pieces = shaders.iter().flat_map(|shader| &shader.builds).flat_map(|build| build.map.pieces());
        let files = pieces.map(|piece| piece.source.file()).chain(shaders.iter().map(|shader| &shader.location.file));
        let sources = files.filter_map(|file| file.path.as_deref()).collect();
        Ok(to_json(&Outcome { findings: findings.collect(), sources }))
    }
}
