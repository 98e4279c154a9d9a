// color 0: 1 1 1 1
// color 2: 0 0 0 0
#extension GL_EXT_draw_buffers : require
precision highp float;
uniform float one;
void main() {
    gl_FragData[0] = vec4(one);
    if (one > 2.0) gl_FragData[2] = vec4(5.0);
}
