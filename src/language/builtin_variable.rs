//! Built-in variables and constants (chapter 7 of the specifications, and the extensions).

use super::Precision::{High, Low, Medium};
use super::keyword::keyword_type;
use super::{Availability, Precision, Type};
use crate::options::Extension::{
    BaseVertexBaseInstance, BlendFuncExtended, ClipCullDistance, FragDepth, MultiDraw, Multiview, SampleVariables,
};
use crate::options::{Device, Stage, Version};
use Access::{Constant, Input, Output, Uniform, Varying};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Access {
    Constant(fn(&Device) -> i32),
    Uniform,
    Input,
    Output,
    /// An output of the vertex stage and an input of the fragment stage.
    Varying,
}

#[derive(Debug)]
pub(crate) struct VariableRow {
    pub name: &'static str,
    pub access: Access,
    /// In GLSL ES 3.00. See [`BuiltinVariable::precision`].
    precision: Precision,
    /// `gl_DepthRange` is a struct of fields of this type.
    pub element: Type,
    pub length: Option<fn(&Device) -> i32>,
    pub availability: Availability,
}

const fn row(name: &'static str, access: Access, precision: Precision, ty: &str, only: Availability) -> VariableRow {
    VariableRow { name, access, precision, element: keyword_type(ty), length: None, availability: only }
}

const fn constant(name: &'static str, value: fn(&Device) -> i32, only: Availability) -> VariableRow {
    row(name, Constant(value), Medium, "int", only)
}

impl VariableRow {
    const fn array(self, length: fn(&Device) -> i32) -> Self {
        Self { length: Some(length), ..self }
    }
}

const ANY: Availability = Availability::ALWAYS;
const VERTEX: Availability = ANY.stage(Stage::Vertex);
const FRAGMENT: Availability = ANY.stage(Stage::Fragment);
const ES100: Availability = ANY.version(Version::Es100);
const ES300: Availability = ANY.version(Version::Es300);
const VERTEX_300: Availability = VERTEX.version(Version::Es300);
const FRAGMENT_100: Availability = FRAGMENT.version(Version::Es100);
const FRAGMENT_300: Availability = FRAGMENT.version(Version::Es300);
const BLENDING: Availability = FRAGMENT_100.extension(BlendFuncExtended);
const CLIPPING: Availability = ES300.extension(ClipCullDistance);
const SAMPLING: Availability = FRAGMENT_300.extension(SampleVariables);

fn mask_words(device: &Device) -> i32 {
    device.max_samples.saturating_add(31) / 32
}

macro_rules! variables {
    ($($variant:ident = $row:expr,)*) => {
        /// A built-in variable or constant. Each is named as in GLSL ES, without `gl_`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        #[non_exhaustive]
        pub enum BuiltinVariable {
            $($variant,)*
        }

        impl BuiltinVariable {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];
        }

        static ROWS: [VariableRow; BuiltinVariable::ALL.len()] = [$($row),*];
    };
}

