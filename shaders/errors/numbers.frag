#version 300 es
precision mediump float;

void main() {
    int octal = 089;
    //          ^^^ error[invalid-number]
    uint huge = 4294967296u;
    //          ^^^^^^^^^^^ error[invalid-number] 32 bits
    float dotted = 1.0.5;
    //             ^^^^^ error[invalid-number]
}
