// Hides the green pixels of a video, and does the same work whatever they are.
precision mediump float;

uniform sampler2D video;
varying vec2 uv;

float greenness(vec3 color) {
    return color.g - max(color.r, color.b);
}

void main() {
    vec4 pixel = texture2D(video, uv);
    gl_FragColor = mix(pixel, vec4(0.0), step(0.3, greenness(pixel.rgb)));
}
// essl: timing
