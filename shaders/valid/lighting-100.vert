// The vertex side of GLSL ES 1.00: skinning, with every kind of declaration.
#pragma optimize(on)
#define BONES 4
#define WEIGHTED(bone, weight) (bones[int(bone)] * (weight))

#if defined(GL_ES) && __VERSION__ == 100 && (BONES << 1) % 3 == 2
attribute vec3 position, normal;
#elif BONES > 8
Skipped text needn't be GLSL: $ "@".
#else
#error the preprocessor's arithmetic is wrong
#endif

attribute vec2 joints, weights;
uniform mat4 bones[BONES], camera;
uniform sampler2D heights;
varying vec3 surface;
invariant varying vec2 uv;
invariant gl_Position;

const float SCALE = 2.5e-1, HALF = .5;
const int MASK = 0x0F + 017;

void skin(inout vec4 point, out mat3 rotation);

void main(void) {
    vec4 point = vec4(position, 1);
    mat3 rotation;
    skin(point, rotation);
    surface = normalize(rotation * normal);
    uv = point.xz * SCALE + HALF;
    point.y += texture2DLod(heights, uv.st, 0.0).r;
    gl_Position = camera * point;
    gl_PointSize = float(MASK) / -gl_Position[2];
}

void skin(inout vec4 point, out mat3 rotation) {
    // A vertex shader may index a uniform with anything.
    mat4 blend = WEIGHTED(joints.x, weights.x) + WEIGHTED(joints.y, weights.y);
    point = blend * point;
    rotation = mat3(blend);
}
