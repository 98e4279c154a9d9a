// The counterpart of valid/folding.vert: a false claim does fail.
void main() {
    float proof[sqrt(9.0) == 4.0 ? 1 : -1];
    //          ^^^^^^^^^^^^^^^^^^^^^^^^^ error[invalid-array]
}
