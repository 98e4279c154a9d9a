//! The timing restriction: proves that no texel decides what a shader executes or which memory it touches.
//!
//! ```
//! use essl::timing::{self, Secrets, Sink};
//! use essl::{Options, Stage};
//!
//! let source = "uniform sampler2D photo; void main() { if (texture2D(photo, vec2(0)).a < 0.5) discard; }";
//! let checked = essl::validate(source, &Options::new(Stage::Fragment));
//! let tree = checked.valid().unwrap();
//! let findings = timing::check(tree, &Secrets::all(tree));
//! assert_eq!(findings[0].sink, Sink::Branch);
//! ```

mod finding;
mod marks;
mod policy;
mod secrets;

pub use finding::Finding;
pub use marks::Marks;
pub use policy::Sink;
pub use secrets::{Secrets, UnknownSampler};

use crate::graph::Graph;
use crate::tree::Tree;

/// Every place where a secret may reach a sink, in the order of the text. None means that the shader is safe.
pub fn check(tree: &Tree, secrets: &Secrets) -> Vec<Finding> {
    if secrets.is_empty() {
        return Vec::new();
    }
    let graph = Graph::new(tree);
    Marks::new(tree, &graph, secrets).findings()
}
