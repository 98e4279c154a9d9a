#version 300 es
precision mediump float;

varying vec2 uv;
//<- error[wrong-version] in place of `varying`
uniform sampler2D photo;

void main() {
    vec4 pixel = texture2D(photo, uv);
    //           ^^^^^^^^^ error[wrong-version] write `texture`
    gl_FragColor = pixel;
//  ^^^^^^^^^^^^ error[wrong-version] declare an output
}
