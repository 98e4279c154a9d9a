#version 300 es
uniform int mode;

void main() {
    // The statement is skipped, but not its labels.
    switch (mode) {
        case 0:
        case 1: gl_PointSize = max(1.0 2.0);
    //                                 ^^^ error[syntax] expected `,` or `)`
            break;
    }
}
