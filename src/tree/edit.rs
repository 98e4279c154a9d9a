//! Building and replacing nodes, for the passes that rewrite a tree.
//!
//! Arenas only grow, so a node that is replaced stays behind where a scan of its arena still finds it. New nodes are
//! not checked: the caller gives each its type. A variable without a name is a temporary, which the emitter names.

use super::{
    BinaryOp, Builtin, BuiltinVariable, Case, Expr, ExprId, ExprKind, Function, FunctionId, Layout, List, Loop, Name,
    Precision, Scalar, ScalarType, Stmt, StmtId, StmtKind, Storage, Tree, Type, Variable, VariableId,
};
use crate::source::Span;

/// Expressions.
impl Tree {
    /// An expression with what it inherits from its operands: span, precision, constancy and effects.
    #[inline(always)]
    pub(crate) fn derive(&self, kind: ExprKind, ty: Type, span: Span) -> Expr {
        let mut expr = Expr { kind, ty, span, precision: None, is_const: true, has_effects: false, depth: 0 };
        self.for_each_operand(kind, |operand| {
            let operand = &self[operand];
            expr.span = expr.span.to(operand.span);
            expr.precision = Precision::higher(expr.precision, operand.precision);
            expr.is_const &= operand.is_const;
            expr.has_effects |= operand.has_effects;
            expr.depth = expr.depth.max(operand.depth);
        });
        expr.depth = expr.depth.saturating_add(1);
        let takes_precision = match self.element(ty) {
            Type::Basic(shape) => shape.scalar != ScalarType::Bool,
            element => matches!(element, Type::Sampler(_)),
        };
        expr.precision = expr.precision.filter(|_| takes_precision);
        expr
    }

    /// Adds an expression of any kind, with the precision, constancy and effects that the language gives it.
    pub(crate) fn add_expr(&mut self, kind: ExprKind, ty: Type, span: Span) -> ExprId {
        let mut expr = self.derive(kind, ty, span);
        match kind {
            ExprKind::Variable(id) => {
                (expr.precision, expr.is_const) = (self[id].precision, self[id].storage == Storage::Const);
            }
            ExprKind::Assign(_, target, _) | ExprKind::PreStep(_, target) | ExprKind::PostStep(_, target) => {
                (expr.precision, expr.is_const, expr.has_effects) = (self[target].precision, false, true);
                if let Some(root) = self.root_variable(target) {
                    self[root].is_written = true;
                }
            }
            ExprKind::Call(function, _) => {
                (expr.precision, expr.is_const, expr.has_effects) = (self[function].precision, false, true);
            }
            ExprKind::Builtin(function, arguments) if !function.is_math() => {
                let is_size = function == Builtin::TextureSize;
                expr.precision = if is_size { Some(Precision::High) } else { self[self[arguments][0]].precision };
                expr.is_const = false;
            }
            ExprKind::Field(base, field) => expr.precision = self.fields(self[base].ty)[field as usize].precision,
            ExprKind::Index(decisive, _)
            | ExprKind::Comma(_, decisive)
            | ExprKind::Binary(BinaryOp::ShiftLeft | BinaryOp::ShiftRight, decisive, _) => {
                expr.precision = self[decisive].precision;
            }
            _ => {}
        }
        self.exprs.push(expr)
    }

    /// Makes every user of `id` see the expression `with`.
    pub(crate) fn replace_expr(&mut self, id: ExprId, with: ExprId) {
        self[id] = self[with];
    }

    /// A copy that shares no node with the original.
    pub(crate) fn copy_expr(&mut self, id: ExprId) -> ExprId {
        let mut expr = self[id];
        match &mut expr.kind {
            ExprKind::Constant(_) | ExprKind::Variable(_) => {}
            ExprKind::Unary(_, a)
            | ExprKind::PreStep(_, a)
            | ExprKind::PostStep(_, a)
            | ExprKind::Field(a, _)
            | ExprKind::Swizzle(a, _)
            | ExprKind::Length(a) => *a = self.copy_expr(*a),
            ExprKind::Binary(_, a, b)
            | ExprKind::Logical(_, a, b)
            | ExprKind::Assign(_, a, b)
            | ExprKind::Comma(a, b)
            | ExprKind::Index(a, b) => {
                (*a, *b) = (self.copy_expr(*a), self.copy_expr(*b));
            }
            ExprKind::Conditional(a, b, c) => {
                (*a, *b, *c) = (self.copy_expr(*a), self.copy_expr(*b), self.copy_expr(*c))
            }
            ExprKind::Construct(list) | ExprKind::Call(_, list) | ExprKind::Builtin(_, list) => {
                let mut copies = self[*list].to_vec();
                for argument in &mut copies {
                    *argument = self.copy_expr(*argument);
                }
                *list = self.arguments.extend(copies);
            }
        }
        self.exprs.push(expr)
    }

