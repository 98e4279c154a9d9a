#version 300 es
precision mediump float;
uniform sampler2D photo;

float luma(vec3 color) { return dot(color, vec3(0.3, 0.6, 0.1)); }
float luma(vec4 color) { return luma(color.rgb); }

void main() {
    float a = luma(vec2(1.0));
    //        ^^^^^^^^^^^^^^^ error[no-matching-overload] `luma(vec4)`
    float b = pow(a, 2);
    //        ^^^^^^^^^ error[no-matching-overload] there is no `pow(float, int)`
    vec4 c = textureOffset(photo, vec2(b), ivec2(100));
    //                                     ^^^^^^^^^^ error[invalid-argument]
}
