// color 0: 102 2 2 0
precision highp float;
uniform highp sampler2D pictures[2];
void main() {
    vec4 sums = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        sums.x += texture2D((sums.y++, pictures[i]), vec2(0.25)).x;
        sums.z++, pictures[i];
    }
    gl_FragColor = sums;
}
