//! The grammar's actions. Each takes and gives a few small handles, which keeps the parser's stack cheap.

use super::*;
use crate::arena::room_for;
use crate::language::Type;
use crate::preprocess::Kind;

pub struct Builder<'a> {
    pub syntax: Syntax,
    tokens: &'a [Token],
    /// The items of the sequences that are still open, innermost last.
    items: Vec<StatementId>,
    /// Operators that wait for their right operand, with their precedence.
    operators: Vec<(&'a Token, u8)>,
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
pub struct Started(pub TypeId, pub DeclaratorId);

const ASSIGNMENT: u8 = 1;

impl<'a> Builder<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        let count = room_for(tokens.len());
        let syntax = Syntax {
            token_count: tokens.len(),
            nodes: Arena::with_capacity(count * 2 / 3),
            calls: Arena::with_capacity(count / 12),
            statements: Arena::with_capacity(count / 6),
            statement_lists: Arena::with_capacity(count / 6),
            types: Arena::with_capacity(count / 8),
            qualifiers: Arena::with_capacity(count / 12),
            declarators: Arena::with_capacity(count / 8),
            prototypes: Arena::with_capacity(count / 64),
            parameters: Arena::with_capacity(count / 32),
            ..Syntax::default()
        };
        Self { syntax, tokens, items: Vec::with_capacity(count / 16), operators: Vec::with_capacity(16) }
    }

    /// Where one of the tokens is among them.
    pub fn position(&self, token: &Token) -> usize {
        (std::ptr::from_ref(token).addr() - self.tokens.as_ptr().addr()) / size_of::<Token>()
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

    pub fn block(&mut self, open: &Token, items: Option<Mark>, close: &Token) -> StatementId {
        let items = items.map_or(List::EMPTY, |items| self.statements_since(items));
        self.statement(Statement::Block(open.span, items, self.position(close) as u32))
    }

    pub fn loop_head(
        &mut self,
        &keyword: &Token,
        initializer: Option<StatementId>,
        condition: Option<StatementId>,
        step: Option<Expression>,
    ) -> LoopId {
        self.syntax.loops.push(LoopHead { keyword, initializer, condition, step })
    }

    pub fn do_while(&mut self, keyword: &Token, body: StatementId, condition: Expression) -> StatementId {
        let condition = self.statement(Statement::Expression(condition));
        let head = self.loop_head(keyword, None, Some(condition), None);
        self.statement(Statement::Loop(head, body))
    }

    pub fn condition(&mut self, ty: TypeId, name: &Token, value: Expression) -> StatementId {
        let declarator = self.declarator(name, None);
        let declarator = self.initialize(declarator, value);
        self.declaration(Started(ty, declarator))
    }

    pub fn ty(&mut self, &token: &Token, definition: Option<Id<Definition>>, size: Option<SizeId>) -> TypeId {
        self.syntax.types.push(TypeSpecifier { qualifiers: List::EMPTY, token, definition, size })
    }

    pub fn defined_type(
        &mut self,
        token: &Token,
        name: Option<&Token>,
        members: List<StatementId>,
        size: Option<SizeId>,
    ) -> TypeId {
        let definition = self.syntax.definitions.push(Definition { name: name.copied(), members });
        self.ty(token, Some(definition), size)
    }

    pub fn array_of_name(&mut self, name: &Token, open: &Token, length: Option<Expression>, close: &Token) -> TypeId {
        let size = self.size(open, length, close);
        self.ty(name, None, Some(size))
    }

    pub fn size(&mut self, open: &Token, length: Option<Expression>, close: &Token) -> SizeId {
        self.syntax.sizes.push(Size { open: open.span, length, close: close.span })
    }

    pub fn qualify(&mut self, qualifiers: List<Qualifier>, ty: TypeId) -> TypeId {
        self.syntax.types[ty].qualifiers = qualifiers;
        ty
    }

    pub fn qualifier(&mut self, &token: &Token, layout: List<LayoutId>) -> List<Qualifier> {
        append(&mut self.syntax.qualifiers, None, Qualifier { token, layout })
    }

    pub fn with_later_qualifiers(&self, earlier: List<Qualifier>) -> List<Qualifier> {
        self.syntax.qualifiers.since(earlier.start())
    }

    pub fn layout_id(
        &mut self,
        earlier: Option<List<LayoutId>>,
        name: &Token,
        value: Option<&Token>,
    ) -> List<LayoutId> {
        append(&mut self.syntax.layout_ids, earlier, LayoutId { name: *name, value: value.copied() })
    }

    pub fn no_declarator(&mut self, qualifiers: List<Qualifier>, ty: TypeId) -> Started {
        Started(self.qualify(qualifiers, ty), self.syntax.declarators.next_id())
    }

    pub fn declarator(&mut self, &name: &Token, size: Option<SizeId>) -> DeclaratorId {
        self.syntax.declarators.push(Declarator { name, size, initializer: None, follows_comma: false })
    }

    pub fn initialize(&mut self, declarator: DeclaratorId, value: Expression) -> DeclaratorId {
        self.syntax.declarators[declarator].initializer = Some(value);
        declarator
    }

    pub fn next_declarator(&mut self, started: Started, declarator: DeclaratorId) -> Started {
        self.syntax.declarators[declarator].follows_comma = true;
        started
    }

    pub fn declaration(&mut self, Started(ty, first): Started) -> StatementId {
        self.statement(Statement::Declaration(ty, self.syntax.declarators.since(first)))
    }

    pub fn uniform_block(
        &mut self,
        qualifiers: List<Qualifier>,
        name: &Token,
        members: List<StatementId>,
        instance: Option<DeclaratorId>,
    ) -> StatementId {
        let ty = self.defined_type(name, Some(name), members, None);
        let statement = Statement::UniformBlock(self.qualify(qualifiers, ty), instance.map_or(List::EMPTY, List::of));
        self.statement(statement)
    }

    pub fn parameter(
        &mut self,
        earlier: Option<List<Parameter>>,
        ty: TypeId,
        declarator: Option<DeclaratorId>,
    ) -> List<Parameter> {
        append(&mut self.syntax.parameters, earlier, Parameter { ty, declarator })
    }

    pub fn prototype(&mut self, result: TypeId, &name: &Token, parameters: List<Parameter>) -> PrototypeId {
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
        callee: &Token,
        size: Option<SizeId>,
        arguments: Option<(Expression, u32)>,
        close: &Token,
    ) -> Expression {
        let length = size.map(|size| self.syntax.sizes[size].length);
        let brackets = length.map_or(Brackets::None, |length| length.map_or(Brackets::Empty, |_| Brackets::Sized));
        let node = Node::Call(self.add_call(callee, brackets, arguments, close));
        append(&mut self.syntax.nodes, length.flatten().or(arguments.map(|(first, _)| first)), node)
    }

    pub fn method(
        &mut self,
        base: Expression,
        name: &Token,
        arguments: Option<(Expression, u32)>,
        close: &Token,
    ) -> Expression {
        let call = self.add_call(name, Brackets::None, arguments, close);
        self.extend(base, Node::Method(call))
    }

    #[inline]
    fn add_call(
        &mut self,
        &callee: &Token,
        brackets: Brackets,
        arguments: Option<(Expression, u32)>,
        close: &Token,
    ) -> Id<Call> {
        let arguments = arguments.map_or(0, |(_, count)| count);
        self.syntax.calls.push(Call { callee, brackets, arguments, close: close.span })
    }

    pub fn indexed_name(&mut self, &name: &Token, open: &Token, index: Expression, close: &Token) -> Expression {
        self.leaf(Node::Name(name));
        self.extend(index, Node::IndexedName(open.span, close.span))
    }

    pub fn array_call(
        &mut self,
        callee: &Token,
        size: (&Token, Option<Expression>, &Token),
        arguments: Option<(Expression, u32)>,
        close: &Token,
    ) -> Expression {
        let size = self.size(size.0, size.1, size.2);
        self.call(callee, Some(size), arguments, close)
    }

    pub fn type_as_argument(&mut self, &token: &Token) -> Option<(Expression, u32)> {
        (token.ty() != Type::Void).then(|| (self.leaf(Node::Name(token)), 1))
    }

    #[inline]
    pub fn start_chain(&mut self, first: Expression, operator: &'a Token) -> Chain {
        self.extend_chain(Chain { start: first.start(), floor: self.operators.len() as u32 }, operator)
    }

    #[inline]
    pub fn extend_chain(&mut self, chain: Chain, operator: &'a Token) -> Chain {
        let precedence = match operator.kind {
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
            self.syntax.nodes.push(Node::Operator(*operator));
        }
    }
}

/// Adds to a list that reaches the end of its arena, or starts one.
#[inline]
fn append<T>(arena: &mut Arena<T>, earlier: Option<List<T>>, item: T) -> List<T> {
    let added = arena.push(item);
    arena.since(earlier.map_or(added, List::start))
}
