//! Warnings about valid shaders: what works on the author's device and may fail on another.
//!
//! A lint reports only what it can show. Where flow analysis has spent its budget, it stays quiet.
//!
//! ```
//! use essl::{Options, Rule, Stage, flow::Analysis, ssa::Budget};
//!
//! let checked = essl::validate("void main() { float size; gl_PointSize = size; }", &Options::new(Stage::Vertex));
//! let mut analysis = Analysis::new(checked.valid().unwrap(), Budget::default());
//! let warnings = essl::lint::check(&mut analysis, |lint| lint.is_default);
//! assert_eq!(warnings[0].rule, Rule::UninitializedRead);
//! ```

mod mediump;
mod rules;
mod switches;
mod unwritten;

pub use rules::ALL;

use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::flow::{Analysis, Summary};
use crate::source::Span;
use crate::tree::{ExprId, FunctionId, Scalar, Tree};
use foldhash::HashMap;

/// One rule of the linter.
#[derive(Debug)]
pub struct Lint {
    /// Its name and summary.
    pub rule: Rule,
    /// Whether it runs unless it is turned off.
    pub is_default: bool,
    page: &'static [&'static str],
    run: fn(&mut Pass),
}

impl Lint {
    /// Why it matters, in Markdown, with a shader that has the fault and one that has not.
    pub fn page(&self) -> String {
        self.page.iter().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }
}

/// Declares the lint of a file. Its doc comment is its page.
macro_rules! lint {
    ($(#[doc = $line:literal])* $rule:ident, default: $is_default:literal) => {
        pub const LINT: $crate::lint::Lint =
            $crate::lint::Lint { rule: $crate::Rule::$rule, is_default: $is_default, page: &[$($line),*], run };
    };
}
use lint;

/// Runs the lints that `is_enabled` picks, and gives their warnings in the order of the text.
pub fn check(analysis: &mut Analysis, is_enabled: impl Fn(&Lint) -> bool) -> Vec<Diagnostic> {
    let tree = analysis.tree;
    let mut pass = Pass {
        tree,
        analysis,
        rule: ALL[0].rule,
        found: Vec::new(),
        summary: None,
        unwritten: None,
        switches: None,
        by_position: None,
        alone: HashMap::default(),
        mediump: None,
    };
    for lint in ALL.iter().filter(|lint| is_enabled(lint)) {
        pass.rule = lint.rule;
        (lint.run)(&mut pass);
    }
    pass.found.sort_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
    // Code is seen once for each calling context.
    pass.found.dedup_by_key(|diagnostic| (diagnostic.span, diagnostic.rule));
    pass.found
}

/// What a lint works with. What several of them need is worked out when the first one asks.
struct Pass<'a, 't> {
    tree: &'t Tree,
    analysis: &'a mut Analysis<'t>,
    rule: Rule,
    found: Vec<Diagnostic>,
    summary: Option<Summary>,
    unwritten: Option<Vec<unwritten::Unwritten>>,
    switches: Option<switches::Switches>,
    /// The functions that can run, in the order of the text, and the summaries of some without their callers.
    by_position: Option<Vec<FunctionId>>,
    alone: HashMap<FunctionId, Summary>,
    mediump: Option<Vec<(Span, Scalar)>>,
}

impl Pass<'_, '_> {
    fn warn(&mut self, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        let index = self.found.len();
        self.found.push(Diagnostic { severity: Severity::Warning, ..Diagnostic::new(self.rule, span, message) });
        &mut self.found[index]
    }

    fn summary(&mut self) -> &Summary {
        self.summary.get_or_insert_with(|| Summary::new(self.analysis))
    }

    /// The first of the components that an expression always has that passes a test.
    fn find_value(&mut self, id: ExprId, test: impl Fn(Scalar) -> bool) -> Option<Scalar> {
        match self.tree.value(id) {
            Some(folded) => folded.iter().copied().find(|&value| test(value)),
            None => self.summary().value(id)?.iter().map(|known| known.value).find(|&value| test(value)),
        }
    }
}
