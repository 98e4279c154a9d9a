// essl: extensions=none
#extension GL_EXT_frag_depth : require
//         ^^^^^^^^^^^^^^^^^ error[invalid-extension] getExtension("EXT_frag_depth")
#extension GL_OES_standard_derivative : enable
//         ^^^^^^^^^^^^^^^^^^^^^^^^^^ warning[invalid-extension] did you mean `GL_OES_standard_derivatives`?
void main() {}
