#version 300 es
precision highp float;
precision highp int;
// color 0: 1 1 1 1
uniform int far;
out vec4 color;
void main() {
    const vec4 odd = vec4(uintBitsToFloat(0xff800000u), -0.0, 0.1, 16777215.0);
    uvec4 bits;
    for (int i = 0; i < far - 96; i++) bits[i] = floatBitsToUint(odd[i]);
    color.xy = vec2(bits.xy == uvec2(0xff800000u, 0x80000000u), bits.zw == uvec2(0x3dcccccdu, 0x4b7fffffu));
    color.z = float(-2147483648 + far == -2147483548);
    color.w = float(far - -1 == - -101 && -(-far) == 100);
}
