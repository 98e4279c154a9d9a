use crate::lint::unwritten::Unwritten;
use crate::lint::{Pass, lint};
use crate::ssa::Holder;
use crate::tree::Storage;

lint! {
    /// A local variable or an `out` parameter starts with no value. Browsers fill it with zeros, and native drivers with
    /// whatever was in the register. The lint follows each component through branches, calls and copies.
    ///
    /// ```glsl
    /// void main() {
    ///     highp float sum;
    ///     for (int i = 0; i < 4; i++) sum += float(i);
    ///     gl_FragColor = vec4(sum);
    /// }
    /// ```
    ///
    /// Write it on every path before it is read:
    ///
    /// ```glsl
    /// void main() {
    ///     highp float sum = 0.0;
    ///     for (int i = 0; i < 4; i++) sum += float(i);
    ///     gl_FragColor = vec4(sum);
    /// }
    /// ```
    UninitializedRead, default: true
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    for Unwritten { holder, read, is_partly_written } in pass.unwritten() {
        let (Holder::Variable(id), Some(read)) = (holder, read) else { continue };
        let declared = match tree[id].storage {
            Storage::Local => "declared here, without a value",
            Storage::Parameter(_) => "an `out` parameter does not receive the caller's value: `inout` does",
            _ => continue,
        };
        let (name, verb) = (tree.variable_name(id), if is_partly_written { "may be" } else { "is" });
        let subject =
            if tree.components(tree[id].ty) > 1 { format!("a part of `{name}`") } else { format!("`{name}`") };
        pass.warn(read, format!("{subject} {verb} read before it is written")).label(tree[id].span, declared);
    }
}
