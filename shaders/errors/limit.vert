struct Finger { float size; };
struct Hand { Finger finger; };
struct Arm { Hand hand; };
struct Body { Arm arm; };
struct Crowd { Body body; };
//                  ^^^^ error[limit-exceeded] `struct_depth`

void main() {}
