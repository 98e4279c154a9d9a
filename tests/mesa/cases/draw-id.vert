#extension GL_ANGLE_multi_draw : require
varying float id;
void main() {
    id = float(gl_DrawID);
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
}
