// Drops the green pixels of a video. How long that takes tells a page which pixels are green.
precision mediump float;

uniform sampler2D video;
varying vec2 uv;

float greenness(vec3 color) {
    return color.g - max(color.r, color.b);
}

void main() {
    vec4 pixel = texture2D(video, uv);
    if (greenness(pixel.rgb) > 0.3) discard;
    //  ^^^^^^^^^^^^^^^^^^^^^^^^^^ error[timing-branch] `greenness` returns it
    gl_FragColor = pixel;
}
// essl: timing
