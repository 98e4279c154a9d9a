//! Which variables are active.
//!
//! The specifications leave that to the implementation, and it decides whether a program fits the device and
//! whether a shader sets its own depth. This drops what Chromium drops and no more: uncalled functions, branches that a
//! constant turns off, code after a jump, statements without effects, and the initialisers of variables that nothing
//! mentions.

use super::{Case, ExprId, ExprKind, FunctionId, List, Loop, Scalar, Stmt, StmtId, StmtKind, Tree, VariableId};
use slotmap::SecondaryMap;

pub struct Activity<'a> {
    tree: &'a Tree,
    variables: SecondaryMap<VariableId, ()>,
    called: Vec<bool>,
    /// Live expressions that are yet to be searched. Initialisers can form a chain of any length.
    waiting: Vec<ExprId>,
}

impl<'a> Activity<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let variables = SecondaryMap::with_capacity(tree.variables.len());
        let mut activity = Self { tree, variables, called: vec![false; tree.functions.len()], waiting: Vec::new() };
        match tree.main() {
            Some(main) => activity.call(main),
            None => tree.call_order.iter().for_each(|&root| activity.call(root)),
        }
        while let Some(id) = activity.waiting.pop() {
            activity.expression(id);
        }
        activity
    }

    pub fn contains(&self, id: VariableId) -> bool {
        self.variables.contains_key(id)
    }

    fn call(&mut self, id: FunctionId) {
        if !std::mem::replace(&mut self.called[id.index()], true) {
            self.statements(self.tree[id].body.unwrap_or(List::EMPTY));
        }
    }

    fn expression(&mut self, id: ExprId) {
        let tree = self.tree;
        match tree[id].kind {
            ExprKind::Variable(variable) if self.variables.insert(variable, ()).is_none() => {
                // One with effects is live or dead with its declaration.
                self.waiting.extend(tree[variable].initializer.filter(|&value| !tree[value].has_effects));
            }
            ExprKind::Call(function, _) => self.call(function),
            ExprKind::Comma(dropped, value) => {
                self.effects(dropped);
                return self.waiting.push(value);
            }
            ExprKind::Length(array) => return self.effects(array),
            ExprKind::Conditional(condition, yes, no) => {
                if let Some([Scalar::Bool(taken)]) = tree.value(condition) {
                    return self.waiting.push(if *taken { yes } else { no });
                }
            }
            ExprKind::Index(array, index) if tree[array].ty.is_array() && !tree[array].has_effects => {
                if let (ExprKind::Construct(elements), Some([index])) = (tree[array].kind, tree.value(index)) {
                    return self.waiting.extend(tree[elements].get(index.bits() as usize));
                }
            }
            _ => {}
        }
        tree.for_each_operand(tree[id].kind, |operand| self.waiting.push(operand));
    }

    /// An expression whose value is not used.
    fn effects(&mut self, id: ExprId) {
        match self.tree[id].kind {
            _ if !self.tree[id].has_effects => {}
            ExprKind::Comma(left, right) => [left, right].into_iter().for_each(|part| self.effects(part)),
            _ => self.waiting.push(id),
        }
    }

    /// Says whether the list plainly ends in a jump.
    fn statements(&mut self, list: List<Stmt>) -> bool {
        list.ids().any(|id| self.statement(id))
    }

    fn statement(&mut self, id: StmtId) -> bool {
        let tree = self.tree;
        match tree[id].kind {
            StmtKind::Expr(expr) => self.effects(expr),
            StmtKind::Declare(variable) => {
                self.waiting.extend(tree[variable].initializer.filter(|&value| tree[value].has_effects))
            }
            StmtKind::Block(body) => return self.statements(body),
            StmtKind::If(condition, then, otherwise) => match tree.value(condition) {
                Some([Scalar::Bool(taken)]) => return self.statements(if *taken { then } else { otherwise }),
                _ => {
                    self.waiting.push(condition);
                    self.statements(then);
                    self.statements(otherwise);
                }
            },
            StmtKind::Loop(Loop { kind: _, initializer, condition, step, body }) => {
                self.statements(initializer);
                self.waiting.extend(condition);
                step.into_iter().for_each(|step| self.effects(step));
                self.statements(body);
            }
            StmtKind::Switch(selector, cases) => self.switch(selector, &tree[cases]),
            StmtKind::Return(value) => {
                self.waiting.extend(value);
                return true;
            }
            StmtKind::Break | StmtKind::Continue | StmtKind::Discard => return true,
        }
        false
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case]) {
        if let Some(&[value]) = self.tree.value(selector) {
            let labelled = |label| cases.iter().position(|case| case.label == label);
            let entered = labelled(Some(value)).or_else(|| labelled(None)).unwrap_or(cases.len());
            _ = cases[entered..].iter().any(|case| self.statements(case.body));
        } else if cases.iter().all(|case| self.does_nothing(case.body)) {
            self.effects(selector);
        } else {
            self.waiting.push(selector);
            cases.iter().for_each(|case| _ = self.statements(case.body));
        }
    }

    /// Whether the statements of a case, up to its `break`, plainly have no effect.
    fn does_nothing(&self, list: List<Stmt>) -> bool {
        let tree = self.tree;
        let kinds = tree[list].iter().map(|statement| statement.kind);
        kinds.take_while(|kind| !matches!(kind, StmtKind::Break)).all(|kind| match kind {
            StmtKind::Expr(expr) => !tree[expr].has_effects,
            StmtKind::Declare(variable) => tree[variable].initializer.is_none_or(|value| !tree[value].has_effects),
            StmtKind::Block(body) => self.does_nothing(body),
            _ => false,
        })
    }
}
