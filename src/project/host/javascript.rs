//! Shaders in JavaScript and TypeScript: templates that are tagged or commented `glsl`, or that are the `vertexShader`
//! or `fragmentShader` of an object.

use super::Unit;
use super::template::{Binding, Evaluator, STEP_COST, is_glsl_tag, last_name};
use super::unmarked::{Unmarked, is_code};
use crate::project::{Define, names};
use crate::{Excerpt, File, Limits, Source, Stage};
use oxc_allocator::Allocator;
use oxc_ast::AstKind;
use oxc_ast::ast::{self, Expression, ObjectExpression, ObjectPropertyKind, TemplateLiteral};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType, Span};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

/// The parser recurses on `!!!…` and `else if` as well as on brackets, so it gets a stack that fits the script.
/// Only the pages that it touches cost anything.
#[cfg(not(target_family = "wasm"))]
pub fn units(file: &Arc<File>, range: Range<usize>, extension: &str, limits: &Limits) -> Vec<Unit> {
    let stack = range.len().saturating_mul(4096).clamp(16 << 20, 512 << 20);
    std::thread::scope(|scope| {
        match std::thread::Builder::new()
            .stack_size(stack)
            .spawn_scoped(scope, || parse(file, range, extension, limits))
        {
            Ok(parser) => parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(cause) => vec![Unit::blocked(file, 0..0, format!("the parser cannot be started: {cause}"))],
        }
    })
}

#[cfg(target_family = "wasm")]
pub use parse as units;

pub fn parse(file: &Arc<File>, range: Range<usize>, extension: &str, limits: &Limits) -> Vec<Unit> {
    let (text, offset, allocator) = (&file.text()[range.clone()], range.start, Allocator::default());
    let blocked = |at: usize, reason: String| vec![Unit::blocked(file, offset + at..offset + at, reason)];
    let too_deep =
        |at| blocked(at, format!("the script is nested too deeply (limit `script_depth`: {})", limits.script_depth));
    if let Some(at) = past_depth(text, limits.script_depth) {
        return too_deep(at);
    }
    let language = SourceType::from_extension(extension).unwrap_or_default();
    let language = language.with_unambiguous(true).with_jsx(language.is_jsx() || !language.is_typescript());
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, language).with_options(options).parse();
    if let Some(error) = parsed.errors.last().filter(|_| parsed.panicked) {
        let at = error.labels.iter().flatten().next().map_or(0, |label| label.offset());
        return blocked(at.min(text.len()), format!("the script does not parse: {}", error.message));
    }
    let is_mark = |comment: &&ast::Comment| {
        comment.content_span().source_text(text).trim_matches('*').trim().eq_ignore_ascii_case("glsl")
    };
    let is_gap = |character: char| character.is_whitespace() || character == '(';
    let after = |it: &ast::Comment| (text.len() - text[it.span.end as usize..].trim_start_matches(is_gap).len()) as u32;
    let marked = parsed.program.comments.iter().filter(is_mark).map(after).collect();
    let mut script = Script { marked, max_depth: limits.script_depth, ..Script::default() };
    script.visit_program(&parsed.program);
    let mut unmarked = std::mem::take(&mut script.unmarked);
    let source = Source::from(file.clone());
    let budget = limits.included_bytes as usize;
    let evaluator = Evaluator { bindings: &script.bindings, file: &source, offset, budget, spliced: HashSet::new() };
    let mut units = script.units(evaluator, &mut unmarked);
    units.extend(script.too_deep.into_iter().flat_map(|at| too_deep(at as usize)));
    units
}

/// This counts brackets in strings too, which only makes it wary.
fn past_depth(text: &str, limit: u32) -> Option<usize> {
    let mut depth = 0_u32;
    text.bytes().position(|byte| {
        depth = depth.saturating_add_signed(i32::from(b"([{".contains(&byte)) - i32::from(b")]}".contains(&byte)));
        depth > limit
    })
}

#[derive(Default)]
struct Script<'a> {
    /// Where something starts that a `glsl` comment comes before.
    marked: HashSet<u32>,
    ancestors: Vec<AstKind<'a>>,
    bindings: HashMap<&'a str, Binding<'a>>,
    /// By their start.
    strings: BTreeMap<u32, Marked<'a>>,
    unmarked: Unmarked<'a>,
    materials: Vec<Material<'a>>,
    max_depth: u32,
    too_deep: Option<u32>,
    expressions: Vec<&'a Expression<'a>>,
}

