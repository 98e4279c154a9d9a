float limit(float x) {
    if (x > 1.0) {
        x = 1.0;
    else {
//  ^^^^ error[syntax] expected `}` before `else`
        x *= 2.0;
    }
    return x;

void main() {
//<- error[syntax] expected `}` before this function
    gl_PointSize = limit(2.0);
    //                       ^ error[syntax] expected `}` after this
