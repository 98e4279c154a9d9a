//! What operators, constructors and built-ins compute, stated once for folding and for analysis.
//!
//! This file breaks an operation on vectors and matrices into operations on scalars, for any [`Machine`].
//! [`fold`] gives the value of each of those.

mod function;
mod operator;

use super::{BinaryOp, Builtin, Class, ExprId, ExprKind, Scalar, ScalarType, Shape, Tree, Type, UnaryOp};

/// An operation whose operands and result are scalars.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    /// An operator with one operand.
    Unary(UnaryOp),
    /// An operator with two operands.
    Binary(BinaryOp),
    /// A conversion to another type.
    Convert(ScalarType),
    /// One component of a built-in's result. A mixing function takes all components of all of its arguments.
    Function(Builtin, u8),
}

/// A result or, where the language leaves it undefined, what browsers put in its place.
pub type Folded = Result<Scalar, Scalar>;

pub fn fold(operation: Operation, operands: &[Scalar]) -> Folded {
    match operation {
        Operation::Unary(op) => Ok(operator::unary(op, operands[0])),
        Operation::Binary(op) => operator::binary(op, operands[0], operands[1]),
        Operation::Convert(ty) => operator::convert(operands[0], ty),
        Operation::Function(function, component) => function::fold(function, operands, component.into()),
    }
}

/// Something that computes with scalars, or with stand-ins for them.
pub trait Machine {
    type Value: Copy;

    fn constant(&mut self, value: Scalar) -> Self::Value;
    fn compute(&mut self, operation: Operation, operands: &[Self::Value]) -> Self::Value;
}

/// Computes as a browser's compiler does.
#[derive(Default)]
pub struct Folder {
    /// Whether some result was undefined.
    pub has_guessed: bool,
}

impl Machine for Folder {
    type Value = Scalar;

    fn constant(&mut self, value: Scalar) -> Scalar {
        value
    }

    fn compute(&mut self, operation: Operation, operands: &[Scalar]) -> Scalar {
        let result = fold(operation, operands);
        self.has_guessed |= result.is_err();
        result.unwrap_or_else(|stand_in| stand_in)
    }
}

/// Computes an operator, constructor or math function of type `ty`, from the components of all of its operands.
pub fn apply<M: Machine>(
    machine: &mut M,
    tree: &Tree,
    kind: ExprKind,
    ty: Type,
    operands: &[M::Value],
    out: &mut Vec<M::Value>,
) {
    match (kind, ty) {
        (ExprKind::Unary(op, _), _) => {
            out.extend(operands.iter().map(|&a| machine.compute(Operation::Unary(op), &[a])))
        }
        (ExprKind::Binary(op, left, right) | ExprKind::Assign(Some(op), left, right), _) => {
            binary(machine, op, (tree[left].ty.shape(), tree[right].ty.shape()), operands, out);
        }
        (ExprKind::Construct(arguments), Type::Basic(shape)) => {
            construct(machine, tree, shape, &tree[arguments], operands, out)
        }
        (ExprKind::Builtin(function, arguments), Type::Basic(shape)) => {
            call(machine, tree, function, shape, &tree[arguments], operands, out);
        }
        _ => out.extend_from_slice(operands),
    }
}

fn binary<M: Machine>(
    machine: &mut M,
    op: BinaryOp,
    shapes: (Option<Shape>, Option<Shape>),
    operands: &[M::Value],
    out: &mut Vec<M::Value>,
) {
    let (left, right) = operands.split_at(shapes.0.map_or(operands.len() / 2, Shape::components));
    if let (BinaryOp::Multiply, (Some(a), Some(b))) = (op, shapes)
        && (a.is_matrix() || b.is_matrix())
        && !(a.is_scalar() || b.is_scalar())
    {
        // A vector on the left is a row.
        let (inner, rows) = (usize::from(b.rows), left.len() / usize::from(b.rows));
        for column in right.chunks(inner) {
            for row in 0..rows {
                let mut pairs = [left[0]; 8];
                for k in 0..inner {
                    (pairs[k], pairs[inner + k]) = (left[k * rows + row], column[k]);
                }
                out.push(machine.compute(Operation::Function(Builtin::Dot, 0), &pairs[..2 * inner]));
            }
        }
        return;
    }
    let start = out.len();
    for index in 0..left.len().max(right.len()) {
        out.push(machine.compute(Operation::Binary(op), &[broadcast(left, index), broadcast(right, index)]));
    }
    if op.is_comparison() && left.len() > 1 {
        let summary = if op == BinaryOp::Equal { Builtin::All } else { Builtin::Any };
        let result = machine.compute(Operation::Function(summary, 0), &out[start..]);
        out.truncate(start);
        out.push(result);
    }
}

