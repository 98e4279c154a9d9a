//! Keywords and reserved words, and what each means in each version (section 3.7 or 3.8 of the specifications).

use super::{Dimension, Precision, Sampler, ScalarType, Type, same_text};
use crate::options::Extension;
use Dimension::{Cube, Flat, Layers, Volume};
use ScalarType::{Bool, Float, Int, Uint};

/// A keyword with a place of its own in the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Break,
    Case,
    Continue,
    Default,
    Discard,
    Do,
    Else,
    For,
    If,
    Layout,
    Precision,
    Return,
    Struct,
    Switch,
    While,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Invariant,
    Smooth,
    Flat,
    Noperspective,
    Centroid,
    Sample,
    Const,
    Uniform,
    Attribute,
    Varying,
    In,
    Out,
    Inout,
    Precision(Precision),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Name,
    Reserved,
    Keyword(Keyword),
    Qualifier(Qualifier),
    /// A qualifier while the extension is enabled, and otherwise reserved.
    ExtensionQualifier(Qualifier, Extension),
    Type(Type),
    Bool(bool),
}

pub struct Word {
    pub text: &'static str,
    /// Indexed by version.
    pub meaning: [Meaning; 2],
}

const fn always(text: &'static str, meaning: Meaning) -> Word {
    Word { text, meaning: [meaning, meaning] }
}

const fn since_300(text: &'static str, meaning: Meaning) -> Word {
    Word { text, meaning: [Meaning::Name, meaning] }
}

const fn reserved_until_300(text: &'static str, meaning: Meaning) -> Word {
    Word { text, meaning: [Meaning::Reserved, meaning] }
}

const fn reserved_since_300(text: &'static str, meaning: Meaning) -> Word {
    Word { text, meaning: [meaning, Meaning::Reserved] }
}

const fn vector(scalar: ScalarType, size: u8) -> Meaning {
    Meaning::Type(Type::vector(scalar, size))
}

const fn matrix(columns: u8, rows: u8) -> Meaning {
    Meaning::Type(Type::matrix(columns, rows))
}

const fn sampler(texel: ScalarType, dimension: Dimension) -> Meaning {
    Meaning::Type(Type::Sampler(Sampler { texel, dimension, shadow: false }))
}

const fn shadow(dimension: Dimension) -> Meaning {
    Meaning::Type(Type::Sampler(Sampler { texel: Float, dimension, shadow: true }))
}

const KEYWORDS: &[Word] = &[
    always("void", Meaning::Type(Type::Void)),
    always("float", vector(Float, 1)),
    always("vec2", vector(Float, 2)),
    always("vec3", vector(Float, 3)),
    always("vec4", vector(Float, 4)),
    always("int", vector(Int, 1)),
    always("ivec2", vector(Int, 2)),
    always("ivec3", vector(Int, 3)),
    always("ivec4", vector(Int, 4)),
    always("bool", vector(Bool, 1)),
    always("bvec2", vector(Bool, 2)),
    always("bvec3", vector(Bool, 3)),
    always("bvec4", vector(Bool, 4)),
    since_300("uint", vector(Uint, 1)),
    since_300("uvec2", vector(Uint, 2)),
    since_300("uvec3", vector(Uint, 3)),
    since_300("uvec4", vector(Uint, 4)),
    always("mat2", matrix(2, 2)),
    always("mat3", matrix(3, 3)),
    always("mat4", matrix(4, 4)),
    since_300("mat2x2", matrix(2, 2)),
    since_300("mat2x3", matrix(2, 3)),
    since_300("mat2x4", matrix(2, 4)),
    since_300("mat3x2", matrix(3, 2)),
    since_300("mat3x3", matrix(3, 3)),
    since_300("mat3x4", matrix(3, 4)),
    since_300("mat4x2", matrix(4, 2)),
    since_300("mat4x3", matrix(4, 3)),
    since_300("mat4x4", matrix(4, 4)),
    always("sampler2D", sampler(Float, Flat)),
    always("samplerCube", sampler(Float, Cube)),
    reserved_until_300("sampler3D", sampler(Float, Volume)),
    since_300("sampler2DArray", sampler(Float, Layers)),
    since_300("isampler2D", sampler(Int, Flat)),
    since_300("isampler3D", sampler(Int, Volume)),
    since_300("isamplerCube", sampler(Int, Cube)),
    since_300("isampler2DArray", sampler(Int, Layers)),
    since_300("usampler2D", sampler(Uint, Flat)),
    since_300("usampler3D", sampler(Uint, Volume)),
    since_300("usamplerCube", sampler(Uint, Cube)),
    since_300("usampler2DArray", sampler(Uint, Layers)),
    reserved_until_300("sampler2DShadow", shadow(Flat)),
    since_300("samplerCubeShadow", shadow(Cube)),
    since_300("sampler2DArrayShadow", shadow(Layers)),
    always("true", Meaning::Bool(true)),
    always("false", Meaning::Bool(false)),
    always("break", Meaning::Keyword(Keyword::Break)),
    since_300("case", Meaning::Keyword(Keyword::Case)),
    always("continue", Meaning::Keyword(Keyword::Continue)),
    reserved_until_300("default", Meaning::Keyword(Keyword::Default)),
    always("discard", Meaning::Keyword(Keyword::Discard)),
    always("do", Meaning::Keyword(Keyword::Do)),
    always("else", Meaning::Keyword(Keyword::Else)),
    always("for", Meaning::Keyword(Keyword::For)),
    always("if", Meaning::Keyword(Keyword::If)),
    since_300("layout", Meaning::Keyword(Keyword::Layout)),
    always("precision", Meaning::Keyword(Keyword::Precision)),
    always("return", Meaning::Keyword(Keyword::Return)),
    always("struct", Meaning::Keyword(Keyword::Struct)),
    reserved_until_300("switch", Meaning::Keyword(Keyword::Switch)),
    always("while", Meaning::Keyword(Keyword::While)),
    always("invariant", Meaning::Qualifier(Qualifier::Invariant)),
    since_300("smooth", Meaning::Qualifier(Qualifier::Smooth)),
    reserved_until_300("flat", Meaning::Qualifier(Qualifier::Flat)),
    since_300("noperspective", Meaning::ExtensionQualifier(Qualifier::Noperspective, Extension::Noperspective)),
    since_300("centroid", Meaning::Qualifier(Qualifier::Centroid)),
    since_300("sample", Meaning::ExtensionQualifier(Qualifier::Sample, Extension::MultisampleInterpolation)),
    always("const", Meaning::Qualifier(Qualifier::Const)),
    always("uniform", Meaning::Qualifier(Qualifier::Uniform)),
    reserved_since_300("attribute", Meaning::Qualifier(Qualifier::Attribute)),
    reserved_since_300("varying", Meaning::Qualifier(Qualifier::Varying)),
    always("in", Meaning::Qualifier(Qualifier::In)),
    always("out", Meaning::Qualifier(Qualifier::Out)),
    always("inout", Meaning::Qualifier(Qualifier::Inout)),
    always("lowp", Meaning::Qualifier(Qualifier::Precision(Precision::Low))),
    always("mediump", Meaning::Qualifier(Qualifier::Precision(Precision::Medium))),
    always("highp", Meaning::Qualifier(Qualifier::Precision(Precision::High))),
    reserved_until_300("packed", Meaning::Name),
];

