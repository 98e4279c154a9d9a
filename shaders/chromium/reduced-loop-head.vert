// Appendix A applies to what is left after Chromium drops the left side of a comma.
uniform bool lit;

void main() {
    vec2 v;
    for (int i = 0; lit && lit, i < 2; lit || lit, i++) v[(lit && lit, i)] = 1.0;
}
