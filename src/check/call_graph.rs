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
        let mut visits = vec![Visit::New; self.tree.functions.len()];
        if let Some(main) = main {
            self.tree.call_order = self.visit_calls(main, &calls, &mut visits);
        }
        if self.tree.is_library {
            let functions: Vec<_> = self.tree.functions.iter().map(|(id, _)| id).collect();
            for function in functions {
                if visits[function.index()] == Visit::New {
                    let order = self.visit_calls(function, &calls, &mut visits);
                    self.tree.call_order.extend(order.into_iter().filter(|&id| self.tree.functions[id].body.is_some()));
                }
            }
        }
        for &(caller, ..) in &calls {
            if visits[caller.index()] == Visit::New {
                self.visit_calls(caller, &calls, &mut visits);
            }
        }
    }

    /// Searches depth first from `root`, and gives the new functions that it finds, each after its callees.
    fn visit_calls(
        &mut self,
        root: FunctionId,
        calls: &[(FunctionId, FunctionId, Span)],
        visits: &mut [Visit],
    ) -> Vec<FunctionId> {
        let first_call = |function| calls.partition_point(|&(caller, ..)| caller < function);
        let (mut order, mut chain) = (Vec::with_capacity(16), Vec::with_capacity(16));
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
        order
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
