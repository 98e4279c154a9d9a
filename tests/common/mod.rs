//! The project's own shaders, for the tests that run on all of them.

use essl::Stage;
use std::path::{Path, PathBuf};

/// The path and the text of each file under `shaders/`, in order.
pub fn all_shaders() -> Vec<(PathBuf, String)> {
    let files = shader_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders"));
    files.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

pub fn stage_of(path: &Path) -> Stage {
    if path.extension().unwrap() == "vert" { Stage::Vertex } else { Stage::Fragment }
}

fn shader_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.into_iter().flat_map(|path| if path.is_dir() { shader_files(&path) } else { vec![path] }).collect()
}
