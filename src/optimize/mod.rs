//! Optional rewrites that give the driver less to do. They analyse SSA form and change the tree.
//!
//! A shader draws the same pixels afterwards. Its side effects, the precision of each operation, its interface and the
//! form of its loops are kept.
//!
//! ```
//! use essl::{Options, Stage, Target, TranslateOptions};
//!
//! let source = "uniform bool big; void main() { float size = 2.0; if (big) size *= 8.0; gl_PointSize = size; }";
//! let mut tree = essl::validate(source, &Options::new(Stage::Vertex)).into_tree().unwrap();
//! "big=true".parse::<essl::optimize::Specialization>().unwrap().apply(&mut tree).unwrap();
//!
//! let mut options = TranslateOptions::new(Target::Essl);
//! options.optimization.simplify = true;
//! let code = essl::translate(tree, &options).unwrap().code;
//! assert!(code.contains("gl_PointSize = 16.0;") && !code.contains("if"));
//! ```

mod access;
mod change;
mod constants;
mod dead_code;
mod dead_stores;
mod fission;
mod specialize;
mod unused;

pub use change::{Change, ChangeKind, Obstacle};
pub use specialize::Specialization;

use crate::flow::{Analysis, Summary};
use crate::ssa::Budget;
use crate::ssa::effects::Summaries;
use crate::tree::Tree;

/// Removing a branch or a call can leave more stores dead. Few shaders gain anything from a further round.
const ROUNDS: usize = 3;

/// Which rewrites to make. The default is none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Optimization {
    /// Replaces known values by constants, and removes dead code, dead stores and whatever is then unused.
    pub simplify: bool,
    /// Splits each innermost loop that keeps more scalars than this alive, if its statements are independent.
    pub split_loops: Option<u32>,
    /// Bounds the analysis. What it leaves unknown stays as it is.
    pub budget: Budget,
}

impl Optimization {
    pub(crate) fn is_on(&self) -> bool {
        self.simplify || self.split_loops.is_some()
    }
}

/// What the rewrites that rest on flow analysis work with.
struct Simplifier<'a> {
    tree: &'a mut Tree,
    summary: &'a Summary,
    effects: &'a Summaries,
    changes: &'a mut Vec<Change>,
}

/// Rewrites a shader, and says what it did, in the order of the text.
pub fn optimize(tree: &mut Tree, optimization: &Optimization) -> Vec<Change> {
    let (mut changes, budget) = (Vec::new(), &optimization.budget);
    if tree.is_library || !optimization.is_on() {
        return changes;
    }
    // Code is only ever taken away, so these stay true.
    let Some(effects) = Summaries::new(tree, budget.size) else { return changes };
    if optimization.simplify {
        let summary = Summary::new(&mut Analysis::new(tree, budget.clone()));
        let mut simplifier = Simplifier { tree, summary: &summary, effects: &effects, changes: &mut changes };
        dead_code::remove(&mut simplifier);
        constants::substitute(&mut simplifier);
        for _ in 0..ROUNDS {
            let before = changes.len();
            dead_stores::remove(tree, budget, &effects, &mut changes);
            unused::remove(tree, &effects, &mut changes);
            if changes.len() == before {
                break;
            }
        }
    }
    if let Some(pressure) = optimization.split_loops {
        fission::split(tree, pressure.into(), budget.size, &effects, &mut changes);
    }
    changes.sort_by_key(|change| change.span);
    changes
}
