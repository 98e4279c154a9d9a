use crate::lint::{Pass, lint};

lint! {
    /// GLSL ES allows only a constant as the initialiser of a global. Browsers tolerate uniforms and other globals there
    /// in version 1.00. Native drivers and version 3.00 do not.
    ///
    /// ```glsl
    /// uniform mediump float gain;
    /// mediump float twice = 2.0 * gain;
    /// void main() { gl_FragColor = vec4(twice); }
    /// ```
    ///
    /// Assign it in `main`:
    ///
    /// ```glsl
    /// uniform mediump float gain;
    /// mediump float twice;
    /// void main() { twice = 2.0 * gain; gl_FragColor = vec4(twice); }
    /// ```
    NonConstantGlobalInitializer, default: true
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    for &global in &tree.globals {
        if let Some(value) = tree[global].initializer.filter(|&value| tree.value(value).is_none()) {
            pass.warn(
                tree[value].span,
                format!("the initialiser of the global `{}` is not constant", tree.variable_name(global)),
            )
            .help("only browsers accept this: assign it at the start of `main`, or make what it reads `const`");
        }
    }
}
