use crate::flow::Facts;
use crate::lint::{Pass, lint};
use crate::options::Stage;
use crate::source::Span;
use crate::ssa::BlockId;
use crate::tree::{ExprKind, StmtKind, Tree};

lint! {
    /// `dFdx`, `dFdy`, `fwidth`, and a lookup that picks its own mipmap level, compare a pixel with its neighbours. Where
    /// only some of them run the code, or some have been discarded, the result is undefined, and shows as sparkling
    /// edges. A texture without mipmaps or anisotropic filtering is not affected, which the lint cannot know.
    ///
    /// ```glsl
    /// uniform sampler2D map;
    /// varying highp vec2 uv;
    /// void main() { gl_FragColor = uv.x > 0.5 ? texture2D(map, uv) : vec4(0.0); }
    /// ```
    ///
    /// Sample first and choose afterwards, or give the level with `textureLod` or `textureGrad`:
    ///
    /// ```glsl
    /// uniform sampler2D map;
    /// varying highp vec2 uv;
    /// void main() { lowp vec4 texel = texture2D(map, uv); gl_FragColor = uv.x > 0.5 ? texel : vec4(0.0); }
    /// ```
    NonUniformDerivative, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    // What the callers of any other function do is not known.
    let is_main = |facts: &&mut Facts| tree.stage == Stage::Fragment && Some(facts.ssa.function) == tree.main();
    let Some(facts) = pass.analysis.forms().first_mut().filter(is_main) else { return };
    let (discards, mut found) = (after_discards(facts), Vec::new());
    for at in &facts.ssa.evaluations {
        let (branch, discard) = (facts.uniformity.divergence(at.block), discards[at.block.index()]);
        let derives =
            || matches!(tree[at.expr].kind, ExprKind::Builtin(function, _) if function.derived_argument().is_some());
        if branch.or(discard).is_some() && derives() && facts.predicates.can_run(at.block) {
            found.push((at.expr, branch, discard));
        }
    }
    found.sort_by_key(|&(expr, ..)| expr);
    found.dedup_by_key(|&mut (expr, ..)| expr);
    let causes: Vec<_> = found.iter().map(|&(_, branch, discard)| cause(tree, facts, branch, discard)).collect();
    for ((expr, ..), cause) in found.into_iter().zip(causes) {
        let message =
            format!("`{}` needs the neighbouring pixels, which may not run this code", tree.callee_name(expr));
        let diagnostic = pass.warn(tree[expr].span, message);
        cause.map(|(span, reason)| diagnostic.label(span, reason));
    }
}

/// For each block, a `discard` before it that only some pixels take.
fn after_discards(facts: &Facts) -> Vec<Option<BlockId>> {
    let (ssa, mut causes) = (&facts.ssa, vec![None; facts.ssa.blocks.len()]);
    let is_partial = |&block: &BlockId| {
        ssa[block].discards && facts.constants.executable.block(block) && facts.uniformity.divergence(block).is_some()
    };
    for discard in ssa.blocks.ids().filter(is_partial) {
        let mut waiting = vec![discard];
        while let Some(block) = waiting.pop() {
            for next in facts.constants.executable.successors(ssa, block) {
                if causes[next.index()].is_none() {
                    causes[next.index()] = Some(discard);
                    waiting.push(next);
                }
            }
        }
    }
    causes
}

/// A block's condition is the last thing that it evaluates, and `discard` its last statement.
fn cause(
    tree: &Tree,
    facts: &Facts,
    branch: Option<BlockId>,
    discard: Option<BlockId>,
) -> Option<(Span, &'static str)> {
    let (evaluations, statements) = (&facts.ssa.evaluations, &facts.ssa.statements);
    if let Some(branch) = branch {
        let condition = evaluations[..evaluations.partition_point(|at| at.block <= branch)].last()?;
        return Some((tree[condition.expr].span, "this differs between pixels"));
    }
    let &(statement, _) = statements[..statements.partition_point(|&(_, block)| Some(block) <= discard)].last()?;
    matches!(tree[statement].kind, StmtKind::Discard).then_some((tree[statement].span, "some pixels stop here"))
}
