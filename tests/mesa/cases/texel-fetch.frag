#version 300 es
precision highp float;
precision highp int;
// color 0: 13 21 9 5
// color 1: 0 0 0 0
// color 2: 0 0 0 2
uniform highp sampler2D picture;
uniform int far;
layout(location = 0) out vec4 colors[3];
void main() {
    int zero = far - 100, count = 0;
    colors[0].x = texelFetch(picture, ivec2(zero + 1), 0).x;
    colors[0].y = texelFetch(picture, ivec2(0), zero + 1).x;
    colors[0].z = texelFetchOffset(picture, ivec2(1, zero), 0, ivec2(-1, 1)).x;
    colors[0].w = texelFetch(picture, ivec2(++count, count++ - 1), zero).x;
    colors[1] = texelFetch(picture, ivec2(2, zero), 0) + texelFetch(picture, ivec2(0, -far), 0);
    colors[1] += texelFetch(picture, ivec2(1), zero + 1) + texelFetchOffset(picture, ivec2(zero), 0, ivec2(-1));
    colors[2] = texelFetch(picture, ivec2(0), far) + texelFetch(picture, ivec2(0), -far);
    colors[2] += texelFetch(picture, ivec2(0), zero + 2) + vec4(0, 0, 0, count);
}
