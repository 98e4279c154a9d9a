//! A progress bar on standard error, for a run that passes a second.

use crate::cli::lock;
use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const WIDTH: usize = 30;

#[derive(Default)]
pub struct Bar(Mutex<State>);

#[derive(Default)]
struct State {
    /// `None` between runs.
    next_drawing: Option<Instant>,
    is_drawn: bool,
}

impl Bar {
    pub fn show(&self, done: usize, total: usize) {
        let (mut state, now) = (lock(&self.0), Instant::now());
        if done == total {
            state.erase();
            state.next_drawing = None;
        } else if now >= *state.next_drawing.get_or_insert(now + Duration::from_secs(1)) {
            let filled = "=".repeat(WIDTH * done / total);
            _ = write!(io::stderr(), "\r[{filled:WIDTH$}] {done} of {total} files");
            *state = State { next_drawing: Some(now + Duration::from_millis(100)), is_drawn: true };
        }
    }

    /// A stream that takes the bar away before it writes.
    pub fn above<W: Write>(&self, stream: W) -> impl Write + use<'_, W> {
        Above(self, stream)
    }
}

impl State {
    fn erase(&mut self) {
        if std::mem::take(&mut self.is_drawn) {
            _ = write!(io::stderr(), "\r\x1b[K");
        }
    }
}

struct Above<'a, W>(&'a Bar, W);

impl<W: Write> Write for Above<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0.0).erase();
        self.1.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.1.flush()
    }
}
