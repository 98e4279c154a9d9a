#version 300 es
#extension GL_EXT_conservative_depth : require
#extension GL_OES_sample_variables : require
#extension GL_OES_shader_multisample_interpolation : require
precision highp float;

sample in vec2 uv;
layout(depth_greater) out float gl_FragDepth;
out vec4 color;

void main() {
    color = vec4(interpolateAtSample(uv, gl_SampleID), interpolateAtOffset(uv, gl_SamplePosition - 0.5));
    gl_SampleMask[0] = gl_SampleMaskIn[0] & ((1 << gl_NumSamples) - 1);
    gl_FragDepth = gl_FragCoord.z + interpolateAtCentroid(uv).x;
}
