#version 300 es
precision highp float;
precision highp int;
// color 0: 0 5 7 101
uniform int far;
out vec4 color;
void main() {
    float cells[3];
    int at = far;
    cells[at++] += 5.0;
    vec2 pair = vec2(1.0);
    pair[-far] = 7.0;
    color = vec4(cells[0], cells[2], pair.x, at);
}
