// The search for a similar name also meets the fields of `gl_DepthRange`, which this shader never spells.
void main() {
    gl_DepthRange;
    gl_Position = missing;
    //            ^ error[undeclared-name]
}
