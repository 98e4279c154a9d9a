// pixels: 9
// depth: 0.5
void main() { gl_FragColor = vec4(1.0); }
