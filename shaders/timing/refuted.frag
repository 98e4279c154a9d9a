#version 300 es
// The dependency graph finds a path to every condition here. None of them can be taken.
// essl: timing
precision highp float;

uniform sampler2D photo;
uniform bool detailed;
uniform int mode;
uniform uint count;
uniform float level;
in vec2 uv;
out vec4 color;

float halved(float x) { return 0.5 * x; }

void main() {
    float texel = texture(photo, uv).r;

    float overwritten = texel;
    overwritten = level;
    if (overwritten > 0.5) discard;

    vec2 mixed = vec2(texel, level);
    if (mixed.y > 0.5) discard;

    color.r = halved(texel);
    if (halved(level) > 0.5) discard;

    int passes = 1;
    if (passes > 1 && texel > 0.5) discard;

    float detail = detailed ? texel : 0.0;
    if (!detailed) { if (detail > 0.5) discard; }

    float chosen = 0.0;
    switch (mode) { case 1: chosen = texel; }
    if (mode > 1) { if (chosen > 0.5) discard; }

    float dark = level < 0.1 ? texel : 0.0;
    if (level > 0.9) { if (dark > 0.5) discard; }

    if (count < 0u) { if (texel > 0.5) discard; }

    // The flag is computed anew on each trip, and always means the same.
    bool is_plain = !detailed;
    for (int i = 0; i < mode; i++) {
        if (is_plain) { if (detail > 0.5) discard; }
        is_plain = detailed == false;
    }

    bool is_first = mode == 1;
    float first = is_first ? texel : 0.0;
    if (mode != 1) { if (first > 0.5) discard; }

    float late = 0.0;
    for (int i = 0; i < 4; i++) {
        if (i == 0) { if (late > 0.5) discard; }
        late = texel;
    }

    // Neighbours agree on a uniform condition.
    if (!detailed) { if (dFdx(detail) > 0.5) discard; }
}
