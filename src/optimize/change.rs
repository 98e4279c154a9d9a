//! What the optimiser has done.

use crate::source::Span;
use std::fmt;

/// One line of the optimiser's report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// Where.
    pub span: Span,
    /// What.
    pub kind: ChangeKind,
}

/// What became of a piece of code.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ChangeKind {
    /// An expression became a constant.
    Constant,
    /// An operand that is never evaluated, or the statements from this one on, were removed.
    DeadCode,
    /// A write that nothing reads was removed.
    DeadStore,
    /// A statement that does nothing was removed.
    NoEffect,
    /// The variable or function of this name was removed.
    Unused(String),
    /// A loop was split. The pressure is the number of scalars that it keeps alive.
    Split {
        /// The pressure of the loop.
        before: u64,
        /// That of each loop in its place.
        after: Vec<u64>,
    },
    /// A loop with this pressure was left whole.
    NotSplit(u64, Obstacle),
    /// A loop was not looked at, because the budget was spent.
    PastBudget,
}

/// Why a loop was not split.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacle {
    /// Its pressure is within the limit.
    LowPressure,
    /// It holds another loop.
    NotInnermost,
    /// It has `break`, `continue`, `return` or `discard`.
    Jump,
    /// Its head does more than count with variables of its own.
    OpenControl,
    /// Its head depends on what its body writes.
    ControlFromBody,
    /// Its statements all depend on one another.
    OneGroup,
    /// Its head is too large to repeat.
    LargeControl,
}

impl fmt::Display for ChangeKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant => f.write_str("replaced by a constant"),
            Self::DeadCode => f.write_str("removed code that cannot run"),
            Self::DeadStore => f.write_str("removed a write that nothing reads"),
            Self::NoEffect => f.write_str("removed a statement that does nothing"),
            Self::Unused(name) => write!(f, "removed `{name}`, which is not used"),
            Self::Split { before, after } => {
                let pressures: Vec<_> = after.iter().map(u64::to_string).collect();
                write!(f, "split a loop with pressure {before} into {} with {}", after.len(), pressures.join(", "))
            }
            Self::PastBudget => f.write_str("kept a loop without looking at it: the budget is spent"),
            Self::NotSplit(pressure, obstacle) => write!(f, "kept a loop with pressure {pressure}: {obstacle}"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::LowPressure => "that is within the limit",
            Self::NotInnermost => "it holds another loop",
            Self::Jump => "it has `break`, `continue`, `return` or `discard`",
            Self::OpenControl => "its head does more than count with variables of its own",
            Self::ControlFromBody => "its head depends on what its body writes",
            Self::OneGroup => "its statements all depend on one another",
            Self::LargeControl => "its head is too large to repeat",
        })
    }
}
