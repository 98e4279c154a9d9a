//! `essl translate`

use super::arguments::Translate;
use super::input::Shader;
use super::{Environment, Failure, Session, Status};
use crate::TranslateOptions;
use crate::diagnostic::count;
use crate::project::{FileSystem, is_host};
use std::collections::{HashMap, HashSet};
use std::io::Write;
use std::path::{Path, PathBuf};

struct Done {
    path: PathBuf,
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
    /// A search found it, and it is no whole shader.
    Skipped,
}

pub fn run(arguments: &Translate, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let (session, options) = (Session::new(&arguments.context, environment)?, options(arguments));
    if arguments.out_dir.is_some() && arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        return Err(String::from("--out-dir: `-` has no file name").into());
    }
    let mut unmatched: Vec<_> = arguments.specialize.iter().map(|given| &given.name).collect();
    let (found, mut status) = (session.project.find(&arguments.paths), Status::Clean);
    let named: HashSet<_> = arguments.paths.iter().filter(|_| !found.folders.is_empty()).collect();
    let is_from_search = |path: &PathBuf| !found.folders.is_empty() && !named.contains(path);
    let (mut sources, mut waiting, mut skipped) = (HashSet::new(), Vec::new(), 0);
    let work = |file: &Result<PathBuf, String>| {
        let mut sources = Vec::new();
        let mut attempt = || {
            let path = file.as_ref().map_err(|message| Refusal::File(message.clone()))?;
            if arguments.out_dir.is_some() {
                sources.push(path.clone());
                sources.extend(session.project.files_behind(path).map_err(Refusal::File)?);
            }
            if is_from_search(path) && is_host(path) {
                return Err(Refusal::Skipped);
            }
            let shader = Shader::read(path, &session).map_err(Refusal::File)?;
            let included = shader.build.map.pieces().iter().filter(|piece| piece.included_at.is_some());
            sources.extend(included.filter_map(|piece| piece.source.file().path.clone()));
            if is_from_search(path) && shader.build.is_library && !session.project.has_main_turned_off(&shader.build) {
                return Err(Refusal::Skipped);
            }
            translate(path, shader, arguments, &options, found.files.len() == 1)
        };
        (attempt(), sources)
    };
    session.each(&found.files, work, |(result, read)| {
        sources.extend(read);
        match result {
            Ok(done) => {
                unmatched.retain(|name| !done.specialized.contains(name));
                if !done.report.is_empty() {
                    environment.tell(&done.report);
                }
                if arguments.out_dir.is_some() { waiting.push(done) } else { out.write_all(done.code.as_bytes())? }
            }
            // Standard output is for the code.
            Err(Refusal::Shader(text)) => {
                status = status.max(Status::Errors);
                out.flush().map(|()| environment.tell(&text))?;
            }
            Err(Refusal::File(message)) => out.flush().map(|()| status = environment.complain(&message))?,
            Err(Refusal::Skipped) => skipped += 1,
        }
        Ok(())
    })?;
    if skipped == found.files.len() {
        return Err(String::from("found no whole shader to translate: only libraries, scripts or pages").into());
    } else if skipped > 0 {
        out.flush()?;
        environment.tell(&format!("skipped {}: libraries, scripts and pages\n", count(skipped, "file")));
    }
    if let Some(folder) = &arguments.out_dir {
        let files = destinations(&*environment.files, folder, &waiting, &sources)?;
        status = status.max(write_files(&session, &files)?);
    }
    match unmatched.first().filter(|_| status == Status::Clean) {
        Some(name) => Err(no_such_uniform(name).into()),
        None => Ok(status),
    }
}

fn write_files(session: &Session, files: &[(PathBuf, &str)]) -> std::io::Result<Status> {
    let (environment, mut status) = (session.environment, Status::Clean);
    let write = |(file, code): &(PathBuf, &str)| {
        let written = environment.files.write(file, code.as_bytes());
        written.map_err(|cause| format!("cannot write {}: {cause}", file.display()))
    };
    session.each(files, write, |written| {
        if let Err(cause) = written {
            status = environment.complain(&cause);
        }
        Ok(())
    })?;
    Ok(status)
}

fn options(arguments: &Translate) -> TranslateOptions {
    let mut options = TranslateOptions::new(arguments.target);
    options.workarounds.entries().for_each(|(name, on)| *on = arguments.workaround.iter().any(|given| given == name));
    options.optimization.simplify = arguments.optimize || !arguments.specialize.is_empty();
    options.optimization.split_loops = arguments.split_loops;
    options
}

pub fn no_such_uniform(name: &str) -> String {
    format!("--specialize: no uniform is called `{name}`")
}

/// One of several files need not have every uniform, as the stages of a program do not.
fn translate(
    path: &Path,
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
        path: path.into(),
        report: lines.collect(),
        code: translation.code + if translation.is_hardened { "" } else { remark },
        specialized,
    })
}

/// The file for each translation. Refuses if one would replace a source, an included file or another translation.
fn destinations<'a>(
    files: &dyn FileSystem,
    folder: &Path,
    translations: &'a [Done],
    sources: &HashSet<PathBuf>,
) -> Result<Vec<(PathBuf, &'a str)>, String> {
    let mut sources = Vec::from_iter(sources);
    // Where a file has two names, the message takes the one that the user wrote.
    sources.sort_by_key(|path| (path.is_relative(), *path));
    let sources: HashMap<_, _> =
        sources.into_iter().filter_map(|path| Some((files.canonical(path).ok()?, path))).collect();
    let (mut writers, mut destinations) = (HashMap::new(), Vec::new());
    for Done { path, code, .. } in translations {
        let file = folder.join(path.file_name().unwrap_or_default());
        if let Some(source) = files.canonical(&file).ok().and_then(|file| sources.get(&file)) {
            return Err(format!("--out-dir: a translation would replace the source {}", source.display()));
        }
        match writers.insert(file.clone(), path) {
            None => destinations.push((file, code.as_str())),
            Some(other) if other == path => {}
            Some(other) => {
                let [other, path, file] = [other, path, &file].map(|path| path.display());
                return Err(format!("--out-dir: both {other} and {path} would be written to {file}"));
            }
        }
    }
    Ok(destinations)
}
