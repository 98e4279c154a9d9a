//! What later passes need to know of the text, and the tree itself no longer shows.

use super::{ExprId, Sampler, VariableId};
use crate::preprocess::MacroUse;
use crate::source::Span;

#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub macro_uses: Vec<MacroUse>,
    /// Each `#extension` line that follows code, with the start of that code.
    pub late_extensions: Vec<(Span, Span)>,
    /// Whether a `precision` statement makes `float` high, and likewise `int`.
    pub high_defaults: [bool; 2],
    /// The `precision` statements for samplers.
    pub sampler_precisions: Vec<(Sampler, Span)>,
    /// Operations that were folded although their result is undefined. The tree has a constant in their place.
    pub undefined_folds: Vec<ExprId>,
    /// Clip and cull distances that are mentioned, but neither sized nor indexed. Their type says one element, not none.
    pub empty_distances: Vec<VariableId>,
}
