//! `essl check`

use super::arguments::{Check, Format};
use super::report::Reporter;
use super::{Environment, Failure, Session, Status};
use crate::Severity;
use crate::diagnostic::count;
use crate::project::{Found, Shader, Verdict};
use crate::timing::UnknownSampler;
use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::io::Write;
use std::path::PathBuf;

pub fn run(arguments: &Check, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    if (arguments.fix || arguments.watch) && arguments.paths.iter().any(|path| path.as_os_str() == "-") {
        return Err(String::from("`--fix` and `--watch` need files, not standard input").into());
    }
    let mut session = Session::with_setup(arguments.setup(&*environment.files)?, &arguments.context, environment);
    let found = session.project.find(&arguments.paths);
    let mut tally = Tally { ignored: found.ignored, ..Tally::default() };
    // One bad configuration would otherwise be reported for every file.
    let complaints = RefCell::new(HashSet::new());
    let complain = |message: String| {
        if complaints.borrow_mut().insert(message.clone()) {
            environment.complain(&message);
        }
    };
    if arguments.fix {
        tally.fixed = fix(&session, &found, complain)?;
        session.project.refresh();
    }
    let (mut reporter, mut reported) = (Reporter::new(arguments.format, environment.color_output), HashSet::new());
    let work = |path: &Result<PathBuf, String>| {
        let mut shaders = session.check(path.as_ref()?)?;
        // The trees are large, and this is the thread to free them on.
        shaders.iter_mut().for_each(|shader| shader.builds.clear());
        Ok::<_, String>(shaders)
    };
    session.each(&found.files, work, |result| match result {
        Ok(shaders) => shaders.into_iter().try_for_each(|mut shader| {
            // A file may be included by many shaders, and checked on its own too.
            shader.diagnostics.retain(|diagnostic| arguments.context.strict || reported.insert(diagnostic.key()));
            tally.add(&shader);
            reporter.shader(&shader, out)
        }),
        Err(message) => out.flush().map(|()| complain(message)),
    })?;
    let total = tally.shaders + tally.libraries + tally.skipped;
    if total == 0 && complaints.borrow().is_empty() {
        found.folders.iter().for_each(|folder| complain(session.project.nothing_in(folder)));
    }
    let status = if complaints.borrow().is_empty() { Status::Clean } else { Status::Failed };
    reporter.finish(status != Status::Failed, out)?;
    if arguments.format == Format::Human && (total > 0 || status == Status::Clean) {
        writeln!(out, "{tally}")?;
    }
    // The stages of a program need not both have a sampler, so it is enough that one shader has.
    let unmatched = arguments.secret.iter().find(|name| !tally.secrets.contains(*name));
    if let Some(name) = unmatched.filter(|_| tally.invalid == 0 && total > 0) {
        return Err(format!("--secret: {}", UnknownSampler(name.clone())).into());
    }
    let unmatched = arguments.specialize.iter().find(|given| !tally.uniforms.contains(&given.name));
    if let Some(given) = unmatched.filter(|_| tally.invalid == 0 && total > 0) {
        return Err(super::translate::no_such_uniform(&given.name).into());
    }
    Ok(status.max(if tally.errors > 0 { Status::Errors } else { Status::Clean }))
}

/// Gives the number of edits, and of the files that they were made in.
fn fix(session: &Session, found: &Found, complain: impl Fn(String)) -> Result<(usize, usize), Failure> {
    let (mut paths, mut needed_as_is) = (Vec::from_iter(found.files.iter().flatten()), HashSet::new());
    session.each(
        &paths,
        |path| session.project.faultless_includes(path),
        |files| {
            needed_as_is.extend(files);
            Ok(())
        },
    )?;
    paths.retain(|path| !session.project.files().canonical(path).is_ok_and(|path| needed_as_is.contains(&path)));
    let (mut edits, mut files) = (0, 0);
    session.each(
        &paths,
        |path| session.project.fix(path),
        |result| {
            match result {
                Ok(count) => (edits, files) = (edits + count, files + usize::from(count > 0)),
                Err(message) => complain(message),
            }
            Ok(())
        },
    )?;
    Ok((edits, files))
}

/// What came of the shaders so far.
#[derive(Default)]
struct Tally {
    shaders: usize,
    libraries: usize,
    skipped: usize,
    ignored: usize,
    invalid: usize,
    errors: usize,
    warnings: usize,
    fixed: (usize, usize),
    /// The `--secret` names that matched a sampler.
    secrets: HashSet<String>,
    /// Likewise the `--specialize` names.
    uniforms: HashSet<String>,
}

impl Tally {
    fn add(&mut self, shader: &Shader) {
        *match shader.verdict {
            Verdict::Skipped => &mut self.skipped,
            _ if shader.is_library => &mut self.libraries,
            _ => &mut self.shaders,
        } += 1;
        self.invalid += usize::from(shader.verdict == Verdict::Invalid);
        let errors = shader.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
        self.errors += errors;
        self.warnings += shader.diagnostics.len() - errors;
        self.uniforms.extend(shader.uniforms_found.iter().cloned());
        self.secrets.extend(shader.secrets_found.iter().cloned());
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let (edits @ 1.., files) = self.fixed {
            writeln!(f, "made {} in {}", count(edits, "edit"), count(files, "file"))?;
        }
        let libraries = count(self.libraries, "library").replace("ys", "ies");
        write!(f, "checked {} and {libraries}, skipped {}", count(self.shaders, "shader"), self.skipped)?;
        if self.ignored > 0 {
            write!(f, ", ignored {}", count(self.ignored, "path"))?;
        }
        write!(f, ": {}, {}", count(self.errors, "error"), count(self.warnings, "warning"))
    }
}
