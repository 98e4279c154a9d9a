percision mediump float;
//<- error[syntax] did you mean `precision`?
unifrom float time;
//<- error[syntax] did you mean `uniform`?

float wave(float x) {
    retrun x * time;
//  ^^^^^^ error[syntax] did you mean `return`?
}

void main() {
    float out = wave(1.0);
    //    ^^^ error[syntax] `out` is a keyword
    gl_FragColor = vec4(out);
}
