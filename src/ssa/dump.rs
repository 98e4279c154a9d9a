//! A form as text.

use super::{BlockId, Holder, Op, Operation, Ssa, ValueId};
use crate::tree::{Tree, Type};
use std::fmt::Write;

impl Ssa {
    /// The form as text, a value on each line. Constants are written where they are used.
    pub fn dump(&self, tree: &Tree) -> String {
        let mut text = format!("function {}\n", tree.function_name(self.function));
        for block in self.blocks.ids() {
            self.dump_block(tree, block, &mut text).expect("writing to a string cannot fail");
        }
        text
    }

    fn dump_block(&self, tree: &Tree, id: BlockId, out: &mut String) -> std::fmt::Result {
        let block = &self[id];
        let sources: Vec<_> = self[block.incoming].iter().map(|&edge| format!("b{:?}", self[edge].from)).collect();
        let from = if sources.is_empty() { String::new() } else { format!(" from {}", sources.join(", ")) };
        writeln!(out, "b{id:?}{from}{}:", block.latch.map_or(String::new(), |latch| format!(", loop to b{latch:?}")))?;
        for value in self.values_in(id).filter(|&value| !matches!(self[value].op, Op::Constant(_))) {
            let operands: Vec<_> = self.operands(value).iter().map(|&operand| self.operand_text(operand)).collect();
            let line = format!("{} {}", op_text(tree, self[value].op), operands.join(", "));
            writeln!(out, "    %{value:?}: {} = {}", tree.type_name(Type::vector(self[value].ty, 1)), line.trim_end())?;
        }
        let targets = block.outgoing.ids().map(|edge| match (self[edge].label, block.selector) {
            (Some(label), _) => format!("{label} -> b{:?}", self[edge].to),
            (None, Some(_)) => format!("default -> b{:?}", self[edge].to),
            (None, None) => format!("b{:?}", self[edge].to),
        });
        let targets = targets.collect::<Vec<_>>().join(", ");
        match block.selector {
            Some(selector) => writeln!(out, "    branch {}: {targets}", self.operand_text(selector)),
            None if targets.is_empty() => writeln!(out, "    return"),
            None => writeln!(out, "    {}jump {targets}", if block.discards { "discard, " } else { "" }),
        }
    }

    fn operand_text(&self, id: ValueId) -> String {
        if let Op::Constant(value) = self[id].op { value.to_string() } else { format!("%{id:?}") }
    }
}

fn op_text(tree: &Tree, op: Op) -> String {
    let name = |holder| match holder {
        Holder::Variable(variable) => tree.variable_name(variable).into(),
        Holder::Result(function) => format!("{}()", tree.function_name(function)),
        Holder::Temporary => String::from("temporary"),
    };
    match op {
        Op::Constant(value) => value.to_string(),
        Op::Input(variable, component) => {
            format!("input {}#{}", tree.variable_name(variable), component.map_or("*".into(), |at| at.to_string()))
        }
        Op::Outside(holder) => format!("outside {}", name(holder)),
        Op::Undefined(holder) => format!("undefined {}", name(holder)),
        Op::Store(holder, _) => format!("store {}", name(holder)),
        Op::Compute(Operation::Unary(op)) => op.symbol().into(),
        Op::Compute(Operation::Binary(op)) => op.symbol().into(),
        Op::Compute(Operation::Convert(_)) => "convert".into(),
        Op::Compute(Operation::Function(function, 0)) => function.name().into(),
        Op::Compute(Operation::Function(function, component)) => format!("{}#{component}", function.name()),
        Op::Replace(position, _) => format!("replace#{position}"),
        Op::Flatten(count) => format!("flatten#{count}"),
        Op::Parked(block) => format!("parked at b{block:?}"),
        Op::Lookup(call) => tree.callee_name(call).into(),
        Op::Phi | Op::Select | Op::Chosen | Op::Neighbors | Op::Blend | Op::Unspecified => {
            format!("{op:?}").to_lowercase()
        }
    }
}
