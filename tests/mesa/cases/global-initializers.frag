// color 0: 2 6 0 4
precision highp float;
uniform float one;
float unset;
float twice = 2.0 * one;
float sixfold = 3.0 * twice + unset;
float read() { return sixfold; }
void main() {
    float sixfold = 4.0;
    gl_FragColor = vec4(twice, read(), unset, sixfold);
}
