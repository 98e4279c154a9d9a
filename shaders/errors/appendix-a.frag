precision mediump float;
uniform int count;
uniform vec4 colors[8];

void main() {
    for (int i = 0; i < count; i++) gl_FragColor += colors[i];
    //                  ^^^^^ error[restricted-loop] must be a constant
    for (int i = 0; i < 8; i++) i += 2;
    //                          ^ error[restricted-loop] cannot be changed
    while (count > 0) discard;
//  ^^^^^ error[restricted-loop] only `for` loops
    gl_FragColor = colors[count];
    //                    ^^^^^ error[restricted-index] constants and loop indices
}
