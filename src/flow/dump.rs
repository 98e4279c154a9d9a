//! An analysis as text, in the words of the source.

use super::predicates::{Atom, Kind, Relation, Term};
use super::{Analysis, Facts, Predicate, Summary};
use crate::source::{Origin, Position, SourceMap, Span};
use crate::ssa::{BlockId, Op, ValueId};
use crate::tree::{ExprId, ExprKind, Id, ScalarType, StmtKind, Tree};
use foldhash::HashMap;
use std::collections::BTreeMap;

/// Excerpts and formulas are cut at about this many bytes.
const MAX_EXCERPT: usize = 60;
const MAX_FORMULA: usize = 400;
const MAX_NESTING: usize = 32;

impl Analysis<'_> {
    /// Each form.
    pub fn dump_ssa(&mut self) -> String {
        let tree = self.tree;
        self.forms().iter().map(|facts| facts.ssa.dump(tree)).collect::<Vec<_>>().join("\n")
    }

    /// A line for each expression that always has one value. A `~` marks a value that devices may round differently.
    pub fn dump_constants(&mut self, source: &SourceMap) -> String {
        let (tree, summary) = (self.tree, Summary::new(self));
        let line = |id: ExprId| {
            let known = summary
                .value(id)?
                .iter()
                .map(|known| format!("{}{}", if known.error > 0.0 { "~" } else { "" }, known.value));
            let value = known.collect::<Vec<_>>().join(", ");
            let is_scalar = tree.components(tree[id].ty) == 1;
            Some((tree[id].span, if is_scalar { value } else { format!("{}({value})", tree.type_name(tree[id].ty)) }))
        };
        listing(source, "is", tree.exprs.ids().filter_map(line).collect())
    }

    /// A line for each statement of the functions that `main` can call, with the conditions under which it runs.
    pub fn dump_predicates(&mut self, source: &SourceMap) -> String {
        let tree = self.tree;
        let mut conditions = vec![Vec::new(); tree.statements.len()];
        for facts in self.forms() {
            let runs: Vec<_> =
                facts.ssa.statements.iter().filter(|(_, block)| facts.predicates.can_run(*block)).copied().collect();
            let mut words = Words::new(tree, source, facts);
            for (statement, block) in runs {
                let known: &mut Vec<String> = &mut conditions[statement.index()];
                if known.iter().map(String::len).sum::<usize>() < MAX_FORMULA {
                    let text = words.when(block);
                    known.extend((!known.contains(&text)).then_some(text));
                }
            }
        }
        let mut lines = Vec::new();
        for id in tree.live_statements() {
            let condition = Some(conditions[id.index()].join(", or ")).filter(|text| !text.is_empty());
            if !matches!(tree[id].kind, StmtKind::Block(_)) {
                lines.push((tree[id].span, condition.unwrap_or_else(|| "never".into())));
            }
        }
        listing(source, "runs", lines)
    }
}

fn listing(source: &SourceMap, verb: &str, lines: Vec<(Span, String)>) -> String {
    let lines = BTreeMap::from_iter(lines);
    let line = |(span, text): (Span, String)| {
        let place = source.locate(span);
        let Position { line, column } = place.start();
        let file = if place.origin == Origin::Own { String::new() } else { format!("{}:", place.file.name) };
        format!("{file}{line}:{column} `{}` {verb} {text}\n", excerpt(source, span))
    };
    lines.into_iter().map(line).collect()
}

fn excerpt(source: &SourceMap, span: Span) -> String {
    let text = source.text(span);
    let start: String = text.chars().take(MAX_EXCERPT).collect();
    start.split_whitespace().collect::<Vec<_>>().join(" ") + if start.len() < text.len() { "…" } else { "" }
}

/// Writes predicates, naming each value by the first expression that has it.
struct Words<'a> {
    tree: &'a Tree,
    source: &'a SourceMap,
    facts: &'a mut Facts,
    names: HashMap<ValueId, (ExprId, usize)>,
    text: String,
    depth: usize,
}

impl<'a> Words<'a> {
    fn new(tree: &'a Tree, source: &'a SourceMap, facts: &'a mut Facts) -> Self {
        let mut names = HashMap::default();
        for at in facts.ssa.evaluations.iter().rev() {
            for (component, &value) in facts.ssa[at.values].iter().enumerate() {
                names.insert(facts.constants.root(value), (at.expr, component));
            }
        }
        Self { tree, source, facts, names, text: String::new(), depth: 0 }
    }

