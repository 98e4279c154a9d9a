//! Sparse conditional propagation (Wegman and Zadeck, 1991), for any client.

use crate::ssa::{BlockId, EdgeId, Op, Ssa, User, ValueId};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// An analysis that a [`Propagator`] drives. It keeps its own table of what it knows of each value.
///
/// This client finds the values that depend on an input:
///
/// ```
/// use essl::flow::{Client, Propagator, Status};
/// use essl::ssa::{Budget, Forms, Op, ValueId};
/// use essl::{Options, Stage};
///
/// struct FromInputs(Vec<bool>);
///
/// impl Client for FromInputs {
///     fn visit(&mut self, flow: &mut Propagator, id: ValueId) -> Status {
///         let is_input = matches!(flow.ssa[id].op, Op::Input(..));
///         self.0[id.index()] = is_input || flow.ssa.operands(id).iter().any(|operand| self.0[operand.index()]);
///         if self.0[id.index()] { Status::Varying } else { Status::NotInteresting }
///     }
/// }
///
/// let source = "attribute float a; void main() { float x = 1.0; gl_PointSize = x + a; }";
/// let checked = essl::validate(source, &Options::new(Stage::Vertex));
/// let tree = checked.valid().unwrap();
/// let ssa = Forms::new(tree, &Budget::default()).build(tree.call_order[0]).unwrap();
/// let mut client = FromInputs(vec![false; ssa.values.len()]);
/// Propagator::run(&ssa, &mut client);
/// // `a`, the sum, and the store.
/// assert_eq!(client.0.iter().filter(|&&depends| depends).count(), 3);
/// ```
pub trait Client {
    /// Updates what is known of a value from what is known of its operands. It may change only finitely often.
    fn visit(&mut self, flow: &mut Propagator, value: ValueId) -> Status;

    /// Which ways out of a block may be taken. It is asked again when the block's selector changes.
    fn choose(&mut self, _flow: &mut Propagator, _block: BlockId) -> Choice {
        Choice::All
    }
}

/// What came of visiting a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// Nothing new.
    NotInteresting,
    /// Something new, so its users are visited again. So is the value, if an operand changes.
    Interesting,
    /// The last word: its users are visited again, and the value never is.
    Varying,
}

/// The ways out of a block that may be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// None, so far.
    None,
    /// This one.
    One(EdgeId),
    /// Any.
    All,
}

/// The blocks and edges that a client has not ruled out.
#[derive(Clone, Debug, Default)]
pub struct Executable {
    blocks: Vec<bool>,
    edges: Vec<bool>,
}

impl Executable {
    /// Whether a block may run.
    pub fn block(&self, id: BlockId) -> bool {
        self.blocks[id.index()]
    }

    /// Whether an edge may be taken.
    pub fn edge(&self, id: EdgeId) -> bool {
        self.edges[id.index()]
    }

    /// The operands of a phi that may arrive.
    pub fn arrivals(&self, ssa: &Ssa, phi: ValueId) -> impl Iterator<Item = (EdgeId, ValueId)> {
        ssa.arrivals(phi).filter(|&(edge, _)| self.edge(edge))
    }

    /// The blocks that can run next.
    pub(crate) fn successors(&self, ssa: &Ssa, block: BlockId) -> impl Iterator<Item = BlockId> {
        ssa[block].outgoing.ids().filter(|&edge| self.edge(edge)).map(|edge| ssa[edge].to)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unvisited,
    Visited,
    Queued,
    Final,
}

/// The engine. It visits a value only once its block may run, and again only if something that it uses has changed.
pub struct Propagator<'a> {
    /// The form.
    pub ssa: &'a Ssa,
    /// What has been reached so far.
    pub executable: Executable,
    states: Vec<State>,
    is_block_queued: Vec<bool>,
    /// The earliest work comes first, so a loop settles before what follows it is looked at.
    blocks: BinaryHeap<Reverse<BlockId>>,
    values: BinaryHeap<Reverse<ValueId>>,
}

impl<'a> Propagator<'a> {
    /// Drives a client until nothing changes.
    pub fn run(ssa: &'a Ssa, client: &mut impl Client) -> Executable {
        let mut flow = Self {
            ssa,
            executable: Executable { blocks: vec![false; ssa.blocks.len()], edges: vec![false; ssa.edges.len()] },
            states: vec![State::Unvisited; ssa.values.len()],
            is_block_queued: vec![false; ssa.blocks.len()],
            blocks: BinaryHeap::from([Reverse(Ssa::ENTRY)]),
            values: BinaryHeap::new(),
        };
        loop {
            let next_block = flow.blocks.peek().map(|next| next.0);
            let is_earlier = |value: &ValueId| next_block.is_none_or(|block| ssa[*value].block <= block);
            if let Some(value) = flow.values.peek().map(|next| next.0).filter(is_earlier) {
                flow.values.pop();
                if flow.visit(client, value) != Status::NotInteresting {
                    flow.notify_users(value);
                }
            } else if let Some(Reverse(block)) = flow.blocks.pop() {
                flow.visit_block(client, block);
            } else {
                return flow.executable;
            }
        }
    }

    /// Asks for a block's phis to be visited again, for a reason that def-use edges do not show.
    pub fn revisit_phis(&mut self, block: BlockId) {
        let ssa = self.ssa;
        ssa.values_in(block).take_while(|&id| matches!(ssa[id].op, Op::Phi)).for_each(|phi| self.queue_value(phi));
    }

    #[inline(always)]
    fn visit(&mut self, client: &mut impl Client, value: ValueId) -> Status {
        let status = client.visit(self, value);
        self.states[value.index()] = if status == Status::Varying { State::Final } else { State::Visited };
        status
    }

    fn visit_block(&mut self, client: &mut impl Client, block: BlockId) {
        self.is_block_queued[block.index()] = false;
        if !std::mem::replace(&mut self.executable.blocks[block.index()], true) {
            for value in self.ssa.values_in(block) {
                // Otherwise no user needs telling: each comes later, or is a phi whose edge is still to be taken.
                if self.visit(client, value) != Status::NotInteresting && self.ssa.has_late_operands {
                    self.notify_users(value);
                }
            }
        }
        match client.choose(self, block) {
            Choice::None => {}
            Choice::One(edge) => self.take(edge),
            Choice::All => self.ssa[block].outgoing.ids().for_each(|edge| self.take(edge)),
        }
    }

    fn take(&mut self, edge: EdgeId) {
        let to = self.ssa[edge].to;
        if std::mem::replace(&mut self.executable.edges[edge.index()], true) {
            return;
        }
        if self.executable.block(to) { self.revisit_phis(to) } else { self.queue_block(to) }
    }

    fn notify_users(&mut self, value: ValueId) {
        for &user in self.ssa.users(value) {
            match user {
                User::Value(user) => self.queue_value(user),
                User::Selector(block) if self.executable.block(block) => self.queue_block(block),
                User::Selector(_) => {}
            }
        }
    }

    fn queue_value(&mut self, value: ValueId) {
        if self.states[value.index()] == State::Visited {
            self.states[value.index()] = State::Queued;
            self.values.push(Reverse(value));
        }
    }

    fn queue_block(&mut self, block: BlockId) {
        if !std::mem::replace(&mut self.is_block_queued[block.index()], true) {
            self.blocks.push(Reverse(block));
        }
    }
}
