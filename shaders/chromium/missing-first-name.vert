#version 300 es
// A declaration may leave out its first name. What is left out still needs a size, and takes the location.
struct Light { float power; };
Light, sun;
layout(location = 0) in vec4, position;
//<- error[invalid-layout] only one variable

void main() {
    Light;
    Light[2];
    Light, lamp = Light(true ? 1.0 : 2.0), spots[2];
    Light[2], pair = spots;
    sun, lamp = pair[1], spots[0];
    float[], one = float[](1.0);
//  ^ error[invalid-array] needs a size
}
