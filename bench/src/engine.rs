//! What Servo does with a shader. This one file is compiled against each crate: its parent module supplies `shaders`.

use super::shaders::{self, BuiltInResources, CompileOptions, Output, ShaderValidator};

/// Makes a validator, compiles one shader, and gives the verdict with the validator.
pub fn compile(source: &str, is_vertex: bool, is_webgl2: bool) -> (bool, ShaderValidator) {
    static START: std::sync::Once = std::sync::Once::new();
    START.call_once(|| shaders::initialize().expect("the translator starts"));
    let resources = BuiltInResources {
        MaxVertexAttribs: 16,
        MaxVertexUniformVectors: 4096,
        MaxFragmentUniformVectors: 4096,
        MaxVaryingVectors: 31,
        MaxVertexOutputVectors: 32,
        MaxFragmentInputVectors: 32,
        MaxVertexTextureImageUnits: 32,
        MaxTextureImageUnits: 32,
        MaxCombinedTextureImageUnits: 64,
        MaxDrawBuffers: if is_webgl2 { 8 } else { 1 },
        OES_standard_derivatives: (!is_webgl2).into(),
        EXT_shader_texture_lod: (!is_webgl2).into(),
        EXT_frag_depth: (!is_webgl2).into(),
        FragmentPrecisionHigh: 1,
        ..BuiltInResources::default()
    };
    let make = if is_webgl2 { ShaderValidator::for_webgl2 } else { ShaderValidator::for_webgl };
    let validator = make(if is_vertex { 0x8B31 } else { 0x8B30 }, Output::Essl, &resources).expect("a validator");
    let mut options = CompileOptions::mozangle();
    options.set_initializeUninitializedLocals(1);
    options.set_initOutputVariables(1);
    (validator.compile(&[source], options).is_ok(), validator)
}
