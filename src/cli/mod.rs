//! The command line. It reads files and prints results, and knows nothing of the language.

mod arguments;
mod check;
mod dump;
mod graph;
mod input;
mod link;
mod parallel;
mod reflect;
mod render;
mod translate;

use arguments::{Arguments, Command};
use clap::Parser;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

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

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let mut out = QuietPipe(Some(BufWriter::with_capacity(1 << 16, io::stdout().lock())));
    let result = match Arguments::parse().command {
        Command::Check(arguments) => check::run(&arguments, &mut out),
        Command::Graph(arguments) => graph::run(&arguments, &mut out),
        Command::Link(arguments) => link::run(&arguments, &mut out),
        Command::Reflect(arguments) => reflect::run(&arguments, &mut out),
        Command::Translate(arguments) => translate::run(&arguments, &mut out),
        Command::Dump(arguments) => dump::run(&arguments, &mut out),
    };
    let status = match result.and_then(|status| Ok(out.flush().map(|()| status)?)) {
        Ok(status) => status,
        Err(Failure::Call(message)) => complain(&message),
        Err(Failure::Output(error)) => complain(&format!("cannot write the results: {error}")),
    };
    ExitCode::from(status as u8)
}

fn complain(message: &str) -> Status {
    // There is nowhere left to report a failure to write here.
    _ = writeln!(io::stderr(), "error: {}", render::printable(message));
    Status::Failed
}

/// Drops what is written once the reader has gone. The run goes on, so that its status is still the true one.
struct QuietPipe<W>(Option<W>);

impl<W> QuietPipe<W> {
    fn attempt(&mut self, action: impl FnOnce(&mut W) -> io::Result<()>) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), action) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.0 = None,
            other => other?,
        }
        Ok(())
    }
}

impl<W: Write> Write for QuietPipe<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.attempt(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.attempt(Write::flush)
    }
}
