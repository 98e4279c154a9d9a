//! Removes the statements that are left empty, and the variables and functions that nothing mentions.
//!
//! The emitter writes only the structs and constants that are used.

use super::{Change, ChangeKind};
use crate::ssa::effects::Summaries;
use crate::tree::{
    ExprId, ExprKind, List, Loop, Stmt, StmtId, StmtKind, Storage, Tree, VariableId, Visitor, walk_expr,
};
use slotmap::SecondaryMap;

pub fn remove(tree: &mut Tree, effects: &Summaries, changes: &mut Vec<Change>) {
    let mut uses = Uses { variables: SecondaryMap::new(), functions: vec![false; tree.functions.len()] };
    let mut sweeper = Sweeper { tree, effects, changes, uses: &mut uses };
    // From callers to callees, and from the end of each list to its start, so that every use is seen first.
    for function in sweeper.tree.call_order.clone().into_iter().rev() {
        if Some(function) == sweeper.tree.main() || sweeper.uses.functions[function.index()] {
            sweeper.uses.functions[function.index()] = true;
            sweeper.tree[function].body = sweeper.tree[function].body.map(|body| sweeper.list(body));
        } else {
            let name = sweeper.tree.function_name(function).into();
            sweeper.changes.push(Change { span: sweeper.tree[function].span, kind: ChangeKind::Unused(name) });
        }
    }
    let mut globals = std::mem::take(&mut sweeper.tree.globals);
    globals.reverse();
    globals.retain(|&global| sweeper.tree[global].storage != Storage::Global || sweeper.keeps(global));
    globals.reverse();
    tree.globals = globals;
    tree.call_order.retain(|function| uses.functions[function.index()]);
}

struct Uses {
    variables: SecondaryMap<VariableId, ()>,
    functions: Vec<bool>,
}

impl Visitor for Uses {
    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        match tree[id].kind {
            ExprKind::Variable(variable) => _ = self.variables.insert(variable, ()),
            ExprKind::Call(function, _) => self.functions[function.index()] = true,
            _ => {}
        }
        walk_expr(self, tree, id);
    }
}

struct Sweeper<'a> {
    tree: &'a mut Tree,
    effects: &'a Summaries,
    changes: &'a mut Vec<Change>,
    uses: &'a mut Uses,
}

impl Sweeper<'_> {
    fn list(&mut self, list: List<Stmt>) -> List<Stmt> {
        let mut kept = Vec::with_capacity(list.len());
        for id in list.ids().rev() {
            if self.sweep(id) {
                kept.push(self.tree[id]);
            }
        }
        if kept.len() == list.len() { list } else { self.tree.add_statements(kept.into_iter().rev()) }
    }

    /// Says whether the statement stays.
    fn sweep(&mut self, id: StmtId) -> bool {
        let mut kind = self.tree[id].kind;
        match &mut kind {
            StmtKind::Declare(variable) => return self.keeps(*variable),
            StmtKind::Block(body) | StmtKind::Loop(Loop { body, .. }) => *body = self.list(*body),
            StmtKind::If(_, then, otherwise) => (*then, *otherwise) = (self.list(*then), self.list(*otherwise)),
            StmtKind::Switch(_, cases) => {
                cases.ids().rev().for_each(|case| self.tree.cases[case].body = self.list(self.tree.cases[case].body))
            }
            _ => {}
        }
        self.tree[id].kind = kind;
        self.has_effect(id)
    }

    /// Notes what the statement's own expressions use, unless it can go.
    fn has_effect(&mut self, id: StmtId) -> bool {
        let (tree, is_pure) = (&*self.tree, |expr| self.effects.is_pure(self.tree, expr));
        let is_idle = match tree[id].kind {
            StmtKind::Block(body) => return !body.is_empty(),
            StmtKind::If(condition, then, otherwise) => then.is_empty() && otherwise.is_empty() && is_pure(condition),
            StmtKind::Loop(repeat) => repeat.body.is_empty() && super::access::only_counts(tree, self.effects, &repeat),
            StmtKind::Switch(selector, cases) => {
                is_pure(selector)
                    && tree[cases]
                        .iter()
                        .flat_map(|case| &tree[case.body])
                        .all(|statement| matches!(statement.kind, StmtKind::Break))
            }
            _ => false,
        };
        if is_idle {
            self.changes.push(Change { span: tree[id].span, kind: ChangeKind::NoEffect });
            return false;
        }
        if let StmtKind::Loop(repeat) = tree[id].kind {
            repeat.initializer.ids().for_each(|statement| self.uses.visit_stmt(tree, statement));
        }
        tree.for_each_child(id, |child| {
            child.expression().into_iter().for_each(|expr| self.uses.visit_expr(tree, expr))
        });
        true
    }

    fn keeps(&mut self, id: VariableId) -> bool {
        let (tree, variable) = (&*self.tree, &self.tree[id]);
        let is_kept = self.uses.variables.contains_key(id)
            || variable.initializer.is_some_and(|value| !self.effects.is_pure(tree, value));
        if is_kept {
            variable.initializer.inspect(|&value| self.uses.visit_expr(tree, value));
        } else if variable.storage != Storage::Const {
            self.changes.push(Change { span: variable.span, kind: ChangeKind::Unused(tree.variable_name(id).into()) });
        }
        is_kept
    }
}
