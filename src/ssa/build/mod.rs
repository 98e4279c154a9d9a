//! Builds SSA form in one walk of the structured tree.
//!
//! Each component of each variable has a slot that holds its current value. A branch logs what it overwrites and is
//! undone afterwards, so a join looks only at the slots that some path changed.

mod call;
mod control;
mod expression;
mod neighbors;
mod order;
mod place;
mod repeat;
mod rivals;
mod slots;
mod statement;

use super::effects::Summaries;
use super::layout::Layouts;
use super::{Block, BlockId, Budget, Evaluation, Holder, Op, Ssa, Value, ValueId};
use crate::arena::{Arena, List};
use crate::tree::{ExprId, FunctionId, Precision, Scalar, ScalarType, Tree, VariableId};
use slotmap::SecondaryMap;

/// Builds the SSA forms of one shader's functions on demand, from one budget.
pub struct Forms<'a> {
    tree: &'a Tree,
    layouts: Layouts<'a>,
    /// `None` if they are too large.
    summaries: Option<Summaries>,
    expansion: usize,
    room: usize,
}

impl<'a> Forms<'a> {
    /// Prepares to build forms.
    pub fn new(tree: &'a Tree, budget: &Budget) -> Self {
        let nodes = tree.exprs.len() + tree.statements.len();
        let room = budget.size.saturating_add(32 * nodes);
        let expansion = if budget.expansion == 0 { 0 } else { budget.expansion.saturating_add(nodes) };
        Self {
            tree,
            layouts: Layouts::new(tree, budget.components),
            summaries: Summaries::new(tree, room),
            expansion,
            room,
        }
    }

    /// The form of `main` or of a function that it can call, or `None` if it would pass [`Budget::size`].
    pub fn build(&mut self, function: FunctionId) -> Option<Ssa> {
        let (tree, summaries) = (self.tree, self.summaries.as_ref()?);
        // Calls are expanded, so all functions together say more about the size than this one.
        let reach = if Some(function) == tree.main() { &tree.call_order[..] } else { &[function] };
        let size = 3 * reach.iter().map(|&function| summaries.of(function).size).sum::<usize>();
        let ssa = Ssa {
            function,
            version: tree.version,
            values: Arena::with_capacity(size),
            blocks: Arena::with_capacity(size / 16),
            edges: Arena::with_capacity(size / 12),
            evaluations: Vec::with_capacity(size / 2),
            statements: Vec::with_capacity(size / 8),
            exits: Vec::new(),
            has_undefined: false,
            has_late_operands: false,
            calls: Vec::new(),
            lists: Arena::with_capacity(3 * size),
            incoming: Arena::with_capacity(size / 12),
            users: Default::default(),
        };
        let mut builder = Builder {
            tree,
            layouts: &self.layouts,
            summaries,
            ssa,
            block: None,
            slots: slots::Slots::default(),
            bases: SecondaryMap::new(),
            live: Vec::new(),
            stack: Vec::with_capacity(64),
            results: Vec::with_capacity(16),
            spare: Vec::new(),
            candidates: Arena::default(),
            targets: Vec::new(),
            open_branches: Vec::new(),
            frame: call::Frame::default(),
            watch: neighbors::Watch::default(),
            rivals: rivals::Rivals::default(),
            format: (ScalarType::Float, None),
            unordered_below: 0,
            unordered_since: None,
            depth: 0,
            expansion: self.expansion,
            room: self.room,
        };
        builder.root(function);
        let (expansion, room, fits) =
            (builder.expansion, builder.room.saturating_sub(builder.size()), !builder.is_full());
        (self.expansion, self.room) = (expansion, room);
        fits.then_some(builder.ssa).inspect(|ssa| debug_assert_eq!(ssa.verify(), Ok(())))
    }
}

