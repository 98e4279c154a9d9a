use crate::lint::{Pass, lint};
use crate::tree::{ExprKind, Loop, StmtKind};

lint! {
    /// A condition that always comes out the same is often a slip: a swapped operator, or a variable that is never set.
    /// One that depends on a macro or an argument is taken to be a switch, and `while (true)` to be meant.
    ///
    /// ```glsl
    /// varying mediump float x;
    /// void main() { if (x < 0.1 && x > 0.9) discard; gl_FragColor = vec4(x); }
    /// ```
    ///
    /// Mend the test, or remove it:
    ///
    /// ```glsl
    /// varying mediump float x;
    /// void main() { if (x < 0.1 || x > 0.9) discard; gl_FragColor = vec4(x); }
    /// ```
    ConstantCondition, default: false
}

fn run(pass: &mut Pass) {
    let (tree, mut conditions) = (pass.tree, Vec::new());
    for (id, statement) in tree.statements.iter() {
        match statement.kind {
            StmtKind::If(condition, ..) if pass.summary().can_run(id) => conditions.push(condition),
            StmtKind::Loop(Loop { condition: Some(condition), .. }) if !tree[condition].is_const => {
                conditions.push(condition)
            }
            _ => {}
        }
    }
    conditions.extend(tree.exprs.iter().filter_map(|(_, expr)| {
        if let ExprKind::Conditional(condition, ..) = expr.kind { Some(condition) } else { None }
    }));
    for condition in conditions {
        let Some(value) = pass.find_value(condition, |_| true) else { continue };
        let (span, is_folded) = (tree[condition].span, tree[condition].is_const);
        if !pass.is_switched(condition)
            && (is_folded || pass.holds_for_any_caller(span, |alone| alone.value(condition).is_some()))
        {
            pass.warn(span, format!("this condition is always {value}"));
        }
    }
}
