#version 300 es
// Each of these branches is dead by the host's arithmetic, or seems so, and can run on a device.
// essl: timing
precision highp float;
precision highp int;

uniform sampler2D photo;
uniform float level;
in vec2 uv;

void main() {
    bool is_lit = texture(photo, uv).r > 0.5;

    // The same bits, and different numbers.
    int negative = -16777217;
    uint positive = 4278190079u;
    if (level > float(negative) && !(level > float(positive)))
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]

    float denormal = 1e-20 * 1e-20;
    if (denormal == 0.0)
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]

    // Its reciprocal is a denormal.
    float huge = 1e38;
    if (huge / huge < 0.5)
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]

    float base = 1.0001;
    if (pow(base, 1e4) > 2.72)
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]

    mediump int narrow = 1;
    if (narrow >> 16 != 0)
        if (is_lit) discard;
        //  ^^^^^^ error[timing-branch]

    // These are dead everywhere.
    if (narrow >> 15 != 0 || base / base < 0.5 || pow(base, 2.0) > 2.72)
        if (is_lit) discard;
}
