//! Tokens, and the logos rules that find them.

use crate::language::keyword::{Keyword, Meaning, Qualifier};
use crate::language::{BinaryOp, LogicalOp, Name, Names, Scalar, Type, UnaryOp};
use crate::options::Version;
use crate::source::Span;
use logos::{Lexer, Logos};

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// The number of a word's [`Name`], or the bits of a literal.
    pub value: u32,
    pub span: Span,
}

const _: () = assert!(size_of::<Token>() <= 16);

impl Token {
    pub fn name(self) -> Name {
        Name(self.value)
    }

    /// The type that a [`Kind::Type`] token stands for.
    pub fn ty(self) -> Type {
        if let Meaning::Type(ty) = self.name().meaning(Version::Es300) { ty } else { Type::Error }
    }

    /// The token as the parser sees it, which after macro expansion is not the text at its span.
    pub fn text(self, names: &Names) -> String {
        match self.kind {
            Kind::Name | Kind::Type | Kind::Keyword(_) | Kind::Qualifier(_) => names.text(self.name()).into(),
            Kind::Literal(_) => self.scalar().to_string(),
            Kind::Compound(op) => format!("{}=", op.symbol()),
            Kind::Step(op) => op.symbol().repeat(2),
            kind => kind.symbol().into(),
        }
    }

    /// The value of a literal.
    pub fn scalar(self) -> Scalar {
        match self.kind {
            Kind::Literal(Literal::Float | Literal::Suffixed) => Scalar::Float(f32::from_bits(self.value)),
            Kind::Literal(Literal::Uint | Literal::HugeUint) => Scalar::Uint(self.value),
            Kind::Literal(Literal::Bool) => Scalar::Bool(self.value != 0),
            _ => Scalar::Int(self.value as i32),
        }
    }

    pub fn ends_line(self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::End)
    }
}

/// Kinds are few, and broad, because each is a column of the parser's table.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(utf8 = false)]
pub enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Name,
    #[regex("[1-9][0-9]*|0[0-7]*|0[xX][0-9a-fA-F]+", |_| Literal::Int, priority = 9)]
    #[regex("([1-9][0-9]*|0[0-7]*|0[xX][0-9a-fA-F]+)[uU]", |_| Literal::Uint, priority = 9)]
    #[regex(r"([0-9]*\.[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+", |_| Literal::Float, priority = 9)]
    #[regex(r"(([0-9]*\.[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+)[fF]", |_| Literal::Suffixed, priority = 9)]
    #[regex(r"\.?[0-9][A-Za-z0-9_.]*", |_| Literal::Malformed, priority = 1)]
    Literal(Literal),

    #[token("+", |_| BinaryOp::Add)]
    #[token("-", |_| BinaryOp::Subtract)]
    Sign(BinaryOp),
    #[token("*", |_| BinaryOp::Multiply)]
    #[token("/", |_| BinaryOp::Divide)]
    #[token("%", |_| BinaryOp::Remainder)]
    #[token("<<", |_| BinaryOp::ShiftLeft)]
    #[token(">>", |_| BinaryOp::ShiftRight)]
    #[token("<", |_| BinaryOp::Less)]
    #[token(">", |_| BinaryOp::Greater)]
    #[token("<=", |_| BinaryOp::LessEqual)]
    #[token(">=", |_| BinaryOp::GreaterEqual)]
    #[token("==", |_| BinaryOp::Equal)]
    #[token("!=", |_| BinaryOp::NotEqual)]
    #[token("&", |_| BinaryOp::BitAnd)]
    #[token("^", |_| BinaryOp::BitXor)]
    #[token("|", |_| BinaryOp::BitOr)]
    #[token("^^", |_| BinaryOp::Xor)]
    Binary(BinaryOp),
    #[token("&&", |_| LogicalOp::And)]
    #[token("||", |_| LogicalOp::Or)]
    Logical(LogicalOp),
    #[token("=")]
    Assign,
    #[token("+=", |_| BinaryOp::Add)]
    #[token("-=", |_| BinaryOp::Subtract)]
    #[token("*=", |_| BinaryOp::Multiply)]
    #[token("/=", |_| BinaryOp::Divide)]
    #[token("%=", |_| BinaryOp::Remainder)]
    #[token("<<=", |_| BinaryOp::ShiftLeft)]
    #[token(">>=", |_| BinaryOp::ShiftRight)]
    #[token("&=", |_| BinaryOp::BitAnd)]
    #[token("^=", |_| BinaryOp::BitXor)]
    #[token("|=", |_| BinaryOp::BitOr)]
    Compound(BinaryOp),
    #[token("!", |_| UnaryOp::Not)]
    #[token("~", |_| UnaryOp::BitNot)]
    Prefix(UnaryOp),
    #[token("++", |_| BinaryOp::Add)]
    #[token("--", |_| BinaryOp::Subtract)]
    Step(BinaryOp),

    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(".")]
    Dot,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token("?")]
    Question,

    // These do not outlive the preprocessor.
    #[token("#")]
    Hash,
    #[regex(r"[\r\n][\r\n \t]*")]
    Newline,
    /// Spaces or a comment.
    #[regex(r"[ \t\x0B\x0C]+")]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Blank,
    OpenComment,
    #[regex(r"(?-u)[\x80-\xFF]+")]
    Stray,
    /// The name of a macro that was met inside its own expansion, and so stays as it is.
    Painted,
    /// In the body of a macro, the parameter whose index is the token's value.
    Parameter,
    End,

    // The preprocessor makes these from names.
    Keyword(Keyword),
    Qualifier(Qualifier),
    Type,
    /// Stands for text that the parser gave up on.
    Skipped,
}

