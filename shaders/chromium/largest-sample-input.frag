#version 300 es
#extension GL_OES_shader_multisample_interpolation : require
// Chromium counts every varying as private memory, except for a plain `sample in`.
sample in highp vec4 uncounted[4096];
centroid in highp vec4 counted[4096];
//                     ^ error[limit-exceeded] private_variable_bytes

void main() {}
