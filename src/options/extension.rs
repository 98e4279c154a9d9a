//! The WebGL extensions that change the shading language.

use super::{Spec, Version};
use crate::diagnostic::suggest::advice;
use std::str::FromStr;

macro_rules! extensions {
    ($($variant:ident = $webgl:literal, $glsl:literal, $context:pat,)*) => {
        /// A WebGL extension that changes the shading language.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Extension {
            $(#[doc = concat!("`", $webgl, "`")] $variant,)*
        }

        impl Extension {
            /// Every extension.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that a page passes to `getExtension`.
            pub const fn webgl_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $webgl,)*
                }
            }

            /// The name that a shader gives in `#extension`.
            pub const fn glsl_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $glsl,)*
                }
            }

            /// Whether shaders of `version` can have the extension under `spec`.
            pub(crate) fn exists_in(self, spec: Spec, version: Version) -> bool {
                match self {
                    $(Self::$variant => matches!((spec, version), $context),)*
                }
            }
        }
    };
}

extensions! {
    StandardDerivatives = "OES_standard_derivatives", "GL_OES_standard_derivatives", (Spec::WebGl1, Version::Es100),
    FragDepth = "EXT_frag_depth", "GL_EXT_frag_depth", (Spec::WebGl1, Version::Es100),
    ShaderTextureLod = "EXT_shader_texture_lod", "GL_EXT_shader_texture_lod", (Spec::WebGl1, Version::Es100),
    DrawBuffers = "WEBGL_draw_buffers", "GL_EXT_draw_buffers", (Spec::WebGl1, Version::Es100),
    MultiDraw = "WEBGL_multi_draw", "GL_ANGLE_multi_draw", (_, _),
    BlendFuncExtended = "WEBGL_blend_func_extended", "GL_EXT_blend_func_extended", (_, _),
    Multiview = "OVR_multiview2", "GL_OVR_multiview2", (_, Version::Es300),
    ClipCullDistance = "WEBGL_clip_cull_distance", "GL_ANGLE_clip_cull_distance", (_, Version::Es300),
    ConservativeDepth = "EXT_conservative_depth", "GL_EXT_conservative_depth", (_, Version::Es300),
    Noperspective =
        "NV_shader_noperspective_interpolation", "GL_NV_shader_noperspective_interpolation", (_, Version::Es300),
    SampleVariables = "OES_sample_variables", "GL_OES_sample_variables", (_, Version::Es300),
    MultisampleInterpolation =
        "OES_shader_multisample_interpolation", "GL_OES_shader_multisample_interpolation", (_, Version::Es300),
    BaseVertexBaseInstance =
        "WEBGL_multi_draw_instanced_base_vertex_base_instance", "GL_ANGLE_base_vertex_base_instance", (_, Version::Es300),
}

impl Extension {
    /// The extension with this WebGL name.
    pub fn from_webgl_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|extension| extension.webgl_name() == name)
    }

    /// The extension that `#extension name` means. Browsers know two of them under a second name.
    pub(crate) fn from_glsl_name(name: &str) -> Option<Self> {
        match name {
            "GL_OVR_multiview" => Some(Self::Multiview),
            "GL_ANGLE_base_vertex_base_instance_shader_builtin" => Some(Self::BaseVertexBaseInstance),
            _ => Self::ALL.iter().copied().find(|extension| extension.glsl_name() == name),
        }
    }
}

/// A set of extensions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Extensions(u32);

impl Extensions {
    /// The empty set.
    pub const NONE: Self = Self(0);
    /// Every extension.
    pub const ALL: Self = Self((1 << Extension::ALL.len()) - 1);

    /// Whether `extension` is in the set.
    pub fn contains(self, extension: Extension) -> bool {
        self.0 & (1 << extension as u32) != 0
    }

    /// The set with `extension` added.
    pub fn with(self, extension: Extension) -> Self {
        Self(self.0 | (1 << extension as u32))
    }

    /// The set with `extension` removed.
    pub fn without(self, extension: Extension) -> Self {
        Self(self.0 & !(1 << extension as u32))
    }

    /// The members of the set.
    pub fn iter(self) -> impl Iterator<Item = Extension> {
        Extension::ALL.iter().copied().filter(move |&extension| self.contains(extension))
    }
}

impl FromIterator<Extension> for Extensions {
    fn from_iter<I: IntoIterator<Item = Extension>>(extensions: I) -> Self {
        extensions.into_iter().fold(Self::NONE, Self::with)
    }
}

impl FromStr for Extensions {
    type Err = String;

    /// Reads `all`, `none`, or WebGL's names with commas between them.
    fn from_str(list: &str) -> Result<Self, String> {
        let find = |name: &str| {
            let advice = || advice(name, Extension::ALL.iter().map(|extension| extension.webgl_name()));
            Extension::from_webgl_name(name)
                .ok_or_else(|| format!("`{name}` is no extension that affects shaders: {}", advice()))
        };
        match list {
            "all" => Ok(Self::ALL),
            "none" | "" => Ok(Self::NONE),
            _ => list.split(',').map(str::trim).map(find).collect(),
        }
    }
}
