use crate::lint::{Pass, lint};
use crate::tree::{ExprId, List, Stmt, StmtId, StmtKind};

lint! {
    /// No input makes this code run: it follows a jump or `discard`, or the conditions that lead to it exclude each other.
    /// Code that a macro or an argument turns off is left alone.
    ///
    /// ```glsl
    /// varying mediump float x;
    /// void main() { gl_FragColor = vec4(x); if (x > 0.7) { if (x < 0.2) gl_FragColor.a = 0.0; } }
    /// ```
    ///
    /// Mend the conditions, or remove it:
    ///
    /// ```glsl
    /// varying mediump float x;
    /// void main() { gl_FragColor = vec4(x); if (x > 0.7) { if (x < 0.8) gl_FragColor.a = 0.0; } }
    /// ```
    UnreachableCode, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    for body in tree.live_bodies() {
        // Otherwise it is the calls that cannot run.
        if body.ids().next().is_some_and(|first| pass.summary().can_run(first)) {
            search(pass, body, None);
        }
    }
}

/// Reports the first statement of a list that cannot run. `guard` is the condition that leads into the list.
fn search(pass: &mut Pass, statements: List<Stmt>, guard: Option<ExprId>) {
    let (tree, mut previous) = (pass.tree, None);
    for id in statements.ids() {
        if !pass.summary().can_run(id) || previous.is_some_and(|previous| tree.always_ends_in(previous, is_jump)) {
            return report(pass, id, previous, guard);
        }
        match tree[id].kind {
            StmtKind::Block(body) => search(pass, body, guard),
            StmtKind::If(condition, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|arm| search(pass, arm, Some(condition)))
            }
            StmtKind::Loop(repeat) => search(pass, repeat.body, repeat.condition),
            StmtKind::Switch(selector, cases) => {
                tree[cases].iter().for_each(|case| search(pass, case.body, Some(selector)))
            }
            _ => {}
        }
        previous = Some(id);
    }
}

fn report(pass: &mut Pass, id: StmtId, previous: Option<StmtId>, guard: Option<ExprId>) {
    let (tree, mut causes) = (pass.tree, Vec::from_iter(guard.filter(|_| previous.is_none())));
    for statement in previous.into_iter().flat_map(|previous| tree.nested_statements(List::of(previous))) {
        if matches!(tree[statement].kind, StmtKind::If(..) | StmtKind::Loop(_) | StmtKind::Switch(..)) {
            tree.for_each_child(statement, |child| causes.extend(child.expression()));
        }
    }
    // A last `break`, or a `return` after `discard`, is there for form's sake, or for compilers that want one.
    let is_formal = previous.is_some_and(|previous| {
        matches!((tree[previous].kind, tree[id].kind), (_, StmtKind::Break) | (StmtKind::Discard, StmtKind::Return(_)))
    });
    let is_slip = previous.is_some_and(|previous| tree.always_ends_in(previous, is_jump))
        || (!causes.into_iter().any(|cause| pass.is_switched(cause))
            && pass.holds_for_any_caller(tree[id].span, |alone| !alone.can_run(id)));
    if is_slip && !is_formal {
        let diagnostic = pass.warn(tree[id].span, "this code never runs");
        match (previous, guard) {
            (Some(previous), _) => _ = diagnostic.label(tree[previous].span, "nothing gets past this"),
            (None, Some(guard)) => _ = diagnostic.label(tree[guard].span, "this never leads there"),
            (None, None) => {}
        }
    }
}

fn is_jump(kind: StmtKind) -> bool {
    matches!(kind, StmtKind::Discard | StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
}