struct Builder<'a> {
    tree: &'a Tree,
    layouts: &'a Layouts<'a>,
    summaries: &'a Summaries,
    ssa: Ssa,
    /// The block being filled, or `None` where no path leads.
    block: Option<BlockId>,
    slots: slots::Slots,
    /// The first slot of each variable that has some.
    bases: SecondaryMap<VariableId, usize>,
    /// The locals in `bases`, newest last.
    live: Vec<VariableId>,
    /// The components of the operands that have been evaluated and not yet used.
    stack: Vec<ValueId>,
    /// Kept for their capacity.
    results: Vec<ValueId>,
    spare: Vec<control::Arrivals>,
    candidates: Arena<usize>,
    /// The joins that are still to come, innermost last.
    targets: Vec<control::Target>,
    /// The blocks that end in a choice whose paths have not all met again.
    open_branches: Vec<BlockId>,
    frame: call::Frame,
    watch: neighbors::Watch,
    rivals: rivals::Rivals,
    /// The type and precision of the expression being computed.
    format: (ScalarType, Option<Precision>),
    /// While operands with an open order are evaluated, the number of slots from before them. Otherwise 0.
    unordered_below: usize,
    /// Meanwhile, the block in which the outermost of them begin.
    unordered_since: Option<BlockId>,
    /// How deep the walk has recursed.
    depth: usize,
    expansion: usize,
    room: usize,
}

impl Builder<'_> {
    fn size(&self) -> usize {
        self.ssa.values.len() + self.ssa.lists.len()
    }

    fn is_full(&self) -> bool {
        self.size() > self.room
    }

    /// Takes work that leaves no values behind out of the budget.
    fn charge(&mut self, work: usize) {
        self.room = self.room.saturating_sub(work);
    }

    fn current_block(&self) -> BlockId {
        self.block.expect("only statements end a path, and those after one are skipped")
    }

    #[inline]
    fn add(&mut self, op: Op, operands: &[ValueId], (ty, precision): (ScalarType, Option<Precision>)) -> ValueId {
        let operands = self.ssa.lists.extend(operands.iter().copied());
        self.ssa.has_undefined |= matches!(op, Op::Undefined(_));
        self.ssa.values.push(Value { op, operands, block: self.current_block(), ty, precision })
    }

    /// Adds a value with the type and precision of its operand number `like`.
    fn add_like(&mut self, op: Op, operands: &[ValueId], like: usize) -> ValueId {
        let Value { ty, precision, .. } = self.ssa[operands[like]];
        self.add(op, operands, (ty, precision))
    }

    /// Adds a value that is the same everywhere.
    fn add_to_entry(&mut self, op: Op, (ty, precision): (ScalarType, Option<Precision>)) -> ValueId {
        self.ssa.has_undefined |= matches!(op, Op::Undefined(_));
        self.ssa.values.push(Value { op, operands: List::EMPTY, block: Ssa::ENTRY, ty, precision })
    }

    fn literal(&mut self, value: Scalar) -> ValueId {
        self.add_to_entry(Op::Constant(value), (value.ty(), None))
    }

    /// Notes the values from `start` up on the stack as those of an expression.
    #[inline]
    fn record(&mut self, expr: ExprId, is_write: bool, start: usize) {
        let values = self.ssa.lists.extend(self.stack[start..].iter().copied());
        self.ssa.evaluations.push(Evaluation { expr, is_write, block: self.current_block(), values });
    }

    fn start_block(&mut self, incoming: impl IntoIterator<Item = super::EdgeId>) -> BlockId {
        let incoming = self.ssa.incoming.extend(incoming);
        let values = self.ssa.values.since(self.ssa.values.next_id());
        let block = Block {
            values,
            incoming,
            outgoing: List::EMPTY,
            selector: None,
            reconverges: None,
            rejoins: None,
            latch: None,
            discards: false,
        };
        let id = self.ssa.blocks.push(block);
        for &edge in &self.ssa.incoming[incoming] {
            self.ssa.edges[edge].to = id;
        }
        self.block = Some(id);
        id
    }

    fn holder_type(&self, holder: Holder) -> (crate::tree::Type, Option<Precision>) {
        match holder {
            Holder::Variable(id) => (self.tree[id].ty, self.tree[id].precision),
            Holder::Result(id) => (self.tree[id].result, self.tree[id].precision),
            Holder::Temporary => (crate::tree::Type::Void, None),
        }
    }
}
