#version 300 es
// An array that an input or a varying cannot be is refused even if the declaration has no name.
struct Light { float power; };
in Light;
in Light[2];
// ^ error[invalid-type] cannot be an array
out Light[2];
//  ^ error[invalid-type] cannot be an array of structs

void main() {}
