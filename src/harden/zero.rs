//! Code that sets a variable of any type to zero, in a size that does not grow with its arrays.

use crate::options::Version;
use crate::tree::{
    BinaryOp, ExprId, ExprKind, Loop, LoopKind, Precision, Scalar, Stmt, StmtKind, Storage, Tree, Type, VariableId,
};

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

/// Zeroes a variable with an initialiser if one will do, and otherwise with statements.
pub fn initialize(tree: &mut Tree, variable: VariableId, out: &mut Vec<Stmt>) {
    if is_one_constant(tree, tree[variable].ty) {
        tree[variable].initializer = Some(tree.add_zero(tree[variable].ty, tree[variable].span));
    } else {
        assign_variable(tree, variable, out);
    }
}

pub fn assign_variable(tree: &mut Tree, variable: VariableId, out: &mut Vec<Stmt>) {
    let target = tree.add_reference(variable);
    assign(tree, target, out);
}

pub fn assign(tree: &mut Tree, target: ExprId, out: &mut Vec<Stmt>) {
    let ty = tree[target].ty;
    if is_one_constant(tree, ty) {
        let zero = tree.add_zero(ty, tree[target].span);
        out.push(tree.assignment(target, zero));
    } else if ty.is_array() {
        out.push(for_each_element(tree, target));
    } else {
        for field in 0..tree.fields(ty).len() {
            let field = tree.add_field(target, field);
            assign(tree, field, out);
        }
    }
}

/// A loop in the form of Appendix A.
fn for_each_element(tree: &mut Tree, array: ExprId) -> Stmt {
    let (length, span) = (tree.length(tree[array].ty), tree[array].span);
    let precision = if length < 1024 { Precision::Medium } else { Precision::High };
    let counter = tree.add_variable(Type::INT, Some(precision), Storage::Local, span);
    tree[counter].initializer = Some(tree.add_zero(Type::INT, span));
    let (index, bound) = (tree.add_reference(counter), tree.add_scalar(Scalar::Int(length as i32), span));
    let (element, mut body) = (tree.add_index(array, index), Vec::new());
    assign(tree, element, &mut body);
    let repeat = Loop {
        kind: LoopKind::For,
        initializer: tree.add_statements([tree.declaration_of(counter)]),
        condition: Some(tree.add_binary(BinaryOp::Less, Type::BOOL, index, bound)),
        step: Some(tree.add_expr(ExprKind::PreStep(BinaryOp::Add, index), Type::INT, span)),
        body: tree.add_statements(body),
    };
    Stmt { kind: StmtKind::Loop(repeat), span }
}
