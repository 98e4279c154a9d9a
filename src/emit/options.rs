//! What an embedder chooses about a translation: the dialect, the rewrites and the names.

use super::Naming;
use crate::optimize::Optimization;

/// How to translate.
///
/// ```
/// use essl::{Target, TranslateOptions};
///
/// let mut options = TranslateOptions::new(Target::Glsl410);
/// options.workarounds.unfold_short_circuit = true;
/// ```
#[derive(Clone, Debug, Default)]
pub struct TranslateOptions {
    /// The dialect to write.
    pub target: Target,
    /// The rewrites that keep a shader within its own data. All are on by default.
    pub hardening: Hardening,
    /// The rewrites that avoid the faults of some drivers. All are off by default.
    pub workarounds: Workarounds,
    /// The rewrites that give the driver less to do. All are off by default.
    pub optimization: Optimization,
    /// How names are mapped for a driver.
    pub naming: Naming,
}

impl TranslateOptions {
    /// The defaults for a target.
    pub fn new(target: Target) -> Self {
        Self { target, ..Self::default() }
    }
}

macro_rules! targets {
    ($($variant:ident $version:literal,)*) => {
        /// A dialect to translate to.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Target {
            /// GLSL ES of the shader's own version, for a GLES driver.
            #[default]
            Essl,
            /// Valid WebGL with the same interface, for another WebGL context.
            WebGl,
            $(#[doc = concat!("`#version ", $version, "`, for a desktop driver.")] $variant,)*
        }

        impl Target {
            /// Every target.
            pub const ALL: &[Self] = &[Self::Essl, Self::WebGl, $(Self::$variant),*];

            /// The name that `--target` takes.
            pub fn name(self) -> &'static str {
                match self {
                    Self::Essl => "essl",
                    Self::WebGl => "webgl",
                    $(Self::$variant => concat!("glsl", $version),)*
                }
            }

            /// The version of desktop GLSL, if it is one.
            pub fn desktop_version(self) -> Option<u32> {
                match self {
                    Self::Essl | Self::WebGl => None,
                    $(Self::$variant => Some($version),)*
                }
            }
        }
    };
}

targets! {
    Glsl120 120, Glsl130 130, Glsl140 140, Glsl150 150, Glsl330 330,
    Glsl400 400, Glsl410 410, Glsl420 420, Glsl430 430, Glsl440 440, Glsl450 450,
}

impl Target {
    /// Whether it is desktop GLSL of a version before this one.
    pub(crate) fn is_before(self, version: u32) -> bool {
        self.desktop_version().is_some_and(|own| own < version)
    }
}

macro_rules! switches {
    ($(#[$meta:meta])* $name:ident = $default:ident { $($(#[$doc:meta])* $field:ident,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: bool,)*
        }

        impl $name {
            /// Every switch on.
            pub const ALL: Self = Self { $($field: true,)* };
            /// Every switch off.
            pub const NONE: Self = Self { $($field: false,)* };

            /// Every switch, with the name of its field.
            pub fn entries(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
                [$((stringify!($field), &mut self.$field),)*].into_iter()
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::$default
            }
        }
    };
}

switches! {
    /// The rewrites that WebGL needs of an engine. Functions that `main` cannot reach are always dropped.
    Hardening = ALL {
        /// Keeps every dynamic index within its array, vector or matrix.
        clamp_indices,
        /// Zeroes locals, globals and `out` parameters, and the result of a function that ends without `return`.
        zero_variables,
        /// Zeroes varyings, colours and the other outputs, except `gl_Position`.
        zero_outputs,
        /// Zeroes `gl_Position`.
        zero_position,
        /// Makes `texelFetch` give zero outside the texture.
        guard_texel_fetch,
        /// Moves the initialisers of globals that are not constant into `main`.
        defer_global_initializers,
        /// Copies `gl_FragColor` to every draw buffer, in a shader that enables `GL_EXT_draw_buffers`.
        broadcast_frag_color,
        /// Makes uniforms of `gl_DrawID`, `gl_BaseVertex` and `gl_BaseInstance`, for the engine to set.
        emulate_draw_parameters,
    }
}

switches! {
    /// The rewrites that avoid the faults of some drivers.
    Workarounds = NONE {
        /// Computes `abs` of integers without the driver's function.
        emulate_abs_int,
        /// Computes `isnan` without the driver's function.
        emulate_isnan,
        /// Computes `atan(y, x)` without the driver's function.
        emulate_atan2,
        /// Writes `&&` and `||` as `?:`.
        unfold_short_circuit,
        /// Adds `&& true` to the condition of `for` and `while`, unless the output is GLSL ES 1.00, which forbids it.
        add_and_true_to_loop_condition,
        /// Writes `texelFetchOffset` as `texelFetch`.
        rewrite_texel_fetch_offset,
        /// Gives a generated name to every struct that is no part of the interface.
        regenerate_struct_names,
        /// Drops `invariant` and `centroid` from GLSL ES 3.00.
        remove_invariant_and_centroid,
        /// Sets `gl_PointSize` to zero first, even in a vertex shader that never mentions it.
        init_point_size,
        /// Clamps indices as floats in GLSL ES 3.00 too.
        clamp_indices_as_floats,
    }
}
