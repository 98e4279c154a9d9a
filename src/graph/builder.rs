//! Builds the graph in one walk of the tree.
//!
//! Visiting an expression adds the nodes that its value comes from to the innermost open set. Whatever consumes the
//! value opens a set first, and afterwards connects its members to the consumer's node.

use super::{Edge, Graph, Node, NodeId};
use crate::arena::Groups;
use crate::source::Span;
use crate::tree::{
    BuiltinVariable, ExprId, ExprKind, FunctionId, List, StmtId, StmtKind, Tree, VariableId, Visitor, walk_expr,
    walk_stmt,
};
use slotmap::{SecondaryMap, SlotMap};

pub fn build(tree: &Tree) -> Graph {
    let mut builder = Builder {
        nodes: SlotMap::with_capacity_and_key(tree.variables.len()),
        ids: Vec::with_capacity(tree.variables.len()),
        edges: Vec::with_capacity(tree.exprs.len() / 4),
        symbols: SecondaryMap::with_capacity(tree.variables.len()),
        results: vec![None; tree.functions.len()],
        function: None,
        sets: Vec::new(),
        leftmost_symbols: Vec::new(),
    };
    tree.globals.iter().for_each(|&global| builder.declare(tree, global, tree[global].span));
    for &function in &tree.call_order {
        builder.function = Some(function);
        tree[function].body.unwrap_or(List::EMPTY).ids().for_each(|statement| builder.visit_stmt(tree, statement));
    }
    let Builder { nodes, ids, edges, .. } = builder;
    Graph { edges: Groups::new(ids.len(), edges.iter().copied()), nodes, ids }
}

struct Builder {
    nodes: SlotMap<NodeId, (Node, u32)>,
    ids: Vec<NodeId>,
    edges: Vec<(usize, Edge)>,
    symbols: SecondaryMap<VariableId, NodeId>,
    results: Vec<Option<NodeId>>,
    /// The one whose body is being visited.
    function: Option<FunctionId>,
    /// The stack of node sets, laid end to end.
    sets: Vec<NodeId>,
    /// For each target being visited, the first variable met in it: `a` in `a.b[i]`.
    leftmost_symbols: Vec<Option<VariableId>>,
}

/// Where a set starts on the stack. It holds everything from there up.
#[derive(Clone, Copy)]
struct Set(usize);

impl Visitor for Builder {
    fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
        let outer = self.open_set();
        match tree[id].kind {
            StmtKind::Declare(variable) => self.declare(tree, variable, tree[id].span),
            StmtKind::If(condition, then, otherwise) => {
                self.control(tree, condition, Node::Selection(condition));
                then.ids().chain(otherwise.ids()).for_each(|child| self.visit_stmt(tree, child));
            }
            StmtKind::Switch(selector, cases) => {
                self.control(tree, selector, Node::Selection(selector));
                tree[cases].iter().flat_map(|case| case.body.ids()).for_each(|child| self.visit_stmt(tree, child));
            }
            StmtKind::Loop(repeat) => {
                repeat.initializer.ids().for_each(|child| self.visit_stmt(tree, child));
                repeat.condition.inspect(|&condition| self.control(tree, condition, Node::Loop(condition)));
                repeat.body.ids().for_each(|child| self.visit_stmt(tree, child));
                repeat.step.inspect(|&step| self.visit_expr(tree, step));
            }
            StmtKind::Return(Some(value)) => {
                self.visit_expr(tree, value);
                let function = self.function.expect("only a function has statements");
                let result = self.results[function.index()].unwrap_or_else(|| self.add(Node::Result(function)));
                self.results[function.index()] = Some(result);
                self.connect(outer, result, tree[id].span.to(tree[value].span));
            }
            StmtKind::Expr(_)
            | StmtKind::Block(_)
            | StmtKind::Return(None)
            | StmtKind::Break
            | StmtKind::Continue
            | StmtKind::Discard => {
                walk_stmt(self, tree, id);
            }
        }
        self.close_set(outer);
    }

    fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
        match tree[id].kind {
            ExprKind::Variable(variable) => {
                let symbol = self.symbol(variable);
                self.sets.push(symbol);
                self.leftmost_symbols.last_mut().map(|leftmost| leftmost.get_or_insert(variable));
            }
            ExprKind::Assign(_, target, value) => self.assignment(tree, target, Some(value), tree[id].span),
            ExprKind::PreStep(_, target) | ExprKind::PostStep(_, target) => {
                self.assignment(tree, target, None, tree[id].span)
            }
            ExprKind::Logical(op, left, right) => {
                self.control(tree, left, Node::Logical(op, left));
                self.visit_expr(tree, right);
            }
            ExprKind::Conditional(condition, yes, no) => {
                self.control(tree, condition, Node::Selection(condition));
                self.visit_expr(tree, yes);
                self.visit_expr(tree, no);
            }
            ExprKind::Index(base, index) => {
                self.visit_expr(tree, base);
                self.control(tree, index, Node::Index(index));
            }
            ExprKind::Length(array) => {
                let unused = self.open_set();
                self.visit_expr(tree, array);
                self.close_set(unused);
            }
            ExprKind::Call(function, _) => self.call(tree, id, Some(function)),
            ExprKind::Builtin(function, _) if function.is_texture() => self.call(tree, id, None),
            ExprKind::Builtin(function, arguments) if function.output().is_some() => {
                let [value, target] = tree[arguments] else { return walk_expr(self, tree, id) };
                self.assignment(tree, target, Some(value), tree[id].span);
            }
            ExprKind::Constant(_)
            | ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Comma(..)
            | ExprKind::Field(..)
            | ExprKind::Swizzle(..)
            | ExprKind::Construct(_)
            | ExprKind::Builtin(..) => walk_expr(self, tree, id),
        }
    }
}

