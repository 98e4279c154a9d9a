// color 0: 1 1 1 1
// depth: 0.5
#extension GL_EXT_frag_depth : require
precision highp float;
const bool HAS_DEPTH = false;
void unused() { gl_FragDepthEXT = 0.25; }
void main() {
    if (HAS_DEPTH) gl_FragDepthEXT = 0.75;
    gl_FragColor = vec4(1.0);
}
