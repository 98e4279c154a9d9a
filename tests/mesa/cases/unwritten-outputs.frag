#version 300 es
precision highp float;
precision highp int;
// color 0: 0 0 1 0
// color 1: 0 0 0 0
// color 2: 0 2 0 0
// depth: 0
uniform float one;
in vec2 sometimes;
in float never[2];
layout(location = 0) out vec4 first;
layout(location = 1) out vec4 others[2];
void main() {
    first = vec4(sometimes, never[0], never[1]);
    if (one > 2.0) {
        others[0] = others[1] = vec4(5.0);
        gl_FragDepth = 0.75;
    }
    others[1].y = 2.0;
}
