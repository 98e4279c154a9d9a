use crate::lint::mediump::overflows;
use crate::lint::{Pass, lint};
use crate::tree::ScalarType;

lint! {
    /// Desktop GPUs compute everything with 32 bits. Phones give `mediump` 16, in which a float ends at 65504 and an `int`
    /// at 32767. An operation has the precision of its operands, whatever its result is stored in, and the default for
    /// `int` in a fragment shader is `mediump`.
    ///
    /// ```glsl
    /// varying mediump float depth;
    /// void main() { gl_FragColor = vec4(fract(depth * 16777216.0)); }
    /// ```
    ///
    /// Make an operand `highp`:
    ///
    /// ```glsl
    /// varying highp float depth;
    /// void main() { gl_FragColor = vec4(fract(depth * 16777216.0)); }
    /// ```
    MediumpOverflow, default: true
}

fn run(pass: &mut Pass) {
    for (span, value) in pass.outside_mediump().into_iter().filter(|&(_, value)| overflows(value)) {
        let limit =
            if value.ty() == ScalarType::Float { "which may end at 65504" } else { "which may have only 16 bits" };
        pass.warn(span, format!("{value} is too large for `mediump`, {limit}"))
            .help("make the variable, or an operand, `highp`");
    }
}
