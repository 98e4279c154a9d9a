//! Statements that read both as an expression and as a declaration.
//!
//! A declaration may leave out its first name, so `S, a = b;` declares `a` if `S` is a struct. Only `check` knows
//! whether it is, so such a statement is parsed as an expression, and its other reading is recovered here.

use super::builder::Builder;
use super::*;
use crate::preprocess::Kind;

impl Builder<'_> {
    /// The declaration that is spelt as `expression` is, and the name of its type.
    #[inline]
    pub fn as_declaration(&mut self, expression: Expression) -> Option<(TokenId, StatementId)> {
        let (mut rest, mut declarators) = (expression, Vec::new());
        while let Some((left, right)) = self.operands_of(Kind::Comma, rest) {
            declarators.push(match self.operands_of(Kind::Assign, right) {
                Some((target, value)) => Declarator { initializer: Some(value), ..self.as_named(target)? },
                None => self.as_named(right)?,
            });
            rest = left;
        }
        let Declarator { name, size, .. } = self.as_named(rest)?;
        let (ty, declarators) =
            (self.ty(name, None, size), self.syntax.declarators.extend(declarators.into_iter().rev()));
        Some((name, self.statement(Statement::Declaration(ty, declarators))))
    }

    /// `name` or `name[…]`
    fn as_named(&mut self, expression: Expression) -> Option<Declarator> {
        let (name, size) = match *self.syntax.nodes[expression].last()? {
            Node::Name(name) => (name, None),
            Node::IndexedName(name, close) => {
                let length = expression.slice(0, expression.len() - 1);
                (name, Some(self.size(TokenId::new(name.index() + 1), Some(length), close)))
            }
            _ => return None,
        };
        Some(Declarator { name, size, initializer: None })
    }

    /// The two sides of an expression whose outermost operator is `operator`.
    #[inline]
    fn operands_of(&self, operator: Kind, expression: Expression) -> Option<(Expression, Expression)> {
        let [operands @ .., Node::Operator(last)] = &self.syntax.nodes[expression] else { return None };
        if self.tokens[last.index()].kind != operator {
            return None;
        }
        let mut missing = 1;
        let middle = operands.iter().rposition(|&node| {
            missing = missing - 1 + self.operand_count(node);
            missing == 0
        })?;
        Some((expression.slice(0, middle), expression.slice(middle, operands.len() - middle)))
    }

    fn operand_count(&self, node: Node) -> u32 {
        match node {
            Node::Name(_) | Node::Literal(_) => 0,
            Node::Group(..) | Node::Prefix(_) | Node::Postfix(_) | Node::Field(_) | Node::IndexedName(..) => 1,
            Node::Method { arguments, .. } => 1 + arguments,
            Node::Operator(operator) if self.tokens[operator.index()].kind == Kind::Question => 3,
            Node::Operator(_) | Node::Index(_) => 2,
            Node::Call { arguments, brackets, .. } => arguments + u32::from(brackets == Brackets::Sized),
        }
    }
}