impl Kind {
    /// Whether it is an operator or a punctuation mark that the parser takes as it is.
    #[inline(always)]
    pub fn is_punctuation(self) -> bool {
        use Kind::*;
        matches!(self, Sign(_) | Binary(_) | Logical(_) | Assign | Compound(_) | Prefix(_) | Step(_))
            | matches!(self, OpenParen | CloseParen | OpenBracket | CloseBracket | OpenBrace | CloseBrace)
            | matches!(self, Dot | Comma | Colon | Semicolon | Question)
    }

    /// 1 for an opening bracket of any kind, and -1 for a closing one.
    pub fn nesting(self) -> isize {
        match self {
            Self::OpenParen | Self::OpenBracket | Self::OpenBrace => 1,
            Self::CloseParen | Self::CloseBracket | Self::CloseBrace => -1,
            _ => 0,
        }
    }

    /// The text of a punctuation mark or of an operator, without the doubling of `++` or the `=` of `+=`.
    pub(super) const fn symbol(self) -> &'static str {
        match self {
            Self::Sign(op) | Self::Binary(op) | Self::Compound(op) | Self::Step(op) => op.symbol(),
            Self::Logical(op) => op.symbol(),
            Self::Prefix(op) => op.symbol(),
            Self::Assign => "=",
            Self::OpenParen => "(",
            Self::CloseParen => ")",
            Self::OpenBracket => "[",
            Self::CloseBracket => "]",
            Self::OpenBrace => "{",
            Self::CloseBrace => "}",
            Self::Dot => ".",
            Self::Comma => ",",
            Self::Colon => ":",
            Self::Semicolon => ";",
            Self::Question => "?",
            _ => "",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Int,
    Uint,
    Float,
    Bool,
    /// A float that ends in `f`.
    Suffixed,
    /// An integer past 32 bits, without and with `u`.
    HugeInt,
    HugeUint,
    Malformed,
}

fn line_comment(lexer: &mut Lexer<Kind>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()));
}

fn block_comment(lexer: &mut Lexer<Kind>) -> Kind {
    let length = block_comment_length(lexer.remainder());
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    if length.is_some() { Kind::Blank } else { Kind::OpenComment }
}

/// The length of a comment whose `/*` comes just before `rest`.
pub fn block_comment_length(rest: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'/', rest).find(|&at| at > 0 && rest[at - 1] == b'*').map(|at| at + 1)
}
