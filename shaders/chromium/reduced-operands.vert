#version 300 es
// Chromium drops the operands that cannot count, and what is left may be a variable.
struct Map { sampler2D image; float scale; };
uniform Map maps[2];
out float varied;

void main() {
    float a, b;
    vec2 v;
    float[](a, b)[1] = 1.0;
    (v[gl_VertexID], a) = (v[gl_VertexID], maps[0]).scale;
    v.yy[0] = 2.0;
    float[](a++, b)[1] = 1.0;
//  ^ error[not-assignable]
    float[](a, varied)[1] = 1.0;
//  ^ error[not-assignable]
    v.yy[gl_VertexID] = 2.0;
//  ^ error[not-assignable]
    bool running = true;
    while (bool[](false, running)[1]) {}
//  ^ error[infinite-loop]
}
