//! Static single assignment form, for analysis only: blocks, edges, phis, def-use chains and loops.
//!
//! - Every value is one scalar. Vectors, matrices, structs and arrays are tracked component by component, up to
//!   [`Budget::components`].
//! - A call is expanded in place, so each calling context has values of its own, up to [`Budget::expansion`].
//! - A loop tests its condition before it is entered, and again at its bottom.
//! - Blocks are numbered so that every edge but a loop's back edge goes forwards.
//! - A path goes on after `discard`, because hardware keeps such pixels going.

mod build;
mod dump;
pub(crate) mod effects;
mod layout;
mod verify;

pub use crate::tree::evaluate::Operation;
pub use build::Forms;

use crate::arena::{Arena, Groups, Id, List, index_by_handle};
use crate::options::Version;
use crate::source::Span;
use crate::tree::{ExprId, FunctionId, Precision, Scalar, ScalarType, StmtId, VariableId};
use std::sync::OnceLock;

/// The handle of a [`Value`].
pub type ValueId = Id<Value>;
/// The handle of a [`Block`].
pub type BlockId = Id<Block>;
/// The handle of an [`Edge`].
pub type EdgeId = Id<Edge>;

/// Bounds on the work of flow analysis, for one shader. Spending one costs precision and never soundness.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Budget {
    /// A larger array is tracked as one element, and a larger struct as one scalar.
    pub components: u32,
    /// Nodes of the tree that may be copied to expand calls and unroll short loops, beyond the shader's own size.
    pub expansion: usize,
    /// Values and operands in all, beyond 32 for each node of the tree. Past this there is no form.
    pub size: usize,
    /// Steps spent on deciding whether predicates can hold, beyond 16 for each value.
    pub predicate_steps: usize,
}

impl Default for Budget {
    fn default() -> Self {
        Self { components: 256, expansion: 100_000, size: 4_000_000, predicate_steps: 4_000_000 }
    }
}

/// One function in SSA form.
#[derive(Clone, Debug)]
pub struct Ssa {
    /// The function.
    pub function: FunctionId,
    /// The version of its language, which says what each precision holds.
    pub(crate) version: Version,
    /// Every value. Apart from a loop's phis and [`Op::Parked`], each comes after its operands.
    pub values: Arena<Value>,
    /// Every block. The first is the entry.
    pub blocks: Arena<Block>,
    /// Every edge.
    pub edges: Arena<Edge>,
    /// The values that expressions take, once for each context and each unrolled trip.
    pub evaluations: Vec<Evaluation>,
    /// The blocks in which statements start, likewise. A statement that no path leads to is absent.
    pub statements: Vec<(StmtId, BlockId)>,
    /// What each function leaves in its result and its `out` parameters, and `main` in the outputs.
    pub exits: Vec<Exit>,
    /// Whether any value is [`Op::Undefined`].
    pub has_undefined: bool,
    /// Whether an [`Op::Parked`] comes before an operand of its own.
    pub(crate) has_late_operands: bool,
    /// The calls that were not expanded.
    pub calls: Vec<(FunctionId, BlockId)>,
    lists: Arena<ValueId>,
    incoming: Arena<EdgeId>,
    /// Made on demand: only a loop makes an analysis look from a value to its users.
    users: OnceLock<Groups<User>>,
}

/// A scalar that is defined once.
#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// How it is computed.
    pub op: Op,
    /// What from.
    pub operands: List<ValueId>,
    /// Where. Constants and inputs are in the entry block.
    pub block: BlockId,
    /// Its type. A sampler, or a struct that is too large to track, counts as `int`.
    pub ty: ScalarType,
    /// The precision at which it is computed or stored.
    pub precision: Option<Precision>,
}

/// How a [`Value`] is computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// A literal.
    Constant(Scalar),
    /// A component of a uniform or an input, or with `None` any of several.
    Input(VariableId, Option<u32>),
    /// What code outside this form leaves in a variable, or returns.
    Outside(Holder),
    /// A variable that has not been written. Its operand, if it has one, is what its storage may still hold.
    Undefined(Holder),
    /// Has an operand for each of its block's incoming edges.
    Phi,
    /// Its operand, stored in a variable or returned.
    Store(Holder, Span),
    /// An operator, a conversion or a math function.
    Compute(Operation),
    /// Its first operand is an index that chooses among the others.
    Select,
    /// Its operands are an index, a new value and an old one. It is the new one if the index is the first number.
    /// The index runs up to the second.
    Replace(u32, u32),
    /// Two indices as one. The second runs up to this number.
    Flatten(u32),
    /// Its first operand, which the second has had a say in choosing.
    Chosen,
    /// A component of what a texture lookup gives. Its first operand is the sampler.
    Lookup(ExprId),
    /// Its first operand in the pixels around this one. Those that took another path have one of the others.
    Neighbors,
    /// One of its operands, if it has any, as a pixel holds it that left this path at the end of that block.
    Parked(BlockId),
    /// Some unknown function of its operands.
    Blend,
    /// A choice that the language leaves to the implementation.
    Unspecified,
}

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Holder {
    /// A variable or a parameter.
    Variable(VariableId),
    /// The result of a function.
    Result(FunctionId),
    /// A part of an expression.
    Temporary,
}

