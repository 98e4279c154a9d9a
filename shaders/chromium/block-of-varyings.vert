#version 300 es
// Chromium lets a uniform block have the name and the interpolated members of a later version's block of varyings.
uniform gl_PerVertex {
    flat out int layer;
    centroid out vec2 place;
    out float plain;
//  ^ error[invalid-qualifier]
    flat in float backwards;
    //   ^ error[invalid-qualifier]
    flat float undirected;
//  ^ error[invalid-qualifier]
};

void main() {}
