#version 300 es
// Each of these looks safe to an analysis that forgets one thing.
// essl: timing
precision mediump float;

uniform sampler2D photo;
uniform int trips;
uniform float level;
in vec2 uv;
out vec4 color;

void pair(out float a, out float b) { a = texture(photo, uv).r; b = 0.0; }

struct Half { float value; };
float total;

float fetch(inout float into) { into = texture(photo, uv).r; return 0.0; }
int bump(out int index) { index = 1; return 0; }

void skip(out float unwritten, float ignored) {}
float first_of(float first, float second) { return first; }

float unordered() {
    float x = 0.0;
    if (x + fetch(x) > 0.5) discard;
    //  ^^^^^^^^^^^^^^^^^^ error[timing-branch]
    return total = 1.0;
}

void main() {
    float texel = texture(photo, uv).r;

    // A condition differs from one trip to the next.
    float carried = 0.0;
    for (int i = 0; i < trips; i++) {
        if (i != 0) { if (carried > 0.5) discard; }
        //                ^^^^^^^^^^^^^ error[timing-branch] it flows into `carried`
        if (i == 0) carried = texel;
    }

    // At mediump, this sum may be 2048.
    float large = 2048.0;
    if (large + 1.0 == large) { if (texel > 0.5) discard; }
    //                              ^^^^^^^^^^^ error[timing-branch]

    // A level that is not a number passes neither test.
    float kept = texel;
    if (level < 0.5) kept = 0.0;
    if (level >= 0.5) kept = 0.0;
    if (kept > 0.5) discard;
    //  ^^^^^^^^^^ error[timing-branch]

    // Either parameter may be copied out last.
    float both;
    pair(both, both);
    if (both > 0.5) discard;
    //  ^^^^^^^^^^ error[timing-branch] the parameter `a`

    // Writing through a secret index makes the whole variable secret.
    mat2 table = mat2(0.0);
    table[0][int(texel)] = 1.0;
    //       ^^^^^^^^^^ error[timing-index]
    if (table[1][1] > 0.5) discard;
    //  ^^^^^^^^^^^^^^^^^ error[timing-branch]

    // Operands and indices may be evaluated in any order, in a callee too.
    color.r = total + unordered();
    int column = 0;
    mat2 parts = mat2(0.0);
    modf(texel, parts[column][bump(column)]);
    if (parts[1][0] > 0.5) discard;
    //  ^^^^^^^^^^^^^^^^^ error[timing-branch]

    // So two reads of one variable may differ.
    int count = trips;
    if (count != count + (count++, 0)) { if (texel > 0.5) discard; }
    //                                       ^^^^^^^^^^^ error[timing-branch]

    // A parameter that is not written may leave its argument as it is.
    float untouched = 0.0;
    skip(untouched, untouched = texel);
    if (untouched > 0.5) discard;
    //  ^^^^^^^^^^^^^^^ error[timing-branch]

    // Three large arrays can all differ, as three booleans cannot.
    bool a[257], b[257], c[257];
    if (a != b && b != c && a != c) { if (texel > 0.5) discard; }
    //                                    ^^^^^^^^^^^ error[timing-branch]

    // A field may round what it is given.
    if (gl_FragCoord.x > 1.0 && Half(gl_FragCoord.x).value <= 1.0) { if (texel > 0.5) discard; }
    //                                                                   ^^^^^^^^^^^ error[timing-branch]

    // The next pixel may have taken the other arm.
    vec2 at = uv;
    if (uv.x > 0.5) at.x = texel;
    else color = texture(photo, at);
    //                          ^^ error[timing-sample-argument] it flows into `at`

    // That arm may run first.
    vec2 early = uv, cased = uv, chosen = uv;
    if (uv.x > 0.5) color.a = dFdx(early.x) > 0.5 ? 1.0 : 0.0; else early.x = texel;
    //                        ^^^^^^^^^^^^^^^^^^^ error[timing-branch]
    switch (int(uv.x)) { case 0: if (dFdx(cased.x) > 0.5) discard; break; default: cased.x = texel; }
    //                               ^^^^^^^^^^^^^^^^^^^ error[timing-branch]
    color.a = uv.x > 0.5 ? texture(photo, chosen + 1.0).a : (chosen.x = texel);
    //                                    ^^^^^^^^^^^^ error[timing-sample-argument]

    // The next pixel may have left on an earlier trip.
    for (int i = 0; i < 2; i++) {
        float own = i == 0 ? texel : uv.y;
        if (i == 0 && uv.x > 0.5) break;
        if (i == 1) { if (dFdx(own) > 0.5) discard; }
        //                ^^^^^^^^^^^^^^^ error[timing-branch]
    }

    // A value may have more bits than its precision, and lose them only in some tests.
    highp float wide = level;
    if (level <= 0.5 && wide > 0.5) { if (texel > 0.5) discard; }
    //                                    ^^^^^^^^^^^ error[timing-branch]

    // The square of 300 does not fit in 16 bits.
    vec2 far = vec2(300.0, 0.0);
    if (length(far) > 1000.0) { if (texel > 0.5) discard; }
    //                              ^^^^^^^^^^^ error[timing-branch]

    // Mesa reads a plain argument last.
    float late = 0.0;
    if (first_of(late, late = texel) > 0.5) discard;
    //  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[timing-branch]
}
