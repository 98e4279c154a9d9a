// color 0: 1 2 0 0
// color 1: 1 2 0 0
// color 3: 1 2 0 0
#extension GL_EXT_draw_buffers : require
precision highp float;
uniform float one;
void main() {
    gl_FragColor.xy = vec2(one, 2.0);
    if (one > 0.0) return;
    gl_FragColor = vec4(5.0);
}
