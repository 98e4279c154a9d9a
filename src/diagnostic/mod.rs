//! Messages about a shader: what is wrong, where, and what to do about it.

mod rule;
pub(crate) mod suggest;

use crate::source::Span;
pub use rule::Rule;

/// Whether a diagnostic fails the check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// The shader is accepted, but probably not what its author meant.
    Warning,
    /// The shader is rejected.
    Error,
}

impl Severity {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One message about a shader. Its places are spans until a [`SourceMap`](crate::SourceMap) locates them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic<Place = Span> {
    /// The rule that was broken.
    pub rule: Rule,
    /// Whether the check fails.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is wrong.
    pub span: Place,
    /// Other places that explain it, in the order in which to read them.
    pub related: Vec<Label<Place>>,
    /// Advice and background.
    pub help: Vec<String>,
    /// A cure that is certain to be what the author meant.
    pub fix: Option<Box<Fix<Place>>>,
}

/// A place that helps to explain a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label<Place = Span> {
    /// The place.
    pub span: Place,
    /// What happens there.
    pub message: String,
}

/// A change to the text that cures a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix<Place = Span> {
    /// What it does, such as "write `1.0`".
    pub title: String,
    /// Places that do not overlap, each with the text that replaces it. A line break is `\n`, whatever the file uses.
    pub edits: Vec<(Place, String)>,
}

impl<Place> Diagnostic<Place> {
    /// The same message with its places in other terms, as in `diagnostic.map(|&span| map.locate(span))`.
    pub fn map<Other>(&self, convert: impl Fn(&Place) -> Other) -> Diagnostic<Other> {
        let label = |label: &Label<Place>| Label { span: convert(&label.span), message: label.message.clone() };
        let fix = |fix: &Fix<Place>| Fix {
            title: fix.title.clone(),
            edits: fix.edits.iter().map(|(place, text)| (convert(place), text.clone())).collect(),
        };
        Diagnostic {
            rule: self.rule,
            severity: self.severity,
            message: self.message.clone(),
            span: convert(&self.span),
            related: self.related.iter().map(label).collect(),
            help: self.help.clone(),
            fix: self.fix.as_deref().map(fix).map(Box::new),
        }
    }

    pub(crate) fn new(rule: Rule, span: Place, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: Severity::Error,
            message: message.into(),
            span,
            related: Vec::new(),
            help: Vec::new(),
            fix: None,
        }
    }

    pub(crate) fn label(&mut self, span: Place, message: impl Into<String>) -> &mut Self {
        self.related.push(Label { span, message: message.into() });
        self
    }

    pub(crate) fn fix(&mut self, title: String, edits: impl IntoIterator<Item = (Place, String)>) -> &mut Self {
        self.fix = Some(Box::new(Fix { title, edits: edits.into_iter().collect() }));
        self
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help.push(help.into());
        self
    }

    pub(crate) fn help_if(&mut self, help: Option<impl Into<String>>) -> &mut Self {
        self.help.extend(help.map(Into::into));
        self
    }
}

/// Collects diagnostics up to a cap for each severity, so that a flood of errors costs no more than its input.
#[derive(Debug)]
pub(crate) struct Report {
    kept: Vec<Diagnostic>,
    /// Takes the labels of a diagnostic that is past the cap.
    dropped: Option<Diagnostic>,
    errors: usize,
    warnings: usize,
    cap: usize,
}

impl Report {
    pub fn new(cap: usize) -> Self {
        Self { kept: Vec::new(), dropped: None, errors: 0, warnings: 0, cap: cap.max(1) }
    }

    #[cold]
    pub fn error(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.errors += 1;
        if self.errors == self.cap + 1 {
            let message = format!("stopped after {} errors (limit `diagnostics`)", self.cap);
            self.kept.push(Diagnostic::new(Rule::LimitExceeded, span, message));
        }
        self.add(Diagnostic::new(rule, span, message), self.errors)
    }

    #[cold]
    pub fn warning(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.warnings += 1;
        self.add(Diagnostic { severity: Severity::Warning, ..Diagnostic::new(rule, span, message) }, self.warnings)
    }

    /// Reports that `what` is past the limit called `name`.
    #[cold]
    pub fn limit(&mut self, span: Span, what: &str, name: &str, limit: impl Into<u64>) -> &mut Diagnostic {
        self.error(Rule::LimitExceeded, span, format!("{what} (limit `{name}`: {})", limit.into()))
    }

    fn add(&mut self, diagnostic: Diagnostic, count: usize) -> &mut Diagnostic {
        if count > self.cap {
            return self.dropped.insert(diagnostic);
        }
        let index = self.kept.len();
        self.kept.push(diagnostic);
        &mut self.kept[index]
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Whether further errors would be dropped, so that looking for them is wasted work.
    pub fn is_full(&self) -> bool {
        self.errors > self.cap
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        self.kept.sort_by_key(|diagnostic| diagnostic.span.start);
        self.kept.dedup();
        self.kept
    }
}

/// `1 argument`, `2 arguments`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
