//! The tree as text, a node on each line.

use super::{Child, ExprId, ExprKind, List, LoopKind, Stmt, StmtId, StmtKind, Storage, Tree, VariableId};
use std::fmt::{self, Formatter, Result};

impl fmt::Display for Tree {
    fn fmt(&self, f: &mut Formatter) -> Result {
        for &global in &self.globals {
            writeln!(f, "{}", self.declaration(global))?;
            self[global].initializer.map_or(Ok(()), |value| self.dump_expr(f, value, 2))?;
        }
        for (id, function) in self.functions.iter() {
            let parameters: Vec<_> = self[function.parameters].iter().map(|&id| self.declaration(id)).collect();
            let (name, result) = (self.function_name(id), self.type_name(function.result));
            writeln!(f, "function {name}({}): {result}", parameters.join(", "))?;
            self.dump_list(f, function.body.unwrap_or(List::EMPTY), 2)?;
        }
        Ok(())
    }
}

impl Tree {
    fn declaration(&self, id: VariableId) -> String {
        let storage = match self[id].storage {
            Storage::Parameter(direction) => format!("{direction:?}"),
            storage => format!("{storage:?}"),
        };
        let precision = self[id].precision.map_or(String::new(), |precision| format!("{} ", precision.name()));
        format!("{} {}: {precision}{}", storage.to_lowercase(), self.variable_name(id), self.type_name(self[id].ty))
    }

    fn dump_list(&self, f: &mut Formatter, list: List<Stmt>, indent: usize) -> Result {
        list.ids().try_for_each(|id| self.dump_stmt(f, id, indent))
    }

    fn dump_part(&self, f: &mut Formatter, title: &str, list: List<Stmt>, indent: usize) -> Result {
        writeln!(f, "{:indent$}{title}", "")?;
        self.dump_list(f, list, indent + 2)
    }

    fn dump_stmt(&self, f: &mut Formatter, id: StmtId, indent: usize) -> Result {
        let title = match self[id].kind {
            StmtKind::Expr(expr) => return self.dump_expr(f, expr, indent),
            StmtKind::Declare(variable) => &self.declaration(variable),
            StmtKind::Block(_) => "block",
            StmtKind::If(..) => "if",
            StmtKind::Loop(repeat) if repeat.kind == LoopKind::Do => "do",
            StmtKind::Loop(_) => "loop",
            StmtKind::Switch(..) => "switch",
            StmtKind::Break => "break",
            StmtKind::Continue => "continue",
            StmtKind::Return(_) => "return",
            StmtKind::Discard => "discard",
        };
        writeln!(f, "{:indent$}{title}", "")?;
        match self[id].kind {
            StmtKind::If(condition, then, otherwise) => {
                self.dump_expr(f, condition, indent + 2)?;
                self.dump_part(f, "then", then, indent)?;
                if otherwise.is_empty() { Ok(()) } else { self.dump_part(f, "else", otherwise, indent) }
            }
            StmtKind::Switch(selector, cases) => {
                self.dump_expr(f, selector, indent + 2)?;
                self[cases].iter().try_for_each(|case| {
                    self.dump_part(
                        f,
                        &case.label.map_or("default".into(), |label| format!("case {label}")),
                        case.body,
                        indent,
                    )
                })
            }
            _ => {
                let mut children = Vec::new();
                self.for_each_child(id, |child| children.push(child));
                children.into_iter().try_for_each(|child| match child {
                    Child::Stmt(child) => self.dump_stmt(f, child, indent + 2),
                    Child::Expr(child) => self.dump_expr(f, child, indent + 2),
                })
            }
        }
    }

    fn dump_expr(&self, f: &mut Formatter, id: ExprId, indent: usize) -> Result {
        let precision = self[id].precision.map_or(String::new(), |precision| format!("{} ", precision.name()));
        writeln!(f, "{:indent$}{}: {precision}{}", "", self.expr_title(id), self.type_name(self[id].ty))?;
        let mut result = Ok(());
        self.for_each_operand(self[id].kind, |operand| {
            result = result.and_then(|()| self.dump_expr(f, operand, indent + 2))
        });
        result
    }

    fn expr_title(&self, id: ExprId) -> String {
        match self[id].kind {
            ExprKind::Constant(value) => self[value].iter().map(ToString::to_string).collect::<Vec<_>>().join(", "),
            ExprKind::Variable(variable) => self.variable_name(variable).into(),
            ExprKind::Unary(op, _) => op.symbol().into(),
            ExprKind::Binary(op, ..) => op.symbol().into(),
            ExprKind::Logical(op, ..) => op.symbol().into(),
            ExprKind::Assign(op, ..) => format!("{}=", op.map_or("", |op| op.symbol())),
            ExprKind::PreStep(op, _) => format!("prefix {0}{0}", op.symbol()),
            ExprKind::PostStep(op, _) => format!("postfix {0}{0}", op.symbol()),
            ExprKind::Conditional(..) => "?:".into(),
            ExprKind::Comma(..) => ",".into(),
            ExprKind::Index(..) => "[]".into(),
            ExprKind::Field(base, field) => format!(".{}", &self[self.fields(self[base].ty)[field as usize].name]),
            ExprKind::Swizzle(_, swizzle) => format!(".{swizzle}"),
            ExprKind::Length(_) => ".length()".into(),
            ExprKind::Construct(_) => "construct".into(),
            ExprKind::Call(function, _) => format!("call {}", self.function_name(function)),
            ExprKind::Builtin(function, _) => format!("call {}", function.name()),
        }
    }
}
