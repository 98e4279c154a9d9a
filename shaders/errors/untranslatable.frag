// essl: target=glsl120
#extension GL_EXT_blend_func_extended : require
void main() {
    gl_FragColor = vec4(1.0);
    gl_SecondaryFragColorEXT = vec4(0.5);
//  ^ error[untranslatable] choose `glsl130`
}
