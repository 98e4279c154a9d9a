//! `essl translate`

use super::arguments::Context;
use super::input::{self, Shader};
use super::render::Renderer;
use super::{Failure, Status, complain, parallel};
use crate::{Options, Target, TranslateOptions, Workarounds};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Translate {
    /// Files, folders to search, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The dialect to write: for a GLES driver, another WebGL context or a desktop driver
    #[arg(long, default_value = "essl", value_parser = targets())]
    target: Target,
    /// Avoid the fault of some driver
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = workarounds())]
    workaround: Vec<String>,
    /// Write each translation to a file of the same name in this folder [default: standard output]
    #[arg(long, value_name = "DIR")]
    out_dir: Option<PathBuf>,
    #[command(flatten)]
    context: Context,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()))
        .map(|given| Target::ALL.iter().copied().find(|target| target.name() == given).unwrap_or_default())
}

fn workarounds() -> PossibleValuesParser {
    Workarounds::default().entries().map(|(name, _)| name).collect::<Vec<_>>().into()
}

/// Why a file has no translation.
enum Refusal {
    /// Its diagnostics, rendered.
    Shader(Vec<u8>),
    File(String),
}

pub fn run(arguments: &Translate, out: &mut impl Write) -> Result<Status, Failure> {
    let (context, mut options) = (arguments.context.options()?, TranslateOptions::new(arguments.target));
    options.workarounds.entries().for_each(|(name, on)| *on = arguments.workaround.iter().any(|given| given == name));
    let (paths, mut status) = (input::find(&arguments.paths), Status::Clean);
    if let Some(folder) = &arguments.out_dir {
        prepare(folder, paths.iter().flatten())?;
    }
    let work = |path: &Result<PathBuf, String>| {
        let path = path.as_ref().map_err(|message| Refusal::File(message.clone()))?;
        let code = translate(path, arguments, &context, &options)?;
        let Some(folder) = &arguments.out_dir else { return Ok(code) };
        let file = folder.join(path.file_name().unwrap_or_default());
        std::fs::write(&file, code)
            .map_err(|cause| Refusal::File(format!("cannot write {}: {cause}", file.display())))?;
        Ok(String::new())
    };
    parallel::in_order(&paths, arguments.context.jobs, work, |result| match result {
        Ok(code) => out.write_all(code.as_bytes()),
        // Standard output is for the code.
        Err(Refusal::Shader(text)) => {
            status = status.max(Status::Errors);
            out.flush().and_then(|()| std::io::stderr().write_all(&text))
        }
        Err(Refusal::File(message)) => out.flush().map(|()| status = complain(&message)),
    })?;
    Ok(status)
}

fn translate(
    path: &Path,
    arguments: &Translate,
    context: &Options,
    options: &TranslateOptions,
) -> Result<String, Refusal> {
    let shader = Shader::read(path, &arguments.context, context).map_err(Refusal::File)?;
    let refuse = |errors: &[_]| Refusal::Shader(Renderer::human(&std::io::stderr()).render(&shader, false, errors));
    let tree = crate::validate(&shader.text, &shader.options).into_tree().map_err(|errors| refuse(&errors))?;
    let translation = crate::translate(tree, options).map_err(|error| refuse(&[error]))?;
    Ok(match translation.is_hardened {
        true => translation.code,
        false => {
            translation.code
                + "// Not hardened: the rewrites would not be valid WebGL. The context that runs it hardens it.\n"
        }
    })
}

/// Makes the folder, and refuses before anything is written if a result would replace a source or another result.
fn prepare<'a>(folder: &Path, paths: impl Iterator<Item = &'a PathBuf> + Clone) -> Result<(), String> {
    let sources: HashMap<_, _> = paths.clone().filter_map(|path| Some((path.canonicalize().ok()?, path))).collect();
    let mut writers = HashMap::new();
    for path in paths {
        let name = path.file_name().filter(|_| path.as_os_str() != "-");
        let file = folder.join(name.ok_or_else(|| format!("--out-dir: `{}` has no file name", path.display()))?);
        if let Some(source) = file.canonicalize().ok().and_then(|file| sources.get(&file)) {
            return Err(format!("--out-dir: a translation would replace the source {}", source.display()));
        }
        if let Some(other) = writers.insert(file.clone(), path).filter(|&other| other != path) {
            let [other, path, file] = [other, path, &file].map(|path| path.display());
            return Err(format!("--out-dir: both {other} and {path} would be written to {file}"));
        }
    }
    std::fs::create_dir_all(folder).map_err(|cause| format!("cannot create {}: {cause}", folder.display()))
}
