#version 300 es
// essl: timing
// A texel decides what runs.
precision mediump float;

uniform sampler2D photo;
in vec2 uv;
out vec4 color;

void main() {
    color = texture(photo, uv);
    float level = color.r;
    if (level > 0.5) color.g = sqrt(uv.x);
    //  ^^^^^^^^^^^ error[timing-branch] `photo` is secret
    color.b = level > 0.25 ? sin(uv.x) : 0.0;
    //        ^^^^^^^^^^^^ error[timing-branch] it flows into `level`
    switch (int(level * 2.0)) {
    //      ^^^^^^^^^^^^^^^^ error[timing-branch] `texture` reads a texel
        case 0: color.a = 0.0; break;
        default: color.a = 1.0;
    }
    for (int i = 0; i < int(level * 8.0); i++) color.g *= 0.5;
    //              ^^^^^^^^^^^^^^^^^^^^ error[timing-loop] fixed number of times
    color.r = float(level > 0.75 && uv.y > 0.5);
    //              ^^^^^^^^^^^^ error[timing-short-circuit] right operand
}
