//! Operators, their symbols and their precedence.

/// An operator with one operand and no side effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// `+`
    Plus,
    /// `-`
    Negate,
    /// `!`
    Not,
    /// `~`
    BitNot,
}

impl UnaryOp {
    /// How it is written.
    pub const fn symbol(self) -> &'static str {
        ["+", "-", "!", "~"][self as usize]
    }
}

macro_rules! binary_operators {
    ($($precedence:literal: $($variant:ident $symbol:literal),*;)*) => {
        /// An operator that always evaluates both of its operands.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum BinaryOp {
            $($(#[doc = concat!("`", $symbol, "`")] $variant,)*)*
        }

        impl BinaryOp {
            /// How it is written.
            pub const fn symbol(self) -> &'static str {
                match self {
                    $($(Self::$variant => $symbol,)*)*
                }
            }

            /// How tightly it binds. Assignment and `?:` have 1, and the comma 0.
            pub fn precedence(self) -> u8 {
                match self {
                    $($(Self::$variant)|* => $precedence,)*
                }
            }
        }
    };
}

binary_operators! {
    12: Multiply "*", Divide "/", Remainder "%";
    11: Add "+", Subtract "-";
    10: ShiftLeft "<<", ShiftRight ">>";
    9: Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=";
    8: Equal "==", NotEqual "!=";
    7: BitAnd "&";
    6: BitXor "^";
    5: BitOr "|";
    3: Xor "^^";
}

impl BinaryOp {
    /// Whether it is one of `<`, `>`, `<=`, `>=`, `==` and `!=`.
    pub fn is_comparison(self) -> bool {
        matches!(self, Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual | Self::Equal | Self::NotEqual)
    }

    /// Whether it takes only integers. GLSL ES 1.00 reserves these operators.
    pub fn is_integral(self) -> bool {
        matches!(self, Self::Remainder | Self::ShiftLeft | Self::ShiftRight | Self::BitAnd | Self::BitXor | Self::BitOr)
    }
}

/// An operator that evaluates its right operand only if the left one leaves the result open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicalOp {
    /// `&&`
    And,
    /// `||`
    Or,
}

impl LogicalOp {
    /// How it is written.
    pub const fn symbol(self) -> &'static str {
        ["&&", "||"][self as usize]
    }

    /// How tightly it binds, on the scale of [`BinaryOp::precedence`].
    pub fn precedence(self) -> u8 {
        [4, 2][self as usize]
    }

    /// The value of the left operand that settles the result, and so is the result.
    pub fn decisive(self) -> bool {
        self == Self::Or
    }
}
