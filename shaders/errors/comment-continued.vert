void main() {
    gl_Position = vec4(0.0); // from C:\shaders\
    gl_PointSize = 1.0;
    //                                         ^ (2 up) warning[continued-comment] next line
}
/* See https://example.com/a\
   for more. */
