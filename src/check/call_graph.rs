//! Rules about calls as a whole: `main` exists, each callee has a body, and no chain is circular or too long.

use super::Checker;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::source::Span;
use crate::tree::{FunctionId, Name};

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    /// With the length of the longest chain of calls that starts there.
    Done(u32),
}

struct Search<'a> {
    /// Sorted by caller.
    calls: &'a [(FunctionId, FunctionId, Span)],
    visits: Vec<Visit>,
    /// The functions that have been found, each after its callees.
    order: Vec<FunctionId>,
    /// The open functions, each with its next call and the length of its longest chain so far.
    chain: Vec<(FunctionId, usize, u32)>,
}

impl Checker<'_> {
    pub(super) fn note_call(&mut self, callee: FunctionId, span: Span) {
        self.functions.calls.extend(self.body.function.map(|caller| (caller, callee, span)));
    }

    pub(super) fn check_call_graph(&mut self) {
        let main =
            self.find_function(Name::MAIN, |_| std::iter::empty()).filter(|&main| self.tree[main].body.is_some());
        let is_misdeclared =
            matches!(self.scopes.find(Name::MAIN), Symbol::Function(id) if !self.tree[id].parameters.is_empty());
        if main.is_none()
            && !is_misdeclared
            && !self.tree.is_library
            && !self.syntax.skipped_names.contains(&Name::MAIN)
        {
            self.error(Rule::MissingMain, Span::default(), "the shader has no `void main()`");
        }
        let mut calls = std::mem::take(&mut self.functions.calls);
        calls.sort_by_key(|&(caller, ..)| caller);
        let (functions, is_library) = (self.tree.functions.ids(), self.tree.is_library);
        let (visits, order) = (vec![Visit::New; functions.len()], Vec::with_capacity(functions.len()));
        let mut search = Search { calls: &calls, visits, order, chain: Vec::with_capacity(16) };
        for root in main.into_iter().chain(functions.filter(|_| is_library)) {
            self.visit_calls(root, &mut search);
        }
        let live = search.order.len();
        for &(caller, ..) in &calls {
            self.visit_calls(caller, &mut search);
        }
        search.order.truncate(live);
        search.order.retain(|&id| !is_library || self.tree[id].body.is_some());
        self.tree.call_order = search.order;
    }

    /// Searches depth first from `root`, unless an earlier search has found it.
    fn visit_calls(&mut self, root: FunctionId, Search { calls, visits, order, chain }: &mut Search) {
        if visits[root.index()] != Visit::New {
            return;
        }
        let first_call = |function| calls.partition_point(|&(caller, ..)| caller < function);
        chain.push((root, first_call(root), 0));
        visits[root.index()] = Visit::Open;
        while let Some((function, next, deepest)) = chain.pop() {
            let Some(&(_, callee, span)) = calls.get(next).filter(|(caller, ..)| *caller == function) else {
                visits[function.index()] = Visit::Done(deepest + 1);
                order.push(function);
                let limit = self.options.limits.call_depth;
                if deepest == limit {
                    self.report.limit(
                        self.tree[function].span,
                        "calls are nested too deeply from here",
                        "call_depth",
                        limit,
                    );
                }
                continue;
            };
            match visits[callee.index()] {
                Visit::Done(depth) => chain.push((function, next + 1, deepest.max(depth))),
                Visit::Open => {
                    chain.push((function, next + 1, deepest));
                    self.recursion(
                        chain.iter().map(|&(function, ..)| function).skip_while(|&other| other != callee),
                        span,
                    );
                }
                Visit::New => {
                    self.check_defined(callee, span);
                    visits[callee.index()] = Visit::Open;
                    chain.extend([(function, next, deepest), (callee, first_call(callee), 0)]);
                }
            }
        }
    }

    fn check_defined(&mut self, callee: FunctionId, span: Span) {
        let function = &self.tree[callee];
        if function.body.is_none() && !self.tree.is_library && !self.syntax.skipped_names.contains(&function.name) {
            let (message, declared) =
                (format!("`{}` is called, but has no body", self.text(function.name)), function.span);
            self.error(Rule::UndefinedFunction, span, message).label(declared, "declared here");
        }
    }

    #[cold]
    fn recursion(&mut self, cycle: impl Iterator<Item = FunctionId>, span: Span) {
        if !self.report.is_full() {
            let names: Vec<_> =
                cycle.take(16).map(|function| format!("`{}`", self.tree.function_name(function))).collect();
            let message = format!("GLSL ES does not allow recursion: {} calls {}", names.join(" calls "), names[0]);
            self.error(Rule::Recursion, span, message);
        }
    }
}
