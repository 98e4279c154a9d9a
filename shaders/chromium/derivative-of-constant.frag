#extension GL_OES_standard_derivatives : require
// The derivative of a constant can start a global, and yet is no constant expression.
precision mediump float;
uniform float scale;
float level = dFdx(1.0);
float slope = dFdx(scale);
//            ^ error[not-constant]
const float fixed_level = dFdx(1.0);
//                        ^ error[not-constant]

void main() {}
