// In GLSL ES 1.00 a 16-bit float may stand in for a mediump integer.
// essl: timing
precision mediump float;

uniform sampler2D photo;

void main() {
    bool is_lit = texture2D(photo, vec2(0.5)).r > 0.5;
    int large = 2048, small = 512;
    if (large + 1 == large)
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]
    if (small + 1 == small || large < 0)
        if (is_lit) discard;
}
