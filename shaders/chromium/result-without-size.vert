#version 300 es
// Chromium misses the size of a result only when a `return` has to match it.
float[] declared();
//<- warning[invalid-array] Chromium accepts
void[] nothing() {}
//<- warning[invalid-array]
float[] defined_here() { return float[](1.0); }
//<- error[invalid-array]
float[1] declared();
//       ^ error[invalid-function] a different result
void nothing();
//   ^ error[invalid-function] a different result

void main() { nothing(); }
