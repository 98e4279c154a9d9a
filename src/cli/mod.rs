//! The command line. It prints what the library finds, and knows nothing of the language.
//!
//! [`run`] touches nothing but its [`Environment`], so the same commands work where there is no operating system.

mod arguments;
mod check;
mod dump;
mod explain;
mod graph;
mod init;
mod input;
mod link;
#[cfg(not(target_family = "wasm"))]
mod native;
mod parallel;
mod reflect;
mod report;
mod translate;

#[cfg(not(target_family = "wasm"))]
pub use native::main;

use crate::project::{FileSystem, Project, Setup, lock};
use crate::render::printable;
use arguments::{Arguments, Command, Context};
use clap::{CommandFactory, Parser};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex};

/// All that a command can reach.
#[non_exhaustive]
pub struct Environment<'a> {
    /// The files.
    pub files: Arc<dyn FileSystem>,
    /// Whether the results may have ANSI colours.
    pub color_output: bool,
    /// Whether what goes to standard error may.
    pub color_errors: bool,
    /// Whether threads can be started.
    pub has_threads: bool,
    /// Is told how many files are done, and of how many.
    pub progress: Option<&'a (dyn Fn(usize, usize) + Sync)>,
    input: Mutex<Box<dyn Read + Send + 'a>>,
    errors: Mutex<Box<dyn Write + Send + 'a>>,
}

impl<'a> Environment<'a> {
    /// With standard input and standard error, and without colours, threads or a progress bar.
    pub fn new(files: Arc<dyn FileSystem>, input: impl Read + Send + 'a, errors: impl Write + Send + 'a) -> Self {
        let (input, errors) = (Mutex::new(Box::new(input) as _), Mutex::new(Box::new(errors) as _));
        Self { files, color_output: false, color_errors: false, has_threads: false, progress: None, input, errors }
    }

    /// Writes to standard error.
    fn tell(&self, text: &str) {
        // There is nowhere left to report a failure to write here.
        _ = lock(&self.errors).write_all(text.as_bytes());
    }

    fn complain(&self, message: &str) -> Status {
        // A file's name may hold a line break, and must not start a line that CI takes for a command.
        self.tell(&format!("error: {}\n", printable(message).trim_end().replace('\n', "\n     | ")));
        Status::Failed
    }
}

/// Runs a command line, whose first word is the program's name, and gives the exit status.
pub fn run(words: impl IntoIterator<Item = OsString>, environment: &Environment, out: &mut dyn Write) -> u8 {
    match parse(words, environment, out) {
        Ok(Command::Check(check)) if check.watch => environment.complain("`--watch` needs the native program") as u8,
        Ok(command) => execute(&command, environment, out) as u8,
        Err(status) => status as u8,
    }
}

/// Without a command, it has printed the help, the version or the mistake.
fn parse(
    words: impl IntoIterator<Item = OsString>,
    environment: &Environment,
    out: &mut dyn Write,
) -> Result<Command, Status> {
    Arguments::try_parse_from(words).map(|arguments| arguments.command).map_err(|error| {
        let text = error.render();
        if error.use_stderr() {
            environment.tell(&printable(&text.to_string()));
            return Status::Failed;
        }
        let written = if environment.color_output { write!(out, "{}", text.ansi()) } else { write!(out, "{text}") };
        conclude(written.map(|()| Status::Clean).map_err(Failure::Output), environment, out)
    })
}

fn execute(command: &Command, environment: &Environment, mut out: &mut dyn Write) -> Status {
    let result = match command {
        Command::Check(arguments) => check::run(arguments, environment, &mut out),
        Command::Graph(arguments) => graph::run(arguments, environment, &mut out),
        Command::Link(arguments) => link::run(arguments, environment, &mut out),
        Command::Reflect(arguments) => reflect::run(arguments, environment, &mut out),
        Command::Translate(arguments) => translate::run(arguments, environment, &mut out),
        Command::Dump(arguments) => dump::run(arguments, environment, &mut out),
        Command::Explain { rule } => explain::run(rule.as_deref(), &mut out),
        #[cfg(all(feature = "lsp", not(target_family = "wasm")))]
        Command::Lsp { .. } => {
            let was_shut_down = crate::lsp::serve(environment.files.clone(), &mut *lock(&environment.input), out);
            was_shut_down.map(|was| if was { Status::Clean } else { Status::Errors }).map_err(Failure::Output)
        }
        Command::Init(arguments) => init::run(arguments, environment, &mut out),
        Command::Completions { shell } => {
            // It would panic if a write failed.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "essl", &mut script);
            out.write_all(&script).map(|()| Status::Clean).map_err(Failure::Output)
        }
    };
    conclude(result, environment, out)
}

fn conclude(result: Result<Status, Failure>, environment: &Environment, out: &mut dyn Write) -> Status {
    let flushed = out.flush();
    match result.and_then(|status| Ok(flushed.map(|()| status)?)) {
        Ok(status) => status,
        Err(Failure::Call(message)) => environment.complain(&message),
        Err(Failure::Output(error)) => environment.complain(&format!("cannot write the results: {error}")),
    }
}

/// What a command works with.
struct Session<'a, 'b> {
    project: Project,
    environment: &'a Environment<'b>,
    jobs: Option<NonZeroUsize>,
}

impl<'a, 'b> Session<'a, 'b> {
    /// For a command that wants trees, and no findings but those of validation.
    fn new(context: &Context, environment: &'a Environment<'b>) -> Result<Self, String> {
        Ok(Self::with_setup(Self::setup(context, environment)?, context, environment))
    }

    fn setup(context: &Context, environment: &Environment) -> Result<Setup, String> {
        let mut setup = context.setup(&*environment.files)?;
        (setup.no_lint, setup.config.timing, setup.config.link) = (true, Some(false), Some(false));
        Ok(setup)
    }

    fn with_setup(setup: Setup, context: &Context, environment: &'a Environment<'b>) -> Self {
        let jobs = if environment.has_threads { context.jobs } else { Some(NonZeroUsize::MIN) };
        Self { project: Project::new(environment.files.clone(), setup), environment, jobs }
    }
}

/// How a run ends. The worst of several outcomes is the greatest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Clean,
    /// A shader has errors.
    Errors,
    /// The call was wrong, or a file could not be read.
    Failed,
}

/// Why a command could not do its job.
#[derive(Debug)]
enum Failure {
    Call(String),
    Output(io::Error),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Call(message)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
