#extension GL_OES_standard_derivatives : require
#extension GL_EXT_shader_texture_lod : require
#extension GL_EXT_frag_depth : require
#extension GL_EXT_draw_buffers : require
precision mediump float;

uniform sampler2D photo;
varying vec2 uv;

void main() {
    gl_FragData[0] = texture2DGradEXT(photo, uv, dFdx(uv), dFdy(uv));
    gl_FragData[gl_MaxDrawBuffers - 1] = texture2DLodEXT(photo, uv, fwidth(uv.x));
    gl_FragDepthEXT = uv.y;
}
