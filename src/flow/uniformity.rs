//! Which values, and which control flow, are the same for all pixels of a primitive.

use super::{Choice, Client, Constants, Propagator, Status};
use crate::ssa::{BlockId, Op, Ssa, ValueId};
use crate::tree::{BuiltinVariable, Interpolation, Storage, Tree, Variable};

/// The uniformity of one form. The callers of any function but `main` are taken to diverge.
#[derive(Clone, Debug)]
pub struct Uniformity {
    varies: Vec<bool>,
    blocks: Vec<Divergence>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Divergence {
    /// The block whose branch makes only some pixels run this one, and the number of the block where all have met.
    cause: Option<(BlockId, usize)>,
    /// Whether pixels may arrive by different edges, or on different trips.
    mixes: bool,
    /// Whether its own branch sends pixels different ways.
    splits: bool,
}

impl Uniformity {
    /// Finds what is uniform.
    pub fn new(tree: &Tree, ssa: &Ssa, constants: &Constants) -> Self {
        let cause = (Some(ssa.function) != tree.main()).then_some((Ssa::ENTRY, 0));
        let blocks = vec![Divergence { cause, ..Divergence::default() }; ssa.blocks.len()];
        let mut search = Search { tree, constants, found: Self { varies: vec![false; ssa.values.len()], blocks } };
        Propagator::run(ssa, &mut search);
        search.found
    }

    /// Whether a value is the same for all pixels that compute it.
    pub fn is_uniform(&self, id: ValueId) -> bool {
        !self.varies[id.index()]
    }

    /// If some pixels may run a block while others do not, the block whose branch parts them.
    pub fn divergence(&self, block: BlockId) -> Option<BlockId> {
        self.blocks[block.index()].cause.map(|(branch, _)| branch)
    }

    /// Whether some pixels may take an edge out of a block while others do not.
    pub(crate) fn parts_at(&self, block: BlockId) -> bool {
        self.blocks[block.index()].splits || self.divergence(block).is_some()
    }
}

struct Search<'a> {
    tree: &'a Tree,
    constants: &'a Constants,
    found: Uniformity,
}

fn is_uniform_input(variable: &Variable) -> bool {
    variable.storage != Storage::Input
        || variable.layout.interpolation == Interpolation::Flat
        || matches!(variable.builtin, Some(BuiltinVariable::FrontFacing | BuiltinVariable::ViewId))
}

impl Client for Search<'_> {
    #[inline]
    fn visit(&mut self, flow: &mut Propagator, id: ValueId) -> Status {
        let (ssa, varies) = (flow.ssa, |operand: ValueId| self.found.varies[operand.index()]);
        let varies = match ssa[id].op {
            _ if self.constants.exact(id).is_some() => false,
            _ if self.constants.root(id) != id => varies(self.constants.root(id)),
            Op::Input(variable, _) => !is_uniform_input(&self.tree[variable]),
            Op::Outside(_) | Op::Undefined(_) | Op::Unspecified => true,
            Op::Phi => {
                self.found.blocks[ssa[id].block.index()].mixes
                    || flow.executable.arrivals(ssa, id).any(|(_, operand)| varies(operand))
            }
            _ => ssa.operands(id).iter().copied().any(varies),
        };
        self.found.varies[id.index()] = varies;
        if varies { Status::Varying } else { Status::NotInteresting }
    }

    fn choose(&mut self, flow: &mut Propagator, block: BlockId) -> Choice {
        let splits = flow.ssa[block].selector.is_some_and(|selector| !self.found.is_uniform(selector));
        if splits && !std::mem::replace(&mut self.found.blocks[block.index()].splits, true) {
            self.diverge(flow, block);
        }
        self.constants.choice(flow.ssa, block)
    }
}

impl Search<'_> {
    /// Marks every block from a branch up to the one where its paths have met again.
    fn diverge(&mut self, flow: &mut Propagator, branch: BlockId) {
        let (ssa, executable) = (flow.ssa, &self.constants.executable);
        let end = ssa[branch].reconverges.map_or(usize::MAX, BlockId::index);
        let mut waiting: Vec<_> = executable.successors(ssa, branch).collect();
        while let Some(block) = waiting.pop() {
            let known = &mut self.found.blocks[block.index()];
            if !std::mem::replace(&mut known.mixes, true) {
                flow.revisit_phis(block);
            }
            if block.index() != end && known.cause.is_none_or(|(_, earlier_end)| earlier_end < end) {
                known.cause = Some((branch, end));
                waiting.extend(executable.successors(ssa, block));
            }
        }
    }
}
