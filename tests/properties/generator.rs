//! Makes valid fragment shaders from a seed.
//!
//! They have few variables and few distinct tests, so that secrets, constants and conditions keep meeting.

use crate::random::Random;
use Ty::*;

const HEAD: &str = "#version 300 es
precision highp float;
precision highp int;
struct S { float a; vec2 b; int c[2]; };
uniform sampler2D secret, open;
uniform bool p, q;
uniform int n;
uniform float u;
in vec2 uv;
out vec4 color;
";

const TESTS: &[&str] = &[
    "p",
    "!p",
    "q",
    "!q",
    "n == 1",
    "n != 1",
    "n < 2",
    "2 <= n",
    "n == 0",
    "u < 0.3",
    "u >= 0.3",
    "u > 0.7",
    "u == 0.3",
    "uv.x > 0.5",
    "!(uv.x > 0.5)",
    "uv.x < 0.4",
    "uv.y < u",
    "u <= uv.y",
];

#[derive(Clone, Copy, PartialEq)]
enum Ty {
    Float,
    Int,
    Bool,
    Vec2,
    Mat2,
    Floats,
    Struct,
    Sampler,
}

const VALUE_TYPES: &[Ty] = &[Float, Float, Float, Float, Int, Int, Bool, Bool, Vec2, Vec2, Mat2, Floats, Struct];

impl Ty {
    fn name(self) -> &'static str {
        ["float", "int", "bool", "vec2", "mat2", "float[3]", "S", "sampler2D"][self as usize]
    }
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Ty,
    is_writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    result: Ty,
    /// Each with its qualifier.
    parameters: Vec<(&'static str, Ty)>,
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    can_break: bool,
    can_continue: bool,
    result: Option<Ty>,
}

struct Generator {
    random: Random,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    tests: Vec<&'static str>,
    names: usize,
}

pub fn shader(mut random: Random) -> String {
    let first = random.below(TESTS.len());
    let tests = (0..2 + random.below(5)).map(|offset| TESTS[(first + offset) % TESTS.len()]).collect();
    let mut generator = Generator { random, variables: Vec::new(), functions: Vec::new(), tests, names: 0 };
    let mut text = String::from(HEAD);
    for _ in 0..generator.random.below(3) {
        let ty = generator.random.pick(&[Float, Int, Bool, Vec2]);
        let value = generator.literal(ty);
        text += &format!("{} = {value};\n", generator.declare(ty));
    }
    for _ in 0..generator.random.below(3) {
        text += &generator.function();
    }
    text + &generator.main()
}

