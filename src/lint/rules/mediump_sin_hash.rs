use crate::flow::Facts;
use crate::lint::mediump::is_reduced;
use crate::lint::{Pass, lint};
use crate::ssa::{Op, Operation, ValueId};
use crate::tree::{BinaryOp, Builtin, ExprKind, UnaryOp};

lint! {
    /// `fract(sin(x) * 43758.5453)` makes noise from the low digits of a large number. At `mediump` on a phone, a number
    /// above 1024 has no fraction, so the noise turns into stripes or plain black.
    ///
    /// ```glsl
    /// varying mediump vec2 uv;
    /// void main() { gl_FragColor = vec4(fract(sin(uv.x * 91.0) * 7321.7)); }
    /// ```
    ///
    /// Make the argument or the factor `highp`. The precision of the result alone does not help:
    ///
    /// ```glsl
    /// varying highp vec2 uv;
    /// void main() { gl_FragColor = vec4(fract(sin(uv.x * 91.0) * 7321.7)); }
    /// ```
    MediumpSinHash, default: true
}

const LARGE: f64 = 1000.0;
/// How many operations may lie between `fract` and the wave.
const MAX_DETOUR: usize = 6;

fn run(pass: &mut Pass) {
    let (tree, mut found) = (pass.tree, Vec::new());
    for facts in pass.analysis.forms().iter() {
        let calls = facts
            .ssa
            .evaluations
            .iter()
            .filter(|at| matches!(tree[at.expr].kind, ExprKind::Builtin(Builtin::Fract, _)));
        let is_hash = |&fract: &ValueId| {
            facts.ssa.operands(fract).first().is_some_and(|&operand| is_hash(facts, operand, 1.0, false, MAX_DETOUR))
        };
        found.extend(calls.filter(|at| facts.ssa[at.values].iter().any(is_hash)).map(|at| at.expr));
    }
    for call in found {
        pass.warn(tree[call].span, "this hash has no digits left at `mediump`")
            .help("make the argument of `sin` or `cos` `highp`");
    }
}

/// `factor` is what the value is multiplied by on its way to `fract`.
fn is_hash(facts: &Facts, id: ValueId, factor: f64, was_reduced: bool, detour: usize) -> bool {
    // What counts is the precision of the large number, and not that of the wave.
    let is_reduced = was_reduced || (factor.abs() < LARGE && is_reduced(facts.ssa[id].precision));
    let operands = facts.ssa.operands(id);
    let through =
        |operand: ValueId, by: f64| detour > 0 && is_hash(facts, operand, factor * by, is_reduced, detour - 1);
    match facts.ssa[id].op {
        Op::Compute(Operation::Function(Builtin::Sin | Builtin::Cos, _)) => is_reduced && factor.abs() >= LARGE,
        Op::Compute(Operation::Binary(BinaryOp::Multiply)) => [(0, 1), (1, 0)].into_iter().any(|(wave, other)| {
            facts.constants.known(operands[other]).is_some_and(|known| through(operands[wave], known.value.number()))
        }),
        Op::Store(..)
        | Op::Compute(
            Operation::Binary(BinaryOp::Add | BinaryOp::Subtract)
            | Operation::Unary(UnaryOp::Negate)
            | Operation::Function(Builtin::Abs, _),
        ) => operands.iter().any(|&operand| through(operand, 1.0)),
        _ => false,
    }
}
