//! Runs a generated shader on a 2x2 quad of pixels, in step, and follows its secrets as the timing policy has them.

use crate::arithmetic::{Cell, compute, convert, to_mediump};
use crate::random::Random;
use essl::timing::Sink;
use essl::tree::Scalar::{Bool, Float, Int};
use essl::tree::*;
use std::collections::HashMap;

/// A bit for each pixel.
type Mask = u8;
/// The components of a value in each pixel. A pixel that does not compute it has none.
pub type Value = [Vec<Cell>; 4];

pub trait Observer {
    fn leak(&mut self, _sink: Sink, _expr: ExprId) {}
    fn value(&mut self, _expr: ExprId, _value: &Value) {}
    fn statement(&mut self, _statement: StmtId) {}
}

impl Observer for () {}

/// What a variable holds before it is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Unwritten {
    /// Whatever its storage held.
    Stale,
    Zero,
}

/// The bits of what each pixel draws, or nothing if it is discarded.
pub type Picture = [Option<Vec<u32>>; 4];

/// The seed gives the inputs. With [`Unwritten::Stale`], it also says whether `mediump` is really less than `highp`.
pub fn run(tree: &Tree, seed: u64, unwritten: Unwritten, observer: &mut impl Observer) -> Picture {
    let mut random = Random::new(seed);
    let rounds = random.below(2) == 0 && unwritten == Unwritten::Stale;
    let mut quad = Quad {
        tree,
        observer,
        unwritten,
        rounds,
        variables: HashMap::new(),
        shared: Vec::new(),
        exits: Exits::default(),
        discarded: 0,
        parked: 0,
    };
    let mut inputs =
        HashMap::from([("secret", Int(1)), ("p", Bool(random.below(2) == 0)), ("q", Bool(random.below(2) == 0))]);
    inputs.extend([("n", Int(random.below(4) as i32)), ("u", Float(random.pick(&[0.0, 0.3, 0.5, 0.9, f32::NAN])))]);
    let corner = [0, 1].map(|_| random.pick(&[0.1, 0.35, 0.45, 0.6]));
    for &global in &tree.globals {
        let mut value = quad.zeros(tree[global].ty);
        for (pixel, cells) in value.iter_mut().enumerate() {
            match tree.variable_name(global) {
                "uv" => {
                    *cells = (0..2)
                        .map(|axis| Cell::public(Float(corner[axis] + 0.2 * (pixel >> axis & 1) as f32)))
                        .collect()
                }
                name => cells[0].value = inputs.get(name).copied().unwrap_or(cells[0].value),
            }
        }
        quad.variables.insert(global, value);
        if tree[global].initializer.is_some() {
            quad.declare(global, 15);
        }
    }
    quad.body(tree.call_order[tree.call_order.len() - 1], 15);
    let output = |name| {
        tree.globals.iter().find(|&&global| tree.variable_name(global) == name).map(|global| &quad.variables[global])
    };
    let (color, depth) = (output("color").unwrap(), output("gl_FragDepth").cloned().unwrap_or(quad.zeros(Type::FLOAT)));
    let bits = |cell: &Cell| if cell.float().is_nan() { u32::MAX } else { cell.value.bits() };
    let drawn = |pixel: usize| color[pixel].iter().chain(&depth[pixel]).map(bits).collect();
    [0, 1, 2, 3].map(|pixel| (quad.discarded >> pixel & 1 == 0).then(|| drawn(pixel)))
}

#[derive(Default)]
struct Exits {
    broke: Mask,
    continued: Mask,
    result: Value,
}

/// For each pixel, the components of a variable that an expression names, and whether a secret chose them.
struct Place {
    variable: VariableId,
    parts: [(Vec<usize>, bool); 4],
}

struct Quad<'a, O> {
    tree: &'a Tree,
    observer: &'a mut O,
    unwritten: Unwritten,
    rounds: bool,
    variables: HashMap<VariableId, Value>,
    /// The variables that a `switch` declares.
    shared: Vec<VariableId>,
    exits: Exits,
    discarded: Mask,
    /// Inside the argument of a derivative, the pixels that do not compute it.
    parked: Mask,
}

fn pixels(mask: Mask) -> impl Iterator<Item = usize> {
    (0..4).filter(move |pixel| mask >> pixel & 1 == 1)
}

