// color 0: 102 104 103 2
precision highp float;
uniform highp sampler2D pictures[2];
void add(highp sampler2D picture, inout float sum) { sum += texture2D(picture, vec2(0.25)).y; }
void main() {
    vec4 sums = vec4(0.0);
    for (int i = 0; i < 2; i++) {
        sums.x += texture2D(pictures[i], vec2(0.25 + 0.0 * sums.w++)).x;
        add(pictures[i], sums.y);
        sums.z = texture2DProj(pictures[i + 1], vec3(0.25, 0.25, 1.0)).z;
    }
    gl_FragColor = sums;
}
