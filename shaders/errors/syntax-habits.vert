// Habits from C, JavaScript and Python.
struct Light { float power, float range; };
//                          ^^^^^ error[syntax] end a declaration with `;`
void grow(float &size) { size *= 2.0; }
//              ^ error[syntax] `inout`
float scale(float by = 1.0) { return by; }
//                   ^ error[syntax] default value

void main() {
    Light light = Light(1.0, 2.0);
    float a = (float)3;
    //        ^^^^^^^ error[syntax] no casts: write `float(…)`
    float b[2] = {1.0, 2.0};
    //           ^ error[syntax] no initialiser lists
    a = a ** 2.0;
    //     ^ error[syntax] `pow(x, y)`
    a = 2.0 a;
    //      ^ error[syntax] to multiply
    a = max(a, 1.0,);
    //             ^ error[syntax] remove the last `,`
    if (a === 1.0) a = 0.0;
    //      ^ error[syntax] compares with `==`
    if (a > 0.0 and a < 1.0) a = 0.0;
    //          ^^^ error[syntax] `&&`
    if (a > 0.0) { a = 0.0; } elif (a < 0.0) { a = 1.0; }
    //                        ^^^^ error[syntax] `else if`
    float twice(float x) { return 2.0 * x; }
//  ^^^^^ error[syntax] inside another
}
