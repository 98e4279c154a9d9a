#version 300 es
precision highp float;
precision highp int;
// Each call of `note` appends a digit, so the colours spell out what ran and in what order.
// color 0: 1234 578 912 33
uniform int far;
out vec4 color;
int digits;
int note(int digit) { digits = digits * 10 + digit; return digit; }
float take() { float taken = float(digits); digits = 0; return taken; }
float[3] three() { note(3); return float[3](1.0, 2.0, 3.0); }
void main() {
    int cells[2];
    cells[note(1)]++, cells[note(2)] += 1;
    note(three().length() + 1);
    color.x = take();
    if (note(5) > far && note(6) > 0 || note(7) > 0 && (note(8) > 0 || note(9) > 0)) color.y = take();
    for (int i = note(9); note(i - 8) < 2; i++) continue;
    color.z = take();
    color.w = float(abs(-note(3)) * 10 + digits);
}
