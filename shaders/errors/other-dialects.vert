#version 300 es
// Desktop GLSL, Vulkan, GLSL ES 3.10 and HLSL.
layout(binding = 0) uniform sampler2D heights;
//     ^^^^^^^ error[invalid-layout] Vulkan
layout(std430) buffer Particles { vec4 positions[]; };
//             ^^^^^^ error[wrong-version] GLSL ES 3.10
out Vertex { vec2 uv; } vertex;
//  ^^^^^^ error[invalid-qualifier] only `uniform` blocks

void main() {
    double exact;
//  ^^^^^^ error[reserved-name] desktop GLSL
    float grid[2][2];
    //           ^ error[syntax] arrays of arrays
    float4 color;
//  ^^^^^^ error[undeclared-name] did you mean `vec4`?
    gl_PointSize = lerp(1.0, 2.0, 0.5);
    //             ^^^^ error[undeclared-name] did you mean `mix`?
    gl_Position = gl_Vertex;
    //            ^^^^^^^^^ error[undeclared-name] desktop GLSL
}
