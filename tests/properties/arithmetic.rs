//! What the generator's operations compute. It shares no code with the product's evaluator.

use essl::tree::Scalar::{self, Bool, Float, Int};
use essl::tree::{BinaryOp, Builtin, ExprId, ExprKind, ScalarType, Tree, Type, UnaryOp};

/// One component in one pixel.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: Scalar,
    pub is_secret: bool,
    /// Whether a pixel that waits elsewhere holds a secret in a variable that this was computed from.
    pub has_secret_neighbor: bool,
}

impl Cell {
    pub fn public(value: Scalar) -> Self {
        Self { value, is_secret: false, has_secret_neighbor: false }
    }

    pub fn from(value: Scalar, sources: &[Self]) -> Self {
        let any = |flag: fn(&Self) -> bool| sources.iter().any(flag);
        Self { value, is_secret: any(|cell| cell.is_secret), has_secret_neighbor: any(|cell| cell.has_secret_neighbor) }
    }

    pub fn float(self) -> f32 {
        self.value.number() as f32
    }

    pub fn is_true(self) -> bool {
        self.value == Bool(true)
    }
}

/// The components of a pure expression, from those of its operands.
pub fn compute(tree: &Tree, id: ExprId, operands: &[Vec<Cell>]) -> Vec<Cell> {
    let (a, b) = (&operands[0], &operands[operands.len() - 1]);
    match (tree[id].kind, tree[id].ty) {
        (ExprKind::Binary(BinaryOp::Multiply, ..), _) if a.len() == 4 && b.len() == 2 => {
            (0..2).map(|row| dot(&[a[row], a[2 + row]], b)).collect()
        }
        (ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), ..), _) => {
            let are_equal = a.iter().zip(b).all(|(a, b)| a.value == b.value);
            vec![Cell::from(Bool(are_equal == (op == BinaryOp::Equal)), &operands.concat())]
        }
        (
            ExprKind::Binary(op, ..)
            | ExprKind::Assign(Some(op), ..)
            | ExprKind::PreStep(op, _)
            | ExprKind::PostStep(op, _),
            _,
        ) => each(operands, |values| binary(op, values[0], values[1])),
        (ExprKind::Unary(op, _), _) => each(operands, |values| match (op, values[0]) {
            (UnaryOp::Not, Bool(a)) => Bool(!a),
            (UnaryOp::Negate, Float(a)) => Float(-a),
            (UnaryOp::Negate, Int(a)) => Int(a.wrapping_neg()),
            other => panic!("the generator makes no {other:?}"),
        }),
        (ExprKind::Construct(_), Type::Basic(shape)) if shape.is_matrix() && operands.concat().len() == 1 => {
            vec![a[0], Cell::public(Float(0.0)), Cell::public(Float(0.0)), a[0]]
        }
        (ExprKind::Construct(_), Type::Basic(shape)) => {
            let converted =
                operands.iter().flatten().map(|&cell| Cell { value: convert(cell.value, shape.scalar), ..cell });
            converted.cycle().take(shape.components()).collect()
        }
        (ExprKind::Construct(_), _) => operands.concat(),
        (ExprKind::Builtin(Builtin::Dot, _), _) => vec![dot(a, b)],
        (ExprKind::Builtin(Builtin::Any, _), _) => vec![Cell::from(Bool(a.iter().any(|cell| cell.is_true())), a)],
        (ExprKind::Builtin(function, _), _) => each(operands, |values| match (function, values) {
            (Builtin::Min, &[x, y]) => [x, y][usize::from(y < x)],
            (Builtin::Step, &[edge, x]) => Float(if x < edge { 0.0 } else { 1.0 }),
            (Builtin::Floor, &[Float(x)]) => Float(x.floor()),
            (Builtin::Mix, &[x, y, Bool(second)]) => [x, y][usize::from(second)],
            (Builtin::LessThan, &[x, y]) => Bool(x < y),
            other => panic!("the generator makes no {other:?}"),
        }),
        other => panic!("the generator makes no {other:?}"),
    }
}

fn each(operands: &[Vec<Cell>], operation: impl Fn(&[Scalar]) -> Scalar) -> Vec<Cell> {
    let component = |at: usize| {
        let cells = [0, 1, 2].map(|index| &operands[index % operands.len()]).map(|operand| operand[at % operand.len()]);
        Cell::from(operation(&cells.map(|cell| cell.value)[..operands.len()]), &cells)
    };
    (0..operands.iter().map(Vec::len).max().unwrap()).map(component).collect()
}

fn dot(a: &[Cell], b: &[Cell]) -> Cell {
    Cell::from(Float(a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a.float() * b.float())), &[a, b].concat())
}

fn binary(op: BinaryOp, a: Scalar, b: Scalar) -> Scalar {
    match (op, a, b) {
        (BinaryOp::Less, ..) => Bool(a < b),
        (BinaryOp::Greater, ..) => Bool(a > b),
        (BinaryOp::LessEqual, ..) => Bool(a <= b),
        (BinaryOp::GreaterEqual, ..) => Bool(a >= b),
        (BinaryOp::Xor, ..) => Bool(a != b),
        (BinaryOp::Add, Float(a), Float(b)) => Float(a + b),
        (BinaryOp::Subtract, Float(a), Float(b)) => Float(a - b),
        (BinaryOp::Multiply, Float(a), Float(b)) => Float(a * b),
        (BinaryOp::Divide, Float(a), Float(b)) => Float(a / b),
        (BinaryOp::Add, Int(a), Int(b)) => Int(a.wrapping_add(b)),
        (BinaryOp::Subtract, Int(a), Int(b)) => Int(a.wrapping_sub(b)),
        (BinaryOp::Multiply, Int(a), Int(b)) => Int(a.wrapping_mul(b)),
        other => panic!("the generator makes no {other:?}"),
    }
}

pub fn convert(value: Scalar, to: ScalarType) -> Scalar {
    match to {
        ScalarType::Float => Float(value.number() as f32),
        ScalarType::Bool => Bool(value.number() != 0.0),
        ScalarType::Int | ScalarType::Uint => Int(value.number() as i32),
    }
}

/// A float with the ten bits of fraction that `mediump` guarantees.
pub fn to_mediump(value: Scalar) -> Scalar {
    match value {
        Float(x) if x.is_finite() => Float(f32::from_bits((x.to_bits() + 0x1000) & !0x1fff)),
        other => other,
    }
}
