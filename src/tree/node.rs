//! Expressions and statements.

use super::{BinaryOp, Builtin, FunctionId, Id, List, LogicalOp, Precision, Scalar, Type, UnaryOp, VariableId};
use crate::source::Span;
use std::fmt::{self, Write};

/// The handle of an [`Expr`].
pub type ExprId = Id<Expr>;
/// The handle of a [`Stmt`].
pub type StmtId = Id<Stmt>;

/// An expression.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// The type of its value.
    pub ty: Type,
    /// Where it is written.
    pub span: Span,
    /// The precision of its value. Literals, booleans and structs have none.
    pub precision: Option<Precision>,
    /// Whether the language counts it as a constant expression.
    pub is_const: bool,
    /// Whether it assigns to anything or calls a user's function.
    pub has_effects: bool,
    /// 1, plus the depth of its deepest operand.
    pub(crate) depth: u16,
}

const _: () = assert!(size_of::<Expr>() <= 40);

/// What an expression computes. Operands are listed in the order in which they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExprKind {
    /// A literal, or whatever could be folded.
    Constant(List<Scalar>),
    /// A variable. Of constants, only arrays and structs are not folded.
    Variable(VariableId),
    /// `-a`
    Unary(UnaryOp, ExprId),
    /// `a + b`
    Binary(BinaryOp, ExprId, ExprId),
    /// `a && b`
    Logical(LogicalOp, ExprId, ExprId),
    /// `a = b`, or with an operator `a += b`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `++a` or `--a`: adds or subtracts 1, and gives the new value.
    PreStep(BinaryOp, ExprId),
    /// `a++` or `a--`: gives the old value.
    PostStep(BinaryOp, ExprId),
    /// `a ? b : c`
    Conditional(ExprId, ExprId, ExprId),
    /// `a, b`
    Comma(ExprId, ExprId),
    /// `a[b]`
    Index(ExprId, ExprId),
    /// `a.field`, with the index of the field.
    Field(ExprId, u32),
    /// `a.xy`
    Swizzle(ExprId, Swizzle),
    /// `a.length()`, where it could not be folded.
    Length(ExprId),
    /// A constructor of the expression's type.
    Construct(List<ExprId>),
    /// A call of a user's function.
    Call(FunctionId, List<ExprId>),
    /// A call of a built-in function.
    Builtin(Builtin, List<ExprId>),
}

/// The components that a swizzle selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Swizzle {
    indices: [u8; 4],
    length: u8,
}

impl Swizzle {
    /// The index of each selected component.
    pub fn indices(&self) -> &[u8] {
        &self.indices[..self.length.into()]
    }

    pub(crate) fn letters(&self) -> impl Iterator<Item = char> {
        self.indices().iter().map(|&index| ['x', 'y', 'z', 'w'][usize::from(index)])
    }

    /// Whether a component is selected twice.
    pub(crate) fn repeats(&self) -> bool {
        self.indices().iter().fold(0_u8, |seen, index| seen | 1 << index).count_ones() < self.length.into()
    }

    /// Takes at most four indices.
    pub(crate) fn new(indices: impl IntoIterator<Item = u8>) -> Self {
        let mut swizzle = Self { indices: [0; 4], length: 0 };
        for (slot, index) in swizzle.indices.iter_mut().zip(indices) {
            *slot = index;
            swizzle.length += 1;
        }
        swizzle
    }
}

impl fmt::Display for Swizzle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.letters().try_for_each(|letter| f.write_char(letter))
    }
}

/// A statement.
#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    /// What it does.
    pub kind: StmtKind,
    /// Its keyword, its expression, its declarator or its opening brace.
    pub span: Span,
}

/// What a statement does. Each list of statements is a scope.
#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    /// Evaluates an expression for its effects.
    Expr(ExprId),
    /// Declares one local variable, with its [`initializer`](super::Variable::initializer).
    Declare(VariableId),
    /// `{ … }`
    Block(List<Stmt>),
    /// `if (a) b else c`
    If(ExprId, List<Stmt>, List<Stmt>),
    /// `for`, `while` or `do`.
    Loop(Loop),
    /// `switch`. Its cases share one scope, and each falls into the next.
    Switch(ExprId, List<Case>),
    /// `break`
    Break,
    /// `continue`
    Continue,
    /// `return`
    Return(Option<ExprId>),
    /// `discard`
    Discard,
}

/// A loop. `while (bool b = a)` has `b` in its initialiser, and the assignment `b = a` as its condition.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    /// How it is written.
    pub kind: LoopKind,
    /// Runs once, first.
    pub initializer: List<Stmt>,
    /// Whether to go on. `None` is always.
    pub condition: Option<ExprId>,
    /// Runs after the body and after `continue`.
    pub step: Option<ExprId>,
    /// Runs on each trip.
    pub body: List<Stmt>,
}

/// The keyword of a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoopKind {
    /// `for`
    For,
    /// `while`
    While,
    /// `do`: the condition comes after the body.
    Do,
}

/// One label of a `switch`, with the statements up to the next.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The value, or `None` for `default`.
    pub label: Option<Scalar>,
    /// The statements.
    pub body: List<Stmt>,
    /// The label's keyword.
    pub span: Span,
}
