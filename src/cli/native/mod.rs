//! The front door of the native program: the process's streams, the disk, threads and a clock.

mod progress;
mod watch;

use super::arguments::Command;
use super::{Environment, execute, parse};
use crate::project::Disk;
use progress::Bar;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let bar = Bar::default();
    let show_progress = |done, total| bar.show(done, total);
    let mut environment = Environment::new(Arc::new(Disk), io::stdin(), bar.above(io::stderr()));
    let wants_color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let is_watched = io::stderr().is_terminal();
    environment.color_output = wants_color && io::stdout().is_terminal();
    environment.color_errors = wants_color && is_watched;
    environment.has_threads = true;
    environment.progress = is_watched.then_some(&show_progress);
    let mut out = QuietPipe(Some(BufWriter::with_capacity(1 << 16, bar.above(io::stdout().lock()))));
    let status = match &parse(std::env::args_os(), &environment, &mut out) {
        Ok(Command::Check(check)) if check.watch => watch::run(check, &mut environment, &mut out),
        Ok(command) => execute(command, &environment, &mut out),
        Err(status) => *status,
    };
    ExitCode::from(status as u8)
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
