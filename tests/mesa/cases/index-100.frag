// color 0: 9 2 9 0
precision highp float;
varying vec2 picked;
void main() {
    vec2 pair = vec2(1.0, 2.0);
    float sum = 0.0;
    for (int i = 0; i < 5; i++) sum += pair[i];
    gl_FragColor = vec4(picked, sum, 0.0);
}
