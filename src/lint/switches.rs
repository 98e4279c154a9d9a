//! Which expressions depend on a macro or a parameter. Those are meant to differ between builds or between calls.

use super::Pass;
use crate::source::Span;
use crate::tree::{ExprId, ExprKind, Storage, Tree};
use foldhash::{HashMap, HashSet};
use std::collections::BTreeMap;

/// The uses of macros, and the mentions of variables that depend on one: the end of each by its start.
pub struct Switches(BTreeMap<u32, u32>);

impl Pass<'_, '_> {
    pub(super) fn is_switched(&mut self, id: ExprId) -> bool {
        self.switches.get_or_insert_with(|| Switches::new(self.tree)).touch(self.tree[id].span)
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
                ExprKind::Variable(variable) => {
                    variables.contains(&variable) || matches!(tree[variable].storage, Storage::Parameter(_))
                }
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
