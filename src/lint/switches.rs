//! Tells a slip from a switch: what a macro or an argument decides is meant to differ between builds or between calls.

use super::Pass;
use crate::flow::{Facts, Summary};
use crate::source::Span;
use crate::ssa::{Budget, Forms};
use crate::tree::{ExprId, ExprKind, Tree};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// The uses of macros, and the mentions of variables that depend on one: the end of each by its start.
pub struct Switches(BTreeMap<u32, u32>);

/// Analysing a function once more is worth it only for the first few that need it.
const MAX_ALONE: usize = 16;

impl Pass<'_, '_> {
    pub(super) fn is_switched(&mut self, id: ExprId) -> bool {
        self.switches.get_or_insert_with(|| Switches::new(self.tree)).touch(self.tree[id].span)
    }

    /// Whether something that holds of the code at a span also holds whatever the callers of its function do.
    pub(super) fn holds_for_any_caller(&mut self, span: Span, holds: impl Fn(&Summary) -> bool) -> bool {
        let tree = self.tree;
        if tree.is_library || tree.call_order.len() == 1 {
            return true;
        }
        let order = self.by_position.get_or_insert_with(|| {
            let mut order = tree.call_order.clone();
            order.sort_by_key(|&function| tree[function].span);
            order
        });
        let Some(&function) = order[..order.partition_point(|&function| tree[function].span <= span)].last() else {
            return true;
        };
        if Some(function) == tree.main() {
            return true;
        }
        if self.alone.len() < MAX_ALONE {
            self.alone.entry(function).or_insert_with(|| {
                let form = Forms::new(tree, &Budget { expansion: 0, ..Budget::default() }).build(function);
                Summary::of_forms(tree, &mut Vec::from_iter(form.map(|ssa| Facts::new(tree, ssa, 0))))
            });
        }
        self.alone.get(&function).is_some_and(holds)
    }
}

impl Switches {
    /// The checker keeps the operands of what it folds, and adds expressions in the order of the text.
    fn new(tree: &Tree) -> Self {
        let mut switches =
            Self(tree.remarks.macro_uses.iter().map(|found| (found.site.start, found.site.end)).collect());
        let initialized: HashMap<_, _> =
            tree.variables.iter().filter_map(|(id, variable)| Some((variable.initializer?, id))).collect();
        let (mut variables, mut constants) = (HashSet::default(), HashSet::default());
        for (id, expr) in tree.exprs.iter() {
            let is_switch = match expr.kind {
                ExprKind::Variable(variable) => variables.contains(&variable),
                ExprKind::Constant(value) => constants.contains(&value),
                _ => false,
            };
            if is_switch {
                switches.0.entry(expr.span.start).or_insert(expr.span.end);
            }
            let assigned =
                if let ExprKind::Assign(_, target, _) = expr.kind { tree.root_variable(target) } else { None };
            for variable in
                [assigned, initialized.get(&id).copied()].into_iter().flatten().filter(|_| switches.touch(expr.span))
            {
                variables.insert(variable);
                constants.extend(tree[variable].value);
            }
        }
        switches
    }

    fn touch(&self, span: Span) -> bool {
        self.0.range(..span.end).next_back().is_some_and(|(_, &end)| end > span.start)
    }
}
