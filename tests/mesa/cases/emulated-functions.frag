#version 300 es
precision highp float;
precision highp int;
// color 0: 1 1 1 1
// color 1: -2 25 120 7
// color 2: 0.463648 2.67795 -2.03444 -1.5708
// color 3: 1 1 1 1
uniform float one;
layout(location = 0) out vec4 colors[4];
bool is_identity(mat4 m) {
    m -= mat4(1.0);
    return length(abs(m[0]) + abs(m[1]) + abs(m[2]) + abs(m[3])) < 1e-4;
}
void main() {
    mat2 two = mat2(1, 2, 3, 4) * one;
    mat3 three = mat3(2, 0, 1, 1, 3, 0, 0, 1, 4) * one;
    mat4 four = mat4(1, 2, 3, 4, 1, 4, 8, 10, 1, 4, 13, 17, 1, 4, 13, 29) * one;
    colors[0].x = float(is_identity(mat4(inverse(two) * two)));
    colors[0].y = float(is_identity(mat4(inverse(three) * three)));
    colors[0].z = float(is_identity(inverse(four) * four));
    uint unit = uint(one);
    colors[0].w = float(isnan(uintBitsToFloat(uvec2(0x7fc00000u, 0x7f800000u) * unit)) == bvec2(true, false) && !isnan(one));
    colors[1] = vec4(determinant(two), determinant(three), determinant(four), abs(int(-7.0 * one)));
    colors[2] = atan(vec4(1, 1, -2, -1) * one, vec4(2, -2, -1, 0));

    colors[3].x = float(packUnorm2x16(vec2(0.2, 2.0) * one) == 0xffff3333u && packSnorm2x16(vec2(-2.0, 0.25) * one) == 0x20008001u);
    colors[3].y = float(distance(unpackUnorm2x16(0xffff3333u * unit), vec2(0.2, 1.0))
        + distance(unpackSnorm2x16(0x20008000u * unit), vec2(-1.0, 0.25)) < 1e-4);
    colors[3].z = float(packHalf2x16(vec2(-1.5, 65504.0) * one) == 0x7bffbe00u && packHalf2x16(vec2(exp2(-20.0), 0.0) * one) == 0x10u);
    colors[3].w = float(unpackHalf2x16(0x7bffbe00u * unit) == vec2(-1.5, 65504.0) && unpackHalf2x16(0x10u * unit).x == exp2(-20.0)
        && isinf(unpackHalf2x16(0xfc00u * unit).x));
}
