//! Runs the real binary in a scratch folder.
#![allow(dead_code, reason = "each test program uses a part")]

use serde_json::Value;
use std::process::{Child, Command, Stdio};
use tempfile::TempDir;

/// A scratch folder to run in.
pub struct Folder(pub TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    pub fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_essl"));
        command.args(arguments.split(' ')).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str) -> Run {
        finish(self.start(arguments))
    }
}

pub fn finish(child: Child) -> Run {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

impl Run {
    /// A run that printed nothing but its results.
    pub fn new(status: i32, out: &str) -> Self {
        Self { status, out: out.into(), err: String::new() }
    }

    pub fn objects(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn paths(&self) -> Vec<String> {
        self.objects().iter().map(|object| object["path"].as_str().unwrap().replace('\\', "/")).collect()
    }

    #[track_caller]
    pub fn assert_failed(&self, cause: &str) {
        assert!(self.status == 2 && self.err.contains(cause), "{self:?}");
    }
}
