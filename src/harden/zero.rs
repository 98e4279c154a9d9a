//! Code that sets a variable of any type to zero. Loops and shared functions keep it short for a large type.

use crate::options::Version;
use crate::tree::{
    BinaryOp, Direction, Expr, ExprId, ExprKind, FunctionId, Loop, LoopKind, Precision, Scalar, Stmt, StmtKind,
    Storage, StructId, Tree, Type, VariableId,
};
use std::collections::BTreeMap;

/// A value with more components is zeroed part by part.
const LARGEST_CONSTANT: u64 = 32;

/// Whether the zero of a type is written as one constant. GLSL ES 1.00 has no arrays as values.
pub fn is_one_constant(tree: &Tree, ty: Type) -> bool {
    let is_nameless = matches!(tree.element(ty), Type::Struct(id) if tree[id].name.is_none());
    matches!(ty, Type::Basic(_))
        || (tree.components(ty) <= LARGEST_CONSTANT
            && !is_nameless
            && (tree.version == Version::Es300 || !tree.has_array(ty)))
}

#[derive(Default)]
pub struct Zeros {
    /// For each large struct so far, the function that zeroes one.
    functions: BTreeMap<StructId, FunctionId>,
}

impl Zeros {
    /// Zeroes a variable with an initialiser if one will do, and otherwise with statements.
    pub fn initialize(&mut self, tree: &mut Tree, variable: VariableId, out: &mut Vec<Stmt>) {
        if is_one_constant(tree, tree[variable].ty) {
            tree[variable].initializer = Some(tree.add_zero(tree[variable].ty, tree[variable].span));
        } else {
            self.assign_variable(tree, variable, out);
        }
    }

    pub fn assign_variable(&mut self, tree: &mut Tree, variable: VariableId, out: &mut Vec<Stmt>) {
        let target = tree.add_reference(variable);
        self.assign(tree, target, out);
    }

    pub fn assign(&mut self, tree: &mut Tree, target: ExprId, out: &mut Vec<Stmt>) {
        let ty = tree[target].ty;
        if is_one_constant(tree, ty) {
            let zero = tree.add_zero(ty, tree[target].span);
            out.push(tree.assignment(target, zero));
        } else if ty.is_array() {
            out.push(self.for_each_element(tree, target));
        } else if let Type::Struct(id) = ty
            && tree[id].name.is_some()
        {
            let function = self.function_for(tree, id);
            let call = tree.add_call(function, &[target], tree[target].span);
            out.push(tree.expr_statement(call));
        } else {
            self.assign_fields(tree, target, out);
        }
    }

    fn assign_fields(&mut self, tree: &mut Tree, target: ExprId, out: &mut Vec<Stmt>) {
        for field in 0..tree.fields(tree[target].ty).len() {
            let field = tree.add_field(target, field);
            self.assign(tree, field, out);
        }
    }

    fn function_for(&mut self, tree: &mut Tree, id: StructId) -> FunctionId {
        if let Some(&known) = self.functions.get(&id) {
            return known;
        }
        let span = tree[id].span;
        let parameter = tree.add_variable(Type::Struct(id), None, Storage::Parameter(Direction::Out), span);
        let (target, mut body) = (tree.add_reference(parameter), Vec::new());
        self.assign_fields(tree, target, &mut body);
        let function = tree.add_function("zero", Expr { ty: Type::Void, ..tree[target] }, &[parameter], body);
        self.functions.insert(id, function);
        function
    }

    /// Gives the functions that the statements call their places. A struct comes after those that it holds.
    pub fn finish(self, tree: &mut Tree) {
        tree.call_order.splice(..0, self.functions.into_values());
    }

    /// A loop in the form of Appendix A.
    fn for_each_element(&mut self, tree: &mut Tree, array: ExprId) -> Stmt {
        let (length, span) = (tree.length(tree[array].ty), tree[array].span);
        let precision = if length < 1024 { Precision::Medium } else { Precision::High };
        let counter = tree.add_variable(Type::INT, Some(precision), Storage::Local, span);
        tree[counter].initializer = Some(tree.add_zero(Type::INT, span));
        let (index, bound) = (tree.add_reference(counter), tree.add_scalar(Scalar::Int(length as i32), span));
        let (element, mut body) = (tree.add_index(array, index), Vec::new());
        self.assign(tree, element, &mut body);
        let repeat = Loop {
            kind: LoopKind::For,
            initializer: tree.add_statements([tree.declaration_of(counter)]),
            condition: Some(tree.add_binary(BinaryOp::Less, Type::BOOL, index, bound)),
            step: Some(tree.add_expr(ExprKind::PreStep(BinaryOp::Add, index), Type::INT, span)),
            body: tree.add_statements(body),
        };
        Stmt { kind: StmtKind::Loop(repeat), span }
    }
}
