//! What a function writes after a branch that some pixels leave by a jump.
//!
//! A compiler may turn `if (a) { b; return; } c;` into `if (a) b; else c;`, so that code counts as another arm.

use super::effects::Summaries;
use crate::tree::{ExprId, ExprKind, FunctionId, StmtId, StmtKind, Tree, VariableId, Visitor, walk_expr, walk_stmt};
use foldhash::HashMap;

const BREAK: u8 = 1;
const CONTINUE: u8 = 2;
const RETURN: u8 = 4;

/// Of one function. A time is the number of statements that have begun, in the order of the text.
#[derive(Default)]
pub struct Tails {
    /// For each statement that a jump leaves, when the code starts that can follow it.
    starts: HashMap<StmtId, u32>,
    last_writes: HashMap<VariableId, u32>,
}

impl Tails {
    pub fn new(tree: &Tree, summaries: &Summaries, function: FunctionId) -> Self {
        let mut scan = Scan::default();
        tree[function].body.iter().flat_map(|body| body.ids()).for_each(|id| scan.visit_stmt(tree, id));
        for (callee, time) in scan.last_calls {
            for &variable in &summaries.of(callee).writes {
                let last = scan.found.last_writes.entry(variable).or_default();
                *last = time.max(*last);
            }
        }
        scan.found
    }

    /// Whether a jump leaves a statement, and the pixels that do not take it may go on to write a variable.
    pub fn writes(&self, statement: StmtId, variable: VariableId) -> bool {
        self.starts.get(&statement).is_some_and(|start| self.last_writes.get(&variable) >= Some(start))
    }
}

#[derive(Default)]
struct Scan {
    found: Tails,
    last_calls: HashMap<FunctionId, u32>,
    time: u32,
    /// When the outermost loop began, all of which runs again.
    loop_start: Option<u32>,
    /// The kinds of jump that leave the current statement.
    jumps: u8,
}

impl Visitor for Scan {
    fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
        let (outer_loop, earlier_jumps) = (self.loop_start, std::mem::take(&mut self.jumps));
        self.time += 1;
        match tree[id].kind {
            StmtKind::Loop(_) => self.loop_start = outer_loop.or(Some(self.time)),
            StmtKind::Declare(variable) => _ = self.found.last_writes.insert(variable, self.time),
            _ => {}
        }
        walk_stmt(self, tree, id);
        self.jumps = match tree[id].kind {
            StmtKind::Break => BREAK,
            StmtKind::Continue => CONTINUE,
            StmtKind::Return(_) => RETURN,
            StmtKind::Loop(_) => self.jumps & RETURN,
            StmtKind::Switch(..) => self.jumps & !BREAK,
            _ => self.jumps,
        };
        if self.jumps != 0 {
            self.found.starts.insert(id, outer_loop.unwrap_or(self.time + 1));
        }
        (self.loop_start, self.jumps) = (outer_loop, self.jumps | earlier_jumps);
    }

    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        if !tree[id].has_effects {
            return;
        }
        if let ExprKind::Call(function, _) = tree[id].kind {
            self.last_calls.insert(function, self.time);
        }
        let writes = &mut self.found.last_writes;
        tree.for_each_target(id, |target| writes.extend(tree.root_variable(target).map(|root| (root, self.time))));
        walk_expr(self, tree, id);
    }
}
