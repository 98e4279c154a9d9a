#version 300 es
//<- error[invalid-version] WebGL 2 context
// essl: webgl1
void main() {}
