//! The files as the editor sees them: its buffers, laid over the disk.

use crate::File;
use crate::project::{FileSystem, Kind, Project, Setup, lock};
use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

pub struct Buffers {
    below: Arc<dyn FileSystem>,
    /// By [`Buffers::identify`].
    texts: Mutex<HashMap<PathBuf, Arc<File>>>,
}

impl Buffers {
    pub fn over(below: Arc<dyn FileSystem>) -> Arc<Self> {
        Arc::new(Self { below, texts: Mutex::default() })
    }

    pub fn set(&self, path: &Path, text: &str) -> Arc<File> {
        // A byte order mark is no part of a shader, but the editor counts it.
        let text = text.strip_prefix('\u{feff}').map_or_else(|| text.into(), |rest| format!(" {rest}"));
        let file = File::new(path.to_string_lossy(), Some(path.into()), text);
        lock(&self.texts).insert(path.into(), file.clone());
        file
    }

    pub fn remove(&self, path: &Path) {
        lock(&self.texts).remove(path);
    }

    /// The one name of a file, which need not have been saved yet.
    pub fn identify(&self, path: &Path) -> PathBuf {
        let existing = path.ancestors().find_map(|above| Some((self.below.canonical(above).ok()?, above)));
        let (mut whole, above) =
            existing.unwrap_or_else(|| (self.below.canonical(Path::new(".")).unwrap_or_default(), Path::new("")));
        for part in path.strip_prefix(above).unwrap_or(path).components() {
            if part == Component::ParentDir { _ = whole.pop() } else { whole.push(part) }
        }
        whole
    }
}

/// The buffers for one reader. It remembers what was asked for, found or not, since that is what the reader depends on.
pub struct Overlay {
    buffers: Arc<Buffers>,
    asked: Mutex<HashSet<PathBuf>>,
}

impl Overlay {
    pub fn new(buffers: &Arc<Buffers>) -> Arc<Self> {
        Arc::new(Self { buffers: buffers.clone(), asked: Mutex::default() })
    }

    pub fn project(self: &Arc<Self>) -> Project {
        Project::new(self.clone(), Setup { wants_index: true, ..Setup::default() })
    }

    /// Whether this file, or something in this folder, was asked for.
    pub fn depends_on(&self, path: &Path) -> bool {
        lock(&self.asked).iter().any(|asked| asked.starts_with(path))
    }

    fn buffer(&self, path: &Path) -> Option<Arc<File>> {
        let path = self.buffers.identify(path);
        let buffer = lock(&self.buffers.texts).get(&path).cloned();
        lock(&self.asked).insert(path);
        buffer
    }
}

impl FileSystem for Overlay {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.buffer(path).map_or_else(|| self.buffers.below.read(path, limit), |file| Ok(file.text().into()))
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        self.buffer(path).map(|_| Kind::File).or_else(|| self.buffers.below.kind(path))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        self.buffers.below.list(folder)
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "only the editor changes files"))
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let whole = self.buffers.identify(path);
        if lock(&self.buffers.texts).contains_key(&whole) { Ok(whole) } else { self.buffers.below.canonical(path) }
    }
}