/// A marked template, with whatever is added to it.
#[derive(Clone, Copy)]
struct Marked<'a> {
    value: &'a Expression<'a>,
    /// That of the variable or the property that gets it.
    name: Option<&'a str>,
    is_trimmed: bool,
    /// A method or an operator that changes it, or that it is a patch for.
    method: Option<&'a str>,
}

/// An object with a `vertexShader` or a `fragmentShader`.
struct Material<'a> {
    object: &'a ObjectExpression<'a>,
    class: Option<&'a str>,
}

const TRIMS: [&str; 2] = ["trim", "trimStart"];
const STAGE_KEYS: [(&str, Stage); 2] = [("vertexShader", Stage::Vertex), ("fragmentShader", Stage::Fragment)];

impl<'a> Visit<'a> for Script<'a> {
    fn enter_node(&mut self, node: AstKind<'a>) {
        match node {
            AstKind::BindingIdentifier(name) => {
                let binding = self.binding(name.span);
                self.bindings
                    .entry(name.name.as_str())
                    .and_modify(|known| *known = Binding::Unknown)
                    .or_insert(binding);
            }
            AstKind::IdentifierReference(name) => {
                _ = self.unmarked.references.insert(name.span.start, name.name.as_str())
            }
            AstKind::StringLiteral(text) if names::mentions_main(&text.value) => self.code(text.span, &text.value),
            AstKind::TemplateLiteral(template) => self.template(template),
            AstKind::ObjectExpression(object) if STAGE_KEYS.iter().any(|(key, _)| property(object, key).is_some()) => {
                let class =
                    self.ancestors.iter().rev().take(2).find_map(|node| last_name(&node.as_new_expression()?.callee));
                self.materials.push(Material { object, class });
            }
            _ => {}
        }
        self.ancestors.push(node);
    }

    fn leave_node(&mut self, _: AstKind<'a>) {
        self.ancestors.pop();
    }

    /// `a + b + …` is deep without any bracket.
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.expressions.len() >= self.max_depth as usize {
            self.too_deep.get_or_insert(expression.span().start);
            return;
        }
        let expression = self.alloc(expression);
        self.expressions.push(expression);
        walk::walk_expression(self, expression);
        self.expressions.pop();
    }
}

