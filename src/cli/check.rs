//! `essl check`

use super::arguments::{Check, Format};
use super::input::{self, Shader};
use super::render::Renderer;
use super::{Failure, Status, complain, parallel};
use crate::diagnostic::count;
use crate::timing::{self, Finding, Secrets, UnknownSampler};
use crate::{Diagnostic, Severity};
use std::io::Write;

/// What came of one shader, or of all so far.
#[derive(Default)]
struct Tally {
    shaders: usize,
    valid: usize,
    errors: usize,
    warnings: usize,
    /// The `--secret` names that matched a sampler, by their index.
    matched: Vec<usize>,
}

pub fn run(arguments: &Check, out: &mut impl Write) -> Result<Status, Failure> {
    let (options, renderer) = (arguments.context.options()?, Renderer::new(arguments.format, &std::io::stdout()));
    let (mut total, mut status) = (Tally::default(), Status::Clean);
    let work = |path: &Result<_, String>| {
        let shader = Shader::read(path.as_ref().map(std::path::PathBuf::as_path)?, &arguments.context, &options)?;
        let (diagnostics, tally) = check(&shader, arguments);
        Ok::<_, String>((renderer.render(&shader, tally.valid > 0, &diagnostics), tally))
    };
    parallel::in_order(&input::find(&arguments.paths), arguments.context.jobs, work, |result| match result {
        Ok((text, tally)) => {
            total.add(tally);
            out.write_all(&text)
        }
        Err(message) => out.flush().map(|()| status = complain(&message)),
    })?;
    if arguments.format == Format::Human && total.shaders > 0 {
        let [shaders, errors, warnings] =
            [(total.shaders, "shader"), (total.errors, "error"), (total.warnings, "warning")]
                .map(|(number, noun)| count(number, noun));
        writeln!(out, "checked {shaders}: {errors}, {warnings}")?;
    }
    // The stages of a program need not both have a sampler, so it is enough that one shader has.
    let unmatched = arguments.secret.iter().enumerate().find(|(index, _)| !total.matched.contains(index));
    if let Some((_, name)) = unmatched.filter(|_| total.valid == total.shaders && total.shaders > 0) {
        out.flush()?;
        return Err(format!("--secret: {}", UnknownSampler(name.clone())).into());
    }
    Ok(status.max(if total.errors > 0 { Status::Errors } else { Status::Clean }))
}

fn check(shader: &Shader, arguments: &Check) -> (Vec<Diagnostic>, Tally) {
    let checked = crate::validate(&shader.text, &shader.options);
    let (mut diagnostics, mut matched) = (checked.diagnostics().to_vec(), Vec::new());
    if let Some(tree) = checked.valid().filter(|_| arguments.timing) {
        let mut secrets = if arguments.secret.is_empty() { Secrets::all(tree) } else { Secrets::default() };
        matched
            .extend((0..arguments.secret.len()).filter(|&index| secrets.add(tree, &arguments.secret[index]).is_ok()));
        diagnostics.extend(timing::check(tree, &secrets).iter().map(Finding::diagnostic));
        diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    }
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count();
    let warnings = diagnostics.len() - errors;
    (diagnostics, Tally { shaders: 1, valid: checked.is_valid().into(), errors, warnings, matched })
}

impl Tally {
    fn add(&mut self, other: Self) {
        self.shaders += other.shaders;
        self.valid += other.valid;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.matched.extend(other.matched);
    }
}
