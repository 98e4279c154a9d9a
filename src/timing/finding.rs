//! A leak, and the path that explains it.

use super::Sink;
use crate::diagnostic::{Diagnostic, Label};
use crate::source::Span;
use crate::tree::{ExprId, FunctionId, Storage, Tree, VariableId};

/// A longer path shows its source and its last steps.
pub(super) const MAX_STEPS: usize = 12;

/// A secret that reaches a sink.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The kind of sink.
    pub sink: Sink,
    /// The expression whose value is secret. For a write, it is the target.
    pub expr: ExprId,
    /// The place to report.
    pub span: Span,
    /// How the secret gets there, from the sampler on.
    pub path: Vec<Label>,
    /// Whether a [`Budget`](crate::ssa::Budget) ran out, so that a larger one might clear this finding.
    pub is_past_budget: bool,
}

impl Finding {
    /// The finding as an error, with its path numbered and the usual cure.
    pub fn diagnostic(&self) -> Diagnostic {
        let (rule, message, cure) = self.sink.wording();
        let mut diagnostic = Diagnostic::new(rule, self.span, message);
        for (number, step) in (1..).zip(&self.path) {
            diagnostic.label(step.span, format!("{number}. {}", step.message));
        }
        diagnostic
            .help(cure)
            .help_if(self.is_past_budget.then_some(
                "flow analysis spent its budget on this shader, so this path may be one that cannot happen",
            ));
        diagnostic
    }
}

/// One step of a secret's way to a sink.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Step {
    Sampler(VariableId),
    Lookup(ExprId),
    Into(VariableId, Span),
    Return(FunctionId, Span),
}

/// Words the steps of a path. `latest` has them from the sink backwards, and `origin` stands in for any left out.
pub(super) fn describe(
    tree: &Tree,
    latest: impl Iterator<Item = Step>,
    origin: impl IntoIterator<Item = Step>,
) -> Vec<Label> {
    let mut steps: Vec<_> = latest.take(MAX_STEPS).collect();
    let shown = steps.len();
    let missing: Vec<_> = origin.into_iter().filter(|step| !steps.contains(step)).collect();
    steps.extend(missing.into_iter().rev());
    steps.dedup();
    let is_cut = shown == MAX_STEPS && steps.len() > shown;
    let label = |(index, &step): (usize, &Step)| {
        let (span, message) = match step {
            Step::Sampler(uniform) => (tree[uniform].span, format!("`{}` is secret", tree.variable_name(uniform))),
            Step::Lookup(call) => (tree[call].span, format!("`{}` reads a texel", tree.callee_name(call))),
            Step::Into(variable, span) if matches!(tree[variable].storage, Storage::Parameter(_)) => {
                (span, format!("it flows into the parameter `{}`", tree.variable_name(variable)))
            }
            Step::Into(variable, span) => (span, format!("it flows into `{}`", tree.variable_name(variable))),
            Step::Return(function, span) => (span, format!("`{}` returns it", tree.function_name(function))),
        };
        Label {
            span,
            message: if is_cut && index + 1 == shown { format!("after more steps, {message}") } else { message },
        }
    };
    steps.iter().enumerate().rev().map(label).collect()
}
