// Chromium measures a type only once, so after a uniform, a copy of it is as large as the padded uniform.
uniform float padded[4096];
float copy[4096];
//    ^ error[limit-exceeded] private_variable_bytes

int tight[4096];
uniform int later[4096];
int other[4096];

void main() {}
