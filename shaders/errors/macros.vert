#define SCALE 2.0
#define SCALE 3.0
//      ^^^^^ error[macro-definition] already defined
#define GL_FAST 1
//      ^^^^^^^ error[macro-definition] reserved
#define BLEND(a, b) mix(a, b, 0.5)

void main() {
    gl_PointSize = BLEND(1.0);
    //             ^^^^^^^^^^ error[macro-arguments] 2 arguments
}
