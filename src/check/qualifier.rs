//! Lists of qualifiers: their order, and which go together (GLSL ES 3.00 section 4.7).

use super::Checker;
use super::layout::LayoutIds;
use crate::diagnostic::Rule;
use crate::language::keyword::Qualifier as Word;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::Qualifier;
use crate::tree::{Direction, Interpolation, Layout, List, Precision, Sampling, Storage};

/// The qualifiers of one declaration, each in its slot.
#[derive(Clone, Copy, Default)]
pub struct Qualifiers {
    pub invariant: Option<Span>,
    pub interpolation: Option<(Interpolation, Span)>,
    pub layout: Option<(LayoutIds, Span)>,
    pub sampling: Option<(Sampling, Span)>,
    pub storage: Option<(Word, Span)>,
    pub precision: Option<(Precision, Span)>,
}

impl Qualifiers {
    pub fn layout_ids(&self) -> LayoutIds {
        self.layout.map(|(ids, _)| ids).unwrap_or_default()
    }

    pub fn variable_layout(&self) -> Layout {
        let LayoutIds { location, index, depth, .. } = self.layout_ids();
        let interpolation = self.interpolation.map(|(kind, _)| kind).unwrap_or_default();
        let sampling = self.sampling.map(|(kind, _)| kind).unwrap_or_default();
        Layout { location, index, depth, interpolation, sampling, invariant: self.invariant.is_some() }
    }

    /// The qualifier that says how a varying is interpolated.
    pub fn of_varying(&self) -> Option<Span> {
        self.interpolation.map(|(_, span)| span).or(self.sampling.map(|(_, span)| span))
    }

    /// A qualifier that only the shader's inputs and outputs can have.
    pub fn of_interface(&self) -> Option<Span> {
        self.invariant.or(self.of_varying()).or(self.layout.map(|(_, span)| span))
    }

    /// A qualifier other than a precision.
    pub fn beyond_precision(&self) -> Option<Span> {
        self.of_interface().or(self.storage.map(|(_, span)| span))
    }
}

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn qualifiers(&mut self, list: List<Qualifier>, of_parameter: bool) -> Qualifiers {
        let mut all = Qualifiers::default();
        let mut previous: Option<(u8, Token)> = None;
        for qualifier in &self.syntax.qualifiers[list] {
            let token = qualifier.token;
            let span = token.span;
            let (rank, taken) = match token.kind {
                Kind::Qualifier(Word::Precision(precision)) => (4, all.precision.replace((precision, span)).is_some()),
                Kind::Qualifier(Word::Invariant) => (0, all.invariant.replace(span).is_some()),
                Kind::Qualifier(Word::Smooth) => {
                    (1, all.interpolation.replace((Interpolation::Smooth, span)).is_some())
                }
                Kind::Qualifier(Word::Flat) => (1, all.interpolation.replace((Interpolation::Flat, span)).is_some()),
                Kind::Qualifier(Word::Noperspective) => {
                    (1, all.interpolation.replace((Interpolation::Noperspective, span)).is_some())
                }
                Kind::Qualifier(Word::Centroid) => (2, all.sampling.replace((Sampling::Centroid, span)).is_some()),
                Kind::Qualifier(Word::Sample) => (2, all.sampling.replace((Sampling::Sample, span)).is_some()),
                Kind::Qualifier(Word::In)
                    if of_parameter && previous.is_some_and(|(_, last)| last.kind == Kind::Qualifier(Word::Const)) =>
                {
                    (3, false)
                }
                Kind::Qualifier(word) => (3, all.storage.replace((word, span)).is_some()),
                // `layout` may come anywhere before the storage, but not after `invariant`.
                _ => {
                    let rank = previous.map_or(0, |(rank, _)| rank.min(1));
                    (
                        rank,
                        all.layout.replace((self.layout_ids(qualifier.layout), span)).is_some()
                            || all.invariant.is_some(),
                    )
                }
            };
            if taken || previous.is_some_and(|(last, _)| rank < last) {
                self.misplaced_qualifier(token, previous.map(|(_, last)| last).filter(|_| !taken));
            }
            previous = Some((rank, token));
        }
        all
    }

    #[cold]
    fn misplaced_qualifier(&mut self, token: Token, after: Option<Token>) {
        let word = self.text(token.name());
        let message = match after {
            Some(earlier) => format!("`{word}` must come before `{}`", self.text(earlier.name())),
            None => format!("`{word}` conflicts with an earlier qualifier"),
        };
        self.error(Rule::InvalidQualifier, token.span, message);
    }

    #[inline]
    pub(super) fn forbid_qualifier(&mut self, qualifier: Option<Span>, owner: &str) {
        if let Some(span) = qualifier {
            self.error(Rule::InvalidQualifier, span, format!("{owner} cannot have this qualifier"));
        }
    }

    pub(super) fn parameter_direction(&mut self, qualifiers: &Qualifiers) -> Direction {
        self.forbid_qualifier(qualifiers.of_interface(), "a parameter");
        match qualifiers.storage {
            None | Some((Word::In, _)) => Direction::In,
            Some((Word::Const, _)) => Direction::ConstIn,
            Some((Word::Out, _)) => Direction::Out,
            Some((Word::Inout, _)) => Direction::InOut,
            Some((_, span)) => {
                self.forbid_qualifier(Some(span), "a parameter");
                Direction::In
            }
        }
    }

    #[inline]
    pub(super) fn variable_storage(&mut self, qualifiers: &Qualifiers) -> Storage {
        let is_vertex = self.dialect.stage == Stage::Vertex;
        let storage = match qualifiers.storage {
            None if self.scopes.is_global() => Storage::Global,
            None => Storage::Local,
            Some((Word::Const, _)) => Storage::Const,
            Some((_, span)) if !self.scopes.is_global() => {
                self.forbid_qualifier(Some(span), "a local variable");
                Storage::Local
            }
            Some((Word::Uniform, _)) => Storage::Uniform,
            Some((Word::Varying, _)) => {
                if is_vertex {
                    Storage::Output
                } else {
                    Storage::Input
                }
            }
            Some((Word::Attribute, span)) => {
                if !is_vertex {
                    self.error(Rule::WrongStage, span, "`attribute` is only for vertex shaders")
                        .help("pass the value in a `varying`");
                }
                Storage::Input
            }
            Some((word @ (Word::In | Word::Out), span)) => {
                self.require_es300(span, if word == Word::In { "a global `in`" } else { "a global `out`" });
                if word == Word::In { Storage::Input } else { Storage::Output }
            }
            Some((_, span)) => {
                self.forbid_qualifier(Some(span), "a global variable");
                Storage::Global
            }
        };
        if let Some(span) = qualifiers.of_varying().filter(|_| !self.is_varying(storage)) {
            self.error(Rule::InvalidQualifier, span, "only a vertex output or a fragment input is interpolated");
        }
        if let Some(span) = qualifiers.invariant {
            self.check_can_be_invariant(storage, span);
        }
        storage
    }

    pub(super) fn is_varying(&self, storage: Storage) -> bool {
        matches!((self.dialect.stage, storage), (Stage::Vertex, Storage::Output) | (Stage::Fragment, Storage::Input))
    }

    /// Section 4.6.1 of both specifications.
    pub(super) fn check_can_be_invariant(&mut self, storage: Storage, span: Span) {
        if storage != Storage::Output && !(self.is_es100() && self.is_varying(storage)) {
            let owners = if self.is_es100() { "varyings and outputs" } else { "outputs" };
            self.error(Rule::InvalidQualifier, span, format!("only {owners} can be `invariant`"));
        }
    }
}
