#version 300 es
#extension GL_OES_sample_variables : require
// essl: timing
// A texel decides which later fragments run.
precision mediump float;

uniform sampler2D photo;
in vec2 uv;

void main() {
    vec4 pixel = texture(photo, uv);
    gl_FragDepth = pixel.r;
//  ^^^^^^^^^^^^ error[timing-depth] `photo` is secret
    gl_SampleMask[0] = int(pixel.a * 15.0);
//  ^^^^^^^^^^^^^^^^ error[timing-coverage] `photo` is secret
}
