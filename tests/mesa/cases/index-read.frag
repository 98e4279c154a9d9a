#version 300 es
precision highp float;
precision highp int;
// color 0: 9 1 30 6
uniform int far;
uniform vec4 table[3];
out vec4 color;
void main() {
    float steps[3] = float[](10.0, 20.0, 30.0);
    mat2 pair = mat2(table[1]);
    color = vec4(table[far].x, table[0][-far], steps[uint(far)], pair[-far][far]);
}
