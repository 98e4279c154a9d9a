#version 300 es
// The fragment side of GLSL ES 3.00: arrays as values, every statement, and the new samplers.
precision highp float;
precision mediump sampler3D;

uniform sampler3D smoke;
uniform lowp sampler2DArray sprites;
uniform highp sampler2DShadow shadows;
uniform highp usampler2D ids;
flat in int kind;
centroid in vec2 uv;
in vec4 tint;
layout(location = 0) out vec4 color;
layout(location = 1) out uvec4 id;

const float KERNEL[] = float[](0.25, 0.5, 0.25);

float[3] scaled(float values[3], float by) {
    for (int i = 0; i < values.length(); i++) values[i] *= by;
    return values;
}

void main() {
    switch (kind) {
        case 0:
        case 1:
            color = textureGrad(sprites, vec3(uv, kind), dFdx(uv), dFdy(uv));
            break;
        default: {
            color = textureLodOffset(smoke, uv.xyx, 1.0, ivec3(1, 0, -1));
        }
    }
    float[3] weights = scaled(KERNEL, tint.a);
    int taps = 0;
    do {
        color.rgb += weights[taps] * texture(shadows, vec3(uv, gl_FragCoord.z));
    } while (++taps < 3 && weights != KERNEL);
    while (bool tooBright = color.r > 1.0) color /= 2.0, taps--;

    struct Hit { ivec2 at; float depth; } hit = Hit(textureSize(ids, 0) / 2, gl_FragCoord.z);
    id = texelFetch(ids, hit.at, 0);
    gl_FragDepth = hit.depth;
}
