//! The rules that every form obeys.

use super::{BlockId, Op, Ssa, ValueId};

impl Ssa {
    /// Checks that:
    ///
    /// - blocks and edges agree with each other, and only a loop's latch has an edge backwards;
    /// - a block has a selector exactly if it has a choice to make, and a phi an operand for each edge into its block;
    /// - the definition of a value dominates each of its uses in the same pixel.
    pub fn verify(&self) -> Result<(), String> {
        let require = |holds: bool, rule: &str, what: &dyn std::fmt::Debug| {
            if holds { Ok(()) } else { Err(format!("{what:?}: {rule}")) }
        };
        for (id, edge) in self.edges.iter() {
            require(
                id.index().wrapping_sub(self[edge.from].outgoing.start().index()) < self[edge.from].outgoing.len(),
                "its source lacks this edge",
                edge,
            )?;
            require(
                !edge.is_back() || self[edge.to].latch == Some(edge.from),
                "an edge backwards closes no loop",
                edge,
            )?;
        }
        require(
            self.blocks.iter().map(|(_, block)| block.incoming.len()).sum::<usize>() == self.edges.len(),
            "an edge leads nowhere",
            &"edges",
        )?;
        for (id, block) in self.blocks.iter() {
            require(
                self[block.incoming].iter().all(|&edge| self[edge].to == id),
                "an incoming edge ends elsewhere",
                &id,
            )?;
            require(block.incoming.is_empty() == (id == Self::ENTRY), "only the entry has no way in", &id)?;
            require(block.selector.is_some() || block.outgoing.len() <= 1, "a choice has no selector", &id)?;
        }

        let order = self.dominator_order();
        let is_ready = |value: ValueId, at: BlockId| {
            let (outer, inner) = (&order[self[value].block.index()], &order[at.index()]);
            outer.start <= inner.start && inner.end <= outer.end
        };
        for (id, value) in self.values.iter() {
            if value.op == Op::Phi {
                require(
                    value.operands.len() == self[value.block].incoming.len(),
                    "a phi does not match its edges",
                    &id,
                )?;
                require(
                    self.arrivals(id).all(|(edge, operand)| is_ready(operand, self[edge].from)),
                    "a phi's operand is not ready",
                    &id,
                )?;
            } else if !matches!(value.op, Op::Parked(_)) {
                require(
                    self.operands(id).iter().all(|&operand| operand < id && is_ready(operand, value.block)),
                    "an operand is not ready",
                    &id,
                )?;
            }
        }
        for (id, block) in self.blocks.iter() {
            require(block.selector.is_none_or(|selector| is_ready(selector, id)), "a selector is not ready", &id)?;
        }
        self.evaluations.iter().try_for_each(|at| {
            require(self[at.values].iter().all(|&value| is_ready(value, at.block)), "a value is not ready", at)
        })
    }

    /// Gives each block a range that contains those of the blocks that it dominates.
    fn dominator_order(&self) -> Vec<std::ops::Range<usize>> {
        let mut parents = vec![0; self.blocks.len()];
        for (id, block) in self.blocks.iter().skip(1) {
            let sources = self[block.incoming].iter().map(|&edge| self[edge]).filter(|edge| !edge.is_back());
            // From the last source to the first, so that a long chain of exits is climbed only once.
            let common = sources.map(|edge| edge.from.index()).rev().reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = if a > b { (parents[a], b) } else { (a, parents[b]) };
                }
                a
            });
            parents[id.index()] = common.unwrap_or(0);
        }
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|block| sizes[parents[block]] += sizes[block]);
        let (mut order, mut next) = (vec![0..parents.len(); parents.len()], vec![1; parents.len()]);
        for block in 1..parents.len() {
            order[block] = next[parents[block]]..next[parents[block]] + sizes[block];
            (next[parents[block]], next[block]) = (order[block].end, order[block].start + 1);
        }
        order
    }
}