impl<'a> Script<'a> {
    fn binding(&self, name: Span) -> Binding<'a> {
        match self.ancestors[..] {
            [.., AstKind::VariableDeclarator(declarator)]
                if declarator.kind.is_const()
                    && declarator.id.get_binding_identifier().is_some_and(|it| it.span == name) =>
            {
                declarator.init.as_ref().map_or(Binding::Unknown, Binding::Constant)
            }
            [.., AstKind::ImportDeclaration(import), AstKind::ImportDefaultSpecifier(_)] => {
                let path = import.source.value.as_str().trim_end_matches("?raw");
                let is_shader = names::is_glsl(Path::new(path.trim_end_matches(".js"))) && path.starts_with('.');
                if is_shader { Binding::ShaderFile(path) } else { Binding::Unknown }
            }
            _ => Binding::Unknown,
        }
    }

    fn template(&mut self, template: &'a TemplateLiteral<'a>) {
        let mut outwards = self.expressions.iter().rev().copied().peekable();
        let Some(mut value) = outwards.next() else { return };
        let is_tagged = matches!(value, Expression::TaggedTemplateExpression(tagged) if is_glsl_tag(&tagged.tag));
        let is_passed = matches!(outwards.peek(), Some(Expression::CallExpression(call)) if is_glsl_tag(&call.callee));
        let is_commented = [value.span(), template.span].iter().any(|span| self.marked.contains(&span.start));
        if !is_tagged && !is_passed && !is_commented {
            let text =
                Vec::from_iter(template.quasis.iter().map(|it| it.value.cooked.unwrap_or(it.value.raw).as_str()));
            let text = text.join(" ");
            if is_code(&text) {
                self.code(template.span, &text);
            }
            return;
        }
        // One template inside another is checked, or skipped, as a part of it.
        let is_marked_template = |outer: &Expression| {
            matches!(outer, Expression::TemplateLiteral(_) | Expression::TaggedTemplateExpression(_))
                && self
                    .strings
                    .range(..=outer.span().start)
                    .next_back()
                    .is_some_and(|(_, known)| known.value.span().contains_inclusive(outer.span()))
        };
        if outwards.clone().any(is_marked_template) {
            return;
        }
        let is_sum = |outer: &&Expression| matches!(outer, Expression::BinaryExpression(sum) if sum.operator == ast::BinaryOperator::Addition);
        while let Some(outer) = outwards.next_if(is_sum) {
            value = outer;
        }
        let method = outwards.next().and_then(|outer| match outer {
            Expression::CallExpression(call) => last_name(&call.callee).filter(|name| name.starts_with("replace")),
            Expression::AssignmentExpression(assignment) => Some(assignment.operator.as_str()).filter(|&it| it == "+="),
            _ => outer.as_member_expression()?.static_property_name(),
        });
        let is_trimmed = method.is_some_and(|method| TRIMS.contains(&method));
        let marked = Marked { value, name: self.holder(), is_trimmed, method: method.filter(|_| !is_trimmed) };
        self.strings.insert(value.span().start, marked);
    }

    fn code(&mut self, literal: Span, text: &str) {
        let user =
            self.expressions.iter().rev().skip(1).find(|outer| !matches!(outer, Expression::BinaryExpression(_)));
        let callee = if let Some(Expression::CallExpression(call)) = user { last_name(&call.callee) } else { None };
        self.unmarked.add(literal.start, text, self.holder(), callee);
    }

    /// The variable or the property that the current expression goes into.
    fn holder(&self) -> Option<&'a str> {
        let name = self.ancestors.iter().rev().find_map(|node| match node {
            AstKind::VariableDeclarator(declarator) => {
                Some(declarator.id.get_identifier_name().map(|name| name.as_str()))
            }
            AstKind::ObjectProperty(property) => Some(property.key.static_name().and_then(borrowed)),
            AstKind::PropertyDefinition(property) => Some(property.key.static_name().and_then(borrowed)),
            AstKind::AssignmentExpression(assignment) => Some(assignment.left.get_identifier_name()),
            AstKind::FunctionBody(_) => Some(None),
            _ => None,
        });
        name.flatten()
    }

    fn units(&self, mut evaluator: Evaluator<'a, '_>, unmarked: &mut Unmarked<'a>) -> Vec<Unit> {
        let (mut units, mut alone) = (Vec::new(), self.strings.clone());
        for material in &self.materials {
            for (key, stage) in STAGE_KEYS {
                let Some(value) = property(material.object, key).map(|value| evaluator.follow(value)) else { continue };
                let marked = self.strings.get(&value.span().start).copied();
                let Some(marked) = marked.or_else(|| plain_shader(value, &evaluator, unmarked)) else { continue };
                alone.remove(&value.span().start);
                let mut unit = unit(marked, &mut evaluator, unmarked);
                (unit.stage, unit.class) = (Some(stage), material.class.map(String::from));
                (unit.program, unit.may_get_defines) =
                    (Some(evaluator.range(material.object.span).end), material.class.is_none());
                add_defines(&mut unit, material.object, &mut evaluator);
                units.push(unit);
            }
        }
        let alone: Vec<_> =
            alone.into_values().map(|marked| (marked.value, unit(marked, &mut evaluator, unmarked))).collect();
        // A part of another template is checked there, where it has what it needs.
        let is_part = |value: &Expression, unit: &Unit| {
            let start =
                if let Expression::TaggedTemplateExpression(it) = value { it.quasi.span } else { value.span() }.start;
            evaluator.spliced.contains(&start) && !names::mentions_main(unit.source.text())
        };
        units.extend(alone.into_iter().filter(|(value, unit)| !is_part(value, unit)).map(|(_, unit)| unit));
        for start in unmarked.left_over().filter(|start| !evaluator.spliced.contains(start)) {
            let reason = "this text declares `main`, but only running the program would show what becomes of it";
            units.push(Unit::blocked(evaluator.file.file(), evaluator.range(Span::sized(start, 1)), reason));
        }
        units.sort_by_key(|unit| unit.range.start);
        units
    }
}

