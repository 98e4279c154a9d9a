//! Operands whose order of evaluation the language leaves open.

use super::Builder;
use crate::ssa::{Op, ValueId};
use crate::tree::{ExprId, ExprKind, List, ScalarType};

impl Builder<'_> {
    /// Whether one operand writes what another touches, where the language does not say which comes first.
    pub(super) fn order_matters(&mut self, id: ExprId) -> bool {
        let (tree, mut operands) = (self.tree, Vec::new());
        let (mut part, reads_root) = match tree[id].kind {
            ExprKind::Binary(_, left, right)
                if self.summaries.is_pure(tree, left) && self.summaries.is_pure(tree, right) =>
            {
                return false;
            }
            ExprKind::Binary(_, left, right) => {
                operands.push(left);
                (right, true)
            }
            ExprKind::Assign(op, target, value) if tree[target].has_effects || !self.summaries.is_pure(tree, value) => {
                operands.push(value);
                (target, op.is_some())
            }
            ExprKind::Index(..) | ExprKind::Field(..) | ExprKind::Swizzle(..) => (id, true),
            // The language evaluates arguments in order, but Mesa reads a plain variable after all the others.
            _ => {
                let arguments = tree.arguments(id);
                let is_impure = |&argument: &ExprId| !self.summaries.is_pure(tree, argument);
                let mut matters = arguments.len() > 1 && arguments.iter().any(is_impure) && self.interfere(arguments);
                tree.for_each_target(id, |target| matters |= tree[target].has_effects && self.order_matters(target));
                return matters;
            }
        };
        while let ExprKind::Index(base, _) | ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) = tree[part].kind {
            operands.extend(if let ExprKind::Index(_, index) = tree[part].kind { Some(index) } else { None });
            part = base;
        }
        operands.extend(reads_root.then_some(part));
        self.interfere(&operands)
    }

    fn interfere(&mut self, operands: &[ExprId]) -> bool {
        let (mut writes, mut mentions) = (Vec::new(), Vec::new());
        for &operand in operands {
            let effects = self.summaries.of_code(self.tree, List::EMPTY, [operand]);
            self.charge(effects.size + effects.mentions.len());
            writes.extend(effects.writes);
            mentions.extend(effects.mentions);
        }
        writes.sort_unstable();
        mentions.sort_unstable();
        // The writer is one of the two that mention it.
        mentions.windows(2).any(|pair| pair[0] == pair[1] && writes.binary_search(&pair[0]).is_ok())
    }

    /// The value that a read gets. A write whose order is open may come between any two reads, so those are not equal.
    #[inline]
    pub(super) fn fetch(&mut self, slot: usize) -> ValueId {
        let value = self.get_watched(slot);
        let is_open = slot < self.unordered_below && Some(self.ssa[value].block) >= self.unordered_since;
        if is_open { self.add_like(Op::Blend, &[value], 0) } else { value }
    }

    /// Covers every order with a loop in which no write erases: each read then sees what any write may leave.
    pub(super) fn in_any_order(&mut self, id: ExprId) {
        let effects = Box::new(self.summaries.of_code(self.tree, List::EMPTY, [id]));
        let exit = self.open_target();
        let header = self.open_loop(&effects);
        let scope = self.open_scope();
        let outer = (self.unordered_below, self.unordered_since);
        (self.unordered_below, self.unordered_since) = (self.slots.len(), outer.1.or(self.block));
        self.frame.is_unordered = true;
        self.in_order(id);
        ((self.unordered_below, self.unordered_since), self.frame.is_unordered) = (outer, false);
        self.close_scope(scope);
        let again = self.add(Op::Unspecified, &[], (ScalarType::Bool, None));
        let [back, out] = self.branch(again);
        self.send(out, exit);
        self.close_loop(header, back);
        self.join();
    }
}
