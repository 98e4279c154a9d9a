//! The rewrites that a browser makes before a driver sees a shader, in place on the tree.
//!
//! None changes how often or in what order a side effect happens, and none gives a texel a new way to a branch or an
//! address. Each leaves a well-typed tree.

mod array_length;
mod frag_color;
mod globals;
mod indices;
mod locals;
mod logic;
mod outputs;
mod samplers;
mod texel_fetch;
mod zero;

pub use outputs::retire_inactive;

use crate::diagnostic::{Diagnostic, Rule};
use crate::emit::{Target, TranslateOptions};
use crate::options::Version;
use crate::source::Span;
use crate::tree::Tree;

pub fn harden(tree: &mut Tree, options: &TranslateOptions) -> Result<(), Diagnostic> {
    let TranslateOptions { target, hardening, workarounds, .. } = *options;
    let Some(main) = tree.main() else {
        return Err(Diagnostic::new(Rule::Untranslatable, Span::default(), "a library has no `main` to translate"));
    };
    let is_es300 = tree.version == Version::Es300;

    // Indices come first, since those that later rewrites add are within range.
    if hardening.clamp_indices {
        indices::clamp(tree, !is_es300 || workarounds.clamp_indices_as_floats);
    }
    let mut zeros = zero::Zeros::default();
    // Before the rewrites that add locals, which set them themselves.
    if hardening.zero_variables {
        locals::zero(tree, &mut zeros);
    }
    let mut prologue = Vec::new();
    outputs::zero(tree, options, &mut zeros, &mut prologue);
    globals::initialize(tree, hardening, &mut zeros, &mut prologue);
    tree.surround_body(main, prologue, &[]);
    zeros.finish(tree);
    // After the zeroing, which the copies that this makes do not need.
    if hardening.broadcast_frag_color {
        frag_color::broadcast(tree, main);
    }

    // These look only in functions, so the initialisers of globals must be there by now.
    if is_es300 && (hardening.guard_texel_fetch || workarounds.rewrite_texel_fetch_offset) {
        texel_fetch::add_offsets(tree);
    }
    if is_es300 && hardening.guard_texel_fetch {
        texel_fetch::guard(tree);
    }
    if is_es300 && target != Target::WebGl {
        array_length::fold(tree);
    }
    if !is_es300 && target.is_before(400) && !target.is_before(130) {
        samplers::select(tree)?;
    }

    if workarounds.unfold_short_circuit {
        logic::unfold(tree);
    }
    // Last, or its `&&` would be unfolded.
    if workarounds.add_and_true_to_loop_condition && (is_es300 || target.desktop_version().is_some()) {
        logic::extend_loop_conditions(tree);
    }
    Ok(())
}
