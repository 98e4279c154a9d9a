//! Expressions. Each pushes its components on the builder's stack.

use super::Builder;
use crate::options::Stage;
use crate::ssa::{Op, Operation, ValueId};
use crate::tree::evaluate::{self, Machine};
use crate::tree::{
    BinaryOp, Builtin, Class, ExprId, ExprKind, List, LogicalOp, Precision, Scalar, ScalarType, Type, UnaryOp,
};

impl Machine for Builder<'_> {
    type Value = ValueId;

    fn constant(&mut self, value: Scalar) -> ValueId {
        self.literal(value)
    }

    #[inline]
    fn compute(&mut self, operation: Operation, operands: &[ValueId]) -> ValueId {
        let (ty, precision) = self.format;
        let precision = precision.or_else(|| operands.iter().filter_map(|&operand| self.ssa[operand].precision).max());
        self.add(Op::Compute(operation), operands, (ty, precision))
    }
}

impl Builder<'_> {
    pub(super) fn scalar(&mut self, id: ExprId) -> ValueId {
        self.expr(id);
        self.stack.pop().expect("the expression is a scalar")
    }

    pub(super) fn for_effects(&mut self, id: ExprId) {
        let start = self.stack.len();
        self.expr(id);
        self.stack.truncate(start);
    }

    pub(super) fn expr(&mut self, id: ExprId) {
        let (start, scope) = (self.stack.len(), self.open_scope());
        self.depth += 1;
        if self.is_full() {
            let any = self.literal(Scalar::Int(0));
            self.stack.extend(std::iter::repeat_n(any, self.layouts.width(self.tree[id].ty)));
        } else if self.tree[id].has_effects && !self.frame.is_unordered && self.order_matters(id) {
            self.in_any_order(id);
        } else {
            self.in_order(id);
        }
        self.depth -= 1;
        self.close_scope(scope);
        if !matches!(self.tree[id].kind, ExprKind::Constant(_)) {
            self.record(id, false, start);
        }
    }

    pub(super) fn in_order(&mut self, id: ExprId) {
        match self.tree[id].kind {
            ExprKind::Constant(value) => self.constants(value, self.tree[id].ty),
            ExprKind::Variable(_) | ExprKind::Index(..) | ExprKind::Field(..) | ExprKind::Swizzle(..) => {
                let place = self.place(id);
                self.read(place);
            }
            ExprKind::Assign(op, target, value) => self.assign(id, op, target, value),
            ExprKind::PreStep(op, target) | ExprKind::PostStep(op, target) => self.step(id, op, target),
            ExprKind::Logical(op, left, right) => self.logical(op, left, right),
            ExprKind::Conditional(condition, yes, no) => self.choose(id, condition, [Some(yes), Some(no)]),
            ExprKind::Comma(left, right) => {
                self.for_effects(left);
                self.expr(right);
            }
            ExprKind::Length(array) => {
                self.for_effects(array);
                let length = self.literal(Scalar::Int(self.tree.length(self.tree[array].ty) as i32));
                self.stack.push(length);
            }
            ExprKind::Call(function, arguments) => self.call(function, arguments),
            ExprKind::Builtin(Builtin::Modf, arguments) => {
                self.modf(id, self.tree[arguments][0], self.tree[arguments][1])
            }
            ExprKind::Builtin(function, arguments) if !function.is_math() => {
                self.beyond_this_pixel(id, function, arguments)
            }
            kind @ (ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Construct(_) | ExprKind::Builtin(..)) => {
                let start = self.stack.len();
                self.tree.for_each_operand(kind, |operand| self.expr(operand));
                self.apply(id, start);
            }
        }
    }

    fn constants(&mut self, value: List<Scalar>, ty: Type) {
        self.layouts.leaves(ty, None, Some(0), &mut |leaf| {
            let value = match leaf.component {
                Some(component) => self.literal(self.tree[value][component as usize]),
                None => self.add_to_entry(Op::Blend, (leaf.ty, None)),
            };
            self.stack.push(value);
        });
    }

    /// A comparison has no precision of its own, and is made at that of its operands.
    fn set_format(&mut self, id: ExprId) {
        let (expr, mut of_operands) = (&self.tree[id], None);
        if expr.precision.is_none() {
            self.tree
                .for_each_operand(expr.kind, |operand| of_operands = of_operands.max(self.tree[operand].precision));
        }
        self.format = (expr.ty.shape().map_or(ScalarType::Int, |shape| shape.scalar), expr.precision.or(of_operands));
    }

    /// Replaces the operands from `start` up on the stack by the result of a pure expression.
    fn apply(&mut self, id: ExprId, start: usize) {
        let (tree, expr) = (self.tree, &self.tree[id]);
        self.set_format(id);
        let (mut stack, mut results) = (std::mem::take(&mut self.stack), std::mem::take(&mut self.results));
        if self.layouts.is_blurred(expr.ty) {
            let width = self.layouts.width(expr.ty);
            for at in 0..width {
                let same_place: Vec<_> = stack[start + at..].iter().step_by(width).copied().collect();
                results.push(self.add_like(Op::Blend, &same_place, 0));
            }
        } else if matches!(expr.kind, ExprKind::Binary(_, left, _) if self.layouts.has_blur(tree[left].ty)) {
            results.push(self.add(Op::Blend, &stack[start..], self.format));
        } else {
            evaluate::apply(self, tree, expr.kind, expr.ty, &stack[start..], &mut results);
            if let ExprKind::Construct(_) = expr.kind {
                self.round_parts(id, &mut results);
            }
        }
        stack.truncate(start);
        stack.append(&mut results);
        (self.stack, self.results) = (stack, results);
    }

    /// A constructor may round its arguments to its own precision, or to that of each field.
    fn round_parts(&mut self, id: ExprId, parts: &mut [ValueId]) {
        let mut parts = parts.iter_mut();
        self.layouts.leaves(self.tree[id].ty, self.tree[id].precision, None, &mut |leaf| {
            let Some(part) = parts.next() else { return };
            if leaf.precision.is_some_and(|own| own < self.ssa[*part].precision.unwrap_or(Precision::High)) {
                *part = self.add(Op::Compute(Operation::Unary(UnaryOp::Plus)), &[*part], (leaf.ty, leaf.precision));
            }
        });
    }

    fn assign(&mut self, id: ExprId, op: Option<BinaryOp>, target: ExprId, value: ExprId) {
        let (place, start) = (self.place(target), self.stack.len());
        if op.is_some() {
            self.read(place);
            self.record(target, false, start);
        }
        self.expr(value);
        if op.is_some() {
            self.apply(id, start);
        }
        self.write(place, start, self.tree[id].span, false);
    }

    fn step(&mut self, id: ExprId, op: BinaryOp, target: ExprId) {
        let (place, start) = (self.place(target), self.stack.len());
        self.read(place);
        self.record(target, false, start);
        self.set_format(id);
        let (end, one) = (self.stack.len(), self.literal(Scalar::one(self.format.0)));
        for at in start..end {
            let stepped = self.compute(Operation::Binary(op), &[self.stack[at], one]);
            self.stack.push(stepped);
        }
        self.write(place, end, self.tree[id].span, false);
        self.stack.drain(if matches!(self.tree[id].kind, ExprKind::PreStep(..)) {
            start..end
        } else {
            end..self.stack.len()
        });
    }

    fn modf(&mut self, id: ExprId, value: ExprId, target: ExprId) {
        let start = self.stack.len();
        self.expr(value);
        let (place, end) = (self.place(target), self.stack.len());
        self.set_format(id);
        for at in start..end {
            let [fraction, whole] = [Builtin::Modf, Builtin::Trunc]
                .map(|part| self.compute(Operation::Function(part, 0), &[self.stack[at]]));
            self.stack[at] = fraction;
            self.stack.push(whole);
        }
        self.write(place, end, self.tree[id].span, false);
        self.stack.truncate(end);
    }

    fn logical(&mut self, op: LogicalOp, left: ExprId, right: ExprId) {
        self.choose(right, left, if op == LogicalOp::And { [Some(right), None] } else { [None, Some(right)] });
    }

    /// Evaluates one of two arms, of the same type as `like`. A missing arm is the value of the condition itself.
    fn choose(&mut self, like: ExprId, condition: ExprId, arms: [Option<ExprId>; 2]) {
        let (condition, start, width) =
            (self.scalar(condition), self.stack.len(), self.layouts.width(self.tree[like].ty));
        self.set_format(like);
        let (base, target) = (self.temporary(width, (self.format.0, self.tree[like].precision)), self.open_target());
        let (branch, edges) = (self.current_block(), self.branch(condition));
        for ((edge, arm), outcome) in edges.into_iter().zip(arms).zip([true, false]) {
            self.enter(edge);
            match arm {
                Some(arm) => self.arm(branch, |this| this.expr(arm)),
                None => {
                    let known = self.literal(Scalar::Bool(outcome));
                    self.stack.push(known);
                }
            }
            (0..width).for_each(|at| self.set(base + at, self.stack[start + at]));
            self.stack.truncate(start);
            self.jump(target);
            self.rewind(target);
        }
        self.join();
        for slot in base..base + width {
            let value = self.get(slot);
            let chosen = self.add(Op::Chosen, &[value, condition], self.slots.format(slot));
            self.stack.push(chosen);
        }
    }

    /// Texture functions, derivatives and interpolation.
    fn beyond_this_pixel(&mut self, id: ExprId, function: Builtin, arguments: List<ExprId>) {
        let (start, class) = (self.stack.len(), function.class());
        for (index, &argument) in self.tree[arguments].iter().enumerate() {
            match function.derived_argument() == Some(index) && self.tree.stage == Stage::Fragment {
                true => self.with_neighbors(argument),
                false => self.expr(argument),
            }
        }
        self.set_format(id);
        let (operands, width) = (self.stack.split_off(start), self.layouts.width(self.tree[id].ty));
        for at in 0..width {
            let value = match class {
                Class::ImplicitLookup | Class::ExplicitLookup => self.add(Op::Lookup(id), &operands, self.format),
                Class::TextureSize => self.add(Op::Blend, &operands[1..], self.format),
                _ => self.add(Op::Blend, &[&operands[at..=at], &operands[width..]].concat(), self.format),
            };
            self.stack.push(value);
        }
    }
}
