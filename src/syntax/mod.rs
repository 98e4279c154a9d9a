//! Tokens in, the shape of the shader out, with no names or types resolved.
//!
//! It has copies of the tokens that matter, so the rest can be freed before the tree is built.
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
use crate::source::Span;

pub type Expression = List<Node>;
pub type StatementId = Id<Statement>;
pub type TypeId = Id<TypeSpecifier>;
pub type DeclaratorId = Id<Declarator>;
pub type SizeId = Id<Size>;
pub type PrototypeId = Id<Prototype>;
pub type LoopId = Id<LoopHead>;

#[derive(Debug, Default)]
pub struct Syntax {
    pub top_level: List<StatementId>,
    pub token_count: usize,
    pub nodes: Arena<Node>,
    pub calls: Arena<Call>,
    pub statements: Arena<Statement>,
    pub statement_lists: Arena<StatementId>,
    pub types: Arena<TypeSpecifier>,
    pub definitions: Arena<Definition>,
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
    Name(Token),
    Literal(Token),
    /// Parentheses, and what is between them.
    Group(Span),
    Prefix(Token),
    Postfix(Token),
    /// Takes two operands, or three for `?`.
    Operator(Token),
    Field(Token),
    /// The `]`.
    Index(Span),
    /// The `[` and the `]` after a name, which is the operand after the index.
    IndexedName(Span, Span),
    Call(Id<Call>),
    /// The value that has the method is the operand before the arguments.
    Method(Id<Call>),
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub callee: Token,
    pub brackets: Brackets,
    pub arguments: u32,
    pub close: Span,
}

/// What stands between a constructor's type and its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Brackets {
    None,
    Empty,
    /// The size is the operand before the arguments.
    Sized,
}

/// A statement or a declaration. The span in a variant is that of its first token.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Declaration(TypeId, List<Declarator>),
    Function(PrototypeId, Option<StatementId>),
    /// `precision highp float;`
    Precision(Token, TypeId),
    /// The type holds the block's qualifiers, name and members, and the list its instance, if it has one.
    UniformBlock(TypeId, List<Declarator>),
    /// `layout(std140) uniform;`
    Defaults(List<Qualifier>),
    Expression(Expression),
    /// `S;` or `S[2], a;`: the declaration if its first name is a struct's, and otherwise the expression.
    Ambiguous(Name, StatementId, Expression),
    Empty(Span),
    /// The number is the position of its `}` among the tokens.
    Block(Span, List<StatementId>, u32),
    If(Span, Expression, StatementId, Option<StatementId>),
    Loop(LoopId, StatementId),
    Switch(Span, Expression, StatementId),
    Case(Span, Option<Expression>),
    Return(Span, Option<Expression>),
    Jump(Token),
    /// Text with a syntax error.
    Skipped,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpecifier {
    pub qualifiers: List<Qualifier>,
    /// A type's keyword, a name, or `struct`.
    pub token: Token,
    pub definition: Option<Id<Definition>>,
    pub size: Option<SizeId>,
}

/// Of a struct or a block.
#[derive(Clone, Copy, Debug)]
pub struct Definition {
    pub name: Option<Token>,
    pub members: List<StatementId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub open: Span,
    pub length: Option<Expression>,
    pub close: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    pub token: Token,
    pub layout: List<LayoutId>,
}

#[derive(Clone, Copy, Debug)]
pub struct LayoutId {
    pub name: Token,
    pub value: Option<Token>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Token,
    pub size: Option<SizeId>,
    pub initializer: Option<Expression>,
    pub follows_comma: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Prototype {
    pub result: TypeId,
    pub name: Token,
    pub parameters: List<Parameter>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub ty: TypeId,
    pub declarator: Option<DeclaratorId>,
}

#[derive(Clone, Copy, Debug)]
pub struct LoopHead {
    pub keyword: Token,
    pub initializer: Option<StatementId>,
    /// An expression, or the declaration of one variable.
    pub condition: Option<StatementId>,
    pub step: Option<Expression>,
}

/// Parses a shader. After a syntax error the tokens are repaired and parsed again, so that later errors show too.
/// `None` means that no repair helped.
pub fn parse(
    tokens: &mut Vec<Token>,
    names: &Names,
    version: Version,
    limits: &Limits,
    report: &mut Report,
) -> Option<Syntax> {
    if let Some(token) = too_deep(tokens, limits.bracket_depth as usize) {
        report.limit(token.span, "brackets are nested too deeply", "bracket_depth", limits.bracket_depth);
        return None;
    }
    let mut repairer = repair::Repairer::new(tokens, names, version);
    while !repairer.tokens.is_empty() {
        match parsers::parse(repairer.tokens) {
            Ok(syntax) => return Some(Syntax { skipped_names: repairer.skipped, ..syntax }),
            Err(stuck) => repairer.repair(stuck, report)?,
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
