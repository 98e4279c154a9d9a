//! Edges and joins.

use super::Builder;
use super::slots::Checkpoint;
use crate::arena::List;
use crate::ssa::{BlockId, Edge, EdgeId, Op, Ssa, ValueId};
use crate::tree::Scalar;

/// A place where paths will meet.
pub struct Target {
    pub checkpoint: Checkpoint,
    arrivals: Arrivals,
    /// The block that all of these paths started in.
    start: Option<BlockId>,
    /// How many branches were open before it.
    branches: usize,
    /// The outermost target that a path from in here goes to. If that is this one, none escapes.
    reach: usize,
}

/// The edges into a join, and for each the slots that it brings changed.
#[derive(Default)]
pub struct Arrivals {
    edges: Vec<EdgeId>,
    /// A slot, the index of an edge, and a value.
    changes: Vec<(usize, usize, ValueId)>,
}

impl Builder<'_> {
    /// Announces a join, and gives its index in `targets`.
    pub(super) fn open_target(&mut self) -> usize {
        let index = self.targets.len();
        self.targets.push(Target {
            checkpoint: self.slots.checkpoint(),
            arrivals: self.spare.pop().unwrap_or_default(),
            start: self.block,
            branches: self.open_branches.len(),
            reach: index,
        });
        index
    }

    /// Ends the current block with an edge for each label.
    pub(super) fn end_block(
        &mut self,
        selector: Option<ValueId>,
        labels: impl IntoIterator<Item = Option<Scalar>>,
    ) -> List<Edge> {
        let Some(from) = self.block.take() else { return List::EMPTY };
        let outgoing = self.ssa.edges.extend(labels.into_iter().map(|label| Edge { from, to: Ssa::ENTRY, label }));
        let values = self.ssa.values.since(self.ssa[from].values.start());
        let block = &mut self.ssa.blocks[from];
        (block.values, block.outgoing, block.selector) = (values, outgoing, selector);
        self.open_branches.extend(selector.map(|_| from));
        outgoing
    }

    /// Ends the current block, and gives the edges for true and for false.
    pub(super) fn branch(&mut self, condition: ValueId) -> [Option<EdgeId>; 2] {
        let mut edges = self.end_block(Some(condition), [true, false].map(|value| Some(Scalar::Bool(value)))).ids();
        [edges.next(), edges.next()]
    }

    pub(super) fn enter(&mut self, edge: Option<EdgeId>) {
        self.block = edge.map(|edge| self.start_block([edge]));
    }

    /// Adds an edge, with the slots as they are now, to the arrivals of a join.
    pub(super) fn add_arrival(&mut self, arrivals: &mut Arrivals, since: Checkpoint, edge: Option<EdgeId>) {
        let Some(edge) = edge else { return };
        self.charge(self.slots.entries_since(since));
        let index = arrivals.edges.len();
        arrivals.edges.push(edge);
        arrivals.changes.extend(self.slots.changes(since).map(|(slot, value)| (slot, index, value)));
    }

    pub(super) fn send(&mut self, edge: Option<EdgeId>, target: usize) {
        let mut arrivals = std::mem::take(&mut self.targets[target].arrivals);
        self.add_arrival(&mut arrivals, self.targets[target].checkpoint, edge);
        self.targets[target].arrivals = arrivals;
        if let Some(innermost) = self.targets.last_mut().filter(|_| edge.is_some()) {
            innermost.reach = innermost.reach.min(target);
        }
    }

    pub(super) fn end_with_jump(&mut self) -> Option<EdgeId> {
        self.end_block(None, [None]).ids().next()
    }

    pub(super) fn jump(&mut self, target: usize) {
        let edge = self.end_with_jump();
        self.send(edge, target);
    }

    /// The blocks from `first` on at whose end pixels may have left this path: for a join to come, or for an arm still
    /// to be built. The latest comes first.
    pub(super) fn departures(&self, first: BlockId) -> Vec<BlockId> {
        let is_recent = |&block: &BlockId| block >= first;
        let mut blocks: Vec<_> = self.open_branches.iter().rev().copied().take_while(is_recent).collect();
        for target in &self.targets {
            // Only just before its join does a target get an edge out of order.
            blocks.extend(target.arrivals.edges.iter().rev().map(|&edge| self.ssa[edge].from).take_while(is_recent));
        }
        blocks.sort_unstable_by_key(|&block| std::cmp::Reverse(block));
        blocks.dedup();
        blocks
    }

    /// Goes back to the state in which a target was opened, to build another path to it.
    pub(super) fn rewind(&mut self, target: usize) {
        self.slots.undo(self.targets[target].checkpoint, self.ssa.blocks.next_id());
    }

    /// Ends the current path at the innermost target, and starts the block in which its paths meet.
    pub(super) fn join(&mut self) {
        let index = self.targets.len() - 1;
        self.jump(index);
        self.rewind(index);
        let Some(target) = self.targets.pop() else { return };
        self.merge(target.arrivals);
        if let Some(outer) = self.targets.last_mut() {
            outer.reach = outer.reach.min(target.reach);
        }
        // Paths that part at a branch have met again by the first join that none of them escapes.
        if target.reach == index {
            self.block.inspect(|&block| self.ssa.blocks[block].rejoins = target.start);
            for branch in self.open_branches.drain(target.branches..) {
                self.ssa.blocks[branch].reconverges = self.block;
            }
        }
    }

    /// Starts a block with a phi for each slot on which its arrivals disagree. The slots must be rewound.
    pub(super) fn merge(&mut self, Arrivals { mut edges, mut changes }: Arrivals) {
        if edges.is_empty() {
            return;
        }
        self.start_block(edges.iter().copied());
        changes.sort_unstable_by_key(|&(slot, ..)| slot);
        let mut operands = std::mem::take(&mut self.results);
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            let (slot, _, first) = group[0];
            if self.is_full() {
                break;
            }
            let unchanged = if group.len() < edges.len() { self.get(slot) } else { first };
            operands.resize(edges.len(), unchanged);
            group.iter().for_each(|&(_, edge, value)| operands[edge] = value);
            let agree = operands.iter().all(|&operand| operand == first);
            let value = if agree { first } else { self.add(Op::Phi, &operands, self.slots.format(slot)) };
            self.set(slot, value);
            operands.clear();
        }
        self.results = operands;
        edges.clear();
        changes.clear();
        self.spare.push(Arrivals { edges, changes });
    }
}
