//! GLSL ES 1.00 Appendix A, which WebGL enforces: loops that a compiler can unroll, and indices that it can then know.

use super::Checker;
use crate::diagnostic::Rule;
use crate::source::Span;
use crate::tree::{BinaryOp, ExprId, ExprKind, Loop, LoopKind, Stmt, StmtKind, Storage, Type, VariableId};

const FORM: &str = "GLSL ES 1.00 needs the form `for (int i = 0; i < CONSTANT; i++)`. \
    Loop to a constant bound and `break` early, or use `#version 300 es`";

impl Checker<'_> {
    /// Section 4. Gives the loop's index, if it has one.
    pub(super) fn check_restricted_loop(&mut self, head: &Loop, keyword: Span) -> Option<VariableId> {
        let index = match self.tree[head.initializer] {
            [Stmt { kind: StmtKind::Declare(index), .. }] if head.kind == LoopKind::For => Some(index),
            _ => None,
        };
        let has_error = [head.condition, head.step].into_iter().flatten().any(|part| self.is_invalid(part));
        if let Err((span, problem)) = self.restricted_head(head, index, keyword)
            && !has_error
        {
            self.error(Rule::RestrictedLoop, span, problem).help(FORM);
        }
        index
    }

    fn restricted_head(
        &self,
        head: &Loop,
        index: Option<VariableId>,
        keyword: Span,
    ) -> Result<(), (Span, &'static str)> {
        if head.kind != LoopKind::For {
            return Err((keyword, "WebGL allows only `for` loops in GLSL ES 1.00"));
        }
        let index = index
            .filter(|&index| self.tree[index].storage == Storage::Local)
            .ok_or((keyword, "the loop must declare one index"))?;
        let variable = &self.tree[index];
        if !matches!(variable.ty, Type::INT | Type::FLOAT | Type::Error) {
            return Err((variable.span, "the loop's index must be an `int` or a `float`"));
        }
        let is_index = |id: ExprId| self.tree[self.reduced(id)].kind == ExprKind::Variable(index);
        let place = |part: Option<ExprId>| part.map_or(keyword, |part| self.tree[part].span);
        let constant = |part: Option<ExprId>, problem| {
            part.and_then(|part| self.tree.value(part)).map(drop).ok_or((place(part), problem))
        };

        constant(variable.initializer, "the loop's index must start at a constant")?;
        match head.condition.map(|condition| self.tree[self.reduced(condition)].kind) {
            Some(ExprKind::Binary(op, left, bound)) if op.is_comparison() && is_index(left) => {
                constant(Some(bound), "the loop's bound must be a constant")?;
            }
            _ => return Err((place(head.condition), "the loop's condition must compare its index with a constant")),
        }
        match head.step.map(|step| self.tree[self.reduced(step)].kind) {
            Some(ExprKind::PreStep(_, target) | ExprKind::PostStep(_, target)) if is_index(target) => Ok(()),
            Some(ExprKind::Assign(Some(BinaryOp::Add | BinaryOp::Subtract), target, amount)) if is_index(target) => {
                constant(Some(amount), "the loop's step must be a constant")
            }
            _ => Err((place(head.step), "the loop must step its index with `++`, `--`, `+=` or `-=`")),
        }
    }

    #[inline]
    pub(super) fn check_not_loop_index(&mut self, id: VariableId, span: Span) {
        if self.body.loop_indices.contains(&id) {
            let message = format!("the loop's index `{}` cannot be changed in its body", self.tree.variable_name(id));
            self.error(Rule::RestrictedLoop, span, message).help(FORM);
        }
    }

    /// Section 5.
    pub(super) fn check_restricted_index(&mut self, index: ExprId) {
        let is_unknown = |part: ExprId| match self.tree[part].kind {
            ExprKind::Variable(id) => !self.tree[part].is_const && !self.body.loop_indices.contains(&id),
            kind => matches!(kind, ExprKind::Call(..)),
        };
        // One that is too deep is reported as that, and searching each of its levels would take quadratic time.
        if u32::from(self.tree[index].depth) <= self.options.limits.expression_depth
            && let Some(part) = self.tree.find(index, is_unknown)
        {
            self.error(Rule::RestrictedIndex, self.tree[part].span, "an index can use only constants and loop indices")
                .help("in GLSL ES 1.00, only a vertex shader's uniforms can be indexed freely. Loop over the elements, or use `#version 300 es`");
        }
    }
}
