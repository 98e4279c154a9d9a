#version 330 core
//<- error[invalid-version] desktop GLSL
out vec4 color;
void main() { color = vec4(1); }