impl Generator {
    fn one_in(&mut self, count: usize) -> bool {
        self.random.below(count) == 0
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn declare(&mut self, ty: Ty) -> String {
        let name = self.name("v");
        self.variables.push(Variable { name: name.clone(), ty, is_writable: ty != Sampler });
        let precision = if matches!(ty, Float | Vec2) && self.one_in(6) { "mediump " } else { "" };
        format!("{precision}{} {name}", ty.name())
    }

    fn function(&mut self) -> String {
        let (outer, result) = (self.variables.len(), self.random.pick(VALUE_TYPES));
        let parameter = |_| match self.one_in(8) {
            true => ("in", Sampler),
            false => (self.random.pick(&["in", "in", "out", "inout"]), self.random.pick(VALUE_TYPES)),
        };
        let parameters: Vec<_> = (0..1 + outer % 3).map(parameter).collect();
        let list: Vec<_> =
            parameters.iter().map(|&(direction, ty)| format!("{direction} {}", self.declare(ty))).collect();
        let body = self.statements(3, Place { depth: 2, can_break: false, can_continue: false, result: Some(result) });
        let (name, last) = (self.name("f"), self.expr(result, 2));
        self.variables.truncate(outer);
        self.functions.push(Function { name: name.clone(), result, parameters });
        format!("{} {name}({}) {{\n{body}return {last};\n}}\n", result.name(), list.join(", "))
    }

    fn main(&mut self) -> String {
        let mut text = String::from("void main() {\ncolor = vec4(0.0);\n");
        for _ in 0..2 + self.random.below(4) {
            text += &self.declaration();
        }
        text += &self.statements(9, Place { depth: 3, can_break: false, can_continue: false, result: None });
        for Variable { name, ty, .. } in self.variables.clone() {
            let sum = match ty {
                Floats => format!("{name}[0] + 2.0 * {name}[1] + 3.0 * {name}[2]"),
                Struct => format!("{name}.b, {name}.a, {name}.c[0] + 2 * {name}.c[1]"),
                Vec2 => format!("{name}, {name}"),
                _ => name,
            };
            text += &if self.one_in(4) { String::new() } else { format!("color += vec4({sum});\n") };
        }
        text + "}\n"
    }

    fn declaration(&mut self) -> String {
        let ty = self.random.pick(VALUE_TYPES);
        let value = if self.one_in(8) { String::new() } else { format!(" = {}", self.expr(ty, 1)) };
        format!("{}{value};\n", self.declare(ty))
    }

    fn statements(&mut self, most: usize, place: Place) -> String {
        (0..1 + self.random.below(most)).map(|_| self.statement(place)).collect()
    }

    fn block(&mut self, place: Place) -> String {
        let outer = self.variables.len();
        let mut text = self.statements(3, Place { depth: place.depth - 1, ..place });
        if self.one_in(5) {
            text += &self.jump(place);
        }
        self.variables.truncate(outer);
        format!("{{\n{text}}}\n")
    }

    fn jump(&mut self, place: Place) -> String {
        match self.random.below(5) {
            0 | 1 if place.can_break => "break;\n".into(),
            2 if place.can_continue => "continue;\n".into(),
            3 => "discard;\n".into(),
            _ => format!("return {};\n", place.result.map_or(String::new(), |ty| self.expr(ty, 1))),
        }
    }

    fn statement(&mut self, place: Place) -> String {
        match self.random.below(if place.depth == 0 { 10 } else { 19 }) {
            0 => self.declaration(),
            1 | 2 => format!("if ({} > 0.5) color.x += 1.0;\n", self.expr(Float, 0)),
            3 => format!("gl_FragDepth = {};\n", self.expr(Float, 1)),
            4..=9 => {
                let ty = self.random.pick(VALUE_TYPES);
                format!("{};\n", self.assignment(ty, 2))
            }
            10..=12 => format!("if ({}) {}", self.condition(), self.block(place)),
            13 | 14 => format!("if ({}) {}else {}", self.condition(), self.block(place), self.block(place)),
            15 | 16 => self.repeat(Place { can_break: true, can_continue: true, ..place }),
            17 => self.plain_loop(),
            _ => self.switch(Place { can_break: true, depth: place.depth - 1, ..place }),
        }
    }

    fn counter(&mut self) -> (String, &'static str) {
        let name = self.name("i");
        self.variables.push(Variable { name: name.clone(), ty: Int, is_writable: false });
        (name, self.random.pick(&["1", "2", "3", "3", "n", "int(uv.y * 4.0)"]))
    }

    fn repeat(&mut self, place: Place) -> String {
        let (i, bound) = self.counter();
        let extra = if self.one_in(4) { format!(" && ({})", self.condition()) } else { String::new() };
        let body = self.block(place);
        self.variables.pop();
        match self.random.below(4) {
            0 => format!("{{ int {i} = 0; while ({i}++ < {bound}{extra}) {body}}}\n"),
            1 => format!("{{ int {i} = 0; do {body}while (++{i} < {bound}{extra}); }}\n"),
            _ => format!("for (int {i} = 0; {i} < {bound}{extra}; {i}++) {body}"),
        }
    }

    /// A loop of assignments alone, which may be independent of one another.
    fn plain_loop(&mut self) -> String {
        let (i, bound) = self.counter();
        let count = 2 + self.random.below(3);
        let assignment = |_| {
            let ty = self.random.pick(&[Float, Float, Int, Vec2]);
            format!("{};\n", self.assignment(ty, 1))
        };
        let body: String = (0..count).map(assignment).collect();
        self.variables.pop();
        format!("for (int {i} = 0; {i} < {bound}; {i}++) {{\n{body}}}\n")
    }

    fn switch(&mut self, place: Place) -> String {
        let (selector, outer) = (if self.one_in(2) { "n".into() } else { self.expr(Int, 1) }, self.variables.len());
        let (labels, first) = (["case 0", "case 1", "default", "case 2"], self.random.below(4));
        let mut text = format!("switch ({selector}) {{\n");
        for offset in 0..=self.random.below(4) {
            text += &format!("{}:\n{}color.y += 1.0;\n", labels[(first + offset) % 4], self.statements(2, place));
            text += if self.one_in(3) { "" } else { "break;\n" };
        }
        self.variables.truncate(outer);
        text + "}\n"
    }

    fn condition(&mut self) -> String {
        if self.one_in(2) { self.random.pick(&self.tests).into() } else { self.expr(Bool, 2) }
    }

    fn assignment(&mut self, ty: Ty, depth: usize) -> String {
        let Some(target) = self.part(ty, true) else { return format!("color.z += {}", self.expr(Float, depth)) };
        match self.random.below(8) {
            0 | 1 if matches!(ty, Float | Int | Vec2) => format!("{target} += {}", self.expr(ty, depth)),
            2 if matches!(ty, Float | Int) => format!("{target}++"),
            _ => format!("{target} = {}", self.expr(ty, depth)),
        }
    }

    fn index(&mut self, count: usize) -> String {
        match self.random.below(4) {
            0 => self.variable(&[Int], false).map_or("n".into(), |variable| variable.name),
            1 if self.one_in(4) => format!("(n + {})", self.expr(Int, 1)),
            1 if self.one_in(4) => "int(2.0 * texture(secret, uv).x)".into(),
            _ => self.random.below(count).to_string(),
        }
    }

    fn variable(&mut self, types: &[Ty], is_written: bool) -> Option<Variable> {
        let fits = |variable: &&Variable| types.contains(&variable.ty) && (variable.is_writable || !is_written);
        let found: Vec<_> = self.variables.iter().filter(fits).collect();
        (!found.is_empty()).then(|| self.random.pick(&found).clone())
    }

    /// A variable of a type, or a part of one.
    fn part(&mut self, ty: Ty, is_written: bool) -> Option<String> {
        let holders: &[Ty] = match ty {
            Float => &[Float, Vec2, Mat2, Floats, Struct],
            Vec2 => &[Vec2, Mat2, Struct],
            Int => &[Int, Struct],
            _ => &[ty],
        };
        let Variable { name, ty: whole, .. } = self.variable(holders, is_written)?;
        Some(match (ty, whole, self.one_in(2)) {
            (Float, Vec2, true) => format!("{name}[{}]", self.index(2)),
            (Float, Vec2, false) => format!("{name}.{}", self.random.pick(&["x", "y"])),
            (Float, Mat2, _) => format!("{name}[{}][{}]", self.index(2), self.index(2)),
            (Float, Floats, _) => format!("{name}[{}]", self.index(3)),
            (Float, Struct, true) => format!("{name}.a"),
            (Float, Struct, false) => format!("{name}.b.yx[{}]", self.index(2)),
            (Vec2, Vec2, true) => format!("{name}.yx"),
            (Vec2, Mat2, _) => format!("{name}[{}]", self.index(2)),
            (Vec2, Struct, _) => format!("{name}.b"),
            (Int, Struct, _) => format!("{name}.c[{}]", self.index(2)),
            _ => name,
        })
    }

    fn literal(&mut self, ty: Ty) -> String {
        match ty {
            Float => self.random.pick(&["0.0", "1.0", "0.5", "0.3", "0.1", "0.3001", "2049.0"]).into(),
            Int => self.random.below(3).to_string(),
            Bool => self.one_in(2).to_string(),
            Sampler => self.random.pick(&["secret", "secret", "open"]).into(),
            _ => self.construct(ty, Self::literal),
        }
    }

    fn construct(&mut self, ty: Ty, mut part: impl FnMut(&mut Self, Ty) -> String) -> String {
        match ty {
            Vec2 => format!("vec2({}, {})", part(self, Float), part(self, Float)),
            Mat2 => format!("mat2({}, {})", part(self, Vec2), part(self, Vec2)),
            Floats => format!("float[3]({}, {}, {})", part(self, Float), part(self, Float), part(self, Float)),
            _ => format!(
                "S({}, {}, int[2]({}, {}))",
                part(self, Float),
                part(self, Vec2),
                part(self, Int),
                part(self, Int)
            ),
        }
    }

    fn leaf(&mut self, ty: Ty) -> String {
        match (self.random.below(10), ty) {
            (0..=5, _) => self.part(ty, false).unwrap_or_else(|| self.literal(ty)),
            (6, Float) => "texture(secret, uv).x".into(),
            (7, Float) => self.random.pick(&["u", "uv.x"]).into(),
            (6 | 7, Vec2) => "uv".into(),
            (6, Int) => "n".into(),
            (6..=8, Bool) => format!("({})", self.random.pick(&self.tests)),
            _ => self.literal(ty),
        }
    }

    fn call(&mut self, ty: Ty, depth: usize) -> Option<String> {
        let found: Vec<_> = self.functions.iter().filter(|function| function.result == ty || ty == Float).collect();
        let function = (!found.is_empty()).then(|| self.random.pick(&found).clone())?;
        let argument = |&(direction, ty): &(&str, Ty)| {
            if direction == "in" { Some(self.expr(ty, depth)) } else { self.part(ty, true) }
        };
        let arguments: Vec<_> = function.parameters.iter().map(argument).collect::<Option<_>>()?;
        let call = format!("{}({})", function.name, arguments.join(", "));
        Some(match function.result {
            result if result == ty => call,
            Floats => call + "[1]",
            Struct => call + ".a",
            _ => format!("float({call})"),
        })
    }

    fn expr(&mut self, ty: Ty, depth: usize) -> String {
        if depth == 0 || ty == Sampler {
            return self.leaf(ty);
        }
        let (depth, is_composite) = (depth - 1, matches!(ty, Floats | Struct));
        match self.random.below(16) {
            0..=3 => self.leaf(ty),
            4 | 5 => self.call(ty, depth).unwrap_or_else(|| self.leaf(ty)),
            6 if !is_composite => {
                format!("({} ? {} : {})", self.condition_at(depth), self.expr(ty, depth), self.expr(ty, depth))
            }
            7 if !is_composite => {
                self.part(ty, true).map_or(self.leaf(ty), |target| format!("({target} = {})", self.expr(ty, depth)))
            }
            _ => self.operation(ty, depth),
        }
    }

    fn condition_at(&mut self, depth: usize) -> String {
        if self.one_in(2) { self.random.pick(&self.tests).into() } else { self.expr(Bool, depth) }
    }

    /// Fills a pattern: `F`, `I`, `B`, `V`, `M` and `T` after `$` are expressions of each type.
    fn operation(&mut self, ty: Ty, depth: usize) -> String {
        let patterns: &[&str] = match ty {
            Float => &[
                "($F + $F)",
                "($F * $F)",
                "($F - $F)",
                "($F / 3.0)",
                "(- $F)",
                "min($F, $F)",
                "step($F, $F)",
                "floor($F)",
                "mix($F, $F, $B)",
                "dot($V, $V)",
                "float($I)",
                "float($B)",
                "dFdx($F)",
                "dFdy($F)",
                "texture($T, $V).x",
                "textureLod($T, $V, $F).y",
                "($I, $F)",
            ],
            Int => &["($I + $I)", "($I * $I)", "($I - 1)", "int($F)", "int($B)", "textureSize($T, $I).x"],
            Bool => &[
                "($B && $B)",
                "($B || $B)",
                "(!$B)",
                "($B ^^ $B)",
                "($B == $B)",
                "($F < $F)",
                "($F >= $F)",
                "($F == $F)",
                "($I == $I)",
                "($I != 1)",
                "($I < $I)",
                "($V == $V)",
                "bool($I)",
                "any(lessThan($V, $V))",
            ],
            Vec2 => &["vec2($F, $F)", "($V + $V)", "($V * $F)", "($M * $V)", "texture($T, $V).xy", "dFdx($V)"],
            _ => return self.construct(ty, |generator, part| generator.expr(part, depth)),
        };
        let mut pieces = self.random.pick(patterns).split('$');
        let start = pieces.next().unwrap().to_string();
        pieces.fold(start, |text, piece| {
            let ty = [Float, Int, Bool, Vec2, Mat2, Sampler]["FIBVMT".find(&piece[..1]).unwrap()];
            text + &self.expr(ty, depth) + &piece[1..]
        })
    }
}
