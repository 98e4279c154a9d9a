//! WebGL's rules across the two stages, and what the page can then ask about the program.
//!
//! Where the specifications leave room, the verdict is Chromium's.
//!
//! ```
//! use essl::reflect::Interface;
//! use essl::{Device, Options, Rule, Stage};
//!
//! let reflect = |stage, source| Interface::new(essl::validate(source, &Options::new(stage)).valid().unwrap());
//! let vertex = reflect(Stage::Vertex, "varying vec3 tint; void main() { tint = vec3(1); }");
//! let fragment = reflect(Stage::Fragment, "varying lowp vec4 tint; void main() { gl_FragColor = tint; }");
//! let program = essl::link::link(&vertex, &fragment, &Device::DEFAULT);
//! assert!(!program.links());
//! assert_eq!(program.errors[0].diagnostic.rule, Rule::LinkVaryingMismatch);
//! ```

mod attributes;
mod blocks;
mod compare;
mod uniforms;
mod varyings;

use crate::diagnostic::{Diagnostic, Label, Rule};
use crate::options::{Device, Limits, Stage};
use crate::reflect::{Interface, Leaf};
use crate::source::Span;
use compare::Comparer;

/// The outcome of [`link`]. The lists of a program that does not link are empty, and the device's limits bound those
/// of one that does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program {
    /// Every independent error, up to the default of the limit `diagnostics`.
    pub errors: Vec<Error>,
    /// The active attributes.
    pub attributes: Vec<Attribute>,
    /// The uniforms that are active in either stage, and then the members of every block.
    pub uniforms: Vec<Uniform>,
    /// The blocks, with one entry for each element of an array.
    pub blocks: Vec<Block>,
}

impl Program {
    /// Whether a browser links the program.
    pub fn links(&self) -> bool {
        self.errors.is_empty()
    }
}

/// Why two shaders do not link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The shader that the diagnostic points into.
    pub stage: Stage,
    /// What is wrong.
    pub diagnostic: Diagnostic,
    /// The declaration that this one conflicts with, and the shader that it is in.
    pub other: Option<(Stage, Label)>,
}

/// An answer of `getActiveAttrib`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// Its name and type.
    pub leaf: Leaf,
    /// Its own location, or else the first that was free. A built-in has none.
    pub location: Option<u32>,
}

/// An answer of `getActiveUniform`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// Its name, type and layout.
    pub leaf: Leaf,
    /// Its block, as an index into [`Program::blocks`]. For an array of blocks it is the first element.
    pub block: Option<usize>,
}

/// One binding of a uniform block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Its name, such as `Lights` or `Lights[1]`.
    pub name: String,
    /// The end of its last member, in bytes. It is not rounded up to 16.
    pub size: u64,
}

/// Links two shaders as a browser's `linkProgram` does.
pub fn link(vertex: &Interface, fragment: &Interface, device: &Device) -> Program {
    let mut linker = Linker { vertex, fragment, device, errors: Errors::default(), comparer: Comparer::default() };
    if !linker.check_pair() {
        return linker.errors.into();
    }
    let attributes = linker.place_attributes();
    linker.check_varyings();
    linker.check_uniforms();
    linker.check_blocks();
    if !linker.errors.0.is_empty() {
        return linker.errors.into();
    }
    let mut uniforms = linker.active_uniforms();
    let blocks = linker.list_blocks(&mut uniforms);
    Program { errors: Vec::new(), attributes, uniforms, blocks }
}

struct Linker<'a> {
    vertex: &'a Interface,
    fragment: &'a Interface,
    device: &'a Device,
    errors: Errors,
    comparer: Comparer,
}

/// A limit of the device, with its name in `getParameter`.
type Limit = (i32, &'static str);

impl Linker<'_> {
    /// Says whether the other rules make sense for these two.
    fn check_pair(&mut self) -> bool {
        for (stage, shader) in [(Stage::Vertex, self.vertex), (Stage::Fragment, self.fragment)] {
            if shader.stage != stage {
                let message = format!("expected a {} shader, found a {} shader", stage.name(), shader.stage.name());
                self.errors.add(stage, Rule::WrongStage, Span::default(), message);
            }
        }
        let [vertex, fragment] = [self.vertex, self.fragment].map(|shader| shader.version.number() / 100);
        if vertex != fragment {
            let message = format!("this shader is in GLSL ES {fragment}.00, but the vertex shader is in {vertex}.00");
            self.errors
                .add(Stage::Fragment, Rule::LinkVersion, Span::default(), message)
                .conflicts_with(Stage::Vertex, Span::default(), format!("this is GLSL ES {vertex}.00"))
                .help("start both with `#version 300 es`, or neither");
        }
        self.errors.0.is_empty()
    }

    /// Adds up what some declarations take of a resource, and blames the largest if that is too much.
    fn check_total<'b>(
        &mut self,
        rule: Rule,
        (limit, limit_name): Limit,
        resource: &str,
        uses: impl Iterator<Item = (Stage, &'b str, Span, u64)> + Clone,
    ) {
        let total = uses.clone().fold(0, |sum: u64, (.., amount)| sum.saturating_add(amount));
        if total > limit.max(0) as u64
            && let Some((stage, name, span, amount)) = uses.max_by_key(|&(.., amount)| amount)
        {
            let message = format!("too many {resource}: {total} are needed, and `{limit_name}` is {limit}");
            self.errors.add(stage, rule, span, message).help(format!("`{name}` takes {amount}, and none takes more"));
        }
    }
}

#[derive(Default)]
struct Errors(Vec<Error>);

impl Errors {
    const CAP: usize = Limits::DEFAULT.diagnostics as usize;

    fn add(&mut self, stage: Stage, rule: Rule, span: Span, message: String) -> &mut Error {
        // Past the cap, one spare entry takes the labels of each dropped error in turn.
        self.0.truncate(Self::CAP);
        let index = self.0.len();
        self.0.push(Error { stage, diagnostic: Diagnostic::new(rule, span, message), other: None });
        &mut self.0[index]
    }

    /// Whether further errors would be dropped, so that looking for them is wasted work.
    fn is_full(&self) -> bool {
        self.0.len() > Self::CAP
    }
}

impl From<Errors> for Program {
    fn from(Errors(mut errors): Errors) -> Self {
        if let Some(spare) = errors.get_mut(Errors::CAP) {
            let message = format!("stopped after {} errors", Errors::CAP);
            (spare.diagnostic, spare.other) =
                (Diagnostic::new(Rule::LimitExceeded, spare.diagnostic.span, message), None);
        }
        Self { errors, ..Self::default() }
    }
}

impl Error {
    fn conflicts_with(&mut self, stage: Stage, span: Span, message: impl Into<String>) -> &mut Self {
        self.other = Some((stage, Label { span, message: message.into() }));
        self
    }

    fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.diagnostic.help(help);
        self
    }
}
