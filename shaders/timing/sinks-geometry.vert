// essl: timing
// A texel decides how many fragments run.
uniform sampler2D heights;
attribute vec2 at;

void main() {
    gl_Position = vec4(at, texture2D(heights, at).r, 1.0);
    //                     ^^^^^^^^^^^^^^^^^^^^^^ error[timing-vertex-sampler]
}
