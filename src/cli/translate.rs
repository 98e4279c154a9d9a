//! `essl translate`

use super::arguments::Context;
use super::input::Shader;
use super::{Environment, Failure, Session, Status};
use crate::optimize::Specialization;
use crate::project::FileSystem;
use crate::{Target, TranslateOptions, Workarounds};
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
    /// Replace known values by constants, and remove what cannot run or is never used
    #[arg(long)]
    optimize: bool,
    /// Treat a uniform as a constant, such as `fog=true` or `tint=1,0,0`. Implies `--optimize`
    #[arg(long, value_name = "NAME=VALUE")]
    specialize: Vec<Specialization>,
    /// Split each innermost loop that keeps more scalars than this alive, where its statements are independent
    #[arg(long, value_name = "PRESSURE")]
    split_loops: Option<u32>,
    /// List on standard error what was removed, and what became of each loop
    #[arg(long)]
    report: bool,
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

struct Done {
    code: String,
    report: String,
    /// The names of the uniforms that were specialised.
    specialized: Vec<String>,
}

/// Why a file has no translation.
enum Refusal {
    /// Its diagnostics, rendered.
    Shader(String),
    File(String),
}

pub fn run(arguments: &Translate, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let (session, mut options) =
        (Session::new(&arguments.context, environment)?, TranslateOptions::new(arguments.target));
    options.workarounds.entries().for_each(|(name, on)| *on = arguments.workaround.iter().any(|given| given == name));
    options.optimization.simplify = arguments.optimize || !arguments.specialize.is_empty();
    options.optimization.split_loops = arguments.split_loops;
    let mut unmatched: Vec<_> = arguments.specialize.iter().map(|given| &given.name).collect();
    let (found, mut status) = (session.project.find(&arguments.paths), Status::Clean);
    if let Some(folder) = found.folders.first().filter(|_| found.files.is_empty()) {
        return Err(session.project.nothing_in(folder).into());
    }
    if let Some(folder) = &arguments.out_dir {
        check_destinations(&*environment.files, folder, found.files.iter().flatten())?;
    }
    let work = |path: &Result<PathBuf, String>| {
        let path = path.as_ref().map_err(|message| Refusal::File(message.clone()))?;
        let shader = Shader::read(path, &session).map_err(Refusal::File)?;
        let done = translate(shader, arguments, &options, found.files.len() == 1)?;
        let Some(folder) = &arguments.out_dir else { return Ok(done) };
        let file = folder.join(path.file_name().unwrap_or_default());
        let written = environment.files.write(&file, done.code.as_bytes());
        written.map_err(|cause| Refusal::File(format!("cannot write {}: {cause}", file.display())))?;
        Ok(Done { code: String::new(), ..done })
    };
    session.each(&found.files, work, |result| match result {
        Ok(Done { code, report, specialized }) => {
            unmatched.retain(|name| !specialized.contains(name));
            if !report.is_empty() {
                environment.tell(&report);
            }
            out.write_all(code.as_bytes())
        }
        // Standard output is for the code.
        Err(Refusal::Shader(text)) => {
            status = status.max(Status::Errors);
            out.flush().map(|()| environment.tell(&text))
        }
        Err(Refusal::File(message)) => out.flush().map(|()| status = environment.complain(&message)),
    })?;
    match unmatched.first().filter(|_| status == Status::Clean) {
        Some(name) => Err(no_such_uniform(name).into()),
        None => Ok(status),
    }
}

pub fn no_such_uniform(name: &str) -> String {
    format!("--specialize: no uniform is called `{name}`")
}

/// One of several files need not have every uniform, as the stages of a program do not.
fn translate(
    mut shader: Shader,
    arguments: &Translate,
    options: &TranslateOptions,
    is_alone: bool,
) -> Result<Done, Refusal> {
    let Some(mut tree) = shader.build.checked.take_tree() else {
        return Err(Refusal::Shader(shader.render(shader.build.checked.diagnostics())));
    };
    let (refuse, mut specialized) = (|error| Refusal::Shader(shader.render(&[error])), Vec::new());
    for given in &arguments.specialize {
        if given.concerns(&tree) {
            given.apply(&mut tree).map_err(refuse)?;
            specialized.push(given.name.clone());
        } else if is_alone {
            return Err(Refusal::File(no_such_uniform(&given.name)));
        }
    }
    let translation = crate::translate(tree, options).map_err(refuse)?;
    let lines = translation.changes.iter().filter(|_| arguments.report).map(|change| {
        let place = shader.build.map.locate(change.span);
        crate::render::line(&place, &change.kind)
    });
    let remark = "// Not hardened: the rewrites would not be valid WebGL. The context that runs it hardens it.\n";
    Ok(Done {
        report: lines.collect(),
        code: translation.code + if translation.is_hardened { "" } else { remark },
        specialized,
    })
}

/// Refuses, before anything is written, if a result would replace a source or another result.
fn check_destinations<'a>(
    files: &dyn FileSystem,
    folder: &Path,
    paths: impl Iterator<Item = &'a PathBuf> + Clone,
) -> Result<(), String> {
    let sources: HashMap<_, _> = paths.clone().filter_map(|path| Some((files.canonical(path).ok()?, path))).collect();
    let mut writers = HashMap::new();
    for path in paths {
        let name = path.file_name().filter(|_| path.as_os_str() != "-");
        let file = folder.join(name.ok_or_else(|| format!("--out-dir: `{}` has no file name", path.display()))?);
        if let Some(source) = files.canonical(&file).ok().and_then(|file| sources.get(&file)) {
            return Err(format!("--out-dir: a translation would replace the source {}", source.display()));
        }
        if let Some(other) = writers.insert(file.clone(), path).filter(|&other| other != path) {
            let [other, path, file] = [other, path, &file].map(|path| path.display());
            return Err(format!("--out-dir: both {other} and {path} would be written to {file}"));
        }
    }
    Ok(())
}
