//! The plain data of ANGLE's interface, under ANGLE's names. There are no foreign functions.
#![allow(non_snake_case, non_camel_case_types, missing_docs)]

use std::ffi::{c_char, c_int};

pub type khronos_uint64_t = u64;
/// Takes a name and its length. The name becomes `webgl_` and the result in hexadecimal.
pub type ShHashFunction64 = Option<unsafe extern "C" fn(*const c_char, usize) -> khronos_uint64_t>;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShShaderSpec {
    SH_GLES2_SPEC = 0,
    SH_WEBGL_SPEC = 1,
    SH_GLES3_SPEC = 2,
    SH_WEBGL2_SPEC = 3,
    SH_WEBGL3_SPEC = 5,
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShShaderOutput {
    SH_ESSL_OUTPUT = 0x8B45,
    SH_GLSL_COMPATIBILITY_OUTPUT = 0x8B46,
    SH_GLSL_130_OUTPUT = 0x8B47,
    SH_GLSL_140_OUTPUT = 0x8B80,
    SH_GLSL_150_CORE_OUTPUT = 0x8B81,
    SH_GLSL_330_CORE_OUTPUT = 0x8B82,
    SH_GLSL_400_CORE_OUTPUT = 0x8B83,
    SH_GLSL_410_CORE_OUTPUT = 0x8B84,
    SH_GLSL_420_CORE_OUTPUT = 0x8B85,
    SH_GLSL_430_CORE_OUTPUT = 0x8B86,
    SH_GLSL_440_CORE_OUTPUT = 0x8B87,
    SH_GLSL_450_CORE_OUTPUT = 0x8B88,
}

/// A set of switches. Each has a getter and a `set_` method, which take 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ShCompileOptions(u128);

impl ShCompileOptions {
    /// Every switch off.
    ///
    /// # Safety
    ///
    /// There is nothing to uphold. It is `unsafe` because mozangle's is.
    pub unsafe fn new() -> Self {
        Self(0)
    }

    /// The switches of [`compile_and_translate`](super::ShaderValidator::compile_and_translate).
    pub fn mozangle() -> Self {
        use Switch::*;
        let checks = [enforcePackingRestrictions, limitExpressionComplexity, limitCallStackDepth];
        let rewrites = [clampIndirectArrayBounds, initGLPosition];
        let workarounds = [emulateAbsIntFunction, emulateIsnanFloatFunction, emulateAtan2FloatFunction];
        let all = [objectCode, variables].into_iter().chain(checks).chain(rewrites).chain(workarounds);
        Self(all.fold(0, |bits, switch| bits | 1 << switch as u32))
    }

    fn get(self, switch: Switch) -> u64 {
        (self.0 >> switch as u32) as u64 & 1
    }

    fn set(&mut self, switch: Switch, value: u64) {
        self.0 = self.0 & !(1 << switch as u32) | u128::from(value & 1) << switch as u32;
    }
}

macro_rules! switches {
    (
        implemented { $($(#[$doc:meta])* $get:ident $set:ident,)* }
        refused { $($refused:ident $set_refused:ident,)* }
    ) => {
        #[derive(Clone, Copy)]
        enum Switch {
            $($get,)*
            $($refused,)*
        }

        impl ShCompileOptions {
            $(switches!($(#[$doc])* $get $set);)*
            $(switches!(#[doc = "Not implemented: with it, compiling fails."] $refused $set_refused);)*

            pub(super) fn first_unimplemented(self) -> Option<&'static str> {
                $(if self.$refused() != 0 {
                    return Some(stringify!($refused));
                })*
                None
            }
        }
    };
    ($(#[$doc:meta])* $get:ident $set:ident) => {
        $(#[$doc])*
        pub fn $get(&self) -> u64 {
            self.get(Switch::$get)
        }

        $(#[$doc])*
        pub fn $set(&mut self, value: u64) {
            self.set(Switch::$get, value);
        }
    };
}

switches! {
    implemented {
        /// Rejects a shader whose control flow or memory accesses depend on the texels of any sampler. ANGLE does not
        /// have it.
        timingRestrictions set_timingRestrictions,
        objectCode set_objectCode, variables set_variables, enforcePackingRestrictions set_enforcePackingRestrictions,
        limitExpressionComplexity set_limitExpressionComplexity, limitCallStackDepth set_limitCallStackDepth,
        clampIndirectArrayBounds set_clampIndirectArrayBounds, initGLPosition set_initGLPosition,
        initGLPointSize set_initGLPointSize, initOutputVariables set_initOutputVariables,
        initializeUninitializedLocals set_initializeUninitializedLocals, emulateGLDrawID set_emulateGLDrawID,
        emulateGLBaseVertexBaseInstance set_emulateGLBaseVertexBaseInstance,
        emulateAbsIntFunction set_emulateAbsIntFunction, emulateIsnanFloatFunction set_emulateIsnanFloatFunction,
        emulateAtan2FloatFunction set_emulateAtan2FloatFunction, unfoldShortCircuit set_unfoldShortCircuit,
        addAndTrueToLoopCondition set_addAndTrueToLoopCondition,
        rewriteTexelFetchOffsetToTexelFetch set_rewriteTexelFetchOffsetToTexelFetch,
        regenerateStructNames set_regenerateStructNames,
        removeInvariantAndCentroidForESSL3 set_removeInvariantAndCentroidForESSL3,
    }
    refused {
        sourcePath set_sourcePath, intermediateTree set_intermediateTree, validateAST set_validateAST,
        validateLoopIndexing set_validateLoopIndexing, lineDirectives set_lineDirectives,
        scalarizeVecAndMatConstructorArgs set_scalarizeVecAndMatConstructorArgs,
        rewriteDoWhileLoops set_rewriteDoWhileLoops,
        expandSelectHLSLIntegerPowExpressions set_expandSelectHLSLIntegerPowExpressions,
        flattenPragmaSTDGLInvariantAll set_flattenPragmaSTDGLInvariantAll,
        HLSLGetDimensionsIgnoresBaseLevel set_HLSLGetDimensionsIgnoresBaseLevel,
        rewriteIntegerUnaryMinusOperator set_rewriteIntegerUnaryMinusOperator,
        useUnusedStandardSharedBlocks set_useUnusedStandardSharedBlocks,
        rewriteFloatUnaryMinusOperator set_rewriteFloatUnaryMinusOperator,
        initializeBuiltinsForInstancedMultiview set_initializeBuiltinsForInstancedMultiview,
        selectViewInNvGLSLVertexShader set_selectViewInNvGLSLVertexShader, clampPointSize set_clampPointSize,
        addAdvancedBlendEquationsEmulation set_addAdvancedBlendEquationsEmulation,
        dontUseLoopsToInitializeVariables set_dontUseLoopsToInitializeVariables,
        skipD3DConstantRegisterZero set_skipD3DConstantRegisterZero, clampFragDepth set_clampFragDepth,
        rewriteRepeatedAssignToSwizzled set_rewriteRepeatedAssignToSwizzled,
        initSharedVariables set_initSharedVariables, forceAtomicValueResolution set_forceAtomicValueResolution,
        emulateSeamfulCubeMapSampling set_emulateSeamfulCubeMapSampling,
        takeVideoTextureAsExternalOES set_takeVideoTextureAsExternalOES,
        addBaseVertexToVertexID set_addBaseVertexToVertexID,
        removeDynamicIndexingOfSwizzledVector set_removeDynamicIndexingOfSwizzledVector,
        allowTranslateUniformBlockToStructuredBuffer set_allowTranslateUniformBlockToStructuredBuffer,
        addVulkanYUVLayoutQualifier set_addVulkanYUVLayoutQualifier,
        disableARBTextureRectangle set_disableARBTextureRectangle, rewriteRowMajorMatrices set_rewriteRowMajorMatrices,
        ignorePrecisionQualifiers set_ignorePrecisionQualifiers, addVulkanDepthCorrection set_addVulkanDepthCorrection,
        forceShaderPrecisionHighpToMediump set_forceShaderPrecisionHighpToMediump,
        useSpecializationConstant set_useSpecializationConstant,
        addVulkanXfbEmulationSupportCode set_addVulkanXfbEmulationSupportCode,
        addVulkanXfbExtensionSupportCode set_addVulkanXfbExtensionSupportCode,
        initFragmentOutputVariables set_initFragmentOutputVariables,
        generateSpirvThroughGlslang set_generateSpirvThroughGlslang, addExplicitBoolCasts set_addExplicitBoolCasts,
        roundOutputAfterDithering set_roundOutputAfterDithering, precisionSafeDivision set_precisionSafeDivision,
        passHighpToPackUnormSnormBuiltins set_passHighpToPackUnormSnormBuiltins,
        validatePerStageMaxUniformBlocks set_validatePerStageMaxUniformBlocks,
    }
}

macro_rules! resources {
    (
        implemented { $($name:ident = $default:expr,)* }
        refused { $($extension:ident,)* }
        idle { $($idle:ident = $idle_default:expr,)* }
    ) => {
        /// The device's limits, and 1 for each extension that it has.
        #[derive(Clone, Copy, Debug)]
        pub struct ShBuiltInResources {
            $(pub $name: c_int,)*
            pub HashFunction: ShHashFunction64,
            pub MaxVariableSizeInBytes: usize,
            pub MaxPrivateVariableSizeInBytes: usize,
            $(#[doc = "Not implemented: with it, compiling fails."] pub $extension: c_int,)*
            $(#[doc = "Bears only on what WebGL lacks, or on a refused setting."] pub $idle: c_int,)*
            /// Bears only on `clampPointSize`, which is refused.
            pub MaxPointSize: f32,
        }

        impl ShBuiltInResources {
            /// All zeros.
            pub fn empty() -> Self {
                Self {
                    $($name: 0,)*
                    HashFunction: None,
                    MaxVariableSizeInBytes: 0,
                    MaxPrivateVariableSizeInBytes: 0,
                    $($extension: 0,)*
                    $($idle: 0,)*
                    MaxPointSize: 0.0,
                }
            }

            pub(super) fn first_unimplemented(&self) -> Option<&'static str> {
                $(if self.$extension != 0 {
                    return Some(stringify!($extension));
                })*
                None
            }
        }

        impl Default for ShBuiltInResources {
            /// ANGLE's defaults: the least that OpenGL ES allows, and no extension.
            fn default() -> Self {
                Self {
                    $($name: $default,)*
                    MaxVariableSizeInBytes: 2 << 30,
                    MaxPrivateVariableSizeInBytes: 1 << 20,
                    $($idle: $idle_default,)*
                    ..Self::empty()
                }
            }
        }
    };
}

resources! {
    implemented {
        MaxVertexAttribs = 8, MaxVertexUniformVectors = 128, MaxVaryingVectors = 8, MaxVertexTextureImageUnits = 0,
        MaxCombinedTextureImageUnits = 8, MaxTextureImageUnits = 8, MaxFragmentUniformVectors = 16, MaxDrawBuffers = 1,
        OES_standard_derivatives = 0, EXT_blend_func_extended = 0, EXT_draw_buffers = 0, EXT_frag_depth = 0,
        EXT_shader_texture_lod = 0, NV_shader_noperspective_interpolation = 0, OVR_multiview = 0, OVR_multiview2 = 0,
        ANGLE_multi_draw = 0, ANGLE_base_vertex_base_instance = 0, OES_shader_multisample_interpolation = 0,
        OES_sample_variables = 0, ANGLE_base_vertex_base_instance_shader_builtin = 0, FragmentPrecisionHigh = 0,
        MaxVertexOutputVectors = 16, MaxFragmentInputVectors = 15, MinProgramTexelOffset = -8,
        MaxProgramTexelOffset = 7, MaxDualSourceDrawBuffers = 0, MaxViewsOVR = 4, MaxExpressionComplexity = 256,
        MaxCallStackDepth = 256, MaxFunctionParameters = 1024, MaxSamples = 4,
    }
    refused {
        OES_EGL_image_external, OES_EGL_image_external_essl3, NV_EGL_stream_consumer_external, ARB_texture_rectangle,
        EXT_shader_framebuffer_fetch, EXT_shader_framebuffer_fetch_non_coherent, NV_shader_framebuffer_fetch,
        ARM_shader_framebuffer_fetch, EXT_multisampled_render_to_texture, EXT_multisampled_render_to_texture2,
        EXT_YUV_target, EXT_geometry_shader, OES_geometry_shader, OES_shader_io_blocks, EXT_shader_io_blocks,
        EXT_gpu_shader5, EXT_shader_non_constant_global_initializers, OES_texture_storage_multisample_2d_array,
        OES_texture_3D, ANGLE_shader_pixel_local_storage, ANGLE_texture_multisample, WEBGL_video_texture,
        APPLE_clip_distance, OES_texture_cube_map_array, EXT_texture_cube_map_array, EXT_shadow_samplers,
        OES_shader_image_atomic, EXT_tessellation_shader, OES_texture_buffer, EXT_texture_buffer,
        EXT_clip_cull_distance, EXT_primitive_bounding_box, OES_primitive_bounding_box, ANDROID_extension_pack_es31a,
        KHR_blend_equation_advanced, NV_draw_buffers,
    }
    idle {
        MaxFragmentUniformBlocks = 12, MaxVertexUniformBlocks = 12, MinProgramTextureGatherOffset = -8,
        MaxProgramTextureGatherOffset = 7, MaxImageUnits = 4, MaxVertexImageUniforms = 0, MaxFragmentImageUniforms = 0,
        MaxComputeImageUniforms = 4, MaxCombinedImageUniforms = 4, MaxUniformLocations = 1024,
        MaxCombinedShaderOutputResources = 4, MaxComputeUniformComponents = 512, MaxComputeTextureImageUnits = 16,
        MaxComputeAtomicCounters = 8, MaxComputeAtomicCounterBuffers = 1, MaxVertexAtomicCounters = 0,
        MaxFragmentAtomicCounters = 0, MaxCombinedAtomicCounters = 8, MaxAtomicCounterBindings = 1,
        MaxVertexAtomicCounterBuffers = 0, MaxFragmentAtomicCounterBuffers = 0, MaxCombinedAtomicCounterBuffers = 1,
        MaxAtomicCounterBufferSize = 32, MaxUniformBufferBindings = 32, MaxShaderStorageBufferBindings = 4,
        MaxComputeUniformBlocks = 12, MaxGeometryUniformComponents = 1024, MaxGeometryUniformBlocks = 12,
        MaxGeometryInputComponents = 64, MaxGeometryOutputComponents = 64, MaxGeometryOutputVertices = 256,
        MaxGeometryTotalOutputComponents = 1024, MaxGeometryTextureImageUnits = 16, MaxGeometryAtomicCounterBuffers = 0,
        MaxGeometryAtomicCounters = 0, MaxGeometryShaderStorageBlocks = 0, MaxGeometryShaderInvocations = 32,
        MaxGeometryImageUniforms = 0, MaxTessControlInputComponents = 64, MaxTessControlOutputComponents = 64,
        MaxTessControlTextureImageUnits = 16, MaxTessControlUniformComponents = 1024,
        MaxTessControlTotalOutputComponents = 2048, MaxTessControlImageUniforms = 0, MaxTessControlAtomicCounters = 0,
        MaxTessControlAtomicCounterBuffers = 0, MaxTessControlUniformBlocks = 12, MaxTessPatchComponents = 120,
        MaxPatchVertices = 32, MaxTessGenLevel = 64, MaxTessEvaluationInputComponents = 64,
        MaxTessEvaluationOutputComponents = 64, MaxTessEvaluationTextureImageUnits = 16,
        MaxTessEvaluationUniformComponents = 1024, MaxTessEvaluationImageUniforms = 0,
        MaxTessEvaluationAtomicCounters = 0, MaxTessEvaluationAtomicCounterBuffers = 0,
        MaxTessEvaluationUniformBlocks = 12, SubPixelBits = 8, MaxClipDistances = 8, MaxCullDistances = 8,
        MaxCombinedClipAndCullDistances = 8, MaxPixelLocalStoragePlanes = 0,
        MaxColorAttachmentsWithActivePixelLocalStorage = 0, MaxCombinedDrawBuffersAndPixelLocalStoragePlanes = 0,
    }
}