    pub(crate) fn add_constant(&mut self, value: impl IntoIterator<Item = Scalar>, ty: Type, span: Span) -> ExprId {
        let value = self.constants.extend(value);
        self.add_expr(ExprKind::Constant(value), ty, span)
    }

    pub(crate) fn add_scalar(&mut self, value: Scalar, span: Span) -> ExprId {
        self.add_constant([value], Type::vector(value.ty(), 1), span)
    }

    /// The constant of a type whose every component is zero or `false`.
    pub(crate) fn add_zero(&mut self, ty: Type, span: Span) -> ExprId {
        let start = self.constants.next_id();
        self.push_zeros(ty);
        self.add_expr(ExprKind::Constant(self.constants.since(start)), ty, span)
    }

    fn push_zeros(&mut self, ty: Type) {
        match ty {
            Type::Basic(shape) => {
                self.constants.extend(std::iter::repeat_n(Scalar::zero(shape.scalar), shape.components()));
            }
            Type::Array(_) => (0..self.length(ty)).for_each(|_| self.push_zeros(self.element(ty))),
            _ => (0..self.fields(ty).len()).for_each(|field| self.push_zeros(self.fields(ty)[field].ty)),
        }
    }

    pub(crate) fn add_reference(&mut self, variable: VariableId) -> ExprId {
        self[variable].is_used = true;
        self.add_expr(ExprKind::Variable(variable), self[variable].ty, self[variable].span)
    }

    pub(crate) fn add_binary(&mut self, op: BinaryOp, ty: Type, left: ExprId, right: ExprId) -> ExprId {
        self.add_expr(ExprKind::Binary(op, left, right), ty, self[left].span)
    }

    pub(crate) fn add_index(&mut self, base: ExprId, index: ExprId) -> ExprId {
        let element = self.indexed(self[base].ty).map_or(Type::Error, |(element, _)| element);
        self.add_expr(ExprKind::Index(base, index), element, self[base].span)
    }

    /// `base[at]`
    pub(crate) fn add_element(&mut self, base: ExprId, at: u32) -> ExprId {
        let index = self.add_scalar(Scalar::Int(at as i32), self[base].span);
        self.add_index(base, index)
    }

    pub(crate) fn add_field(&mut self, base: ExprId, field: usize) -> ExprId {
        self.add_expr(ExprKind::Field(base, field as u32), self.fields(self[base].ty)[field].ty, self[base].span)
    }

    pub(crate) fn add_construct(&mut self, ty: Type, arguments: &[ExprId]) -> ExprId {
        let list = self.arguments.extend(arguments.iter().copied());
        self.add_expr(ExprKind::Construct(list), ty, self[arguments[0]].span)
    }

    pub(crate) fn add_builtin(&mut self, function: Builtin, ty: Type, arguments: &[ExprId]) -> ExprId {
        let list = self.arguments.extend(arguments.iter().copied());
        self.add_expr(ExprKind::Builtin(function, list), ty, self[arguments[0]].span)
    }

    pub(crate) fn add_call(&mut self, function: FunctionId, arguments: &[ExprId], span: Span) -> ExprId {
        let list = self.arguments.extend(arguments.iter().copied());
        self.add_expr(ExprKind::Call(function, list), self[function].result, span)
    }
}

/// Statements.
impl Tree {
    pub(crate) fn expr_statement(&self, expr: ExprId) -> Stmt {
        Stmt { kind: StmtKind::Expr(expr), span: self[expr].span }
    }

    /// `target = value;`
    pub(crate) fn assignment(&mut self, target: ExprId, value: ExprId) -> Stmt {
        let assign = self.add_expr(ExprKind::Assign(None, target, value), self[target].ty, self[target].span);
        self.expr_statement(assign)
    }

    pub(crate) fn declaration_of(&self, variable: VariableId) -> Stmt {
        Stmt { kind: StmtKind::Declare(variable), span: self[variable].span }
    }

    pub(crate) fn add_statements(&mut self, statements: impl IntoIterator<Item = Stmt>) -> List<Stmt> {
        self.statements.extend(statements)
    }

