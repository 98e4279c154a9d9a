// color 0: 7 7 7 7
// not: webgl
varying highp float id;
void main() { gl_FragColor = vec4(id); }
