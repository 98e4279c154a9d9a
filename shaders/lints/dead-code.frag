#version 300 es
// essl: lint=constant-condition lint=unreachable-code lint=unused-variable lint=unused-function
// essl: lint=non-uniform-derivative
precision highp float;
#define QUALITY 2

uniform sampler2D map;
uniform int mode;
uniform Unread { float member; };
in vec2 uv;
flat in int layer;
out vec4 color;

const int PASSES = QUALITY - 1;

float scaled(float x, bool doubles) { if (doubles) return 2.0 * x; return x; }
float banded(float x) { return x < 0.1 && x > 0.9 ? 0.0 : x; }
//                             ^^^^^^^^^^^^^^^^^^ warning[constant-condition]
float forgotten() { return 0.0; }
//    ^^^^^^^^^ warning[unused-function]

void main() {
    color = vec4(scaled(banded(uv.x), true));
    if (PASSES > 1) color.r = 0.0;

    bool is_ready = false;
    if (is_ready) color.g = 0.0;
    //  ^^^^^^^^ warning[constant-condition] always false
    //            ^^^^^^^^^^^^^ warning[unreachable-code]

    float stored;
    //    ^^^^^^ warning[unused-variable] never read
    stored = uv.x;

    if (layer == 1) color += texture(map, uv);
    switch (mode) {
        case 0: return; break;
        case 1: if (uv.x > 0.5) return;
    }
    color += texture(map, uv) + textureLod(map, uv, 0.0);
    //       ^^^^^^^^^^^^^^^^ warning[non-uniform-derivative] this differs between pixels
}