impl Builder {
    fn add(&mut self, node: Node) -> NodeId {
        let id = self.nodes.insert((node, self.ids.len() as u32));
        self.ids.push(id);
        id
    }

    fn symbol(&mut self, variable: VariableId) -> NodeId {
        self.symbols.get(variable).copied().unwrap_or_else(|| {
            let id = self.add(Node::Symbol(variable));
            self.symbols.insert(variable, id);
            id
        })
    }

    fn open_set(&self) -> Set {
        Set(self.sets.len())
    }

    /// A set that is not closed becomes part of the one around it.
    fn close_set(&mut self, set: Set) {
        self.sets.truncate(set.0);
    }

    fn connect(&mut self, set: Set, to: NodeId, span: Span) {
        let sources = self.sets[set.0..].iter().filter(|&&from| from != to);
        self.edges.extend(sources.map(|&from| (self.nodes[from].1 as usize, Edge { to, span })));
    }

    /// Connects a set to a new node, unless only constants flow there.
    fn connect_new(&mut self, set: Set, node: Node, span: Span) -> Option<NodeId> {
        (self.sets.len() > set.0).then(|| self.add(node)).inspect(|&id| self.connect(set, id, span))
    }

    fn edge(&mut self, from: NodeId, to: NodeId, span: Span) {
        self.edges.push((self.nodes[from].1 as usize, Edge { to, span }));
    }

    /// Visits a value that steers execution or selects memory. It also flows on into the expression around it.
    fn control(&mut self, tree: &Tree, value: ExprId, node: Node) {
        let set = self.open_set();
        self.visit_expr(tree, value);
        self.connect_new(set, node, tree[value].span);
    }

    fn declare(&mut self, tree: &Tree, variable: VariableId, span: Span) {
        if let Some(value) = tree[variable].initializer.filter(|_| tree[variable].value.is_none()) {
            let set = self.open_set();
            self.visit_expr(tree, value);
            let symbol = self.symbol(variable);
            self.connect(set, symbol, span);
            self.close_set(set);
        }
    }

    /// Visits something that may be written to, and gives its variable.
    fn target(&mut self, tree: &Tree, target: ExprId) -> Option<VariableId> {
        self.leftmost_symbols.push(None);
        self.visit_expr(tree, target);
        self.leftmost_symbols.pop().flatten()
    }

    /// The indices in the target flow into its variable along with the value. The variable then stands for the result.
    fn assignment(&mut self, tree: &Tree, target: ExprId, value: Option<ExprId>, span: Span) {
        let set = self.open_set();
        let variable = self.target(tree, target);
        value.inspect(|&value| self.visit_expr(tree, value));
        if let Some(variable) = variable {
            self.write(tree, set, (variable, target), span);
            self.close_set(set);
            self.sets.push(self.symbols[variable]);
        }
    }

    fn write(&mut self, tree: &Tree, set: Set, (variable, target): (VariableId, ExprId), span: Span) {
        use BuiltinVariable::{FragDepth, FragDepthExt, SampleMask};
        self.connect(set, self.symbols[variable], span);
        if matches!(tree[variable].builtin, Some(FragDepth | FragDepthExt | SampleMask)) {
            self.connect_new(set, Node::Write(target), span);
        }
    }

    fn call(&mut self, tree: &Tree, id: ExprId, callee: Option<FunctionId>) {
        let call = self.add(Node::Call(id));
        for (index, &argument) in tree.arguments(id).iter().enumerate() {
            let (set, span) = (self.open_set(), tree[argument].span);
            let variable = self.target(tree, argument);
            let node = self.connect_new(set, Node::Argument(id, index as u32), span);
            node.inspect(|&node| self.edge(node, call, tree[id].span));
            // An `out` parameter gets an edge in too, because one that is not written keeps what was there.
            if let Some((node, callee)) = node.zip(callee) {
                let parameter = tree[tree[callee].parameters][index];
                let symbol = self.symbol(parameter);
                self.edge(node, symbol, span);
                if let Some(variable) = variable.filter(|_| tree[parameter].storage.is_copied_out()) {
                    self.sets.push(symbol);
                    self.write(tree, set, (variable, argument), span);
                }
            }
            self.close_set(set);
        }
        if let Some(result) = callee.and_then(|callee| self.results[callee.index()]) {
            self.edge(result, call, tree[id].span);
        }
        self.sets.push(call);
    }
}
