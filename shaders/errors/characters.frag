// Any character may stand in a comment: “é”. The rest of a line with an invalid one gets no further errors.
precision mediump float;

void main() {
    float a = $scale;
    //        ^ error[invalid-character] `$`
    float b = −1.0;
    //        ^ error[invalid-character] U+2212
    float c = 1.0; # a note
    //             ^ error[invalid-character] must come first on its line
}
