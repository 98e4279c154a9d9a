precision mediump float;
varying float height;

void main() {
    gl_FragColor = vec4(fwidth(height));
    //                  ^^^^^^ error[missing-extension] add `#extension GL_OES_standard_derivatives : enable`
    gl_FragDepthEXT = height;
//  ^^^^^^^^^^^^^^^ error[missing-extension] add `#extension GL_EXT_frag_depth : enable`
}
