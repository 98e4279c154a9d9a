//! Tokens in, the shape of the shader out, with no names or types resolved.
//!
//! An expression is a run of nodes in postfix order, so reading one takes a loop and a stack, however deep it is.

mod ambiguous;
mod builder;
mod parsers;
mod repair;

use crate::arena::{Arena, Id, List};
use crate::diagnostic::Report;
use crate::language::{Name, Names};
use crate::options::{Limits, Version};
use crate::preprocess::Token;

pub type TokenId = Id<Token>;
pub type Expression = List<Node>;
pub type StatementId = Id<Statement>;
pub type TypeId = Id<TypeSpecifier>;
pub type SizeId = Id<Size>;
pub type PrototypeId = Id<Prototype>;
pub type LoopId = Id<LoopHead>;

#[derive(Debug, Default)]
pub struct Syntax {
    pub top_level: List<StatementId>,
    pub tokens: Arena<Token>,
    pub nodes: Arena<Node>,
    pub statements: Arena<Statement>,
    pub statement_lists: Arena<StatementId>,
    pub types: Arena<TypeSpecifier>,
    pub sizes: Arena<Size>,
    pub qualifiers: Arena<Qualifier>,
    pub layout_ids: Arena<LayoutId>,
    pub declarators: Arena<Declarator>,
    pub prototypes: Arena<Prototype>,
    pub parameters: Arena<Parameter>,
    pub loops: Arena<LoopHead>,
    /// The names in text that was skipped after a syntax error. Any of them may have been declared there.
    pub skipped_names: Vec<Name>,
}

/// One step of an expression. Its operands are the results of the steps before it.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    Name(TokenId),
    Literal(TokenId),
    /// Parentheses.
    Group(TokenId, TokenId),
    Prefix(TokenId),
    Postfix(TokenId),
    /// Takes two operands, or three for `?`.
    Operator(TokenId),
    Field(TokenId),
    /// The value that has the method is the operand before the arguments.
    Method {
        name: TokenId,
        arguments: u32,
        close: TokenId,
    },
    /// The `]`.
    Index(TokenId),
    /// The name and the `]`. The index is its only operand.
    IndexedName(TokenId, TokenId),
    Call {
        callee: TokenId,
        arguments: u32,
        close: TokenId,
        brackets: Brackets,
    },
}

/// What stands between a constructor's type and its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    None,
    Empty,
    /// The size is the operand before the arguments.
    Sized,
}

/// A statement or a declaration. The first token of a variant is its keyword.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Declaration(TypeId, List<Declarator>),
    Function(PrototypeId, Option<StatementId>),
    /// `precision highp float;`
    Precision(TokenId, TypeId),
    /// The type holds the block's qualifiers, name and members, and the list its instance, if it has one.
    UniformBlock(TypeId, List<Declarator>),
    /// `layout(std140) uniform;`
    Defaults(List<Qualifier>),
    Expression(Expression),
    /// `S;` or `S[2], a;`: the declaration if its first name is a struct's, and otherwise the expression.
    Ambiguous(TokenId, StatementId, Expression),
    Empty(TokenId),
    Block(TokenId, List<StatementId>),
    If(TokenId, Expression, StatementId, Option<StatementId>),
    Loop(LoopId, StatementId),
    Switch(TokenId, Expression, StatementId),
    Case(TokenId, Option<Expression>),
    Return(TokenId, Option<Expression>),
    Jump(TokenId),
    /// Text with a syntax error.
    Skipped,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpecifier {
    pub qualifiers: List<Qualifier>,
    /// A type's keyword, a name, or `struct`.
    pub token: TokenId,
    /// The name and the members of a struct that is defined here.
    pub definition: Option<(Option<TokenId>, List<StatementId>)>,
    pub size: Option<SizeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub open: TokenId,
    pub length: Option<Expression>,
    pub close: TokenId,
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    pub token: TokenId,
    pub layout: List<LayoutId>,
}

#[derive(Clone, Copy, Debug)]
pub struct LayoutId {
    pub name: TokenId,
    pub value: Option<TokenId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: TokenId,
    pub size: Option<SizeId>,
    pub initializer: Option<Expression>,
}

#[derive(Clone, Copy, Debug)]
pub struct Prototype {
    pub result: TypeId,
    pub name: TokenId,
    pub parameters: List<Parameter>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: TypeId,
    pub name: Option<TokenId>,
    pub size: Option<SizeId>,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopHead {
    pub keyword: TokenId,
    pub initializer: Option<StatementId>,
    /// An expression, or the declaration of one variable.
    pub condition: Option<StatementId>,
    pub step: Option<Expression>,
}

/// Parses a shader. After a syntax error the tokens are repaired and parsed again, so that later errors show too.
/// `None` means that no repair helped.
pub fn parse(
    tokens: Vec<Token>,
    names: &Names,
    version: Version,
    limits: &Limits,
    report: &mut Report,
) -> Option<Syntax> {
    if let Some(token) = too_deep(&tokens, limits.bracket_depth as usize) {
        report.limit(token.span, "brackets are nested too deeply", "bracket_depth", limits.bracket_depth);
        return None;
    }
    let mut repairer = repair::Repairer::new(tokens, names, version);
    while !repairer.tokens.is_empty() {
        match parsers::parse(&repairer.tokens) {
            Ok(syntax) => {
                return Some(Syntax { tokens: repairer.tokens.into(), skipped_names: repairer.skipped, ..syntax });
            }
            Err(error) => repairer.repair(error, report)?,
        }
    }
    Some(Syntax::default())
}

fn too_deep(tokens: &[Token], limit: usize) -> Option<&Token> {
    let mut depth = 0_usize;
    tokens.iter().take_while(|_| tokens.len() > limit).find(|token| {
        depth = depth.saturating_add_signed(token.kind.nesting());
        depth > limit
    })
}
