//! `--watch`: runs a command again whenever something that it looked at changes.

use crate::cli::arguments::Check;
use crate::cli::{Environment, Status, check, conclude, lock};
use crate::project::{Disk, FileSystem, Kind, Project};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

/// An editor saves in several steps, and a branch switch changes many files.
const QUIET: Duration = Duration::from_millis(60);

/// Returns only if watching fails.
pub fn run(check: &Check, environment: &mut Environment, mut out: &mut dyn Write) -> Status {
    let (sender, events) = mpsc::channel();
    loop {
        // A folder that was removed and made again needs a new watch.
        let files = match notify::recommended_watcher(sender.clone()) {
            Ok(watcher) => Arc::new(Watched(Mutex::new(Seen::new(watcher)))),
            Err(cause) => return environment.complain(&format!("cannot watch for changes: {cause}")),
        };
        environment.files = files.clone();
        conclude(check::run(check, environment, &mut out), environment, out);
        let seen = lock(&files.0);
        if let Some(cause) = &seen.failure {
            return environment.complain(&format!("cannot watch for changes: {cause}"));
        }
        environment.tell("watching for changes\n");
        let project = Project::new(Arc::new(Disk), check.setup(&Disk).unwrap_or_default());
        let matters =
            |event: &notify::Result<Event>| event.as_ref().map_or(true, |event| seen.is_touched_by(event, &project));
        events.iter().find(matters);
        std::thread::sleep(QUIET);
        events.try_iter().for_each(drop);
        if environment.color_output {
            _ = out.write_all(b"\x1b[2J\x1b[H");
        }
    }
}

/// The disk, with a watch on each place from before it is first read, so that no change is missed.
struct Watched(Mutex<Seen>);

struct Seen {
    watcher: RecommendedWatcher,
    watched: HashSet<PathBuf>,
    /// What was read or looked for, and the folders on the way there that do not exist.
    paths: HashSet<PathBuf>,
    listed: HashSet<PathBuf>,
    failure: Option<notify::Error>,
}

impl Seen {
    fn new(watcher: RecommendedWatcher) -> Self {
        Self { watcher, watched: HashSet::new(), paths: HashSet::new(), listed: HashSet::new(), failure: None }
    }

    /// Editors replace a file, so it is its folder that is watched.
    fn note(&mut self, path: &Path) {
        let absolute = Disk.canonical(path).or_else(|_| std::path::absolute(path)).unwrap_or_default();
        let existing =
            absolute.ancestors().find_map(|path| Some((Disk.canonical(path.parent()?).ok()?, path.file_name()?)));
        if let Some((folder, name)) = existing {
            self.paths.insert(folder.join(name));
            self.watch(folder);
        }
    }

    fn watch(&mut self, folder: PathBuf) {
        // A folder that cannot be read is reported by the run itself, if it matters.
        let outcome =
            self.watched.insert(folder.clone()).then(|| self.watcher.watch(&folder, RecursiveMode::NonRecursive));
        if let Some(Err(cause @ notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. })) = outcome {
            self.failure = Some(cause);
        }
    }

    fn is_touched_by(&self, event: &Event, project: &Project) -> bool {
        let is_new = |path: &Path| {
            path.parent().is_some_and(|folder| self.listed.contains(folder))
                && (project.covers(path) != Ok(false) || path.is_dir())
        };
        event.need_rescan()
            || (!event.kind.is_access() && event.paths.iter().any(|path| self.paths.contains(path) || is_new(path)))
    }
}

impl FileSystem for Watched {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        lock(&self.0).note(path);
        Disk.read(path, limit)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        lock(&self.0).note(path);
        Disk.kind(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let (mut seen, absolute) = (lock(&self.0), Disk.canonical(folder)?);
        seen.note(&absolute);
        seen.listed.insert(absolute.clone());
        seen.watch(absolute);
        Disk.list(folder)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        Disk.write(path, bytes)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.canonical(path)
    }
}
