// essl: lint=late-extension lint=non-constant-global-initializer lint=exceeds-minimum-limits
uniform mat4 bones[33];
//           ^^^^^ warning[exceeds-minimum-limits] need 132 vectors
#extension GL_ANGLE_multi_draw : enable
//<- warning[late-extension]

mat4 root = bones[0];
//          ^^^^^^^^ warning[non-constant-global-initializer]

void main() {
    gl_Position = root[0];
}
