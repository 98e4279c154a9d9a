#version 300 es
// essl: lint=undefined-result lint=mediump-overflow lint=mediump-underflow lint=mediump-sin-hash
// essl: lint=default-sampler-precision
precision mediump float;

uniform sampler2D plain;
precision highp sampler2D;
uniform sampler2D precise_data;
uniform int seed;
in vec2 uv;
in highp vec2 exact;
out vec4 color;

const float SIDE = 300.0;
const float AREA = SIDE * SIDE;
//                 ^^^^^^^^^^^ warning[mediump-overflow] 90000.0

float share(float total, float parts) { return total / parts; }
//                                             ^^^^^^^^^^^^^ warning[undefined-result] divides by zero
float tiny() { return 1e-6; }
//                    ^^^^ warning[mediump-underflow]

void main() {
    color = vec4(share(uv.x, 2.0), share(uv.x, 0.0), tiny(), AREA);
    color.xy = sqrt(vec2(uv.x, -1.0));
    //         ^^^^ warning[undefined-result] `sqrt` is given -1.0
    for (int i = 0; i < 3; i++) if (i > 0) color.x /= float(i);

    color.x += exact.x * 1e6 * 1e-9;
    if (uv.x < 1e-7) color.y = float(seed * 40503);
    //         ^^^^ warning[mediump-underflow]
    //                                      ^^^^^ warning[mediump-overflow] 16 bits

    float wave = sin(uv.x) * 4375.5;
    color.z = fract(wave + uv.y) + fract(sin(exact.x) * 4375.5);
    //        ^^^^^ warning[mediump-sin-hash]

    color += texelFetch(precise_data, ivec2(0), 0) + texelFetch(plain, ivec2(0), 0);
    //                                               ^^^^^^^^^^ warning[default-sampler-precision]
}
