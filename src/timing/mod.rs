//! The timing restriction: proves that no texel decides what a shader executes or which memory it touches.
//!
//! Two tiers apply one policy. The dependency graph clears most shaders. Flow analysis runs only on what that leaves,
//! and can only take findings away.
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
mod refute;
mod secrets;

pub use finding::Finding;
pub use marks::Marks;
pub use policy::Sink;
pub use secrets::{Secrets, UnknownSampler};

use crate::flow::Analysis;
use crate::graph::Graph;
use crate::ssa::Budget;
use crate::tree::Tree;

/// Every place where a secret may reach a sink, in the order of the text. None means that the shader is safe.
pub fn check(tree: &Tree, secrets: &Secrets) -> Vec<Finding> {
    check_with(&mut Analysis::new(tree, Budget::default()), secrets)
}

/// [`check`] with a budget of one's own, or with an analysis that other passes use too.
pub fn check_with(analysis: &mut Analysis, secrets: &Secrets) -> Vec<Finding> {
    if secrets.is_empty() {
        return Vec::new();
    }
    let (tree, graph) = (analysis.tree, Graph::new(analysis.tree));
    let marks = Marks::new(tree, &graph, secrets);
    refute::refute(analysis, secrets, &marks)
}
