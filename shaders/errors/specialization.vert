// essl: specialize=count=1.5 specialize=tint=1,0 specialize=weights=1,2 specialize=scale=mat2(2)
uniform int count;
//          ^^^^^ error[invalid-specialization] `1.5` is no value for `int count`
uniform vec3 tint;
//           ^^^^ error[invalid-specialization]
uniform float weights[2];
//            ^^^^^^^ error[invalid-specialization] only a scalar, vector or matrix
uniform mat2 scale;

void main() {}
