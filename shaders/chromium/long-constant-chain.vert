#version 300 es
// Arms with constant conditions add nothing to the depth of the tree. Around a loop, Chromium counts two levels for each.
#define ARM if (false) gl_PointSize = 1.0; else
#define FOUR(arms) arms arms arms arms
#define SIXTY_FOUR FOUR(FOUR(FOUR(ARM)))

void main() {
    FOUR(SIXTY_FOUR) if (true) gl_PointSize = 2.0; else FOUR(SIXTY_FOUR) gl_PointSize = 3.0;
    SIXTY_FOUR for (int i = 0; i < 2; i++) {}
    SIXTY_FOUR SIXTY_FOUR for (int i = 0; i < 2; i++) {}
    //                    ^ error[limit-exceeded] statement_depth
}
