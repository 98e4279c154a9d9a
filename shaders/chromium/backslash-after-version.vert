#version 300 es
\
//<- (2 up) error[invalid-version] remove the backslash
void main() {}
