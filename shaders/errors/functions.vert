float height(vec2 at);
float odd(int n);
int octaves();

float even(int n) { return n == 0 ? 1.0 : odd(n - 1); }
//                                        ^^^^^^^^^^ error[recursion] `odd` calls `even`
float odd(int n) { return n == 0 ? 0.0 : even(n - 1); }
float octaves() { return 4.0; }
//    ^^^^^^^ error[invalid-function] a different result
float unfinished() {}
//    ^^^^^^^^^^ error[invalid-return] never returns

void main() {
    gl_PointSize = height(vec2(0.0));
    //             ^^^^^^^^^^^^^^^^^ error[undefined-function] has no body
    return 0;
    //     ^ error[invalid-return] cannot return a value
}
