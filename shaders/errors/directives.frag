#include "noise.glsl"
//<- error[invalid-directive] browsers have no `#include`
#defien STEPS 4
//<- error[invalid-directive] did you mean
#error choose a quality
//<- error[error-directive] choose a quality
#if QUALITY > 1
//  ^^^^^^^ error[preprocessor-expression]
  #endif
#if 1 / 0
//    ^ error[preprocessor-expression] zero
  #endif
#endif
//<- error[unbalanced-conditional] without `#if`
void main() {}
#ifdef GL_ES
//<- error[unbalanced-conditional] no `#endif`
