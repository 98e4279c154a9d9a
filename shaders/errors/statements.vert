#version 300 es
uniform int mode;

void main() {
    switch (mode) {
        case 1: break;
        case 1: break;
    //  ^^^^ error[invalid-switch] twice
    }
    if (mode == 2) continue;
    //             ^^^^^^^^ error[invalid-jump] inside a loop
}
