#version 300 es

void main() {
    while (true) gl_PointSize = 1.0;
//  ^^^^^ error[infinite-loop]
}
