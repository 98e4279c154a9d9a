// Chromium takes a backslash that directly follows a continuation for the end of the text.
#define FINE 1.0 \
 \
    + 2.0
#define CUT_SHORT 1.0 \
\
    + 2.0
//<- (2 up) error[invalid-character] put a space

void main() {}
