uniform float one;
void main() {
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    if (one > 2.0) gl_PointSize = 2.0;
    gl_PointSize += 3.0;
}
