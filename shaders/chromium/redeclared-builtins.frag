#version 300 es
#extension GL_ANGLE_clip_cull_distance : require
#extension GL_EXT_conservative_depth : require
precision highp float;

smooth in float gl_ClipDistance[2];
//<- error[invalid-qualifier]
out float shade, gl_FragDepth;
//               ^ error[redefinition] must come first

void main() {
    float distances[8];
    if (distances == gl_CullDistance) discard;
    //               ^ error[invalid-outputs] needs their size
}
