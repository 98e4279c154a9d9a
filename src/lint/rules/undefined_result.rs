use crate::flow::Facts;
use crate::lint::{Pass, lint};
use crate::source::Span;
use crate::ssa::{Op, Operation, ValueId};
use crate::tree::evaluate::{Folder, Machine, apply};
use crate::tree::{BinaryOp, Builtin, ExprId, ExprKind, Scalar, ScalarType, Tree};

lint! {
    /// Outside its domain a function may give anything, and devices differ: `pow(-2.0, 2.0)` is 4 on some and not a number
    /// on others, and a `smoothstep` with its edges reversed happens to work on most. The lint fires when the arguments
    /// that decide it are known.
    ///
    /// ```glsl
    /// void main() { gl_FragColor = vec4(smoothstep(8.0, 4.0, gl_FragCoord.x)); }
    /// ```
    ///
    /// Keep the arguments in range:
    ///
    /// ```glsl
    /// void main() { gl_FragColor = vec4(1.0 - smoothstep(4.0, 8.0, gl_FragCoord.x)); }
    /// ```
    UndefinedResult, default: true
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    let mut found: Vec<_> =
        tree.remarks.undefined_folds.iter().filter_map(|&id| Some((id, in_fold(tree, id)?))).collect();
    if !found.is_empty() {
        let (summary, mut dead) = (pass.summary(), Vec::new());
        for statement in tree.live_statements().filter(|&statement| !summary.can_run(statement)) {
            tree.for_each_child(statement, |child| dead.extend(child.expression().map(|expr| tree[expr].span)));
        }
        dead.sort_unstable();
        let is_dead = |span: Span| {
            dead[..dead.partition_point(|other| other.start <= span.start)]
                .last()
                .is_some_and(|last| last.end >= span.end)
        };
        found.retain(|&(id, _)| !is_dead(tree[id].span));
    }
    for facts in pass.analysis.forms() {
        for at in 0..facts.ssa.evaluations.len() {
            let at = facts.ssa.evaluations[at];
            if is_candidate(tree[at.expr].kind) {
                let fault = facts.ssa[at.values].iter().find_map(|&value| in_form(facts, value));
                found.extend(fault.filter(|_| facts.predicates.can_run(at.block)).map(|fault| (at.expr, fault)));
            }
        }
    }
    for (id, fault) in found {
        pass.warn(tree[id].span, format!("{fault}, so the result is undefined"));
    }
}

fn is_candidate(kind: ExprKind) -> bool {
    use BinaryOp::*;
    match kind {
        ExprKind::Binary(op, ..) | ExprKind::Assign(Some(op), ..) => {
            matches!(op, Divide | Remainder | ShiftLeft | ShiftRight)
        }
        ExprKind::Builtin(function, _) => function.is_math(),
        _ => false,
    }
}

fn in_form(facts: &Facts, mut id: ValueId) -> Option<String> {
    if let Op::Store(..) = facts.ssa[id].op {
        id = facts.ssa.operands(id)[0];
    }
    let Op::Compute(operation) = facts.ssa[id].op else { return None };
    fault(operation, facts.ssa.operands(id).len(), |at| {
        Some(facts.constants.known(*facts.ssa.operands(id).get(at)?)?.value)
    })
}

fn in_fold(tree: &Tree, id: ExprId) -> Option<String> {
    struct Search(Option<String>);

    impl Machine for Search {
        type Value = Scalar;

        fn constant(&mut self, value: Scalar) -> Scalar {
            value
        }

        fn compute(&mut self, operation: Operation, operands: &[Scalar]) -> Scalar {
            self.0 = self.0.take().or_else(|| fault(operation, operands.len(), |at| operands.get(at).copied()));
            Folder::default().compute(operation, operands)
        }
    }

    let (mut operands, mut search) = (Vec::new(), Search(None));
    tree.for_each_operand(tree[id].kind, |operand| operands.extend(tree.value(operand).unwrap_or_default()));
    apply(&mut search, tree, tree[id].kind, tree[id].ty, &operands, &mut Vec::new());
    search.0.or_else(|| Some("an operand is out of range".into()))
}

/// What is wrong with those operands that are known.
#[inline]
fn fault(operation: Operation, count: usize, known: impl Fn(usize) -> Option<Scalar>) -> Option<String> {
    use Builtin::*;
    let such = |at: usize, test: fn(f64) -> bool| known(at).filter(|value| test(value.number()));
    let is_zero = |x| x == 0.0;
    match operation {
        Operation::Binary(BinaryOp::Remainder) if known(1).is_none_or(|divisor| !is_zero(divisor.number())) => {
            such(0, |x| x < 0.0).or(such(1, |x| x < 0.0)).map(|x| format!("`%` has the negative operand {x}"))
        }
        Operation::Binary(BinaryOp::Divide | BinaryOp::Remainder) | Operation::Function(Mod, _) => {
            such(1, is_zero).map(|_| "this divides by zero".into())
        }
        Operation::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight) => {
            such(1, |x| !(0.0..32.0).contains(&x)).map(|x| format!("this shifts by {x}"))
        }
        Operation::Convert(ScalarType::Uint) => {
            such(0, |x| x < 0.0).filter(|x| x.ty() == ScalarType::Float).map(|x| format!("{x} is no `uint`"))
        }
        Operation::Function(function, _) => {
            let given = |x: Scalar| format!("`{}` is given {x}", function.name());
            match function {
                Sqrt => such(0, |x| x < 0.0).map(given),
                Log | Log2 | Inversesqrt => such(0, |x| x <= 0.0).map(given),
                Asin | Acos => such(0, |x| x.abs() > 1.0).map(given),
                Acosh => such(0, |x| x < 1.0).map(given),
                Atanh => such(0, |x| x.abs() >= 1.0).map(given),
                Atan => such(0, is_zero).and(such(1, is_zero)).map(|_| "`atan` is given two zeros".into()),
                Pow => such(0, |x| x < 0.0)
                    .or(such(1, |y| y <= 0.0).and(such(0, is_zero)))
                    .map(|x| format!("the base of `pow` is {x}")),
                Clamp => known(1)
                    .zip(known(2))
                    .filter(|(low, high)| low > high)
                    .map(|(low, high)| format!("the minimum {low} is above the maximum {high}")),
                Smoothstep => known(0)
                    .zip(known(1))
                    .filter(|(low, high)| low >= high)
                    .map(|(low, high)| format!("the first edge {low} is not below the second, {high}")),
                Normalize => (0..count)
                    .all(|at| such(at, is_zero).is_some())
                    .then(|| "`normalize` is given a vector of length 0".into()),
                _ => None,
            }
        }
        Operation::Unary(_) | Operation::Binary(_) | Operation::Convert(_) => None,
    }
}
