#version 300 es
// Only the first column of a matrix must have a location that the device has.
layout(location = 15) in mat4 transform;
layout(location = 16) in vec4 position;
//<- error[invalid-layout] 16 attribute locations

void main() {}
