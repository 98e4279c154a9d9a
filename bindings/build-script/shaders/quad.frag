precision mediump float;
uniform sampler2D image;
varying vec2 uv;

void main() {
    float fade = 1.0;
    gl_FragColor = texture2D(image, uv) * fade;
}
