// GLSL ES 3.00 without its `#version` line.
precision mediump float;

in vec2 uv;
//<- error[wrong-version] needs `#version 300 es`
layout(std140) uniform Look { vec4 tint; } look;
//<- error[wrong-version] `layout` needs `#version 300 es`
uniform sampler2D photo;

void main() {
    gl_FragColor = look.tint * texture(photo, uv);
    //                         ^^^^^^^ error[wrong-version] `texture` needs `#version 300 es`
    gl_FragColor.a = 1.0f;
    //               ^^^^ error[wrong-version] write `1.0`
    switch (1) { case 0: break; case 1: discard; }
//  ^^^^^^ error[wrong-version] `switch` needs
}
