// Every independent error is found in one run, and none brings others after it.
uniform float time;
attribute vec3 position;

void main() {
    float size = 1;
    //           ^ error[type-mismatch] expected `float`, found `int`: write `1.0`
    vec3 doubled = position * 2;
    //             ^^^^^^^^^^^^ error[invalid-operands] write `2.0`
    vec2 flattened = position;
    //               ^^^^^^^^ error[type-mismatch] expected `vec2`, found `vec3`
    if (size) size = 2.0;
    //  ^^^^ error[type-mismatch] expected `bool`
    time = 0.0;
//  ^^^^ error[not-assignable] uniform
    doubled.xx = vec2(0.0);
//  ^^^^^^^^^^ error[not-assignable]
    const float start = time;
    //                  ^^^^ error[not-constant] `time` is not `const`
    size = position.w;
    //              ^ error[invalid-field]
    size = position[3];
    //              ^ error[invalid-index]
    size = sin(cos(missing) + 1.0) * 2.0;
    //             ^^^^^^^ error[undeclared-name]
    gl_Position = vec4(position);
    //            ^^^^^^^^^^^^^^ error[invalid-constructor]
}
