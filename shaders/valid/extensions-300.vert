#version 300 es
#extension GL_ANGLE_multi_draw : require
#extension GL_ANGLE_base_vertex_base_instance : require
#extension GL_ANGLE_clip_cull_distance : require
#extension GL_OVR_multiview2 : require
#extension GL_NV_shader_noperspective_interpolation : require

layout(num_views = 2) in;
uniform mat4 eyes[2];
in vec4 position;
noperspective out vec2 screen;

void main() {
    gl_Position = eyes[gl_ViewID_OVR] * position;
    gl_PointSize = float(gl_DrawID + gl_BaseVertex + gl_BaseInstance);
    gl_ClipDistance[0] = position.y;
    gl_CullDistance[1] = position.z;
    screen = gl_Position.xy;
}
