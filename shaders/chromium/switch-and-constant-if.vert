#version 300 es
// An `if` that a constant turns off is no statement at all, before the first label or after the last.
const bool DEBUG = false;

void main() {
    switch (gl_VertexID) {
        if (DEBUG) gl_PointSize = 1.0;
        case 0:
            if (DEBUG) gl_PointSize = 2.0; else {}
    }
    switch (gl_VertexID) {
        default:
//      ^ error[invalid-switch] needs a statement
            if (DEBUG) gl_PointSize = 3.0;
    }
}
