
#version 300 es
//<- error[invalid-version] first line
void main() {}
