//! The only way by which a project reaches its files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

/// Files and folders. [`Disk`](super::Disk) is the real ones; an editor can lay its unsaved buffers over them.
///
/// A relative path starts at the working folder, which is `canonical(".")`.
pub trait FileSystem: Send + Sync {
    /// The bytes of a file. It may stop after `limit` of them.
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>>;

    /// What is at a path once links are followed, if anything is.
    fn kind(&self, path: &Path) -> Option<Kind>;

    /// The names in a folder, in any order. A link is [`Kind::Other`].
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>>;

    /// Creates a file and the folders above it, or replaces one so that a reader sees all of the old bytes or all of
    /// the new.
    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    /// The absolute path of something that exists, without links, `.` or `..`.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;
}

/// What a path names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file.
    File,
    /// A folder.
    Folder,
    /// A device or a pipe, and in a [`list`](FileSystem::list) a link too.
    Other,
}

/// Turns bytes into text as `fetch` does in a page.
pub fn decode(mut bytes: Vec<u8>) -> String {
    bytes.drain(..mark_length(&bytes));
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// The length of the byte order mark, if the bytes start with one.
pub(super) fn mark_length(bytes: &[u8]) -> usize {
    if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }
}
