//! Functions: the one that the form is of, and the calls in it.

use super::Builder;
use super::place::Place;
use crate::ssa::{Exit, Holder, Op};
use crate::tree::{Direction, ExprId, FunctionId, List, Storage, VariableId};
use foldhash::HashSet;

/// A function this small that calls no other is always expanded, which is linear in the size of the shader.
const SMALL: usize = 64;
/// Expanding calls recurses no deeper than one function's own tree can.
const MAX_DEPTH: usize = 256;

/// Where the jumps of the current function go, as indices into the builder's targets.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub on_break: usize,
    pub on_continue: usize,
    pub on_return: usize,
    /// The first slot of its result.
    pub result: usize,
    /// Whether the current expression is part of one whose every order is already covered.
    pub is_unordered: bool,
}

impl Builder<'_> {
    pub(super) fn root(&mut self, function: FunctionId) {
        let tree = self.tree;
        self.slots.keeps_history = self.summaries.of(function).derives;
        self.start_block([]);
        self.charge(tree.globals.len());
        let globals = tree.globals.iter().copied().filter(|&global| tree[global].is_used);
        self.hoist(globals.chain(tree[tree[function].parameters].iter().copied()));
        if Some(function) == tree.main() {
            let is_computed =
                |&&global: &&VariableId| tree[global].initializer.is_some_and(|value| tree.value(value).is_none());
            tree.globals.iter().filter(is_computed).for_each(|&global| self.declare(global, tree[global].span));
        }
        for &parameter in &tree[tree[function].parameters] {
            if tree[parameter].storage == Storage::Parameter(Direction::Out) {
                self.unset(parameter);
            }
        }
        self.body(function);
        let outputs = tree
            .globals
            .iter()
            .filter(|&&global| tree[global].storage == Storage::Output && Some(function) == tree.main());
        for &output in outputs {
            self.hoist([output].into_iter());
            self.exit(Holder::Variable(output), self.slots_of(output));
        }
        self.end_block(None, []);
        self.answer_questions();
    }

    /// Builds a function's statements, and gives the first slot of its result.
    fn body(&mut self, function: FunctionId) -> usize {
        let (outer, result) = (self.frame, self.allocate(Holder::Result(function)));
        self.frame = Frame { on_return: self.open_target(), result, is_unordered: false, ..outer };
        self.scope(self.tree[function].body.unwrap_or(List::EMPTY));
        self.join();
        self.frame = outer;
        self.exit(Holder::Result(function), result..result + self.layouts.width(self.tree[function].result));
        for &parameter in &self.tree[self.tree[function].parameters] {
            if self.tree[parameter].storage == Storage::Parameter(Direction::Out) {
                self.exit(Holder::Variable(parameter), self.slots_of(parameter));
            }
        }
        result
    }

    fn exit(&mut self, holder: Holder, slots: std::ops::Range<usize>) {
        let start = self.stack.len();
        for slot in slots {
            let value = self.get(slot);
            self.stack.push(value);
        }
        let values = self.ssa.lists.extend(self.stack.drain(start..));
        self.ssa.exits.extend(self.block.map(|block| Exit { holder, block, values }));
    }

    pub(super) fn call(&mut self, function: FunctionId, arguments: List<ExprId>) {
        let (start, mut outputs) = (self.stack.len(), Vec::new());
        for (argument, parameter) in self.tree.bindings(function, arguments) {
            if self.tree[parameter].storage.is_copied_out() {
                let place = self.place(argument);
                self.read(place);
                outputs.push((place, parameter));
            } else {
                self.expr(argument);
            }
        }
        self.bind_parameters(function, arguments, start);
        let result = if self.may_expand(function) { self.body(function) } else { self.skip_body(function, &outputs) };
        for slot in result..result + self.layouts.width(self.tree[function].result) {
            let value = self.get(slot);
            self.stack.push(value);
        }
        if !outputs.is_empty() {
            self.copy_out(function, arguments, &outputs);
        }
    }

    /// Moves the arguments from `start` up on the stack into the parameters.
    fn bind_parameters(&mut self, function: FunctionId, arguments: List<ExprId>, start: usize) {
        let (tree, mut at) = (self.tree, start);
        for (argument, parameter) in tree.bindings(function, arguments) {
            let holder = Holder::Variable(parameter);
            let is_out = tree[parameter].storage == Storage::Parameter(Direction::Out);
            let op = if is_out { Op::Undefined(holder) } else { Op::Store(holder, tree[argument].span) };
            self.allocate(holder);
            for slot in self.slots_of(parameter) {
                let value = self.add(op, &[self.stack[at]], self.slots.format(slot));
                self.set(slot, value);
                at += 1;
            }
        }
        self.stack.truncate(start);
    }

    fn may_expand(&mut self, function: FunctionId) -> bool {
        let effects = self.summaries.of(function);
        let cost = if effects.size <= SMALL && effects.callees.is_empty() { 0 } else { effects.size };
        // A library may call a function whose body the including shader supplies.
        let fits =
            self.tree[function].body.is_some() && self.depth + effects.height <= MAX_DEPTH && cost <= self.expansion;
        self.expansion -= if fits { cost } else { 0 };
        fits
    }

    /// Stands in for a body: whatever it may write gets a value from outside.
    fn skip_body(&mut self, function: FunctionId, outputs: &[(Place, VariableId)]) -> usize {
        self.ssa.calls.push((function, self.current_block()));
        let result = self.allocate(Holder::Result(function));
        let variables = self.summaries.of(function).writes.iter().chain(outputs.iter().map(|(_, parameter)| parameter));
        let slots: Vec<_> =
            variables.flat_map(|&variable| self.slots_of(variable)).chain(result..self.slots.len()).collect();
        for slot in slots {
            let value = self.add(Op::Outside(self.slots.holder(slot)), &[], self.slots.format(slot));
            self.overwrite(slot, value, false);
        }
        result
    }

    /// The order of copying is open, so of two that overlap either may win. What the function or another argument wrote
    /// to an argument stays if its parameter is not written.
    fn copy_out(&mut self, function: FunctionId, arguments: List<ExprId>, outputs: &[(Place, VariableId)]) {
        let (tree, summaries) = (self.tree, self.summaries);
        let impure = tree[arguments].iter().copied().filter(|&argument| !summaries.is_pure(tree, argument));
        let of_arguments = summaries.of_code(tree, List::EMPTY, impure);
        self.charge(of_arguments.size + of_arguments.mentions.len());
        let is_written =
            |root| [&of_arguments, summaries.of(function)].iter().any(|by| by.writes.binary_search(&root).is_ok());
        let mut copied = HashSet::default();
        for &(place, parameter) in outputs {
            let start = self.stack.len();
            for slot in self.slots_of(parameter) {
                let value = self.get(slot);
                self.stack.push(value);
            }
            let weak = tree.root_variable(place.expr).is_some_and(is_written)
                || self.reach(place).any(|slot| copied.contains(&slot));
            copied.extend(self.reach(place));
            self.write(place, start, tree[place.expr].span, weak);
            self.stack.truncate(start);
        }
    }
}
