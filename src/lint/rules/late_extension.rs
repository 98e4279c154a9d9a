use crate::lint::{Pass, lint};

lint! {
    /// GLSL ES wants every `#extension` line before any code, and a `precision` statement is code. WebGL 1 tolerates a
    /// late one. Native drivers and WebGL 2 do not.
    ///
    /// ```glsl
    /// precision mediump float;
    /// #extension GL_OES_standard_derivatives : enable
    /// void main() { gl_FragColor = fwidth(gl_FragCoord); }
    /// ```
    ///
    /// Move it to the top:
    ///
    /// ```glsl
    /// #extension GL_OES_standard_derivatives : enable
    /// precision mediump float;
    /// void main() { gl_FragColor = fwidth(gl_FragCoord); }
    /// ```
    LateExtension, default: true
}

fn run(pass: &mut Pass) {
    for &(directive, code) in &pass.tree.remarks.late_extensions {
        pass.warn(directive, "`#extension` comes after code, which only WebGL 1 accepts")
            .label(code, "code starts here");
    }
}