fn each(mask: Mask, mut make: impl FnMut(usize) -> Vec<Cell>) -> Value {
    [0, 1, 2, 3].map(|pixel| if mask >> pixel & 1 == 1 { make(pixel) } else { Vec::new() })
}

fn those(value: &Value, test: impl Fn(Cell) -> bool) -> Mask {
    (0..4).map(|pixel| Mask::from(value[pixel].first().is_some_and(|&cell| test(cell))) << pixel).sum()
}

impl<O: Observer> Quad<'_, O> {
    fn zeros(&self, ty: Type) -> Value {
        fn cells(tree: &Tree, ty: Type) -> Vec<Cell> {
            match ty {
                Type::Basic(shape) => vec![Cell::public(convert(Int(0), shape.scalar)); shape.components()],
                Type::Array(_) => cells(tree, tree.element(ty)).repeat(tree.length(ty) as usize),
                Type::Struct(_) => tree.fields(ty).iter().flat_map(|field| cells(tree, field.ty)).collect(),
                _ => vec![Cell::public(Int(0))],
            }
        }
        each(15, |_| cells(self.tree, ty))
    }

    fn round(&self, mut value: Value, precision: Option<Precision>) -> Value {
        if self.rounds && precision == Some(Precision::Medium) {
            value.iter_mut().flatten().for_each(|cell| cell.value = to_mediump(cell.value));
        }
        value
    }

    /// Gives a variable new storage.
    fn bind(&mut self, variable: VariableId, value: Value) {
        let (value, zeros) = (self.round(value, self.tree[variable].precision), self.zeros(self.tree[variable].ty));
        let settled = |cell: &Cell| Cell { has_secret_neighbor: false, ..*cell };
        let cells = |pixel: usize| {
            if value[pixel].is_empty() { zeros[pixel].clone() } else { value[pixel].iter().map(settled).collect() }
        };
        self.variables.insert(variable, each(15, cells));
    }

    fn declare(&mut self, variable: VariableId, mask: Mask) {
        match self.tree[variable].initializer {
            Some(initializer) => {
                let mut value = self.expr(initializer, mask);
                // Pixels that enter a `switch` at a later label share the variable.
                if let Some(old) = self.variables.get(&variable).filter(|_| self.shared.contains(&variable)) {
                    pixels(!mask).for_each(|pixel| value[pixel] = old[pixel].clone());
                }
                self.bind(variable, value);
            }
            None if self.unwritten == Unwritten::Stale && self.variables.contains_key(&variable) => {}
            None => self.bind(variable, Value::default()),
        }
    }

    fn body(&mut self, function: FunctionId, mask: Mask) -> Value {
        let (outer, known): (_, Vec<_>) = (std::mem::take(&mut self.exits), self.variables.keys().copied().collect());
        self.statements(self.tree[function].body.unwrap(), mask);
        self.variables.retain(|variable, _| known.contains(variable));
        std::mem::replace(&mut self.exits, outer).result
    }

    /// Gives the pixels that reach the end.
    fn statements(&mut self, statements: List<Stmt>, mask: Mask) -> Mask {
        statements.ids().fold(mask, |mask, id| if mask == 0 { 0 } else { self.statement(id, mask) })
    }

    fn statement(&mut self, id: StmtId, mask: Mask) -> Mask {
        self.observer.statement(id);
        match self.tree[id].kind {
            StmtKind::Expr(expr) => _ = self.expr(expr, mask),
            StmtKind::Declare(variable) => self.declare(variable, mask),
            StmtKind::Discard => self.discarded |= mask,
            StmtKind::Block(body) => return self.statements(body, mask),
            StmtKind::If(condition, then, otherwise) => {
                let yes = those(&self.sink(Sink::Branch, condition, mask), Cell::is_true);
                return self.statements(then, yes) | self.statements(otherwise, mask & !yes);
            }
            StmtKind::Loop(repeat) => return self.repeat(repeat, mask),
            StmtKind::Switch(selector, cases) => return self.switch(selector, cases, mask),
            StmtKind::Break => self.exits.broke |= mask,
            StmtKind::Continue => self.exits.continued |= mask,
            StmtKind::Return(None) => {}
            StmtKind::Return(Some(value)) => {
                let value = self.expr(value, mask);
                pixels(mask).for_each(|pixel| self.exits.result[pixel] = value[pixel].clone());
            }
        }
        if matches!(self.tree[id].kind, StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)) { 0 } else { mask }
    }

    fn repeat(&mut self, repeat: Loop, mask: Mask) -> Mask {
        let outer = (std::mem::take(&mut self.exits.broke), std::mem::take(&mut self.exits.continued));
        let (mut running, mut must_test) = (self.statements(repeat.initializer, mask), repeat.kind != LoopKind::Do);
        while running != 0 {
            if let Some(condition) = repeat.condition.filter(|_| must_test) {
                let goes_on = those(&self.sink(Sink::Loop, condition, running), Cell::is_true);
                self.exits.broke |= running & !goes_on;
                running = goes_on;
            }
            running = self.statements(repeat.body, running) | std::mem::take(&mut self.exits.continued);
            repeat.step.filter(|_| running != 0).map(|step| self.expr(step, running));
            must_test = true;
        }
        self.exits.continued = outer.1;
        std::mem::replace(&mut self.exits.broke, outer.0)
    }

    fn switch(&mut self, selector: ExprId, cases: List<Case>, mask: Mask) -> Mask {
        let (tree, value, outer) =
            (self.tree, self.sink(Sink::Branch, selector, mask), std::mem::take(&mut self.exits.broke));
        for variable in tree.declared_in(cases) {
            if self.unwritten == Unwritten::Zero || !self.variables.contains_key(&variable) {
                self.bind(variable, Value::default());
            }
            self.shared.push(variable);
        }
        let mut unmatched = those(&value, |cell| tree[cases].iter().all(|case| case.label != Some(cell.value)));
        let mut running = 0;
        for case in &tree[cases] {
            running |= case
                .label
                .map_or_else(|| std::mem::take(&mut unmatched), |label| those(&value, |cell| cell.value == label));
            running = self.statements(case.body, running);
        }
        running | unmatched | std::mem::replace(&mut self.exits.broke, outer)
    }

    fn sink(&mut self, sink: Sink, expr: ExprId, mask: Mask) -> Value {
        let value = self.expr(expr, mask);
        if value.iter().flatten().any(|cell| cell.is_secret) {
            self.observer.leak(sink, expr);
        }
        value
    }

    fn expr(&mut self, id: ExprId, mask: Mask) -> Value {
        if mask == 0 {
            return Value::default();
        }
        let (tree, expr) = (self.tree, &self.tree[id]);
        let value = match expr.kind {
            ExprKind::Constant(_) => {
                each(mask, |_| tree.value(id).unwrap().iter().map(|&value| Cell::public(value)).collect())
            }
            _ if tree.root_variable(id).is_some() => {
                let place = self.place(id, mask);
                self.read(&place, mask)
            }
            ExprKind::Index(base, _) | ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => {
                let value = self.expr(base, mask);
                let parts = self.narrow(id, value.each_ref().map(|cells| ((0..cells.len()).collect(), false)), mask);
                each(mask, |pixel| parts[pixel].0.iter().map(|&at| tainted(value[pixel][at], parts[pixel].1)).collect())
            }
            ExprKind::Assign(_, target, _) | ExprKind::PreStep(_, target) | ExprKind::PostStep(_, target) => {
                self.assign(id, target, mask)
            }
            ExprKind::Logical(op, left, right) => self.choose(
                Sink::ShortCircuit,
                left,
                [op == LogicalOp::And, op == LogicalOp::Or].map(|runs| runs.then_some(right)),
                mask,
            ),
            ExprKind::Conditional(condition, yes, no) => {
                self.choose(Sink::Branch, condition, [Some(yes), Some(no)], mask)
            }
            ExprKind::Comma(left, right) => [left, right].map(|operand| self.expr(operand, mask))[1].clone(),
            ExprKind::Call(function, _) => self.call(id, function, mask),
            ExprKind::Builtin(function, _) if !function.is_math() => self.beyond_this_pixel(id, function, mask),
            kind => {
                let mut operands = Vec::new();
                tree.for_each_operand(kind, |operand| operands.push(self.expr(operand, mask)));
                self.apply(id, operands, mask)
            }
        };
        self.observer.value(id, &value);
        value
    }

    fn apply(&self, id: ExprId, operands: Vec<Value>, mask: Mask) -> Value {
        let mut precision = None;
        self.tree
            .for_each_operand(self.tree[id].kind, |operand| precision = precision.max(self.tree[operand].precision));
        let precision = precision.filter(|_| matches!(self.tree[id].ty, Type::Basic(_)));
        let mut operands: Vec<_> = operands.into_iter().map(|operand| self.round(operand, precision)).collect();
        let mut take =
            |pixel: usize| operands.iter_mut().map(|operand| std::mem::take(&mut operand[pixel])).collect::<Vec<_>>();
        self.round(each(mask, |pixel| compute(self.tree, id, &take(pixel))), precision)
    }

    fn assign(&mut self, id: ExprId, target: ExprId, mask: Mask) -> Value {
        let (kind, place) = (self.tree[id].kind, self.place(target, mask));
        let old = self.read(&place, mask);
        let operand = match kind {
            ExprKind::Assign(_, _, value) => self.expr(value, mask),
            _ => each(mask, |pixel| vec![Cell::public(convert(Int(1), old[pixel][0].value.ty()))]),
        };
        let new = if matches!(kind, ExprKind::Assign(None, ..)) {
            operand
        } else {
            self.apply(id, vec![old.clone(), operand], mask)
        };
        let stored = self.write(&place, target, new, mask);
        if matches!(kind, ExprKind::PostStep(..)) { old } else { stored }
    }

    /// A missing arm is the condition itself.
    fn choose(&mut self, sink: Sink, condition: ExprId, arms: [Option<ExprId>; 2], mask: Mask) -> Value {
        let condition = self.sink(sink, condition, mask);
        let yes = those(&condition, Cell::is_true);
        let [first, second] = [(arms[0], yes), (arms[1], mask & !yes)]
            .map(|(arm, mask)| arm.map_or(condition.clone(), |arm| self.expr(arm, mask)));
        let chosen = |pixel: usize| if yes >> pixel & 1 == 1 { &first[pixel] } else { &second[pixel] };
        let result =
            |cell: &Cell, chooser: Cell| Cell { has_secret_neighbor: false, ..tainted(*cell, chooser.is_secret) };
        each(mask, |pixel| chosen(pixel).iter().map(|cell| result(cell, condition[pixel][0])).collect())
    }

    fn call(&mut self, id: ExprId, function: FunctionId, mask: Mask) -> Value {
        let (tree, mut values, mut outputs) = (self.tree, Vec::new(), Vec::new());
        for (&argument, &parameter) in tree.arguments(id).iter().zip(&tree[tree[function].parameters]) {
            let place = tree[parameter].storage.is_copied_out().then(|| self.place(argument, mask));
            let value = match &place {
                Some(_)
                    if self.unwritten == Unwritten::Zero
                        && tree[parameter].storage == Storage::Parameter(Direction::Out) =>
                {
                    Value::default()
                }
                Some(place) => self.read(place, mask),
                None => self.expr(argument, mask),
            };
            values.push((parameter, value));
            outputs.extend(place.map(|place| (place, argument, parameter)));
        }
        values.into_iter().for_each(|(parameter, value)| self.bind(parameter, value));
        let parked = std::mem::take(&mut self.parked);
        let result = self.body(function, mask);
        self.parked = parked;
        for (place, argument, parameter) in outputs {
            self.write(&place, argument, self.variables[&parameter].clone(), mask);
        }
        self.round(result, tree[function].precision)
    }

    fn beyond_this_pixel(&mut self, id: ExprId, function: Builtin, mask: Mask) -> Value {
        let mut arguments = Vec::new();
        for (index, &argument) in self.tree.arguments(id).iter().enumerate() {
            let (is_derived, outer) = (function.derived_argument() == Some(index), self.parked);
            self.parked = if is_derived { !mask } else { 0 };
            let value = self.expr(argument, mask);
            self.parked = outer;
            let is_seen = |at: usize| {
                pixels(mask).any(|pixel| value[pixel][at].is_secret || value[pixel][at].has_secret_neighbor)
            };
            let value = each(mask, |pixel| {
                value[pixel].iter().enumerate().map(|(at, &cell)| tainted(cell, is_derived && is_seen(at))).collect()
            });
            if function.is_texture() && value.iter().flatten().any(|cell| cell.is_secret) {
                self.observer.leak(Sink::SampleArgument, argument);
            }
            arguments.push(value);
        }
        let component = |pixel: usize, at: usize| match function.class() {
            Class::Derivative => {
                let other = pixel ^ if function == Builtin::DFdx { 1 } else { 2 };
                let cells =
                    [pixel, other].map(|pixel_of| *arguments[0][pixel_of].get(at).unwrap_or(&arguments[0][pixel][at]));
                tainted(
                    Cell::public(Float(if cells[0].value == cells[1].value { 0.0 } else { 0.75 })),
                    cells[0].is_secret,
                )
            }
            Class::TextureSize => tainted(Cell::public(Int(2)), arguments[1][pixel][0].is_secret),
            _ => {
                let cells: Vec<_> = arguments.iter().flat_map(|argument| &argument[pixel]).collect();
                let texel =
                    cells.iter().fold(at as u64, |hash, cell| 31 * hash + (cell.float().abs().min(9.0) * 50.0) as u64)
                        % 5;
                tainted(
                    Cell::public(Float(texel as f32 / 4.0)),
                    cells[0].value == Int(1) || cells.iter().any(|cell| cell.is_secret),
                )
            }
        };
        each(mask, |pixel| {
            (0..self.tree.components(self.tree[id].ty) as usize).map(|at| component(pixel, at)).collect()
        })
    }

    fn place(&mut self, id: ExprId, mask: Mask) -> Place {
        match self.tree[id].kind {
            ExprKind::Variable(variable) => Place {
                variable,
                parts: [0; 4].map(|_| ((0..self.tree.components(self.tree[id].ty) as usize).collect(), false)),
            },
            ExprKind::Index(base, _) | ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => {
                let Place { variable, parts } = self.place(base, mask);
                Place { variable, parts: self.narrow(id, parts, mask) }
            }
            other => panic!("{other:?} cannot be written"),
        }
    }

    /// Applies one index, field or swizzle. An index out of range is clamped.
    fn narrow(&mut self, id: ExprId, mut parts: [(Vec<usize>, bool); 4], mask: Mask) -> [(Vec<usize>, bool); 4] {
        let (tree, width) = (self.tree, self.tree.components(self.tree[id].ty) as usize);
        let index = if let ExprKind::Index(_, index) = tree[id].kind {
            self.sink(Sink::Index, index, mask)
        } else {
            Value::default()
        };
        for pixel in pixels(mask) {
            let (components, is_secret) = &mut parts[pixel];
            let start = match tree[id].kind {
                ExprKind::Field(base, field) => tree.fields(tree[base].ty)[..field as usize]
                    .iter()
                    .map(|field| tree.components(field.ty) as usize)
                    .sum(),
                ExprKind::Swizzle(_, swizzle) => {
                    *components = swizzle.indices().iter().map(|&at| components[usize::from(at)]).collect();
                    0
                }
                _ => width * (index[pixel][0].value.number() as usize).min(components.len() / width - 1),
            };
            *is_secret |= index[pixel].first().is_some_and(|cell| cell.is_secret);
            *components = components[start..start + width].to_vec();
        }
        parts
    }

    fn read(&self, place: &Place, mask: Mask) -> Value {
        let (variable, is_written) = (&self.variables[&place.variable], self.tree[place.variable].is_written);
        let cell = |pixel: usize, at: usize| Cell {
            has_secret_neighbor: is_written && pixels(self.parked).any(|other| variable[other][at].is_secret),
            ..tainted(variable[pixel][at], place.parts[pixel].1)
        };
        each(mask, |pixel| place.parts[pixel].0.iter().map(|&at| cell(pixel, at)).collect())
    }

    /// Gives what was stored.
    fn write(&mut self, place: &Place, target: ExprId, value: Value, mask: Mask) -> Value {
        let mut value = self.round(value, self.tree[target].precision);
        value.iter_mut().flatten().for_each(|cell| cell.has_secret_neighbor = false);
        let variable = self.variables.get_mut(&place.variable).unwrap();
        for pixel in pixels(mask) {
            let (components, is_secret) = &place.parts[pixel];
            components.iter().zip(&value[pixel]).for_each(|(&at, &cell)| variable[pixel][at] = cell);
            variable[pixel].iter_mut().for_each(|cell| cell.is_secret |= is_secret);
            if self.tree[place.variable].builtin == Some(BuiltinVariable::FragDepth) && variable[pixel][0].is_secret {
                self.observer.leak(Sink::Depth, target);
            }
        }
        value
    }
}

fn tainted(cell: Cell, is_secret: bool) -> Cell {
    Cell { is_secret: cell.is_secret || is_secret, ..cell }
}
