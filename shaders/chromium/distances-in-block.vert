#version 300 es
// A member that is named after the distances needs their extension, but only in a block of this name.
uniform gl_PerVertex { float gl_ClipDistance[1]; } vertex;
uniform Other { float gl_ClipDistance[1]; } other;

void main() {
    gl_PointSize = other.gl_ClipDistance[0] + vertex.gl_ClipDistance[0];
    //                                               ^ error[missing-extension]
}
