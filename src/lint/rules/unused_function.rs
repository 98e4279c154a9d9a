use crate::lint::{Pass, lint};

lint! {
    /// `main` never calls this function, directly or not. Anything in an included file or a library is exempt.
    ///
    /// ```glsl
    /// mediump float twice(mediump float x) { return 2.0 * x; }
    /// void main() { gl_FragColor = vec4(0.25); }
    /// ```
    ///
    /// Call it, or remove it:
    ///
    /// ```glsl
    /// mediump float twice(mediump float x) { return 2.0 * x; }
    /// void main() { gl_FragColor = vec4(twice(0.25)); }
    /// ```
    UnusedFunction, default: false
}

fn run(pass: &mut Pass) {
    let (tree, mut is_called) = (pass.tree, vec![false; pass.tree.functions.len()]);
    tree.call_order.iter().for_each(|function| is_called[function.index()] = true);
    for (id, function) in
        tree.functions.iter().filter(|(id, function)| function.body.is_some() && !is_called[id.index()])
    {
        pass.warn(function.span, ["`main` never calls `", tree.function_name(id), "`"].concat());
    }
}
