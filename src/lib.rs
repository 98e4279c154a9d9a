//! A GLSL ES front end. It validates WebGL shaders as a browser does, builds their dependency graph, and proves that
//! their control flow and memory accesses do not depend on the texels that they read.
//!
//! ```
//! use essl::{Options, Rule, Stage};
//!
//! let checked = essl::validate("void main() { gl_PointSize = 1; }", &Options::new(Stage::Vertex));
//! assert!(!checked.is_valid());
//! assert_eq!(checked.diagnostics()[0].rule, Rule::TypeMismatch);
//! assert_eq!(checked.diagnostics()[0].message, "expected `float`, found `int`: write `1.0`");
//! ```
//!
//! [`validate`] gives a [`tree`], which [`graph`] and [`timing`] take. [`assemble`] does the same for a shader with
//! includes. The tree also goes to [`lint`], [`reflect`], [`link`], [`optimize`] and [`translate`].
//!
//! Without the `project` feature the crate does no I/O. It has no global state, and every result is `Send` and `Sync`.

// In the order in which data flows. A module uses only those before it.
mod arena;
mod source;

mod diagnostic;
mod options;

mod language;

mod preprocess;

mod syntax;

pub mod tree;

mod index;

mod check;

mod validate;

mod assemble;

mod info_log;

pub mod graph;
pub mod ssa;

pub mod flow;

pub mod timing;

pub mod optimize;

mod emit;

mod harden;

mod translate;

pub mod reflect;

pub mod link;

pub mod lint;

#[cfg(feature = "render")]
pub mod render;

#[cfg(feature = "project")]
pub mod project;

#[cfg(feature = "project")]
pub mod json;

#[cfg(all(feature = "lsp", not(target_family = "wasm")))]
mod lsp;

#[cfg(feature = "cli")]
pub mod cli;

pub use assemble::{Assembled, assemble, assemble_tokens};
pub use diagnostic::{Diagnostic, Fix, Label, Rule, Severity};
pub use emit::{Hardening, NameMap, Naming, Target, TranslateOptions, Workarounds};
pub use info_log::info_log;
pub use options::{Device, Extension, Extensions, Limits, Options, Spec, Stage, Version};
pub use preprocess::{Assembly, Include, IncludeStyle, Includes};
pub use source::{Excerpt, File, Lines, Location, Origin, Piece, Position, Source, SourceMap, Span};
pub use translate::{Translation, translate};
pub use validate::{Checked, tokens, validate};

/// The examples of the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/translation.md")]
struct Manual;
