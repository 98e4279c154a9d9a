// A variable must be smaller than 2 GiB, and each element of a uniform array takes 16 bytes.
uniform float fits[134217727];
uniform float spills[134217728];
//            ^ error[limit-exceeded] too large

void main() {}
