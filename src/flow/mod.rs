//! What holds on every run of a shader: constants, uniformity, and the conditions under which code runs.
//!
//! An [`Analysis`] takes a tree and gives [`Facts`] about its SSA forms. Every fact is sound. A spent
//! [`Budget`] leaves things unknown.
//!
//! ```
//! use essl::{Options, Stage, flow::Analysis, ssa::Budget};
//!
//! let source = "uniform float x; void main() { if (x < 0.1) { if (x > 0.9) gl_PointSize = 2.0; } }";
//! let checked = essl::validate(source, &Options::new(Stage::Vertex));
//! let mut analysis = Analysis::new(checked.valid().unwrap(), Budget::default());
//! let main = &mut analysis.forms()[0];
//! let &(_, last) = main.ssa.statements.last().unwrap();
//! assert!(!main.predicates.can_run(last));
//! ```

mod constants;
mod dump;
mod known;
mod predicates;
mod propagator;
mod summary;
pub(crate) mod taint;
mod uniformity;

pub use constants::Constants;
pub use known::Known;
pub(crate) use known::MEDIUMP_SMALLEST;
pub use predicates::{Predicate, Predicates};
pub use propagator::{Choice, Client, Executable, Propagator, Status};
pub use summary::Summary;
pub use uniformity::Uniformity;

use crate::ssa::{Budget, Forms, Ssa};
use crate::tree::Tree;

/// The facts about all code that a shader can run.
#[derive(Debug)]
pub struct Analysis<'a> {
    /// The shader.
    pub tree: &'a Tree,
    budget: Budget,
    forms: Option<Vec<Facts>>,
}

/// One SSA form, and what is known about it.
#[derive(Debug)]
pub struct Facts {
    /// The form.
    pub ssa: Ssa,
    /// Its constant values, and the edges that they leave possible.
    pub constants: Constants,
    /// What is the same for all pixels.
    pub uniformity: Uniformity,
    /// When each block runs.
    pub predicates: Predicates,
}

impl Facts {
    /// Analyses one form, with so many of [`Budget::predicate_steps`].
    pub fn new(tree: &Tree, ssa: Ssa, steps: usize) -> Self {
        let constants = Constants::new(&ssa);
        let uniformity = Uniformity::new(tree, &ssa, &constants);
        let predicates = Predicates::new(&ssa, &constants, &uniformity, steps.saturating_add(16 * ssa.values.len()));
        Self { ssa, constants, uniformity, predicates }
    }
}

impl<'a> Analysis<'a> {
    /// Prepares an analysis. No work is done until it is asked for.
    pub fn new(tree: &'a Tree, budget: Budget) -> Self {
        Self { tree, budget, forms: None }
    }

    /// The form of `main`, then those of the functions with a call that was not expanded. In a library, that of
    /// every function.
    ///
    /// A shader past [`Budget::size`] is tried again without calling contexts and array elements. If it is still too
    /// large, it has no forms.
    pub fn forms(&mut self) -> &mut [Facts] {
        let (tree, budget) = (self.tree, &self.budget);
        let coarse = || all_forms(tree, &Budget { components: 4, expansion: 0, ..budget.clone() });
        self.forms.get_or_insert_with(|| all_forms(tree, budget).or_else(coarse).unwrap_or_default())
    }
}

fn all_forms(tree: &Tree, budget: &Budget) -> Option<Vec<Facts>> {
    let (mut builder, mut forms) = (Forms::new(tree, budget), Vec::new());
    let mut is_needed = vec![tree.is_library; tree.functions.len()];
    if let Some(main) = tree.main() {
        is_needed[main.index()] = true;
    }
    // Callers come first.
    for &function in tree.call_order.iter().rev() {
        if !is_needed[function.index()] {
            continue;
        }
        // Each form gets half as much as the one before, which keeps the sum within the budget.
        let steps = budget.predicate_steps.checked_shr(forms.len() as u32 + 1).unwrap_or(0);
        let facts = Facts::new(tree, builder.build(function)?, steps);
        for &(callee, block) in &facts.ssa.calls {
            is_needed[callee.index()] |= facts.constants.executable.block(block);
        }
        forms.push(facts);
    }
    Some(forms)
}
