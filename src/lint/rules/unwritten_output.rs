use crate::lint::{Pass, lint};
use crate::ssa::Holder;
use crate::tree::BuiltinVariable;

lint! {
    /// An output or an `out` parameter that some path leaves unwritten has an undefined value there. A path that ends in
    /// `discard` does not count.
    ///
    /// ```glsl
    /// void main() { if (gl_FragCoord.x > 8.0) gl_FragColor = vec4(1.0); }
    /// ```
    ///
    /// Write it on every path, or discard the pixel:
    ///
    /// ```glsl
    /// void main() { if (gl_FragCoord.x > 8.0) gl_FragColor = vec4(1.0); else discard; }
    /// ```
    UnwrittenOutput, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    for unwritten in pass.unwritten() {
        let (Holder::Variable(id), None) = (unwritten.holder, unwritten.read) else { continue };
        let (name, output) = (tree.variable_name(id), &tree[id]);
        // These have as many elements as the device allows, of which a shader uses some.
        let is_optional =
            output.builtin.is_some() && output.ty.is_array() && output.builtin != Some(BuiltinVariable::SampleMask);
        let message = match (unwritten.is_partly_written, output.is_written && tree.components(output.ty) > 1) {
            (true, _) => format!("`{name}` is not written on every path"),
            (false, _) if is_optional => continue,
            (false, true) => format!("`{name}` is not written in full"),
            (false, false) => format!("`{name}` is never written"),
        };
        pass.warn(output.span, message);
    }
}
