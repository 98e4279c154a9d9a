use crate::lint::{Pass, lint};
use crate::ssa::Holder;

lint! {
    /// If a function ends without `return`, its result is undefined. Direct3D's compiler refuses such a function.
    ///
    /// ```glsl
    /// highp float edge(highp float x) { if (x > 0.5) return 1.0; }
    /// void main() { gl_FragColor = vec4(edge(gl_FragCoord.x)); }
    /// ```
    ///
    /// End every path with a value:
    ///
    /// ```glsl
    /// highp float edge(highp float x) { if (x > 0.5) return 1.0; return 0.0; }
    /// void main() { gl_FragColor = vec4(edge(gl_FragCoord.x)); }
    /// ```
    MissingReturn, default: true
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    for unwritten in pass.unwritten() {
        if let (Holder::Result(function), None) = (unwritten.holder, unwritten.read) {
            pass.warn(
                tree[function].span,
                format!("`{}` can end without returning a value", tree.function_name(function)),
            );
        }
    }
}
