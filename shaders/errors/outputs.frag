#version 300 es
precision mediump float;

layout(location = 0) out vec4 color;
layout(location = 0) out vec4 normal;
//                            ^^^^^^ error[invalid-outputs] shares a location

void main() {}
