#version 300 es
precision highp float;
precision highp int;
uniform float one;
out vec2 sometimes;
out float never[2];
void main() {
    if (one > 2.0) {
        sometimes = vec2(5.0);
        gl_Position = vec4(5.0);
    }
    gl_Position.w = 1.0;
    gl_PointSize = 1.0;
    never[0] = 1.0;
}
