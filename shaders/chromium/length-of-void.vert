#version 300 es
// As in any call, `void` stands for no arguments.
uniform float weights[3];

void main() {
    int count = weights.length(void);
    count = weights.length(0);
    //              ^ error[invalid-field] takes no arguments
}
