//! ANGLE's settings as essl's.

use super::{BuiltInResources, CompileOptions, Output, ShaderSpec, ShaderValidator};
use essl::{Device, Extension, Extensions, Limits, Naming, Options, Spec, Target, TranslateOptions};

/// Fails with the name of a setting that is not implemented.
pub fn convert(
    validator: &ShaderValidator,
    options: CompileOptions,
) -> Result<(Options, TranslateOptions), &'static str> {
    let resources = &validator.resources;
    if let Some(name) = options.first_unimplemented().or_else(|| resources.first_unimplemented()) {
        return Err(name);
    }
    let spec = match validator.spec {
        ShaderSpec::WebGL => Spec::WebGl1,
        ShaderSpec::WebGL2 => Spec::WebGl2,
        ShaderSpec::Gles2 => return Err("ShaderSpec::Gles2"),
        ShaderSpec::Gles3 => return Err("ShaderSpec::Gles3"),
        ShaderSpec::WebGL3 => return Err("ShaderSpec::WebGL3"),
    };
    let context = Options {
        spec: Some(spec),
        extensions: extensions(resources, options),
        device: device(resources),
        limits: limits(resources, options),
        ..Options::new(validator.stage)
    };
    Ok((context, translation(validator, options)))
}

pub fn naming(resources: &BuiltInResources) -> Naming {
    resources.HashFunction.map_or_else(Naming::default, |hash| {
        Naming::hashed(move |name| {
            // ANGLE's names end in a NUL, and a hash function may rely on that.
            let terminated = [name, "\0"].concat();
            // SAFETY: the function is the embedder's own, and gets what ANGLE would give it.
            unsafe { hash(terminated.as_ptr().cast(), name.len()) }
        })
    })
}

fn extensions(resources: &BuiltInResources, options: CompileOptions) -> Extensions {
    let base_vertex =
        resources.ANGLE_base_vertex_base_instance | resources.ANGLE_base_vertex_base_instance_shader_builtin;
    let switches = [
        (resources.OES_standard_derivatives, Extension::StandardDerivatives),
        (resources.EXT_frag_depth, Extension::FragDepth),
        (resources.EXT_shader_texture_lod, Extension::ShaderTextureLod),
        (resources.EXT_draw_buffers, Extension::DrawBuffers),
        (resources.EXT_blend_func_extended, Extension::BlendFuncExtended),
        (resources.OVR_multiview | resources.OVR_multiview2, Extension::Multiview),
        (resources.NV_shader_noperspective_interpolation, Extension::Noperspective),
        (resources.OES_sample_variables, Extension::SampleVariables),
        (resources.OES_shader_multisample_interpolation, Extension::MultisampleInterpolation),
        // ANGLE offers these two only where it is told to emulate them.
        (resources.ANGLE_multi_draw * options.emulateGLDrawID() as i32, Extension::MultiDraw),
        (base_vertex * options.emulateGLBaseVertexBaseInstance() as i32, Extension::BaseVertexBaseInstance),
    ];
    switches.into_iter().filter_map(|(switch, extension)| (switch != 0).then_some(extension)).collect()
}

fn device(resources: &BuiltInResources) -> Device {
    let mut device = Device::DEFAULT;
    device.max_vertex_attribs = resources.MaxVertexAttribs;
    device.max_vertex_uniform_vectors = resources.MaxVertexUniformVectors;
    device.max_fragment_uniform_vectors = resources.MaxFragmentUniformVectors;
    device.max_varying_vectors = resources.MaxVaryingVectors;
    device.max_vertex_output_components = resources.MaxVertexOutputVectors.saturating_mul(4);
    device.max_fragment_input_components = resources.MaxFragmentInputVectors.saturating_mul(4);
    device.max_vertex_texture_image_units = resources.MaxVertexTextureImageUnits;
    device.max_texture_image_units = resources.MaxTextureImageUnits;
    device.max_combined_texture_image_units = resources.MaxCombinedTextureImageUnits;
    device.max_draw_buffers = resources.MaxDrawBuffers;
    device.max_dual_source_draw_buffers = resources.MaxDualSourceDrawBuffers;
    device.min_program_texel_offset = resources.MinProgramTexelOffset;
    device.max_program_texel_offset = resources.MaxProgramTexelOffset;
    device.max_samples = resources.MaxSamples;
    device.max_views = resources.MaxViewsOVR;
    device.fragment_precision_high = (resources.FragmentPrecisionHigh == 1).into();
    device
}

