//! The limits of the device, and those that bound the work of validation.

macro_rules! settings {
    ($(#[$meta:meta])* $name:ident($ty:ty) { $($(#[$doc:meta])* $field:ident $(as $key:literal)? = $default:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* $(#[doc = concat!("`", $key, "`")])? pub $field: $ty,)*
        }

        impl $name {
            /// The values that apply unless they are changed.
            pub const DEFAULT: Self = Self { $($field: $default,)* };

            /// Every value, with the name that messages and `--limits` use for it.
            pub fn entries(&mut self) -> impl Iterator<Item = (&'static str, &mut $ty)> {
                [$(([$($key,)? stringify!($field)][0], &mut self.$field),)*].into_iter()
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::DEFAULT
            }
        }
    };
}

settings! {
    /// What `getParameter` reports. The defaults are those of Chromium on SwiftShader.
    Device(i32) {
        max_vertex_attribs as "MAX_VERTEX_ATTRIBS" = 16,
        max_vertex_uniform_vectors as "MAX_VERTEX_UNIFORM_VECTORS" = 4096,
        max_fragment_uniform_vectors as "MAX_FRAGMENT_UNIFORM_VECTORS" = 4096,
        max_varying_vectors as "MAX_VARYING_VECTORS" = 31,
        max_vertex_output_components as "MAX_VERTEX_OUTPUT_COMPONENTS" = 128,
        max_fragment_input_components as "MAX_FRAGMENT_INPUT_COMPONENTS" = 128,
        max_vertex_texture_image_units as "MAX_VERTEX_TEXTURE_IMAGE_UNITS" = 32,
        max_texture_image_units as "MAX_TEXTURE_IMAGE_UNITS" = 32,
        max_combined_texture_image_units as "MAX_COMBINED_TEXTURE_IMAGE_UNITS" = 64,
        max_draw_buffers as "MAX_DRAW_BUFFERS" = 8,
        max_dual_source_draw_buffers as "MAX_DUAL_SOURCE_DRAW_BUFFERS_WEBGL" = 1,
        min_program_texel_offset as "MIN_PROGRAM_TEXEL_OFFSET" = -8,
        max_program_texel_offset as "MAX_PROGRAM_TEXEL_OFFSET" = 7,
        max_vertex_uniform_blocks as "MAX_VERTEX_UNIFORM_BLOCKS" = 14,
        max_fragment_uniform_blocks as "MAX_FRAGMENT_UNIFORM_BLOCKS" = 14,
        max_combined_uniform_blocks as "MAX_COMBINED_UNIFORM_BLOCKS" = 60,
        max_uniform_block_size as "MAX_UNIFORM_BLOCK_SIZE" = 65536,
        max_samples as "MAX_SAMPLES" = 4,
        max_views as "MAX_VIEWS_OVR" = 4,
        max_clip_distances as "MAX_CLIP_DISTANCES_WEBGL" = 8,
        max_cull_distances as "MAX_CULL_DISTANCES_WEBGL" = 8,
        max_combined_clip_and_cull_distances as "MAX_COMBINED_CLIP_AND_CULL_DISTANCES_WEBGL" = 16,
        /// 0 if fragment shaders in GLSL ES 1.00 have no `highp`.
        fragment_precision_high as "FRAGMENT_PRECISION_HIGH" = 1,
    }
}

settings! {
    /// Bounds on the size and depth of a shader. Where Chromium has a bound, the default is Chromium's.
    Limits(u32) {
        /// Bytes of source text.
        source_bytes = 64 << 20,
        /// Includes nested in one another.
        include_depth = 200,
        /// Bytes of all the files that one shader includes, each as often as it is included.
        included_bytes = 64 << 20,
        /// Variants of one shader that a project's configuration asks for.
        variants = 1024,
        /// Brackets or expressions nested in one another, in a script that holds shaders.
        script_depth = 400,
        /// Errors reported for one shader, and likewise warnings.
        diagnostics = 100,
        /// Macro calls nested in one another's arguments.
        macro_depth = 1000,
        /// Tokens that the open macro expansions hold at one time.
        open_macro_tokens = 10_000,
        /// Tokens that all macro expansions together may read and write.
        macro_tokens = 4 << 20,
        /// Brackets of any kind nested in one another.
        bracket_depth = 10_000,
        /// Statements nested in one another. Later passes recurse this deep.
        statement_depth = 256,
        /// The depth of the tree from its root to any operand, after constants are folded. Later passes recurse
        /// this deep.
        expression_depth = 256,
        /// Functions in one chain of calls.
        call_depth = 256,
        /// Parameters of one function.
        function_parameters = 255,
        /// Structs nested in one another.
        struct_depth = 4,
        /// Fields of one struct or block.
        struct_fields = 16_383,
        /// Bytes of any one variable.
        variable_bytes = (2 << 30) - 1,
        /// Bytes of one variable that is neither a uniform, an attribute nor a fragment output.
        private_variable_bytes = (64 << 10) - 1,
        /// Bytes of all such variables, and of all constructed values, together.
        private_bytes = 16 << 20,
        /// Variables that reflection lists for one shader, once its structs and arrays of structs are taken apart.
        reflected_variables = 1 << 18,
    }
}