/// The shader of a material, if it is made of text that is not checked on its own.
fn plain_shader<'a>(
    value: &'a Expression<'a>,
    evaluator: &Evaluator<'a, '_>,
    unmarked: &Unmarked,
) -> Option<Marked<'a>> {
    let (value, is_trimmed) = trimmed(value).map_or((value, false), |inner| (evaluator.follow(inner), true));
    let has_code = matches!(value, Expression::TemplateLiteral(_)) || unmarked.is_in(value.span());
    has_code.then_some(Marked { value, name: None, is_trimmed, method: None })
}

/// The `text` of `text.trim()`.
fn trimmed<'a>(expression: &'a Expression<'a>) -> Option<&'a Expression<'a>> {
    let Expression::CallExpression(call) = expression else { return None };
    let method = call.callee.as_member_expression()?;
    TRIMS.contains(&method.static_property_name()?).then(|| method.object())
}

fn unit<'a>(marked: Marked<'a>, evaluator: &mut Evaluator<'a, '_>, unmarked: &mut Unmarked<'a>) -> Unit {
    let unit = evaluate(marked, evaluator);
    unmarked.cover(marked.value.span(), unit.obstacle.is_some());
    unit
}

fn evaluate<'a>(marked: Marked<'a>, evaluator: &mut Evaluator<'a, '_>) -> Unit {
    let (file, range) = (evaluator.file.file(), evaluator.range(marked.value.span()));
    let start = range.start;
    if let Some(method) = marked.method {
        return Unit::blocked(file, start..start, format!("the shader is put together by `{method}`"));
    }
    let (mut excerpt, spliced) = (Excerpt::at(start), std::mem::take(&mut evaluator.spliced));
    let outcome = evaluator.text(marked.value, &mut excerpt, 0);
    let parts = std::mem::replace(&mut evaluator.spliced, spliced);
    if let Err(unknown) = outcome {
        let reason = match evaluator.budget < unknown.size() as usize + STEP_COST {
            true => "the templates of this script are too long together (limit `included_bytes`)",
            false => "this value is not known until the program runs",
        };
        return Unit { range, ..Unit::blocked(file, evaluator.range(unknown), reason) };
    }
    // The operands of a sum are no parts of something else.
    evaluator.spliced.extend(parts.into_iter().filter(|&part| part != marked.value.span().start));
    let mut source = excerpt.finish(file);
    if marked.is_trimmed {
        let (mut trimmed, text) = (Excerpt::at(start), source.text());
        trimmed.copy(&source, text.len() - text.trim_start().len()..text.len());
        source = trimmed.finish(file);
    }
    Unit { hint: marked.name.and_then(names::hint_in), may_get_defines: true, ..Unit::embedded(source, range) }
}

fn add_defines<'a>(unit: &mut Unit, material: &'a ObjectExpression<'a>, evaluator: &mut Evaluator<'a, '_>) {
    let Some(defines) = property(material, "defines") else {
        unit.has_unknown_defines = material.properties.iter().any(ObjectPropertyKind::is_spread);
        return;
    };
    let Expression::ObjectExpression(defines) = evaluator.follow(defines) else {
        unit.has_unknown_defines = true;
        return;
    };
    for entry in &defines.properties {
        let known = named(entry).and_then(|(name, value)| {
            let mut text = Excerpt::at(0);
            evaluator.text(value, &mut text, 0).ok()?;
            let is_off = matches!(evaluator.follow(value), Expression::BooleanLiteral(literal) if !literal.value);
            Some((name.into(), Define((!is_off).then(|| text.text().into()))))
        });
        unit.has_unknown_defines |= known.is_none();
        unit.defines.extend(known);
    }
}

fn property<'a>(object: &'a ObjectExpression<'a>, key: &str) -> Option<&'a Expression<'a>> {
    object.properties.iter().filter_map(named).rfind(|&(name, _)| name == key).map(|(_, value)| value)
}

fn named<'a>(entry: &'a ObjectPropertyKind<'a>) -> Option<(&'a str, &'a Expression<'a>)> {
    let ObjectPropertyKind::ObjectProperty(property) = entry else { return None };
    Some((property.key.static_name().and_then(borrowed)?, &property.value))
}

/// Only a key that is a number has no text of its own.
fn borrowed(name: std::borrow::Cow<'_, str>) -> Option<&str> {
    if let std::borrow::Cow::Borrowed(name) = name { Some(name) } else { None }
}
