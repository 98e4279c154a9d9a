// color 0: 0 0 0 0
// depth: 0.25
#extension GL_EXT_frag_depth : require
precision highp float;
uniform float one;
void main() {
    if (one > 2.0) gl_FragColor = vec4(5.0);
    gl_FragDepthEXT = one / 4.0;
}
