void main() {
    gl_Position = gl_FragCoord;
    //            ^^^^^^^^^^^^ error[wrong-stage] only for fragment shaders
    discard;
//  ^^^^^^^ error[wrong-stage]
}
