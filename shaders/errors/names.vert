uniform float brightness;
uniform vec3 brightness;
//           ^^^^^^^^^^ error[redefinition] first declared here
uniform float gl_Time;
//            ^^^^^^^ error[reserved-name] `gl_`
uniform float gl_Speed;
//            ^^^^^^^^ error[reserved-name] `gl_`
uniform float webgl_time;
//            ^^^^^^^^^^ error[reserved-name] `webgl_`
struct Light { vec3 color; };

void main() {
    Light light = Light(vec3(1.0));
    float a = brightnes;
    //        ^^^^^^^^^ error[undeclared-name] did you mean `brightness`?
    float b = smoothStep(0.0, 1.0, a);
    //        ^^^^^^^^^^ error[undeclared-name] did you mean `smoothstep`?
    float c = brightness(1.0);
    //        ^^^^^^^^^^ error[misused-name] not a function
    vec3 d = light.colour;
    //             ^^^^^^ error[invalid-field] did you mean `color`?

    // A name that is used many times is one mistake.
    float e = sin(elapsed);
    //            ^^^^^^^ error[undeclared-name] also here
    float f = cos(elapsed);
    float input = 1.0;
    //    ^^^^^ error[reserved-name] also here
    gl_PointSize = input;
}
