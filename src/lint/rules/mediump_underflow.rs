use crate::lint::mediump::underflows;
use crate::lint::{Pass, lint};

lint! {
    /// On phones, a `mediump` float below 2^-14, about 0.00006, may be zero. A tiny term that guards a division then
    /// guards nothing.
    ///
    /// ```glsl
    /// varying mediump vec2 uv;
    /// void main() { gl_FragColor = vec4(uv.y / (uv.x + 1e-8)); }
    /// ```
    ///
    /// Use a larger value, or make an operand `highp`:
    ///
    /// ```glsl
    /// varying mediump vec2 uv;
    /// void main() { gl_FragColor = vec4(uv.y / (uv.x + 1e-4)); }
    /// ```
    MediumpUnderflow, default: true
}

fn run(pass: &mut Pass) {
    for (span, value) in pass.outside_mediump().into_iter().filter(|&(_, value)| underflows(value)) {
        pass.warn(span, format!("{value} may be 0 at `mediump`"))
            .help("use at least 1e-4, or make the variable or an operand `highp`");
    }
}
