#version 300 es
// An array's size must be a positive constant, so each line is an error unless it folds to the right value.
#define HOLDS(condition) { float proof[(condition) ? 1 : -1]; }
#define NEAR(value, wanted) HOLDS(distance(value, wanted) < 0.001)

const float PI = 3.14159265;
struct Range { int low, high; };

void operators() {
    HOLDS(1 + 2 * 3 == 7 && 7 / 2 == 3 && 7 % 4 == 3)
    HOLDS(0x7FFFFFFF + 1 == -0x7FFFFFFF - 1 && 0u - 1u == 0xFFFFFFFFu)
    HOLDS(-8 >> 1 == -4 && 0x80000000u >> 31 == 1u && (6 & 3 | 8 ^ 1) == 11 && ~0 == -1)
    HOLDS(int(-2.9) == -2 && bool(0.5) && float(true) == 1.0 && (true ^^ false))
    HOLDS(ivec4(1, 2, 3, 4).wzy[1] == 3 && int[](5, 6, 7)[2] == 7 && Range(1, 9).high == 9)
    HOLDS(mat2(1, 2, 3, 4) * vec2(1, 10) == vec2(31, 42) && vec2(1, 10) * mat2(1, 2, 3, 4) == vec2(21, 43))
    HOLDS(mat3(mat2(2.0)) == mat3(2, 0, 0, 0, 2, 0, 0, 0, 1))
}

void angles() {
    NEAR(radians(180.0), PI)  NEAR(degrees(PI), 180.0)
    NEAR(sin(PI / 6.0), 0.5)  NEAR(cos(PI / 3.0), 0.5)  NEAR(tan(PI / 4.0), 1.0)
    NEAR(asin(0.5), PI / 6.0)  NEAR(acos(0.5), PI / 3.0)  NEAR(atan(1.0), PI / 4.0)  NEAR(atan(1.0, -1.0), 0.75 * PI)
    NEAR(sinh(1.0), 1.1752)  NEAR(cosh(1.0), 1.5431)  NEAR(tanh(1.0), 0.7616)
    NEAR(asinh(1.1752), 1.0)  NEAR(acosh(1.5431), 1.0)  NEAR(atanh(0.7616), 1.0)
}

void powers() {
    NEAR(pow(2.0, 5.0), 32.0)  NEAR(exp(1.0), 2.7183)  NEAR(log(2.7183), 1.0)
    NEAR(exp2(3.0), 8.0)  NEAR(log2(32.0), 5.0)  NEAR(sqrt(9.0), 3.0)  NEAR(inversesqrt(4.0), 0.5)
}

void everyday() {
    HOLDS(abs(-3) == 3 && sign(-0.5) == -1.0 && min(2u, 3u) == 2u && max(ivec2(1, 5), 3) == ivec2(3, 5))
    HOLDS(floor(-1.5) == -2.0 && ceil(-1.5) == -1.0 && trunc(-1.5) == -1.0 && fract(-1.25) == 0.75)
    HOLDS(round(1.6) == 2.0 && roundEven(vec2(2.5, 3.5)) == vec2(2, 4) && mod(-1.0, 4.0) == 3.0)
    HOLDS(clamp(7, 0, 5) == 5 && step(1.0, vec2(0.5, 1.0)) == vec2(0, 1) && smoothstep(0.0, 4.0, 1.0) == 0.15625)
    HOLDS(mix(2.0, 6.0, 0.25) == 3.0 && mix(vec2(1), vec2(2), bvec2(true, false)) == vec2(2, 1))
}

void bits() {
    HOLDS(floatBitsToInt(1.0) == 0x3F800000 && floatBitsToUint(-2.0) == 0xC0000000u && intBitsToFloat(0x40400000) == 3.0)
    HOLDS(isinf(uintBitsToFloat(0x7F800000u)) && !isnan(1.0))
    HOLDS(packUnorm2x16(vec2(1, 0)) == 0xFFFFu && unpackUnorm2x16(0xFFFF0000u) == vec2(0, 1))
    HOLDS(packSnorm2x16(vec2(1, -1)) == 0x80017FFFu && unpackSnorm2x16(0x80017FFFu) == vec2(1, -1))
    HOLDS(packHalf2x16(vec2(1, -2)) == 0xC0003C00u && unpackHalf2x16(0xC0003C00u) == vec2(1, -2))
}

void geometry() {
    HOLDS(length(vec2(3, 4)) == 5.0 && distance(vec2(1), vec2(4, 5)) == 5.0 && dot(vec2(1, 2), vec2(3, 4)) == 11.0)
    HOLDS(cross(vec3(1, 0, 0), vec3(0, 1, 0)) == vec3(0, 0, 1) && faceforward(2.0, 1.0, 1.0) == -2.0)
    NEAR(normalize(vec2(3, 4)), vec2(0.6, 0.8))
    NEAR(reflect(vec2(1, -1), vec2(0, 1)), vec2(1, 1))
    NEAR(refract(vec2(0.6, -0.8), vec2(0, 1), 4.0 / 3.0), vec2(0.8, -0.6))
}

void matrices() {
    const mat2 m = mat2(1, 2, 3, 4);
    HOLDS(matrixCompMult(m, m) == mat2(1, 4, 9, 16) && transpose(m) == mat2(1, 3, 2, 4))
    HOLDS(determinant(m) == -2.0 && inverse(m) == mat2(-2, 1, 1.5, -0.5) && determinant(mat4(2.0)) == 16.0)
    HOLDS(outerProduct(vec2(1, 2), vec3(1, 10, 100)) == mat3x2(1, 2, 10, 20, 100, 200))
}

void comparisons() {
    const ivec3 a = ivec3(1, 2, 3), b = ivec3(2);
    HOLDS(lessThan(a, b) == bvec3(1, 0, 0) && lessThanEqual(a, b) == bvec3(1, 1, 0))
    HOLDS(greaterThan(a, b) == bvec3(0, 0, 1) && greaterThanEqual(a, b) == bvec3(0, 1, 1))
    HOLDS(equal(a, b) == not(notEqual(a, b)) && any(equal(a, b)) && !all(equal(a, b)))
}

void main() {}
