//! Node's files and standard streams, which `lib/system.js` serves.

use essl::project::{FileSystem, Kind};
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../lib/system.js")]
extern "C" {
    type Failure;

    fn describe(failure: &Failure) -> String;

    #[wasm_bindgen(catch, js_name = readFile)]
    fn read_file(path: &str, limit: f64) -> Result<Vec<u8>, Failure>;

    #[wasm_bindgen(catch, js_name = writeFile)]
    fn write_file(path: &str, bytes: &[u8]) -> Result<(), Failure>;

    #[wasm_bindgen(catch)]
    fn kind(path: &str) -> Result<Option<String>, Failure>;

    /// Each name is followed by its kind.
    #[wasm_bindgen(catch)]
    fn list(folder: &str) -> Result<Vec<String>, Failure>;

    #[wasm_bindgen(catch)]
    fn canonical(path: &str) -> Result<String, Failure>;

    #[wasm_bindgen(catch, js_name = readStream)]
    fn read_stream(descriptor: u32, bytes: &mut [u8]) -> Result<usize, Failure>;

    #[wasm_bindgen(catch, js_name = writeStream)]
    fn write_stream(descriptor: u32, bytes: &[u8]) -> Result<usize, Failure>;
}

impl From<Failure> for io::Error {
    fn from(failure: Failure) -> Self {
        Self::other(describe(&failure))
    }
}

pub struct Files;

impl FileSystem for Files {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        Ok(read_file(&path.to_string_lossy(), limit as f64)?)
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        kind(&path.to_string_lossy()).ok()?.as_deref().map(kind_named)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        let words = list(&folder.to_string_lossy())?;
        Ok(words.as_chunks().0.iter().map(|[name, kind]| (name.into(), kind_named(kind))).collect())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        Ok(write_file(&path.to_string_lossy(), bytes)?)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(canonical(&path.to_string_lossy())?.into())
    }
}

fn kind_named(name: &str) -> Kind {
    match name {
        "file" => Kind::File,
        "folder" => Kind::Folder,
        _ => Kind::Other,
    }
}

/// A file descriptor.
pub struct Stream(u32);

impl Stream {
    pub const INPUT: Self = Self(0);
    pub const OUTPUT: Self = Self(1);
    pub const ERRORS: Self = Self(2);
}

impl Read for Stream {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        Ok(read_stream(self.0, bytes)?)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(write_stream(self.0, bytes)?)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