#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "asm", "cast", "class", "double", "dvec2", "dvec3", "dvec4", "enum", "extern", "external", "fixed", "fvec2",
    "fvec3", "fvec4", "goto", "half", "hvec2", "hvec3", "hvec4", "image1DArrayShadow", "image1DShadow",
    "image2DArrayShadow", "image2DShadow", "inline", "input", "interface", "long", "namespace", "noinline", "output",
    "public", "sampler1D", "sampler1DShadow", "sampler2DRect", "sampler2DRectShadow", "sampler3DRect",
    "samplerExternalOES", "short", "sizeof", "static", "superp", "template", "this", "typedef", "union", "unsigned",
    "using", "volatile",
];

#[rustfmt::skip]
const RESERVED_SINCE_300: &[&str] = &[
    "active", "atomic_uint", "coherent", "common", "filter", "iimage1D", "iimage1DArray", "iimage2D", "iimage2DArray",
    "iimage3D", "iimageBuffer", "iimageCube", "image1D", "image1DArray", "image2D", "image2DArray", "image3D",
    "imageBuffer", "imageCube", "isampler1D", "isampler1DArray", "isampler2DMS", "isampler2DMSArray", "isampler2DRect",
    "isamplerBuffer", "partition", "patch", "readonly", "resource", "restrict", "sampler1DArray",
    "sampler1DArrayShadow", "sampler2DMS", "sampler2DMSArray", "samplerBuffer", "subroutine", "uimage1D",
    "uimage1DArray", "uimage2D", "uimage2DArray", "uimage3D", "uimageBuffer", "uimageCube", "usampler1D",
    "usampler1DArray", "usampler2DMS", "usampler2DMSArray", "usampler2DRect", "usamplerBuffer", "writeonly",
];

pub const WORD_COUNT: usize = KEYWORDS.len() + RESERVED.len() + RESERVED_SINCE_300.len();

/// Every word that is not a name in some version. A word's index is that of its [`Name`](super::Name).
pub static WORDS: [Word; WORD_COUNT] = {
    let mut words = [const { always("", Meaning::Name) }; WORD_COUNT];
    let mut at = 0;
    while at < WORD_COUNT {
        words[at] = match at.checked_sub(KEYWORDS.len()) {
            None => Word { ..KEYWORDS[at] },
            Some(rest) if rest < RESERVED.len() => always(RESERVED[rest], Meaning::Reserved),
            Some(rest) => since_300(RESERVED_SINCE_300[rest - RESERVED.len()], Meaning::Reserved),
        };
        at += 1;
    }
    words
};

/// The type that a keyword names, for tables that are built at compile time.
pub const fn keyword_type(text: &str) -> Type {
    let mut at = 0;
    while !same_text(KEYWORDS[at].text, text) {
        at += 1;
    }
    let Meaning::Type(ty) = KEYWORDS[at].meaning[1] else { panic!("not a type") };
    ty
}
