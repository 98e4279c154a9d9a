//! Shaders as they lie in a repository, through the real binary and through `essl::project`.
#![cfg(all(feature = "cli", feature = "javascript", feature = "html"))]

mod configuration;
mod fitting_in;
#[path = "../common/folder.rs"]
mod folder;
mod hosts;
mod includes;
mod libraries;
mod memory;

use folder::Folder;
use pretty_assertions::assert_eq;

const MAIN: &str = "void main() {}\n";

impl Folder {
    /// Runs `check`, and compares each line that it prints, up to the message, and a part of the message.
    #[track_caller]
    fn assert_finds(&self, arguments: &str, expected: &[(&str, &str)]) {
        let run = self.run(&format!("check --format short --no-lint {arguments}"));
        let out = run.out.replace('\\', "/");
        let shorten = |(index, line): (usize, &str)| match expected.get(index) {
            Some((head, words)) if line.starts_with(head) && line.contains(words) => format!("{head} … {words}"),
            _ => line.to_owned(),
        };
        let lines: Vec<_> = out.lines().enumerate().map(shorten).collect();
        assert_eq!(
            lines,
            Vec::from_iter(expected.iter().map(|(head, words)| format!("{head} … {words}"))),
            "{}",
            run.err
        );
        assert_eq!((run.status, &*run.err), (out.contains(" error[").into(), ""));
    }

    fn last_line(&self, arguments: &str) -> String {
        self.run(&format!("check --no-lint {arguments}")).out.lines().last().unwrap().into()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}
