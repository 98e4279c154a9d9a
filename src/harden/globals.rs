//! Gives each private global its first value: zero, or an initialiser that drivers allow only inside a function.

use super::zero::Zeros;
use crate::emit::Hardening;
use crate::tree::{Stmt, Storage, Tree};

/// Adds to the statements that `main` starts with, in the order of the declarations.
pub fn initialize(tree: &mut Tree, hardening: Hardening, zeros: &mut Zeros, prologue: &mut Vec<Stmt>) {
    let Tree { globals, variables, .. } = tree;
    // The initialiser of a global has no effects.
    globals.retain(|&id| variables[id].is_used || variables[id].storage != Storage::Global);
    for id in tree.globals.clone() {
        match (tree[id].storage, tree[id].initializer) {
            (Storage::Global, None) if hardening.zero_variables => zeros.initialize(tree, id, prologue),
            (_, Some(value)) if hardening.defer_global_initializers && tree.value(value).is_none() => {
                tree[id].initializer = None;
                let target = tree.add_reference(id);
                prologue.push(tree.assignment(target, value));
            }
            _ => {}
        }
    }
}