    fn when(&mut self, block: BlockId) -> String {
        match self.facts.predicates.block(block) {
            Predicate::TRUE => "always".into(),
            predicate => {
                self.text = "if ".into();
                self.write(predicate, None);
                std::mem::take(&mut self.text)
            }
        }
    }

    /// `around` is the operator that the predicate is an operand of.
    fn write(&mut self, predicate: Predicate, around: Option<&str>) {
        let is_negated = predicate.is_negated();
        match self.facts.predicates.algebra.kind(predicate) {
            Kind::True => self.text += if is_negated { "false" } else { "true" },
            Kind::Symbol(atom, _) => self.text += &self.atom(atom, is_negated),
            Kind::Recurrence(header) => {
                let back = self.facts.ssa[self.facts.ssa[header].incoming][1];
                let step = self.facts.predicates.arrival(&self.facts.ssa, back);
                self.text += if is_negated { "!{on each earlier trip, " } else { "{on each earlier trip, " };
                self.write_unless_long(step, None);
                self.text += "}";
            }
            Kind::And(parts) => {
                let operator = if is_negated { " || " } else { " && " };
                let needs_brackets = around.is_some_and(|around| around != operator);
                self.text += if needs_brackets { "(" } else { "" };
                self.write_parts(parts.ids().collect(), is_negated, operator);
                self.text += if needs_brackets { ")" } else { "" };
            }
        }
    }

    /// Plain tests come first, since a long formula is cut.
    fn write_parts(&mut self, mut parts: Vec<Id<Predicate>>, is_negated: bool, operator: &str) {
        let algebra = &self.facts.predicates.algebra;
        parts.sort_by_key(|&part| match algebra.kind(algebra.formulas.parts[part]) {
            Kind::True | Kind::Symbol(..) => 0,
            Kind::Recurrence(_) | Kind::And(_) => 1,
        });
        for (index, part) in parts.into_iter().enumerate() {
            self.text += if index > 0 { operator } else { "" };
            let part = self.facts.predicates.algebra.formulas.parts[part].negated_if(is_negated);
            if !self.write_unless_long(part, Some(operator)) {
                break;
            }
        }
    }

    fn write_unless_long(&mut self, predicate: Predicate, around: Option<&str>) -> bool {
        let fits = self.text.len() < MAX_FORMULA && self.depth < MAX_NESTING;
        self.depth += 1;
        if fits {
            self.write(predicate, around)
        } else {
            self.text += "…"
        }
        self.depth -= 1;
        fits
    }

    fn atom(&self, atom: Atom, is_negated: bool) -> String {
        let (value, relation, term) = match atom {
            Atom::Flag(value) => return format!("{}{}", if is_negated { "!" } else { "" }, self.name(value)),
            Atom::Compare(value, relation, term, _) => (value, relation, term),
        };
        let ty = self.facts.ssa[value].ty;
        let right = match term {
            Term::Value(other) => self.name(other),
            Term::Constant(..) => term.known().map_or(String::new(), |known| known.value.to_string()),
        };
        // With a float that is not a number, `!(a < b)` is not `a >= b`.
        match (is_negated, ty == ScalarType::Float && relation != Relation::EQUAL) {
            (true, true) => format!("!({} {} {right})", self.name(value), relation.symbol()),
            (true, false) => format!("{} {} {right}", self.name(value), relation.complement().symbol()),
            (false, _) => format!("{} {} {right}", self.name(value), relation.symbol()),
        }
    }

    fn name(&self, value: ValueId) -> String {
        let Some(&(expr, component)) = self.names.get(&value) else {
            return if self.facts.ssa[value].op == Op::Unspecified {
                "unspecified".into()
            } else {
                format!("%{value:?}")
            };
        };
        let (text, expr) = (excerpt(self.source, self.tree[expr].span), &self.tree[expr]);
        let is_loose = matches!(
            expr.kind,
            ExprKind::Binary(..)
                | ExprKind::Logical(..)
                | ExprKind::Assign(..)
                | ExprKind::Conditional(..)
                | ExprKind::Comma(..)
        );
        let text = if is_loose { format!("({text})") } else { text };
        match expr.ty.shape() {
            Some(shape) if shape.is_scalar() => text,
            Some(shape) if shape.is_vector() => format!("{text}.{}", ["x", "y", "z", "w"][component]),
            _ => format!("{text}#{component}"),
        }
    }
}
