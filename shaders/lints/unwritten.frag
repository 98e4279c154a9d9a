#version 300 es
// essl: lint=uninitialized-read lint=missing-return lint=unwritten-output
precision highp float;

struct Light { vec3 color; float range; };
uniform bool lit;
uniform int count;
in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 glow;
//                            ^^^^ warning[unwritten-output] not written on every path

float brightness(Light light) { return light.color.r; }
float reach(Light light) { return light.range; }
//                                ^^^^^^^^^^^ warning[uninitialized-read] a part of `half_filled` is read
float ignore(float unused) { return 1.0; }

float sign_of(float x) { if (x > 0.0) return 1.0; }
//    ^^^^^^^ warning[missing-return]
float or_discard(float x) { if (x > 0.0) return 1.0; discard; }

void find(out float found) { if (lit) found = 1.0; }
//                  ^^^^^ warning[unwritten-output]

void set(inout float x) { x = 1.0; }
void raise(inout float x) { x += 1.0; }

void main() {
    Light half_filled;
    half_filled.color = vec3(1.0);
    color = vec4(brightness(half_filled), reach(half_filled), sign_of(uv.x), or_discard(uv.y));

    float same_guard, passed_on, spare;
    if (lit) same_guard = 1.0;
    if (lit) glow = vec4(same_guard + ignore(passed_on));
    find(spare);

    float first, second;
    set(first);
    raise(second);
    //    ^^^^^^ warning[uninitialized-read]

    // What an earlier trip wrote is read under a test that says so.
    float previous, nearest;
    bool is_found = false;
    for (int i = 0; i < count; i++) {
        if (i > 0) color.r += previous;
        previous = float(i);
        if (uv.x > previous) { nearest = previous; is_found = true; }
    }
    if (is_found) color.g = nearest;

    float best;
    for (int i = 0; i < 4; i++) if (uv.x > float(i)) best = float(i);
    color.b = best;
    //        ^^^^ warning[uninitialized-read] may be read
}
