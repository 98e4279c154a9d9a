//! Under `GL_EXT_draw_buffers`, `gl_FragColor` goes to every draw buffer. Not every driver does that by itself.

use crate::options::Extension;
use crate::tree::{BuiltinVariable, Function, FunctionId, Tree};

/// Makes `gl_FragColor` a private global, and a new `main` that calls the old one and copies it out.
pub fn broadcast(tree: &mut Tree, old_main: FunctionId) {
    let used = |builtin| tree.find_builtin(builtin).filter(|&id| tree[id].is_used);
    if !tree.extensions.contains(Extension::DrawBuffers) || tree.options.device.max_draw_buffers < 2 {
        return;
    }
    // With a secondary colour there is only one buffer.
    let (Some(color), None) = (used(BuiltinVariable::FragColor), used(BuiltinVariable::SecondaryFragColor)) else {
        return;
    };
    let (span, invariant) = (tree[color].span, tree[color].layout.invariant);
    tree.make_private(color);
    let buffers = tree.builtin_output(BuiltinVariable::FragData);
    tree[buffers].layout.invariant |= invariant;
    let (call, value, whole) =
        (tree.add_call(old_main, &[], span), tree.add_reference(color), tree.add_reference(buffers));
    let mut body = vec![tree.expr_statement(call)];
    for at in 0..tree.length(tree[buffers].ty) {
        let buffer = tree.add_element(whole, at);
        body.push(tree.assignment(buffer, value));
    }
    let main = Function { body: Some(tree.add_statements(body)), ..tree[old_main].clone() };
    let main = tree.functions.push(main);
    tree.call_order.push(main);
}
