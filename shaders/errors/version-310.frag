#version 310 es
//<- error[invalid-version] no GLSL ES 3.10
layout(binding = 0) uniform highp sampler2D photo;
void main() {}