/// Where ANGLE would apply no limit, essl's default stays: its passes recurse that deep.
fn limits(resources: &BuiltInResources, options: CompileOptions) -> Limits {
    let count = |limit: i32| limit.max(0) as u32;
    let bytes = |limit: usize| u32::try_from(limit).unwrap_or(u32::MAX);
    let mut limits = Limits::DEFAULT;
    if options.limitExpressionComplexity() != 0 {
        limits.expression_depth = count(resources.MaxExpressionComplexity);
        limits.function_parameters = count(resources.MaxFunctionParameters);
    }
    if options.limitCallStackDepth() != 0 {
        limits.call_depth = count(resources.MaxCallStackDepth);
    }
    limits.variable_bytes = bytes(resources.MaxVariableSizeInBytes);
    limits.private_variable_bytes = bytes(resources.MaxPrivateVariableSizeInBytes);
    limits.private_bytes = limits.private_variable_bytes;
    limits
}

fn translation(validator: &ShaderValidator, options: CompileOptions) -> TranslateOptions {
    let mut translation = TranslateOptions::new(match validator.output {
        Output::Essl => Target::Essl,
        Output::Glsl | Output::GlslCompat => Target::Glsl120,
        Output::GlslCore | Output::Glsl130 => Target::Glsl130,
        Output::Glsl140 => Target::Glsl140,
        Output::Glsl150Core => Target::Glsl150,
        Output::Glsl330Core => Target::Glsl330,
        Output::Glsl400Core => Target::Glsl400,
        Output::Glsl410Core => Target::Glsl410,
        Output::Glsl420Core => Target::Glsl420,
        Output::Glsl430Core => Target::Glsl430,
        Output::Glsl440Core => Target::Glsl440,
        Output::Glsl450Core => Target::Glsl450,
    });
    translation.naming = naming(&validator.resources);

    let hardening = &mut translation.hardening;
    hardening.clamp_indices = options.clampIndirectArrayBounds() != 0;
    hardening.zero_variables = options.initializeUninitializedLocals() != 0;
    hardening.zero_outputs = options.initOutputVariables() != 0;
    // GLSL 1.20 does not link a vertex shader that leaves the position unwritten.
    hardening.zero_position =
        options.initGLPosition() != 0 || hardening.zero_outputs || translation.target == Target::Glsl120;

    let workarounds = &mut translation.workarounds;
    workarounds.emulate_abs_int = options.emulateAbsIntFunction() != 0;
    workarounds.emulate_isnan = options.emulateIsnanFloatFunction() != 0;
    workarounds.emulate_atan2 = options.emulateAtan2FloatFunction() != 0;
    workarounds.unfold_short_circuit = options.unfoldShortCircuit() != 0;
    workarounds.add_and_true_to_loop_condition = options.addAndTrueToLoopCondition() != 0;
    workarounds.rewrite_texel_fetch_offset = options.rewriteTexelFetchOffsetToTexelFetch() != 0;
    workarounds.regenerate_struct_names = options.regenerateStructNames() != 0;
    workarounds.remove_invariant_and_centroid = options.removeInvariantAndCentroidForESSL3() != 0;
    workarounds.init_point_size = options.initGLPointSize() != 0;
    workarounds.clamp_indices_as_floats = true;
    translation
}
