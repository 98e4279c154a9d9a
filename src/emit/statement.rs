//! Functions and statements, one on each line.

use super::Emitter;
use super::expression::{ASSIGNMENT, COMMA};
use crate::tree::{Case, Direction, ExprId, FunctionId, List, Loop, LoopKind, Stmt, StmtKind, Storage, VariableId};

/// Deeper lines are indented no further, so that the output stays in proportion to the input.
const DEEPEST_INDENT: usize = 16;

impl Emitter<'_> {
    pub(super) fn function(&mut self, id: FunctionId) {
        let (tree, function) = (self.tree, &self.tree[id]);
        self.whole_type(function.result, function.precision);
        let name = if Some(id) == tree.main() {
            self.symbols.verbatim("main")
        } else {
            self.symbols.global(Some(function.name))
        };
        self.symbols.functions[id.index()] = name;
        self.out.push(' ');
        self.name(name);
        self.out.push('(');
        let scope = self.symbols.open_scope();
        self.separated(&tree[function.parameters], |emitter, &parameter| {
            match tree[parameter].storage {
                Storage::Parameter(Direction::Out) => emitter.put("out "),
                Storage::Parameter(Direction::InOut) => emitter.put("inout "),
                _ => {}
            }
            emitter.local(parameter);
        });
        self.put(") ");
        self.block(function.body.unwrap_or(List::EMPTY));
        self.out.push('\n');
        self.symbols.close_scope(scope);
    }

    fn new_line(&mut self) {
        self.out.push('\n');
        (0..self.indent.min(DEEPEST_INDENT)).for_each(|_| self.put("  "));
    }

    fn braced(&mut self, contents: impl FnOnce(&mut Self)) {
        let scope = self.symbols.open_scope();
        self.out.push('{');
        self.indent += 1;
        contents(self);
        self.indent -= 1;
        self.new_line();
        self.out.push('}');
        self.symbols.close_scope(scope);
    }

    fn block(&mut self, list: List<Stmt>) {
        self.braced(|emitter| emitter.statements(list));
    }

    fn statements(&mut self, list: List<Stmt>) {
        let tree = self.tree;
        for statement in &tree[list] {
            match statement.kind {
                // It is declared at the top, if at all.
                StmtKind::Declare(variable) if tree[variable].value.is_some() => {}
                StmtKind::Block(inner) if !self.declares(inner) => self.statements(inner),
                _ => {
                    self.new_line();
                    self.statement(statement);
                }
            }
        }
    }

    fn declares(&self, list: List<Stmt>) -> bool {
        self.tree[list].iter().any(|statement| matches!(statement.kind, StmtKind::Declare(_)))
    }

    /// What `if` or a loop controls. Braces go around whatever could take an `else` of its own.
    fn body(&mut self, list: List<Stmt>) {
        use StmtKind::{Break, Continue, Discard, Expr, Return};
        match &self.tree[list] {
            [only @ Stmt { kind: Expr(_) | Break | Continue | Return(_) | Discard, .. }] => self.statement(only),
            _ => self.block(list),
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement.kind {
            StmtKind::Block(list) => return self.block(list),
            StmtKind::If(condition, then, otherwise) => return self.selection(condition, then, otherwise),
            StmtKind::Loop(ref repeat) => return self.repeat(repeat),
            StmtKind::Switch(selector, cases) => return self.switch(selector, cases),
            StmtKind::Expr(expr) => self.expr(expr, COMMA),
            StmtKind::Declare(variable) => self.local(variable),
            StmtKind::Break => self.put("break"),
            StmtKind::Continue => self.put("continue"),
            StmtKind::Discard => self.put("discard"),
            StmtKind::Return(value) => {
                self.put("return");
                self.after_space(value);
            }
        }
        self.out.push(';');
    }

    fn after_space(&mut self, expr: Option<ExprId>) {
        if let Some(expr) = expr {
            self.out.push(' ');
            self.expr(expr, COMMA);
        }
    }

    fn local(&mut self, id: VariableId) {
        self.specifier(self.tree[id].ty, self.tree[id].precision);
        self.out.push(' ');
        self.local_name(id);
    }

    fn local_name(&mut self, id: VariableId) {
        let name = self.symbols.local(id);
        self.name(name);
        self.size(self.tree[id].ty);
        self.initializer(id);
    }

    pub(super) fn initializer(&mut self, id: VariableId) {
        if let Some(value) = self.tree[id].initializer {
            self.put(" = ");
            self.expr(value, ASSIGNMENT);
        }
    }

    fn head(&mut self, keyword: &str, expr: ExprId) {
        self.put(keyword);
        self.put(" (");
        self.expr(expr, COMMA);
        self.put(") ");
    }

    fn selection(&mut self, condition: ExprId, then: List<Stmt>, otherwise: List<Stmt>) {
        self.head("if", condition);
        self.body(then);
        if !otherwise.is_empty() {
            self.new_line();
            self.put("else ");
            match &self.tree[otherwise] {
                [chained @ Stmt { kind: StmtKind::If(..), .. }] => self.statement(chained),
                _ => self.body(otherwise),
            }
        }
    }

    fn repeat(&mut self, repeat: &Loop) {
        if !repeat.initializer.is_empty() && (repeat.kind == LoopKind::Do || !self.fits_head(repeat.initializer)) {
            return self.braced(|emitter| {
                emitter.statements(repeat.initializer);
                emitter.new_line();
                emitter.repeat(&Loop { initializer: List::EMPTY, ..*repeat });
            });
        }
        let scope = self.symbols.open_scope();
        match (repeat.kind, repeat.condition, repeat.step) {
            (LoopKind::Do, ..) => return self.do_loop(repeat),
            (LoopKind::While, Some(condition), None) if repeat.initializer.is_empty() => self.head("while", condition),
            _ => self.for_head(repeat),
        }
        self.body(repeat.body);
        self.symbols.close_scope(scope);
    }

    /// Whether statements can be written as one, in the head of a `for`.
    fn fits_head(&self, list: List<Stmt>) -> bool {
        let tree = self.tree;
        let specifier = |statement: &Stmt| match statement.kind {
            StmtKind::Declare(id) if tree[id].value.is_none() => Some((tree.element(tree[id].ty), tree[id].precision)),
            _ => None,
        };
        match &tree[list] {
            [Stmt { kind: StmtKind::Expr(_), .. }] => true,
            all => all.iter().all(|statement| specifier(statement).is_some_and(|own| Some(own) == specifier(&all[0]))),
        }
    }

    fn for_head(&mut self, repeat: &Loop) {
        self.put("for (");
        self.separated(self.tree[repeat.initializer].iter().enumerate(), |emitter, (position, statement)| {
            match statement.kind {
                StmtKind::Declare(variable) if position == 0 => emitter.local(variable),
                StmtKind::Declare(variable) => emitter.local_name(variable),
                StmtKind::Expr(expr) => emitter.expr(expr, COMMA),
                _ => unreachable!("nothing else fits the head"),
            }
        });
        self.out.push(';');
        self.after_space(repeat.condition);
        self.out.push(';');
        self.after_space(repeat.step);
        self.put(") ");
    }

    fn do_loop(&mut self, repeat: &Loop) {
        self.put("do ");
        self.block(repeat.body);
        self.put(" while (");
        if let Some(step) = repeat.step {
            self.expr(step, COMMA);
            self.put(", ");
        }
        match repeat.condition {
            Some(condition) => self.expr(condition, COMMA),
            None => self.put("true"),
        }
        self.put(");");
    }

    fn switch(&mut self, selector: ExprId, cases: List<Case>) {
        let tree = self.tree;
        self.head("switch", selector);
        self.braced(|emitter| {
            let mut last_body = None;
            for case in &tree[cases] {
                emitter.label(case);
                last_body = Some(emitter.out.len());
                emitter.indent += 1;
                emitter.statements(case.body);
                emitter.indent -= 1;
            }
            // The last label needs a statement, and to Chromium an `if` that a constant turns off is none.
            let last = tree[cases].last().and_then(|case| tree[case.body].last());
            let may_vanish = matches!(last, Some(&Stmt { kind: StmtKind::If(test, ..), .. }) if tree[test].is_const);
            if last_body == Some(emitter.out.len()) || may_vanish {
                emitter.put(" break;");
            }
        });
    }

    fn label(&mut self, case: &Case) {
        self.new_line();
        self.put(if case.label.is_some() { "case " } else { "default" });
        case.label.inspect(|&label| self.scalar(label));
        self.out.push(':');
    }
}
