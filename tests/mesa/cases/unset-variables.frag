// A compiler may give an unset variable the value that it has on another path, which here would be 5.
// color 0: 0 0 0 0
precision highp float;
uniform float one;
struct Bag { float items[40]; bool full; };
float global;
void maybe_set(out float value) { if (one > 2.0) value = 5.0; }
float maybe_give() { if (one > 2.0) return 5.0; }
void main() {
    float local, passed = 3.0;
    Bag bags[2];
    if (one > 2.0) {
        local = global = bags[1].items[39] = 5.0;
    }
    maybe_set(passed);
    gl_FragColor = vec4(local + global, bags[1].items[39], passed, maybe_give());
}
