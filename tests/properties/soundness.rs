//! What the analyses say is true of every run.

use crate::interpreter::{self, Observer, Unwritten, Value};
use essl::flow::{Analysis, Summary};
use essl::graph::Graph;
use essl::ssa::{Budget, Evaluation};
use essl::timing::{self, Finding, Marks, Secrets, Sink};
use essl::tree::{ExprId, StmtId, Tree};
use essl::{Lines, Span};
use std::collections::BTreeSet;

const RUNS: u64 = 8;

#[test]
fn no_run_belies_the_analyses() {
    let [shaders, seen, reported, refuted, constants] = crate::for_each_shader(check);
    println!("{shaders} shaders: {seen} leaks seen, {reported} reported, {refuted} refuted; {constants} constants met");
    // Otherwise the generator has stopped making anything to test, or the second tier has lost its precision.
    assert!(seen > shaders && refuted > shaders / 2 && constants > 10 * shaders && 2 * seen > reported);
}

/// One shader in four gets budgets that it is likely to spend.
fn budget(seed: u64) -> Budget {
    let mut budget = Budget::default();
    match seed % 12 {
        0 => (budget.components, budget.predicate_steps) = (2, 0),
        1 => budget.expansion = 0,
        2 => (budget.components, budget.expansion, budget.size) = (4, 1, 0),
        _ => {}
    }
    budget
}

pub fn check(seed: u64, source: &str, tree: &Tree) -> Result<[usize; 5], String> {
    let sinks =
        |findings: Vec<Finding>| findings.iter().map(|finding| (finding.sink, finding.expr)).collect::<BTreeSet<_>>();
    let (secrets, mut analysis) = (Secrets::named(tree, ["secret"]).unwrap(), Analysis::new(tree, budget(seed)));
    let first_tier = sinks(Marks::new(tree, &Graph::new(tree), &secrets).findings());
    let second_tier = sinks(timing::check_with(&mut analysis, &secrets));
    let mut varying = BTreeSet::new();
    for facts in analysis.forms().iter() {
        facts.ssa.verify()?;
        let varies = |at: &&Evaluation| facts.ssa[at.values].iter().any(|&value| !facts.uniformity.is_uniform(value));
        varying.extend(facts.ssa.evaluations.iter().filter(varies).map(|at| at.expr));
    }
    let varying = (!analysis.forms().is_empty()).then_some(varying);
    let mut witness = Witness {
        tree,
        summary: Summary::new(&mut analysis),
        varying,
        leaks: BTreeSet::new(),
        constants: 0,
        fault: None,
    };
    for run in 0..RUNS {
        interpreter::run(tree, seed * RUNS + run, Unwritten::Stale, &mut witness);
    }
    let missed = |found: &BTreeSet<(Sink, ExprId)>, by: &BTreeSet<_>, what: &str| {
        found.difference(by).next().map(|&(sink, expr)| (tree[expr].span, format!("{sink:?}: {what}")))
    };
    let fault = witness
        .fault
        .or_else(|| missed(&witness.leaks, &first_tier, "the first tier misses a leak"))
        .or_else(|| missed(&witness.leaks, &second_tier, "the second tier misses a leak"))
        .or_else(|| missed(&second_tier, &first_tier, "only the second tier reports this"));
    match fault {
        Some((span, fault)) => {
            Err(format!("{:?} `{}`: {fault}", Lines::new(source).position(span.start), &source[span.range()]))
        }
        None => {
            Ok([1, witness.leaks.len(), second_tier.len(), first_tier.len() - second_tier.len(), witness.constants])
        }
    }
}

struct Witness<'a> {
    tree: &'a Tree,
    summary: Summary,
    /// The expressions that are not called uniform.
    varying: Option<BTreeSet<ExprId>>,
    leaks: BTreeSet<(Sink, ExprId)>,
    constants: usize,
    fault: Option<(Span, String)>,
}

impl Observer for Witness<'_> {
    fn leak(&mut self, sink: Sink, expr: ExprId) {
        self.leaks.insert((sink, expr));
    }

    fn value(&mut self, expr: ExprId, value: &Value) {
        let (span, mut computed) = (self.tree[expr].span, value.iter().filter(|cells| !cells.is_empty()));
        for (cell, known) in
            computed.clone().flat_map(|cells| cells.iter().zip(self.summary.value(expr).unwrap_or_default()))
        {
            self.constants += 1;
            let [low, high] = known.bounds();
            if known.error.is_finite() && !(low..=high).contains(&cell.value) {
                self.fault.get_or_insert((span, format!("is {}, but was called {known:?}", cell.value)));
            }
        }
        let first = computed.next().unwrap();
        let differs = computed.any(|cells| cells.iter().zip(first).any(|(a, b)| a.value.bits() != b.value.bits()));
        if differs && self.varying.as_ref().is_some_and(|varying| !varying.contains(&expr)) {
            self.fault.get_or_insert((span, "differs between pixels, but was called uniform".into()));
        }
    }

    fn statement(&mut self, statement: StmtId) {
        if !self.summary.can_run(statement) {
            self.fault.get_or_insert((self.tree[statement].span, "runs, but was called dead".into()));
        }
    }
}
