uniform float weights[2];

float sum(float a; float b) { return a + b; }
//               ^ error[syntax] expected `,` or `)`

void main() {
    float a = max(sum(1.0, 2.0), 3.0;
    //                           ^^^ error[syntax] expected `)` after this
    a = sin float(1));
    //      ^^^^^ error[syntax] found `float`
    float b = sin(a));
    //              ^ error[syntax] found `)`
    float c = weights[0 * b;
    //                    ^ error[syntax] expected `]` after this
    if (c > 0.0 { c = 0.0; }
    //      ^^^ error[syntax] expected `)` after this
    if c > 0.0 { c = 0.0; }
    // ^ error[syntax] expected `(`
    gl_Position = vec4(a, b, c, 1.0);
    gl_PointSize = true;
    //             ^^^^ error[type-mismatch]
}
