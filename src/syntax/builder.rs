//! The grammar's actions. Each takes and gives a few small handles, which keeps the parser's stack cheap.

use super::*;
use crate::arena::room_for;
use crate::language::Type;
use crate::preprocess::Kind;

pub struct Builder<'a> {
    pub syntax: Syntax,
    pub tokens: &'a [Token],
    /// The items of the sequences that are still open, innermost last.
    items: Vec<StatementId>,
    /// Operators that wait for their right operand, with their precedence.
    operators: Vec<(TokenId, u8)>,
}

/// Where a sequence starts in [`Builder::items`].
#[derive(Clone, Copy)]
pub struct Mark(u32);

/// A chain of operators that lacks its last operand.
#[derive(Clone, Copy)]
pub struct Chain {
    start: Id<Node>,
    /// The number of waiting operators that belong to outer chains.
    floor: u32,
}

/// A declaration whose list of declarators is still open.
#[derive(Clone, Copy)]
pub struct Started(TypeId, Id<Declarator>);

const ASSIGNMENT: u8 = 1;

impl<'a> Builder<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let count = room_for(tokens.len());
        let syntax = Syntax {
            nodes: Arena::with_capacity(count * 2 / 3),
            statements: Arena::with_capacity(count / 6),
            statement_lists: Arena::with_capacity(count / 6),
            types: Arena::with_capacity(count / 8),
            qualifiers: Arena::with_capacity(count / 12),
            declarators: Arena::with_capacity(count / 12),
            prototypes: Arena::with_capacity(count / 64),
            parameters: Arena::with_capacity(count / 32),
            ..Syntax::default()
        };
        Self { syntax, tokens, items: Vec::with_capacity(count / 16), operators: Vec::with_capacity(16) }
    }

    #[inline]
    pub fn statement(&mut self, statement: Statement) -> StatementId {
        self.syntax.statements.push(statement)
    }

    #[inline]
    pub fn expression_statement(&mut self, expression: Expression) -> StatementId {
        let statement = match self.as_declaration(expression) {
            Some((name, declaration)) => Statement::Ambiguous(name, declaration, expression),
            None => Statement::Expression(expression),
        };
        self.statement(statement)
    }

    pub fn first_item(&mut self, item: StatementId) -> Mark {
        self.next_item(Mark(self.items.len() as u32), item)
    }

    pub fn next_item(&mut self, mark: Mark, item: StatementId) -> Mark {
        self.items.push(item);
        mark
    }

    pub fn statements_since(&mut self, mark: Mark) -> List<StatementId> {
        self.syntax.statement_lists.take_from(&mut self.items, mark.0 as usize)
    }

    pub fn block(&mut self, open: TokenId, items: Mark) -> StatementId {
        let items = self.statements_since(items);
        self.statement(Statement::Block(open, items))
    }

    pub fn loop_head(
        &mut self,
        keyword: TokenId,
        initializer: Option<StatementId>,
        condition: Option<StatementId>,
        step: Option<Expression>,
    ) -> LoopId {
        self.syntax.loops.push(LoopHead { keyword, initializer, condition, step })
    }

    pub fn do_while(&mut self, keyword: TokenId, body: StatementId, condition: Expression) -> StatementId {
        let condition = self.statement(Statement::Expression(condition));
        let head = self.loop_head(keyword, None, Some(condition), None);
        self.statement(Statement::Loop(head, body))
    }

    pub fn condition(&mut self, ty: TypeId, name: TokenId, value: Expression) -> StatementId {
        let started = self.first_declarator(ty, Declarator { name, size: None, initializer: Some(value) });
        self.declaration(started)
    }

    pub fn ty(
        &mut self,
        token: TokenId,
        definition: Option<(Option<TokenId>, List<StatementId>)>,
        size: Option<SizeId>,
    ) -> TypeId {
        self.syntax.types.push(TypeSpecifier { qualifiers: List::EMPTY, token, definition, size })
    }

    pub fn array_of_name(
        &mut self,
        name: TokenId,
        open: TokenId,
        length: Option<Expression>,
        close: TokenId,
    ) -> TypeId {
        let size = self.size(open, length, close);
        self.ty(name, None, Some(size))
    }

    pub fn size(&mut self, open: TokenId, length: Option<Expression>, close: TokenId) -> SizeId {
        self.syntax.sizes.push(Size { open, length, close })
    }

    pub fn qualify(&mut self, qualifiers: List<Qualifier>, ty: TypeId) -> TypeId {
        self.syntax.types[ty].qualifiers = qualifiers;
        ty
    }

    pub fn qualifier(&mut self, token: TokenId, layout: List<LayoutId>) -> List<Qualifier> {
        append(&mut self.syntax.qualifiers, None, Qualifier { token, layout })
    }

    pub fn with_later_qualifiers(&self, earlier: List<Qualifier>) -> List<Qualifier> {
        self.syntax.qualifiers.since(earlier.start())
    }

    pub fn layout_id(
        &mut self,
        earlier: Option<List<LayoutId>>,
        name: TokenId,
        value: Option<TokenId>,
    ) -> List<LayoutId> {
        append(&mut self.syntax.layout_ids, earlier, LayoutId { name, value })
    }

    pub fn no_declarator(&mut self, qualifiers: List<Qualifier>, ty: TypeId) -> Started {
        Started(self.qualify(qualifiers, ty), self.syntax.declarators.next_id())
    }

    pub fn first_declarator(&mut self, ty: TypeId, declarator: Declarator) -> Started {
        Started(ty, self.syntax.declarators.push(declarator))
    }

    pub fn next_declarator(&mut self, started: Started, declarator: Declarator) -> Started {
        self.syntax.declarators.push(declarator);
        started
    }

    pub fn declaration(&mut self, Started(ty, first): Started) -> StatementId {
        self.statement(Statement::Declaration(ty, self.syntax.declarators.since(first)))
    }

    pub fn uniform_block(
        &mut self,
        qualifiers: List<Qualifier>,
        name: TokenId,
        members: List<StatementId>,
        instance: Option<Declarator>,
    ) -> StatementId {
        let ty = self.ty(name, Some((Some(name), members)), None);
        let statement = Statement::UniformBlock(self.qualify(qualifiers, ty), self.syntax.declarators.extend(instance));
        self.statement(statement)
    }

    pub fn parameter(
        &mut self,
        earlier: Option<List<Parameter>>,
        ty: TypeId,
        named: Option<Declarator>,
    ) -> List<Parameter> {
        let parameter = Parameter { ty, name: named.map(|named| named.name), size: named.and_then(|named| named.size) };
        append(&mut self.syntax.parameters, earlier, parameter)
    }

    pub fn prototype(&mut self, result: TypeId, name: TokenId, parameters: List<Parameter>) -> PrototypeId {
        self.syntax.prototypes.push(Prototype { result, name, parameters })
    }

    #[inline]
    pub fn leaf(&mut self, node: Node) -> Expression {
        append(&mut self.syntax.nodes, None, node)
    }

    /// Applies `node` to everything from the start of `first` on.
    #[inline]
    pub fn extend(&mut self, first: Expression, node: Node) -> Expression {
        append(&mut self.syntax.nodes, Some(first), node)
    }

    #[inline]
    pub fn call(
        &mut self,
        callee: TokenId,
        size: Option<SizeId>,
        arguments: Option<(Expression, u32)>,
        close: TokenId,
    ) -> Expression {
        let length = size.map(|size| self.syntax.sizes[size].length);
        let brackets = length.map_or(Brackets::None, |length| length.map_or(Brackets::Empty, |_| Brackets::Sized));
        let node = Node::Call { callee, arguments: arguments.map_or(0, |(_, count)| count), close, brackets };
        append(&mut self.syntax.nodes, length.flatten().or(arguments.map(|(first, _)| first)), node)
    }

    pub fn method(
        &mut self,
        base: Expression,
        name: TokenId,
        arguments: Option<(Expression, u32)>,
        close: TokenId,
    ) -> Expression {
        self.extend(base, Node::Method { name, arguments: arguments.map_or(0, |(_, count)| count), close })
    }

    pub fn array_call(
        &mut self,
        callee: TokenId,
        size: (TokenId, Option<Expression>, TokenId),
        arguments: Option<(Expression, u32)>,
        close: TokenId,
    ) -> Expression {
        let size = self.size(size.0, size.1, size.2);
        self.call(callee, Some(size), arguments, close)
    }

    pub fn type_as_argument(&mut self, token: TokenId) -> Option<(Expression, u32)> {
        (self.tokens[token.index()].ty() != Type::Void).then(|| (self.leaf(Node::Name(token)), 1))
    }

    #[inline]
    pub fn start_chain(&mut self, first: Expression, operator: TokenId) -> Chain {
        self.extend_chain(Chain { start: first.start(), floor: self.operators.len() as u32 }, operator)
    }

    #[inline]
    pub fn extend_chain(&mut self, chain: Chain, operator: TokenId) -> Chain {
        let precedence = match self.tokens[operator.index()].kind {
            Kind::Sign(op) | Kind::Binary(op) => op.precedence(),
            Kind::Logical(op) => op.precedence(),
            _ => ASSIGNMENT,
        };
        // Assignment and `?:` group from the right, so one of them never completes another.
        self.apply_operators(chain, precedence.max(ASSIGNMENT + 1));
        self.operators.push((operator, precedence));
        chain
    }

    #[inline]
    pub fn finish_chain(&mut self, chain: Chain) -> Expression {
        self.apply_operators(chain, ASSIGNMENT);
        self.syntax.nodes.since(chain.start)
    }

    #[inline]
    fn apply_operators(&mut self, chain: Chain, weakest: u8) {
        while let [.., (operator, precedence)] = self.operators[chain.floor as usize..]
            && precedence >= weakest
        {
            self.operators.pop();
            self.syntax.nodes.push(Node::Operator(operator));
        }
    }
}

/// Adds to a list that reaches the end of its arena, or starts one.
#[inline]
fn append<T>(arena: &mut Arena<T>, earlier: Option<List<T>>, item: T) -> List<T> {
    let added = arena.push(item);
    arena.since(earlier.map_or(added, List::start))
}