/// A scalar operand goes with every component of the others.
fn broadcast<T: Copy>(operand: &[T], index: usize) -> T {
    operand[index.min(operand.len() - 1)]
}

fn construct<M: Machine>(
    machine: &mut M,
    tree: &Tree,
    shape: Shape,
    arguments: &[ExprId],
    operands: &[M::Value],
    out: &mut Vec<M::Value>,
) {
    let start = out.len();
    let sources = arguments.iter().filter_map(|&argument| tree[argument].ty.shape());
    let types = sources.clone().flat_map(|source| std::iter::repeat_n(source.scalar, source.components()));
    let from_matrix = sources.clone().next().filter(|source| source.is_matrix() && shape.is_matrix());
    if let Some(source) = from_matrix {
        for (column, row) in positions(shape) {
            let inside = column < source.columns && row < source.rows;
            out.push(if inside {
                operands[usize::from(column * source.rows + row)]
            } else {
                machine.constant(Scalar::Float(u8::from(column == row).into()))
            });
        }
        return;
    }
    for (&operand, ty) in operands.iter().zip(types).take(shape.components()) {
        out.push(if ty == shape.scalar {
            operand
        } else {
            machine.compute(Operation::Convert(shape.scalar), &[operand])
        });
    }
    if operands.len() == 1 {
        let only = out[start];
        let off_diagonal = if shape.is_matrix() { machine.constant(Scalar::Float(0.0)) } else { only };
        out.extend(positions(shape).skip(1).map(|(column, row)| if column == row { only } else { off_diagonal }));
    }
}

/// The column and row of each component, in the order of storage.
fn positions(shape: Shape) -> impl Iterator<Item = (u8, u8)> {
    (0..shape.columns).flat_map(move |column| (0..shape.rows).map(move |row| (column, row)))
}

fn call<M: Machine>(
    machine: &mut M,
    tree: &Tree,
    function: Builtin,
    shape: Shape,
    arguments: &[ExprId],
    operands: &[M::Value],
    out: &mut Vec<M::Value>,
) {
    const MULTIPLY: Operation = Operation::Binary(BinaryOp::Multiply);
    let operation = match function {
        Builtin::LessThan => Operation::Binary(BinaryOp::Less),
        Builtin::LessThanEqual => Operation::Binary(BinaryOp::LessEqual),
        Builtin::GreaterThan => Operation::Binary(BinaryOp::Greater),
        Builtin::GreaterThanEqual => Operation::Binary(BinaryOp::GreaterEqual),
        Builtin::Equal => Operation::Binary(BinaryOp::Equal),
        Builtin::NotEqual => Operation::Binary(BinaryOp::NotEqual),
        Builtin::Not => Operation::Unary(UnaryOp::Not),
        Builtin::MatrixCompMult => MULTIPLY,
        _ => Operation::Function(function, 0),
    };
    let (mut parts, mut rest) = ([&operands[..0]; 3], operands);
    for (part, &argument) in parts.iter_mut().zip(arguments) {
        (*part, rest) = rest.split_at((tree.components(tree[argument].ty) as usize).min(rest.len()));
    }
    let [a, b, _] = parts;
    for (index, (column, row)) in positions(shape).enumerate() {
        let (column, row) = (usize::from(column), usize::from(row));
        out.push(match function {
            Builtin::Transpose => a[row * usize::from(shape.columns) + column],
            Builtin::OuterProduct => machine.compute(MULTIPLY, &[a[row], b[column]]),
            Builtin::Cross => {
                machine.compute(operation, &[a[(row + 1) % 3], b[(row + 2) % 3], a[(row + 2) % 3], b[(row + 1) % 3]])
            }
            _ if function.class() == Class::Mixing => {
                machine.compute(Operation::Function(function, index as u8), operands)
            }
            _ => {
                let count = parts.iter().filter(|part| !part.is_empty()).count();
                machine.compute(
                    operation,
                    &parts.map(|part| if part.is_empty() { a[0] } else { broadcast(part, index) })[..count],
                )
            }
        });
    }
}
