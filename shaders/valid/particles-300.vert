#version 300 es
// The vertex side of GLSL ES 3.00: blocks, layouts, integers and bits.
#define ROTATE(x, n) \
    ((x) << (n) | (x) >> (32 - (n)))

layout(std140, column_major) uniform;
uniform Camera { mat4 projection; layout(row_major) mat4x3 view; };
layout(std140) uniform Emitter { vec3 origin; float speeds[4]; } emitters[2];

layout(location = 0) in vec3 position;
layout(location = 1) in uvec2 packedColor;
flat out int kind;
centroid out vec2 uv;
smooth out vec4 tint;

uint hash(uint x) {
    x ^= ROTATE(x, 13);
    x *= 0x9E3779B9u;
    x >>= 1;
    return ~x & 0xFFFFu;
}

void main() {
    uint seed = hash(uint(gl_VertexID + gl_InstanceID));
    kind = int(seed % 3u);
    float whole, part = modf(float(seed) / 256.0f, whole);
    vec3 point = position + emitters[1].origin * emitters[0].speeds[kind] * part;
    uv = transpose(mat3x2(1.0))[0].xy * whole;
    tint = vec4(unpackUnorm2x16(packedColor.x), unpackHalf2x16(packedColor.y));
    gl_Position = projection * vec4(view * vec4(point, 1.0), 1.0);
}
