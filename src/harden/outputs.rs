//! Zeroes the outputs at the start of `main`, so that one that a path leaves unwritten shows nothing of the GPU's memory.

use super::indices;
use super::zero::Zeros;
use crate::emit::{Target, TranslateOptions};
use crate::options::Stage;
use crate::tree::{Activity, BuiltinVariable, ExprKind, Stmt, Storage, Tree, VariableId};
use std::collections::BTreeSet;

/// Chromium drops plainly dead code first, so a shader that sets its depth or its sample mask only there keeps the
/// usual one. Zeroing it would hide the fragment, so the dead code gets a private variable in its place.
pub fn retire_inactive(tree: &mut Tree) {
    use BuiltinVariable::{FragDepth, FragDepthExt, SampleMask};
    for builtin in [FragDepth, FragDepthExt, SampleMask] {
        if let Some(id) = tree.find_builtin(builtin).filter(|&id| tree[id].is_used && !Activity::new(tree).contains(id))
        {
            tree.make_private(id);
        }
    }
}

pub fn zero(tree: &mut Tree, options: &TranslateOptions, zeros: &mut Zeros, prologue: &mut Vec<Stmt>) {
    let (hardening, init_point_size) = (options.hardening, options.workarounds.init_point_size);
    if tree.stage == Stage::Vertex && hardening.zero_position {
        tree.builtin_output(BuiltinVariable::Position);
    }
    if tree.stage == Stage::Vertex && init_point_size {
        tree.builtin_output(BuiltinVariable::PointSize);
    }
    for position in 0..tree.globals.len() {
        let id = tree.globals[position];
        let variable = &tree[id];
        let is_wanted = match variable.builtin {
            _ if variable.storage != Storage::Output => false,
            Some(BuiltinVariable::Position) => hardening.zero_position,
            Some(BuiltinVariable::PointSize) if init_point_size => true,
            // Whether these are written at all has a meaning: without a colour, the pixel is left alone.
            Some(_) => hardening.zero_outputs && variable.is_used,
            // WebGL links by static use, and zeroes the rest itself.
            None => hardening.zero_outputs && (variable.is_used || options.target != Target::WebGl),
        };
        if is_wanted {
            zero_output(tree, zeros, id, prologue);
        }
    }
}

fn zero_output(tree: &mut Tree, zeros: &mut Zeros, id: VariableId, out: &mut Vec<Stmt>) {
    let whole = tree.add_reference(id);
    if !tree[id].ty.is_array() || (tree.stage == Stage::Vertex && tree[id].builtin.is_none()) {
        return zeros.assign(tree, whole, out);
    }
    // These arrays take only constant indices. A draw buffer that the shader cannot write is left alone.
    let is_frag_data = tree[id].builtin == Some(BuiltinVariable::FragData);
    let mentioned = is_frag_data.then(|| mentioned_elements(tree, id)).flatten();
    for at in mentioned.unwrap_or_else(|| (0..indices::usable_length(tree, whole)).collect()) {
        let element = tree.add_element(whole, at);
        zeros.assign(tree, element, out);
    }
}

/// The elements that the shader picks with constants, unless it also uses the array in another way.
fn mentioned_elements(tree: &Tree, array: VariableId) -> Option<BTreeSet<u32>> {
    let mut elements = BTreeSet::new();
    for (_, expr) in tree.exprs.iter() {
        let mut uses_array = false;
        tree.for_each_operand(expr.kind, |operand| uses_array |= tree[operand].kind == ExprKind::Variable(array));
        match expr.kind {
            ExprKind::Index(_, index) if uses_array => _ = elements.insert(tree.value(index)?[0].bits()),
            _ if uses_array => return None,
            _ => {}
        }
    }
    Some(elements)
}
