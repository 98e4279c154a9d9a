//! Zeroes the outputs at the start of `main`, so that one that a path leaves unwritten shows nothing of the GPU's memory.

use super::{indices, zero};
use crate::emit::{Target, TranslateOptions};
use crate::options::Stage;
use crate::tree::{BuiltinVariable, ExprKind, Stmt, Storage, Tree, VariableId};

pub fn zero(tree: &mut Tree, options: &TranslateOptions, prologue: &mut Vec<Stmt>) {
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
            zero_output(tree, id, prologue);
        }
    }
}

fn zero_output(tree: &mut Tree, id: VariableId, out: &mut Vec<Stmt>) {
    let whole = tree.add_reference(id);
    if !tree[id].ty.is_array() || (tree.stage == Stage::Vertex && tree[id].builtin.is_none()) {
        return zero::assign(tree, whole, out);
    }
    // These arrays take only constant indices.
    let mut is_wanted = vec![true; indices::usable_length(tree, whole) as usize];
    if tree[id].builtin == Some(BuiltinVariable::FragData) {
        keep_mentioned(tree, id, &mut is_wanted);
    }
    for at in (0..is_wanted.len()).filter(|&at| is_wanted[at]) {
        let element = tree.add_element(whole, at as u32);
        zero::assign(tree, element, out);
    }
}

/// Leaves alone the draw buffers that the shader cannot write.
fn keep_mentioned(tree: &Tree, id: VariableId, is_wanted: &mut [bool]) {
    let mut is_mentioned = vec![false; is_wanted.len()];
    for (_, expr) in tree.exprs.iter() {
        let mut is_operand = false;
        tree.for_each_operand(expr.kind, |operand| is_operand |= tree[operand].kind == ExprKind::Variable(id));
        match expr.kind {
            _ if !is_operand => {}
            ExprKind::Index(_, index) if tree.value(index).is_some() => {
                let at = tree.value(index).map_or(0, |value| value[0].bits() as usize);
                is_mentioned.get_mut(at).into_iter().for_each(|mentioned| *mentioned = true);
            }
            _ => return,
        }
    }
    is_wanted.copy_from_slice(&is_mentioned);
}
