//! The second tier: drops each finding whose sink no secret can reach, by flow, component, context, constants or
//! predicates.

use super::finding::{self, Step};
use super::{Finding, Marks, Secrets, Sink};
use crate::flow::taint::{Origin, Taint};
use crate::flow::{Analysis, Facts};
use crate::ssa::{Holder, Op, Ssa, ValueId};
use crate::tree::Tree;
use foldhash::HashSet;

pub fn refute(analysis: &mut Analysis, secrets: &Secrets, marks: &Marks, findings: Vec<Finding>) -> Vec<Finding> {
    let (tree, forms) = (analysis.tree, analysis.forms());
    if forms.is_empty() {
        return findings.into_iter().map(|finding| Finding { is_past_budget: true, ..finding }).collect();
    }
    // Where a call was not expanded, the first tier's word stands.
    let outside: HashSet<_> =
        if forms.len() > 1 || tree.is_library { marks.holders().collect() } else { HashSet::default() };
    let mut open = vec![[None; 2]; tree.exprs.len()];
    for finding in findings.iter().enumerate() {
        let is_write = matches!(finding.1.sink, Sink::Depth | Sink::Coverage);
        open[finding.1.expr.index()][usize::from(is_write)] = Some(finding.0 as u32);
    }
    let mut findings: Vec<_> = findings.into_iter().map(|finding| (finding, false)).collect();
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
            let (finding, stands) = &mut findings[index as usize];
            (*stands, *entry) = (true, None);
            let path = taint.path(facts, value, at.block);
            explain(tree, facts, path, finding);
        }
    }
    findings.into_iter().filter_map(|(finding, stands)| stands.then_some(finding)).collect()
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

/// Replaces the first tier's path by one that this tier holds possible.
fn explain(tree: &Tree, facts: &Facts, path: Option<Vec<ValueId>>, finding: &mut Finding) {
    let ssa = &facts.ssa;
    let path = path.filter(|path| path.last().is_some_and(|&source| matches!(ssa[source].op, Op::Input(..))));
    finding.is_past_budget = path.is_none() || facts.predicates.is_spent();
    let Some(path) = path else { return };
    let mut steps: Vec<_> = path.iter().filter_map(|&value| step(ssa, value)).collect();
    steps.dedup();
    // Only the first lookup makes a secret. The others pass one on.
    let lookup = steps.iter().rfind(|step| matches!(step, Step::Lookup(_))).copied();
    let origin = steps.last().copied().into_iter().chain(lookup);
    let shown = steps.iter().copied().filter(|&step| !matches!(step, Step::Lookup(_)) || Some(step) == lookup);
    finding.path = finding::describe(tree, shown, origin);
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