variables! {
    Position = row("gl_Position", Output, High, "vec4", VERTEX),
    PointSize = row("gl_PointSize", Output, High, "float", VERTEX),
    VertexId = row("gl_VertexID", Input, High, "int", VERTEX_300),
    InstanceId = row("gl_InstanceID", Input, High, "int", VERTEX_300),
    DrawId = row("gl_DrawID", Uniform, High, "int", VERTEX.extension(MultiDraw)),
    BaseVertex = row("gl_BaseVertex", Uniform, High, "int", VERTEX_300.extension(BaseVertexBaseInstance)),
    BaseInstance = row("gl_BaseInstance", Uniform, High, "int", VERTEX_300.extension(BaseVertexBaseInstance)),
    ViewId = row("gl_ViewID_OVR", Input, High, "uint", ES300.extension(Multiview)),
    ClipDistance = row("gl_ClipDistance", Varying, High, "float", CLIPPING).array(|d| d.max_clip_distances),
    CullDistance = row("gl_CullDistance", Varying, High, "float", CLIPPING).array(|d| d.max_cull_distances),
    FragCoord = row("gl_FragCoord", Input, High, "vec4", FRAGMENT),
    FrontFacing = row("gl_FrontFacing", Input, Low, "bool", FRAGMENT),
    PointCoord = row("gl_PointCoord", Input, Medium, "vec2", FRAGMENT),
    FragColor = row("gl_FragColor", Output, Medium, "vec4", FRAGMENT_100),
    FragData = row("gl_FragData", Output, Medium, "vec4", FRAGMENT_100).array(|d| d.max_draw_buffers),
    FragDepth = row("gl_FragDepth", Output, High, "float", FRAGMENT_300),
    FragDepthExt = row("gl_FragDepthEXT", Output, High, "float", FRAGMENT_100.extension(FragDepth)),
    SecondaryFragColor = row("gl_SecondaryFragColorEXT", Output, Medium, "vec4", BLENDING),
    SecondaryFragData =
        row("gl_SecondaryFragDataEXT", Output, Medium, "vec4", BLENDING).array(|d| d.max_dual_source_draw_buffers),
    SampleId = row("gl_SampleID", Input, Low, "int", SAMPLING),
    SamplePosition = row("gl_SamplePosition", Input, Medium, "vec2", SAMPLING),
    SampleMaskIn = row("gl_SampleMaskIn", Input, High, "int", SAMPLING).array(mask_words),
    SampleMask = row("gl_SampleMask", Output, High, "int", SAMPLING).array(mask_words),
    NumSamples = row("gl_NumSamples", Uniform, Low, "int", ES300.extension(SampleVariables)),
    DepthRange = row("gl_DepthRange", Uniform, High, "float", ANY),
    MaxVertexAttribs = constant("gl_MaxVertexAttribs", |d| d.max_vertex_attribs, ANY),
    MaxVertexUniformVectors = constant("gl_MaxVertexUniformVectors", |d| d.max_vertex_uniform_vectors, ANY),
    MaxFragmentUniformVectors = constant("gl_MaxFragmentUniformVectors", |d| d.max_fragment_uniform_vectors, ANY),
    MaxVaryingVectors = constant("gl_MaxVaryingVectors", |d| d.max_varying_vectors, ES100),
    MaxVertexOutputVectors = constant("gl_MaxVertexOutputVectors", |d| d.max_vertex_output_components / 4, ES300),
    MaxFragmentInputVectors = constant("gl_MaxFragmentInputVectors", |d| d.max_fragment_input_components / 4, ES300),
    MaxVertexTextureImageUnits = constant("gl_MaxVertexTextureImageUnits", |d| d.max_vertex_texture_image_units, ANY),
    MaxTextureImageUnits = constant("gl_MaxTextureImageUnits", |d| d.max_texture_image_units, ANY),
    MaxCombinedTextureImageUnits =
        constant("gl_MaxCombinedTextureImageUnits", |d| d.max_combined_texture_image_units, ANY),
    MaxDrawBuffers = constant("gl_MaxDrawBuffers", |d| d.max_draw_buffers, ANY),
    MaxDualSourceDrawBuffers =
        constant("gl_MaxDualSourceDrawBuffersEXT", |d| d.max_dual_source_draw_buffers, ANY.extension(BlendFuncExtended)),
    MinProgramTexelOffset = constant("gl_MinProgramTexelOffset", |d| d.min_program_texel_offset, ES300),
    MaxProgramTexelOffset = constant("gl_MaxProgramTexelOffset", |d| d.max_program_texel_offset, ES300),
    MaxSamples = constant("gl_MaxSamples", |d| d.max_samples, ES300.extension(SampleVariables)),
    MaxClipDistances = constant("gl_MaxClipDistances", |d| d.max_clip_distances, CLIPPING),
    MaxCullDistances = constant("gl_MaxCullDistances", |d| d.max_cull_distances, CLIPPING),
    MaxCombinedClipAndCullDistances =
        constant("gl_MaxCombinedClipAndCullDistances", |d| d.max_combined_clip_and_cull_distances, CLIPPING),
}

impl BuiltinVariable {
    /// Its name in GLSL ES.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    pub(crate) const fn row(self) -> &'static VariableRow {
        &ROWS[self as usize]
    }

    pub(crate) fn precision(self, version: Version) -> Option<Precision> {
        match self {
            Self::FrontFacing | Self::DepthRange => None,
            Self::PointSize | Self::FragCoord if version == Version::Es100 => Some(Medium),
            _ => Some(self.row().precision),
        }
    }
}
