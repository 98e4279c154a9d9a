//! What a browser knows before it sees a shader: the stage, the kind of context, its extensions and its limits.

mod extension;
mod limits;

pub use extension::{Extension, Extensions};
pub use limits::{Device, Limits};

/// The context in which a shader is validated.
///
/// ```
/// use essl::{Extensions, Options, Spec, Stage};
///
/// let options = Options { spec: Some(Spec::WebGl1), extensions: Extensions::NONE, ..Options::new(Stage::Vertex) };
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The stage that the shader is for.
    pub stage: Stage,
    /// The kind of context. With `None`, it is WebGL 2 for `#version 300 es` and otherwise WebGL 1.
    pub spec: Option<Spec>,
    /// The extensions that the context has enabled. Those that its WebGL version lacks have no effect.
    pub extensions: Extensions,
    /// What the graphics device can do.
    pub device: Device,
    /// Bounds on the size and depth of a shader.
    pub limits: Limits,
}

impl Options {
    /// A context with every extension and the default limits.
    pub const fn new(stage: Stage) -> Self {
        Self { stage, spec: None, extensions: Extensions::ALL, device: Device::DEFAULT, limits: Limits::DEFAULT }
    }
}

/// A stage of the graphics pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Runs for each vertex.
    Vertex,
    /// Runs for each pixel.
    Fragment,
}

impl Stage {
    /// `vertex` or `fragment`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
        }
    }
}

/// A version of WebGL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spec {
    /// Takes GLSL ES 1.00.
    WebGl1,
    /// Takes GLSL ES 1.00 and 3.00.
    WebGl2,
}

impl Spec {
    /// "Maximum GLSL Token Size" in both WebGL specifications.
    pub(crate) fn max_token_length(self) -> usize {
        match self {
            Self::WebGl1 => 256,
            Self::WebGl2 => 1024,
        }
    }
}

/// A version of GLSL ES.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Version {
    /// `#version 100`, the default.
    Es100,
    /// `#version 300 es`.
    Es300,
}

impl Version {
    pub(crate) const ALL: [Self; 2] = [Self::Es100, Self::Es300];

    /// The number in the `#version` line.
    pub fn number(self) -> u32 {
        match self {
            Self::Es100 => 100,
            Self::Es300 => 300,
        }
    }
}
