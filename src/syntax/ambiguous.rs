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
    pub fn as_declaration(&mut self, expression: Expression) -> Option<(Name, StatementId)> {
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
            (self.ty(&name, None, size), self.syntax.declarators.extend(declarators.into_iter().rev()));
        Some((name.name(), self.statement(Statement::Declaration(ty, declarators))))
    }

    /// `name` or `name[…]`
    fn as_named(&mut self, expression: Expression) -> Option<Declarator> {
        let (name, size) = match self.syntax.nodes[expression] {
            [Node::Name(name)] => (name, None),
            [.., Node::Name(name), Node::IndexedName(open, close)] => {
                let length = Some(expression.slice(0, expression.len() - 2));
                (name, Some(self.syntax.sizes.push(Size { open, length, close })))
            }
            _ => return None,
        };
        Some(Declarator { name, size, initializer: None, follows_comma: true })
    }

    /// The two sides of an expression whose outermost operator is `operator`.
    #[inline]
    fn operands_of(&self, operator: Kind, expression: Expression) -> Option<(Expression, Expression)> {
        let [operands @ .., Node::Operator(last)] = &self.syntax.nodes[expression] else { return None };
        if last.kind != operator {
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
        let calls = &self.syntax.calls;
        match node {
            Node::Name(_) | Node::Literal(_) => 0,
            Node::Group(_) | Node::Prefix(_) | Node::Postfix(_) | Node::Field(_) => 1,
            Node::Method(call) => 1 + calls[call].arguments,
            Node::Operator(operator) if operator.kind == Kind::Question => 3,
            Node::Operator(_) | Node::Index(_) | Node::IndexedName(..) => 2,
            Node::Call(call) => calls[call].arguments + u32::from(calls[call].brackets == Brackets::Sized),
        }
    }
}
