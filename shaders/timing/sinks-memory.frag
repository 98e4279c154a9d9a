#version 300 es
// essl: timing
// A texel decides which memory is read.
precision mediump float;

uniform sampler2D photo, palette;
uniform vec4 tints[4];
in vec2 uv;
out vec4 color;

void main() {
    vec4 pixel = texture(photo, uv);
    color = texture(palette, pixel.rg);
    //                       ^^^^^^^^ error[timing-sample-argument] `photo` is secret
    color *= tints[int(pixel.b * 3.0)];
    //             ^^^^^^^^^^^^^^^^^^ error[timing-index] it flows into `pixel`
}
