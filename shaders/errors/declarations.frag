#version 300 es
uniform float gain;
//      ^^^^^ error[missing-precision] add `precision highp float;`
precision mediump float;

uniform float weights[0];
//                    ^ error[invalid-array]
uniform float bias = 0.5;
//            ^^^^ error[invalid-initializer]
flat uniform int mode;
//<- error[invalid-qualifier]
layout(locaton = 0) out vec4 color;
//     ^^^^^^^ error[invalid-layout] did you mean `location`?

void main() {
    const float pi;
    //          ^^ error[invalid-initializer] needs an initialiser
    void nothing;
//  ^^^^ error[invalid-type]
    sampler2D copy;
//  ^^^^^^^^^ error[invalid-type] only a uniform or a parameter
}
