// Each is put back, so the errors after it still show.
precision mediump float
//                ^^^^^ error[syntax] expected `;` after this
uniform float time
//            ^^^^ error[syntax] expected `;` after this
struct Light { float power; }
//                          ^ error[syntax] expected `;` after this

float twice(float x); { return 2.0 * x; }
//                  ^ error[syntax] separates the function from its body
float thrice(float x) { return 3.0 * x; };
//                                       ^ error[syntax] remove this `;`

void main() {
    float level = twice(time)
    //                      ^ error[syntax] expected `;` after this
    level += 1;
//  ^^^^^^^^^^ error[invalid-operands] write `1.0`
    for (int i = 0 i < 2; i++) level += 1.0;
    //           ^ error[syntax] expected `;` after this
    for (int i = 0; i < 2; i++;) level += 1.0;
    //                        ^ error[syntax] expected `)`, found `;`
    if (level > 1.0); { level = 1.0; } else { level = 0.0; }
    //                                 ^^^^ error[syntax] follows no `if`
}
