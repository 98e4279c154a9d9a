#version 100
// The fragment side of GLSL ES 1.00: structs, overloads, scopes, and loops as Appendix A allows them.
#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
#else
precision mediump float;
#endif

struct Light { vec3 direction; lowp vec3 color; bool isOn; };
struct Material { sampler2D albedo; samplerCube sky; float gloss; };

uniform Light lights[3];
uniform Material material;
varying vec3 surface;
invariant varying vec2 uv;

float saturate(const in float x) { return clamp(x, 0.0, 1.0); }
vec3 saturate(vec3 v) { return clamp(v, 0.0, 1.0); }

vec3 shade(Light light, vec3 normal) {
    return light.color * saturate(dot(normal, -light.direction));
}

void main() {
    vec4 albedo = texture2D(material.albedo, uv, -0.5);
    if (albedo.a < 0.1 || (gl_FrontFacing ^^ gl_FragCoord.z > gl_DepthRange.far)) discard;

    vec3 normal = gl_FrontFacing ? surface : -surface, total = vec3(0);
    for (int i = 0; i < 3; ++i) {
        if (!lights[i].isOn) continue;
        else if (all(greaterThan(total, vec3(1.0)))) break;
        total += shade(lights[i], normal);
    }
    for (float blur = 1.0; blur > 0.0; blur -= 0.25) {
        // An inner name hides an outer one from the end of its own declaration on.
        vec3 normal = reflect(normal, vec3(0, 0, 1));
        total += textureCube(material.sky, normal, blur).rgb * material.gloss;
    }
    gl_FragColor = vec4(saturate(total), 1.0) * albedo;
}
