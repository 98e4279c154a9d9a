#version 300 es
precision highp float;
precision highp int;
// color 0: 3 0 4 0
uniform int far;
out vec4 color;
void main() {
    for (int i = 97; i < far; i++) {
        float fresh;
        fresh += 1.0;
        color.x += fresh;
    }
    for (int i = 0; i < 2; i++) {
        switch (far + i) {
            case 100:
                float skipped = 4.0;
                color.z = skipped;
                break;
            default:
                color.y = skipped;
        }
    }
}
