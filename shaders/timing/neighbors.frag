#version 300 es
// What the pixels around this one may hold, when they have taken another path.
// essl: timing
precision mediump float;

uniform sampler2D photo;
uniform int trips;
in vec2 uv;
out vec4 color;

float shared_value;

void fetch() { shared_value = texture(photo, uv).r; }

// The next pixel still has the old index, and the old condition.
void chooses_otherwise(vec2 pair) {
    int index = 1;
    bool wants_texel = true;
    if (uv.x > 0.5) {
        index = 0;
        wants_texel = false;
        if (dFdx(pair[index]) > 0.5) discard;
        //  ^^^^^^^^^^^^^^^^^^^^^^^ error[timing-branch]
        if (dFdx(wants_texel ? pair.y : 0.0) > 0.5) discard;
        //  ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ error[timing-branch]
        if (dFdx(pair.x + float(index)) > 0.5) discard;
    }
}

// The code after a jump is another arm, which may run first.
void tail_runs_first(float texel) {
    float late = 0.0, early = texel;
    early = shared_value = 0.0;
    if (uv.x > 0.5) {
        if (dFdx(late) > 0.5) discard;
        //  ^^^^^^^^^^^^^^^^ error[timing-branch]
        if (dFdx(early) > 0.5) discard;
        return;
    }
    if (uv.y > 0.5) {
        color.r = 1.0;
    } else {
        if (dFdx(shared_value) > 0.5) discard;
        //  ^^^^^^^^^^^^^^^^^^^^^^^^ error[timing-branch]
        return;
    }
    late = texel;
    fetch();
}

void arm_runs_last(float held) {
    if (uv.x > 0.5) { held = 0.0; return; }
    held = 0.0;
    if (dFdx(held) > 0.5) discard;
    //  ^^^^^^^^^^^^^^^^ error[timing-branch]
}

void later_trips_run_first(float texel) {
    for (int i = 0; i < 2; i++) {
        float own = i == 0 ? 0.0 : texel;
        if (i == 0 && uv.x > 0.5) { if (dFdx(own) > 0.5) discard; break; }
        //                              ^^^^^^^^^^^^^^^ error[timing-branch]
    }
}

void later_trips_of_any_number(float texel) {
    float own = 0.0;
    for (int i = 0; i < trips; i++) {
        own = i == 0 ? 0.0 : texel;
        if (i == 0 && uv.x > 0.5) { own = 0.0; if (dFdx(own) > 0.5) discard; break; }
        //                                         ^^^^^^^^^^^^^^^ error[timing-branch]
    }
}

// No pixel gets ahead if all jump together, or if the jump stays inside the branch.
void stays_in_step(float texel) {
    float late = 0.0;
    if (trips > 1) { if (dFdx(late) > 0.5) discard; return; }
    if (uv.x > 0.5) {
        for (int i = 0; i < trips; i++) { if (i == 3) break; }
        if (dFdx(late) > 0.5) discard;
    }
    late = texel;
}

float clamped(float x) { return clamp(x, 0.0, 1.0); }

// Only what the other pixels really write there counts: not another component, or what another call returns.
void writes_elsewhere(float texel) {
    vec3 both = vec3(clamped(uv.x), uv.y, 0.0);
    if (uv.x > 0.5) { color = texture(photo, both.xy); return; }
    both.x -= 0.5;
    both.z = clamped(texel);
}

void main() {
    float texel = texture(photo, uv).r;
    chooses_otherwise(vec2(0.0, texel));
    tail_runs_first(texel);
    arm_runs_last(texel);
    later_trips_run_first(texel);
    later_trips_of_any_number(texel);
    stays_in_step(texel);
    writes_elsewhere(texel);
}
