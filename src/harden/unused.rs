//! Drops the globals that no code mentions and that no engine can ask about.

use crate::emit::Target;
use crate::options::Stage;
use crate::tree::{Storage, Tree};

pub fn drop_globals(tree: &mut Tree, target: Target) {
    // WebGL lets a varying that the fragment shader never uses have another type in the vertex shader. Drivers do not.
    let drops_inputs = tree.stage == Stage::Fragment && target != Target::WebGl;
    let Tree { globals, variables, .. } = tree;
    globals.retain(|&id| match variables[id].storage {
        Storage::Global => variables[id].is_used,
        Storage::Input if drops_inputs => variables[id].is_used,
        _ => true,
    });
}
