//! The second tier: drops each finding whose sink no secret can reach, by flow, component, context, constants or
//! predicates.

use super::finding::{self, Step};
use super::{Finding, Marks, Secrets};
use crate::diagnostic::Label;
use crate::flow::Analysis;
use crate::flow::taint::{Origin, Taint};
use crate::ssa::{Holder, Op, Ssa, ValueId};
use crate::tree::Tree;
use foldhash::HashSet;

pub fn refute(analysis: &mut Analysis, secrets: &Secrets, marks: &Marks) -> Vec<Finding> {
    let suspects = marks.suspects();
    if suspects.is_empty() {
        return Vec::new();
    }
    let (tree, forms) = (analysis.tree, analysis.forms());
    if forms.is_empty() {
        return marks.findings().into_iter().map(|finding| Finding { is_past_budget: true, ..finding }).collect();
    }
    // Where a call was not expanded, the first tier's word stands.
    let outside: HashSet<_> = marks.holders().collect();
    // In a library, a secret from outside is a caller's and no sign of a spent budget.
    let has_skipped_calls = forms.len() > 1 && !tree.is_library;
    // The suspects that are not confirmed yet, by expression and by whether it is written. One that no evaluation
    // confirms is cleared, so the SSA form must record every evaluation that can run.
    let mut open = vec![[None; 2]; tree.exprs.len()];
    for (index, (finding, _)) in (0_u32..).zip(&suspects) {
        open[finding.expr.index()][usize::from(finding.sink.is_write())] = Some(index);
    }
    let mut findings = vec![None; suspects.len()];
    for facts in forms {
        let taint = Taint::new(facts, false, |op| origin(tree, secrets, &outside, op));
        for at in 0..facts.ssa.evaluations.len() {
            let at = facts.ssa.evaluations[at];
            let entry = &mut open[at.expr.index()][usize::from(at.is_write)];
            let Some((index, value)) =
                entry.and_then(|index| Some((index, taint.marked_component(facts, at.values, at.block)?)))
            else {
                continue;
            };
            *entry = None;
            let ((suspect, node), path) = (suspects[index as usize].clone(), taint.path(facts, value, at.block));
            let labels = path.as_deref().and_then(|path| explain(tree, &facts.ssa, path));
            let is_past_budget =
                facts.predicates.is_spent() || path.is_none() || (labels.is_none() && has_skipped_calls);
            findings[index as usize] = Some(match labels {
                Some(path) => Finding { path, is_past_budget, ..suspect },
                None => marks.with_path(Finding { is_past_budget, ..suspect }, node),
            });
        }
    }
    findings.into_iter().flatten().collect()
}

/// A secret sampler counts as marked, so that the lookups through it are.
fn origin(tree: &Tree, secrets: &Secrets, outside: &HashSet<Holder>, op: Op) -> Origin {
    let is_secret = match op {
        Op::Input(uniform, Some(component)) => secrets.contains_component(tree, uniform, component.into()),
        Op::Input(uniform, None) => secrets.contains(uniform),
        Op::Outside(holder) => outside.contains(&holder),
        _ => return Origin::Operands,
    };
    if is_secret { Origin::Always } else { Origin::Never }
}

/// Words a path that this tier holds possible, if it goes all the way back to a uniform.
fn explain(tree: &Tree, ssa: &Ssa, path: &[ValueId]) -> Option<Vec<Label>> {
    matches!(ssa[*path.last()?].op, Op::Input(..)).then_some(())?;
    let mut steps: Vec<_> = path.iter().filter_map(|&value| step(ssa, value)).collect();
    steps.dedup();
    // Only the first lookup makes a secret. The others pass one on.
    let lookup = steps.iter().rfind(|step| matches!(step, Step::Lookup(_))).copied();
    let origin = steps.last().copied().into_iter().chain(lookup);
    let shown = steps.iter().copied().filter(|&step| !matches!(step, Step::Lookup(_)) || Some(step) == lookup);
    Some(finding::describe(tree, shown, origin))
}

fn step(ssa: &Ssa, value: ValueId) -> Option<Step> {
    match ssa[value].op {
        Op::Input(uniform, _) => Some(Step::Sampler(uniform)),
        Op::Lookup(call) => Some(Step::Lookup(call)),
        Op::Store(Holder::Variable(variable), span) => Some(Step::Into(variable, span)),
        Op::Store(Holder::Result(function), span) => Some(Step::Return(function, span)),
        _ => None,
    }
}
