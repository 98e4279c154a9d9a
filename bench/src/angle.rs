//! ANGLE's translator, set to do the job of `essl::validate` and no more.

use crate::Shader;
use essl::{Device, Spec, Stage};
use mozangle::shaders::{BuiltInResources, CompileOptions, Output, ShaderSpec, ShaderValidator};

/// A compiler for each kind of context and stage. Keeping them is ANGLE's fastest use.
pub struct Angle(Vec<((Spec, Stage), ShaderValidator)>);

impl Angle {
    pub fn new() -> Result<Self, &'static str> {
        mozangle::shaders::initialize()?;
        let mut compilers = Vec::new();
        for spec in [Spec::WebGl1, Spec::WebGl2] {
            for (stage, gl_enum) in [(Stage::Vertex, 0x8B31), (Stage::Fragment, 0x8B30)] {
                let their_spec = if spec == Spec::WebGl1 { ShaderSpec::WebGL } else { ShaderSpec::WebGL2 };
                let compiler = ShaderValidator::new(gl_enum, their_spec, Output::Essl, &resources(spec));
                compilers.push(((spec, stage), compiler.ok_or("ANGLE made no compiler")?));
            }
        }
        Ok(Self(compilers))
    }

    pub fn accepts(&self, shader: &Shader) -> bool {
        // SAFETY: the constructor only zeroes a plain struct.
        let mut options = unsafe { CompileOptions::new() };
        options.set_limitExpressionComplexity(1);
        options.set_limitCallStackDepth(1);
        options.set_emulateGLDrawID(1);
        let compiler = self.0.iter().find(|(context, _)| *context == (shader.spec, shader.options.stage));
        compiler.is_some_and(|(_, compiler)| compiler.compile(&[&shader.text], options).is_ok())
    }
}

/// essl's default device, with those of WebGL's extensions that this ANGLE has.
fn resources(spec: Spec) -> BuiltInResources {
    let (device, in_webgl1) = (Device::DEFAULT, i32::from(spec == Spec::WebGl1));
    BuiltInResources {
        MaxVertexAttribs: device.max_vertex_attribs,
        MaxVertexUniformVectors: device.max_vertex_uniform_vectors,
        MaxFragmentUniformVectors: device.max_fragment_uniform_vectors,
        MaxVaryingVectors: device.max_varying_vectors,
        MaxVertexOutputVectors: device.max_vertex_output_components / 4,
        MaxFragmentInputVectors: device.max_fragment_input_components / 4,
        MaxVertexTextureImageUnits: device.max_vertex_texture_image_units,
        MaxTextureImageUnits: device.max_texture_image_units,
        MaxCombinedTextureImageUnits: device.max_combined_texture_image_units,
        MaxDrawBuffers: device.max_draw_buffers,
        MaxViewsOVR: device.max_views,
        FragmentPrecisionHigh: 1,
        ANGLE_multi_draw: 1,
        EXT_draw_buffers: in_webgl1,
        EXT_frag_depth: in_webgl1,
        EXT_shader_texture_lod: in_webgl1,
        OES_standard_derivatives: in_webgl1,
        OVR_multiview2: 1 - in_webgl1,
        ..BuiltInResources::default()
    }
}
