//! Shaders that were validated and translated while this crate was built.

/// `shaders/quad.vert` in GLSL 3.30.
pub const VERTEX: &str = include_str!(concat!(env!("OUT_DIR"), "/quad.vert"));
/// `shaders/quad.frag` in GLSL 3.30.
pub const FRAGMENT: &str = include_str!(concat!(env!("OUT_DIR"), "/quad.frag"));

#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;
