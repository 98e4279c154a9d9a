//! The first difference between the vertex shader's declaration of something and the fragment shader's.

use super::{Error, Errors};
use crate::diagnostic::{Rule, count};
use crate::options::Stage;
use crate::reflect::{Declaration, Struct, Type};
use crate::source::Span;
use crate::tree::Precision;
use std::collections::HashSet;
use std::sync::Arc;

/// Pairs hold the vertex shader's side first.
pub struct Difference {
    /// The way from the declaration to the part that differs, such as `.light.color`.
    path: String,
    /// What each side says of that part, to follow its name: "is `vec3`".
    claims: [String; 2],
    spans: [Span; 2],
    help: Option<&'static str>,
}

impl Difference {
    /// Fails if the two sides differ in what `property` gives.
    pub fn check<T: Copy, P: PartialEq>(
        pair: [T; 2],
        spans: [Span; 2],
        property: impl Fn(T) -> P,
        describe: impl Fn(T) -> String,
    ) -> Result<(), Self> {
        if property(pair[0]) == property(pair[1]) {
            return Ok(());
        }
        Err(Self { path: String::new(), claims: pair.map(describe), spans, help: None })
    }

    pub fn within(self, field: &str) -> Self {
        Self { path: format!(".{field}{}", self.path), ..self }
    }

    pub fn help(self, help: &'static str) -> Self {
        Self { help: Some(help), ..self }
    }

    /// Reports it in the fragment shader. `kind` is a word such as "uniform".
    pub fn report<'a>(self, errors: &'a mut Errors, rule: Rule, kind: &str, name: &str) -> &'a mut Error {
        let Self { path, claims: [vertex, fragment], spans, help } = self;
        let message = format!("{kind} `{name}{path}` {fragment} here, but {vertex} in the vertex shader");
        let error = errors.add(Stage::Fragment, rule, spans[1], message);
        error.diagnostic.help_if(help);
        error.conflicts_with(Stage::Vertex, spans[0], format!("here it {vertex}"))
    }
}

/// Remembers the structs that match, or a nest of them would take exponential time.
#[derive(Default)]
pub struct Comparer {
    matching: HashSet<([*const Struct; 2], bool)>,
}

impl Comparer {
    pub fn declarations(&mut self, pair: [&Declaration; 2], with_precision: bool) -> Result<(), Difference> {
        let spans = pair.map(|side| side.span);
        let outline = |side: &Declaration| (side.ty.gl_enum(), side.array_size);
        let is = |side: &Declaration| format!("is `{}`", side.type_name());
        Difference::check(pair, spans, outline, is)?;
        if let [Type::Struct(vertex), Type::Struct(fragment)] = pair.map(|side| &side.ty) {
            Difference::check(pair, spans, |side| side.ty.to_string(), is)?;
            let key = ([vertex, fragment].map(Arc::as_ptr), with_precision);
            if !self.matching.contains(&key) {
                self.fields([&vertex.fields, &fragment.fields], spans, with_precision)?;
                self.matching.insert(key);
            }
        }
        // Chromium lets the precisions of a sampler differ.
        let matters = with_precision && !matches!(pair[0].ty, Type::Sampler(_));
        let precision = |side: &Declaration| side.precision.filter(|_| matters).map_or("", Precision::name);
        Difference::check(pair, spans, precision, |side| format!("is `{}`", precision(side))).map_err(|difference| {
            difference.help("give both declarations the same precision qualifier: the stages' defaults differ")
        })
    }

    /// The fields of two structs or blocks, which are declared at `spans`.
    pub fn fields(
        &mut self,
        lists: [&[Declaration]; 2],
        spans: [Span; 2],
        with_precision: bool,
    ) -> Result<(), Difference> {
        for (index, (vertex, fragment)) in lists[0].iter().zip(lists[1]).enumerate() {
            let (pair, spans) = ([vertex, fragment], [vertex.span, fragment.span]);
            Difference::check(
                pair,
                spans,
                |side| &side.name,
                |side| format!("has `{}` as member {}", side.name, index + 1),
            )?;
            self.declarations(pair, with_precision)
                .and_then(|()| Difference::check(pair.map(|side| side.row_major), spans, |major| major, describe_order))
                .map_err(|difference| difference.within(&vertex.name))?;
        }
        Difference::check(lists, spans, <[_]>::len, |side| format!("has {}", count(side.len(), "member")))
    }
}

pub fn describe_order(row_major: bool) -> String {
    format!("is `{}`", if row_major { "row_major" } else { "column_major" })
}
