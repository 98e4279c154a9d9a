//! Built-in functions, generated from `grammar/builtins.txt`.

use super::keyword::keyword_type;
use super::{Availability, Precision, Type};
use crate::options::{Extension, Stage, Version};

include!(concat!(env!("OUT_DIR"), "/builtins.rs"));

struct Row(Builtin, &'static str, Class, &'static [Overload]);

/// How the result of a built-in function depends on its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// Each component comes from the same component of each argument.
    Componentwise,
    /// A component may come from any component of the arguments.
    Mixing,
    /// Compares its argument with that of the neighbouring pixels.
    Derivative,
    /// Evaluates an input at another place in the pixel.
    Interpolation,
    /// Reads texels, at a level of detail that comes from the derivative of the coordinate.
    ImplicitLookup,
    /// Reads texels, at a level of detail that the arguments give.
    ExplicitLookup,
    /// Takes a sampler, but reads no texel.
    TextureSize,
}

impl Builtin {
    pub(super) const COUNT: usize = ROWS.len();

    pub(super) const fn at(index: usize) -> Self {
        ROWS[index].0
    }

    /// Its name in GLSL ES.
    pub const fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// How its result depends on its arguments.
    pub fn class(self) -> Class {
        ROWS[self as usize].2
    }

    /// Whether the result depends on the arguments alone, so that constant arguments give a constant.
    pub fn is_math(self) -> bool {
        matches!(self.class(), Class::Componentwise | Class::Mixing)
    }

    /// Whether it reads texels.
    pub fn is_lookup(self) -> bool {
        matches!(self.class(), Class::ImplicitLookup | Class::ExplicitLookup)
    }

    /// Whether its first argument is a sampler.
    pub fn is_texture(self) -> bool {
        self.is_lookup() || self.class() == Class::TextureSize
    }

    /// The index of the argument that it compares with that of the neighbouring pixels, in a fragment shader.
    pub fn derived_argument(self) -> Option<usize> {
        match self.class() {
            Class::Derivative => Some(0),
            Class::ImplicitLookup => Some(1),
            _ => None,
        }
    }

    /// The index of its `out` parameter.
    pub fn output(self) -> Option<usize> {
        self.overloads()[0].output
    }

    pub(crate) fn overloads(self) -> &'static [Overload] {
        ROWS[self as usize].3
    }
}

#[derive(Debug)]
pub(crate) struct Overload {
    /// The [`signature_key`] of the parameters.
    pub key: u64,
    pub result: Type,
    pub parameters: &'static [Type],
    pub availability: Availability,
    /// The precision of the result, where it does not follow from the arguments.
    pub precision: Option<Precision>,
    /// The index of the `out` parameter.
    pub output: Option<usize>,
    /// The index of the texel offset.
    pub offset: Option<usize>,
}

impl Overload {
    const fn new(result: Type, parameters: &'static [Type], availability: Availability) -> Self {
        let (mut key, mut at) = (0, 0);
        while at < parameters.len() {
            key = signature_key(key, parameters[at]);
            at += 1;
        }
        Self { key, result, parameters, availability, precision: None, output: None, offset: None }
    }

    const fn precision(self, precision: Precision) -> Self {
        Self { precision: Some(precision), ..self }
    }

    const fn output(self, index: usize) -> Self {
        Self { output: Some(index), ..self }
    }

    const fn offset(self, index: usize) -> Self {
        Self { offset: Some(index), ..self }
    }
}

/// Appends a type to a list of them that is packed a byte each, so that one comparison tries an overload.
/// No built-in has eight parameters, so a list that overflows matches none.
pub(crate) const fn signature_key(key: u64, next: Type) -> u64 {
    let code = match next {
        Type::Basic(shape) => 16 * shape.scalar as u8 + 4 * shape.columns + shape.rows,
        Type::Sampler(sampler) => 128 + sampler.index() as u8,
        Type::Error | Type::Void | Type::Struct(_) | Type::Array(_) => u8::MAX,
    };
    key << 8 | code as u64
}