    /// Puts statements before and after those of a function.
    pub(crate) fn surround_body(&mut self, function: FunctionId, mut before: Vec<Stmt>, after: &[Stmt]) {
        if !(before.is_empty() && after.is_empty()) {
            before.extend_from_slice(&self[self[function].body.unwrap_or(List::EMPTY)]);
            self[function].body = Some(self.add_statements(before.into_iter().chain(after.iter().copied())));
        }
    }

    /// Offers each statement of a list to `edit`, inner ones first, and gives the list that results. `edit` pushes the
    /// statements that take its place, or nothing to keep it.
    pub(crate) fn edit_statements(
        &mut self,
        list: List<Stmt>,
        edit: &mut impl FnMut(&mut Self, StmtId, &mut Vec<Stmt>),
    ) -> List<Stmt> {
        let (mut edited, mut replacement) = (Vec::new(), Vec::new());
        for (position, id) in list.ids().enumerate() {
            self.edit_children(id, edit);
            edit(self, id, &mut replacement);
            if edited.is_empty() && !replacement.is_empty() {
                edited.extend_from_slice(&self[list][..position]);
            } else if replacement.is_empty() && !edited.is_empty() {
                edited.push(self[id]);
            }
            edited.append(&mut replacement);
        }
        if edited.is_empty() { list } else { self.add_statements(edited) }
    }

    fn edit_children(&mut self, id: StmtId, edit: &mut impl FnMut(&mut Self, StmtId, &mut Vec<Stmt>)) {
        self[id].kind = match self[id].kind {
            StmtKind::Block(body) => StmtKind::Block(self.edit_statements(body, edit)),
            StmtKind::If(condition, then, otherwise) => {
                StmtKind::If(condition, self.edit_statements(then, edit), self.edit_statements(otherwise, edit))
            }
            StmtKind::Loop(repeat) => StmtKind::Loop(Loop {
                initializer: self.edit_statements(repeat.initializer, edit),
                body: self.edit_statements(repeat.body, edit),
                ..repeat
            }),
            StmtKind::Switch(_, cases) => {
                for id in cases.ids() {
                    self.cases[id] = Case { body: self.edit_statements(self.cases[id].body, edit), ..self.cases[id] };
                }
                return;
            }
            StmtKind::Expr(_)
            | StmtKind::Declare(_)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Return(_)
            | StmtKind::Discard => return,
        };
    }
}

/// Symbols.
impl Tree {
    /// A variable without a name, which the caller must declare.
    pub(crate) fn add_variable(
        &mut self,
        ty: Type,
        precision: Option<Precision>,
        storage: Storage,
        span: Span,
    ) -> VariableId {
        self.variables.insert(Variable::new(None, ty, precision, storage, span))
    }

    /// The built-in variable, if the shader mentions it.
    pub(crate) fn find_builtin(&self, builtin: BuiltinVariable) -> Option<VariableId> {
        self.globals.iter().copied().find(|&id| self[id].builtin == Some(builtin))
    }

    /// A built-in output, which is added if the shader does not mention it.
    pub(crate) fn builtin_output(&mut self, builtin: BuiltinVariable) -> VariableId {
        self.find_builtin(builtin).unwrap_or_else(|| {
            let row = builtin.row();
            let length = row.length.map(|length| length(&self.options.device).max(1) as u32);
            let ty = length.map_or(row.element, |length| self.array_of(row.element, length));
            let id = self.add_variable(ty, builtin.precision(self.version), Storage::Output, Span::default());
            (self[id].name, self[id].builtin) = (Some(Name::of_variable(builtin)), Some(builtin));
            self.globals.push(id);
            id
        })
    }

    /// A function that gives values like `result`. The caller must give it a place in `call_order`.
    pub(crate) fn add_function(
        &mut self,
        name: &str,
        result: Expr,
        parameters: &[VariableId],
        body: impl IntoIterator<Item = Stmt>,
    ) -> FunctionId {
        let function = Function {
            name: self.names.intern(name),
            result: result.ty,
            precision: result.precision,
            parameters: self.parameters.extend(parameters.iter().copied()),
            body: Some(self.add_statements(body)),
            span: result.span,
        };
        self.functions.push(function)
    }

    /// Turns a built-in output into a global of the shader's own.
    pub(crate) fn make_private(&mut self, id: VariableId) {
        self[id] =
            Variable { name: None, builtin: None, storage: Storage::Global, layout: Layout::default(), ..self[id] };
    }
}