/// Straight-line code.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    /// Its values, among which there may be constants and inputs that belong to the entry block.
    values: List<Value>,
    /// The edges into it. In a loop's header, the back edge is the second.
    pub incoming: List<EdgeId>,
    /// The edges out of it.
    pub outgoing: List<Edge>,
    /// The value that chooses among them, if there is a choice.
    pub selector: Option<ValueId>,
    /// If there is a choice, a block by which its paths have all met again. `None` means that they may never.
    pub reconverges: Option<BlockId>,
    /// An earlier block that always leads here, and that is the only way here.
    pub rejoins: Option<BlockId>,
    /// If it is a loop's header, the last block of the loop. Every block between the two belongs to the loop.
    pub latch: Option<BlockId>,
    /// Whether it ends with `discard`.
    pub discards: bool,
}

/// A way from one block to another.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    /// Where it starts.
    pub from: BlockId,
    /// Where it ends.
    pub to: BlockId,
    /// It is taken when the selector has this value. `None` is taken when no other is.
    pub label: Option<Scalar>,
}

impl Edge {
    /// Whether it closes a loop.
    pub fn is_back(self) -> bool {
        self.to <= self.from
    }
}

/// The components of an expression at one place.
#[derive(Clone, Copy, Debug)]
pub struct Evaluation {
    /// The expression.
    pub expr: ExprId,
    /// Whether these are the components that were written to it, and not those that were read.
    pub is_write: bool,
    /// The block in which they are complete.
    pub block: BlockId,
    /// The components.
    pub values: List<ValueId>,
}

/// The components of something that a function hands on, as it ends.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// What holds them.
    pub holder: Holder,
    /// The block in which the function's paths have met.
    pub block: BlockId,
    /// The components.
    pub values: List<ValueId>,
}

/// The far end of a def-use edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// A value that has it as an operand.
    Value(ValueId),
    /// A block that has it as its selector.
    Selector(BlockId),
}

impl Ssa {
    /// The block that runs first.
    pub const ENTRY: BlockId = Id::new(0);

    /// The operands of a value.
    pub fn operands(&self, id: ValueId) -> &[ValueId] {
        &self.lists[self[id].operands]
    }

    /// What uses a value.
    pub fn users(&self, id: ValueId) -> &[User] {
        self.users.get_or_init(|| Groups::new(self.values.len(), self.def_use_edges())).get(id.index())
    }

    /// The values of a block, in order.
    pub fn values_in(&self, block: BlockId) -> impl Iterator<Item = ValueId> {
        let candidates = if block == Self::ENTRY { self.values.since(Id::new(0)) } else { self[block].values };
        candidates.ids().filter(move |&id| self[id].block == block)
    }

    /// The operands of a phi, each with the edge that it arrives by.
    pub fn arrivals(&self, phi: ValueId) -> impl Iterator<Item = (EdgeId, ValueId)> {
        self[self[self[phi].block].incoming].iter().copied().zip(self.operands(phi).iter().copied())
    }

    /// The header and the last block of each loop, outer loops first.
    pub fn loops(&self) -> impl Iterator<Item = (BlockId, BlockId)> {
        self.blocks.iter().filter_map(|(header, block)| Some((header, block.latch?)))
    }

    fn def_use_edges(&self) -> impl Iterator<Item = (usize, User)> + Clone {
        let operands = (0..self.values.len())
            .map(Id::new)
            .flat_map(|id| self.operands(id).iter().map(move |used| (used.index(), User::Value(id))));
        let selectors = (0..self.blocks.len())
            .map(BlockId::new)
            .filter_map(|id| Some((self[id].selector?.index(), User::Selector(id))));
        operands.chain(selectors)
    }
}

index_by_handle! {
    Ssa:
    values[ValueId] -> Value;
    blocks[BlockId] -> Block;
    edges[EdgeId] -> Edge;
    lists[List<ValueId>] -> [ValueId];
    incoming[List<EdgeId>] -> [EdgeId];
}
