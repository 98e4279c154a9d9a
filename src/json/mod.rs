//! Results in the form that programs get them, from `--format json` and from the npm package. Each is `Serialize`.

mod check;
mod graph;
mod interface;
mod program;

pub use check::{Message, Report};
pub use graph::Picture;
pub use interface::Reflection;
pub use program::Linking;

#[cfg(feature = "cli")]
pub(crate) use {graph::Node, interface::Entry};
