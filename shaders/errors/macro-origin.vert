// An error in text that a macro supplied points at the macro too.
#define SIZE 4
#define GAIN 1.5;

void main() {
    gl_PointSize = SIZE;
    //             ^^^^ error[type-mismatch] the macro `SIZE`
    gl_Position = vec4(GAIN * 2.0);
    //                 ^^^^ error[syntax] this macro ends in `;`
}
