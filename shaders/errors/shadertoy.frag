precision mediump float;
//<- error[missing-main] `void main()`

void mainImage(out vec4 color, in vec2 at) {
    color = vec4(at, sin(iTime), cos(iTime));
    //                   ^^^^^ error[undeclared-name] `iTime`
}
