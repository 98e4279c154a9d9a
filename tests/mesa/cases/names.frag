// Names that the rewrites use, that desktop GLSL reserves, and that hide one another.
// color 0: 3 5 2 7
precision highp float;
uniform float one;
struct Pair { float x; };
float texture(float layout) { return layout + 1.0; }
float texture(vec2 smooth) { return smooth.y; }
void main() {
    float clamp = 2.0, _1 = 3.0, uint = one;
    Pair outer = Pair(5.0);
    vec4 result;
    {
        struct Pair { vec2 y; };
        float uint = uint + 1.0;
        Pair outer = Pair(vec2(outer.x, 7.0));
        for (int i = 0; i < 1; i++) result[i] = texture(clamp);
        result.yzw = vec3(outer.y.x, uint, texture(outer.y));
    }
    gl_FragColor = result * _1 / 3.0;
}
