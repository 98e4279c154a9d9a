#version 300 es
// Chromium lets a shader overload or replace `mix` and five texture functions, and no other built-in.
int mix(int a, int b, bool second) { return second ? b : a; }
//  ^ warning[redefinition] Chromium accepts
vec4 texture(sampler2D image, vec2 at) { return vec4(at, at); }
//   ^ warning[redefinition]
int step(int edge, int x) { return int(x >= edge); }
//  ^ error[redefinition]

void main() {
    gl_PointSize = mix(1.0, float(mix(1, 2, true)), 0.5);
}
