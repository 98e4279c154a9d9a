uniform int far;
uniform vec4 table[3];
varying vec2 picked;
void main() {
    lowp int narrow = far;
    picked = vec2(table[narrow].x, table[-far].y);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
