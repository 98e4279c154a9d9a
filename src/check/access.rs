//! Fields, swizzles and indices, and what may be written to.

use super::Checker;
use super::block::PER_VERTEX;
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::options::{Spec, Stage};
use crate::preprocess::Token;
use crate::source::Span;
use crate::syntax::Call;
use crate::tree::{
    BuiltinVariable, Direction, Expr, ExprId, ExprKind, Scalar, Shape, Storage, StructId, Swizzle, Type, Variable,
};

impl Checker<'_> {
    #[inline]
    pub(super) fn field(&mut self, name: Token) -> ExprId {
        let base = self.pop();
        self.record_selection(self.tree[base].ty, name);
        match self.tree[base].ty {
            Type::Basic(shape) if shape.is_vector() => self.swizzle(base, shape, name),
            Type::Struct(id) => self.struct_field(base, id, name),
            Type::Error => base,
            ty => {
                let message = format!("`{}` has no field `{}`", self.tree.type_name(ty), self.text(name.name()));
                let help = match ty.shape() {
                    Some(shape) if shape.is_scalar() => {
                        Some("a scalar cannot be swizzled: use a constructor, such as `vec3(x)`")
                    }
                    _ => self.tree.indexed(ty).map(|_| "index it first"),
                };
                self.error(Rule::InvalidField, name.span, message).help_if(help);
                self.invalid(name.span)
            }
        }
    }

    fn struct_field(&mut self, base: ExprId, id: StructId, name: Token) -> ExprId {
        let Some(index) = self.tree[id].find(name.name()) else {
            if !self.syntax.skipped_names.contains(&name.name()) && !self.report.is_full() {
                let (text, owner) = (self.text(name.name()), self.tree.type_name(Type::Struct(id)));
                let help = did_you_mean(text, self.tree[id].fields.iter().map(|field| self.text(field.name)));
                self.error(Rule::InvalidField, name.span, format!("`{owner}` has no field `{text}`")).help_if(help);
            }
            return self.invalid(name.span);
        };
        if self.tree[id].has_sampler && matches!(self.tree[self.reduced(base)].kind, ExprKind::Comma(..)) {
            return self.reject(
                Rule::InvalidOperands,
                self.tree[base].span,
                "`,` cannot give a struct that holds a sampler",
            );
        }
        if let Some(extension) = name.name().builtin_variable().and_then(|field| field.row().availability.extension)
            && self.tree[id].name.is_some_and(|block| self.text(block) == PER_VERTEX)
        {
            let feature = self.text(name.name()).to_owned();
            self.require_extension(extension, &feature, name.span);
        }
        let field = self.tree[id].fields[index as usize];
        let expr = self.derive(ExprKind::Field(base, index), field.ty, name.span);
        self.add_part(Expr { precision: field.precision, ..expr }, base, Some(field.offset))
    }

    /// Adds a part of `base`, as a constant if `base` is one and the part's offset is known.
    fn add_part(&mut self, part: Expr, base: ExprId, offset: Option<u64>) -> ExprId {
        match (self.tree.value_list(base), offset) {
            (Some(whole), Some(offset)) if part.ty != Type::Error => {
                let value = whole.slice(offset as usize, self.tree.components(part.ty) as usize);
                self.constant(value, part.ty, part.precision, part.span)
            }
            _ => self.tree.exprs.push(part),
        }
    }

    fn swizzle(&mut self, mut base: ExprId, shape: Shape, name: Token) -> ExprId {
        let letters = self.text(name.name()).as_bytes();
        let (mut sets, mut highest) = (0_u8, 0);
        let mut swizzle = Swizzle::new(letters.iter().map(|&letter| {
            let (set, index) = component(letter);
            (sets, highest) = (sets | set, highest.max(index));
            index
        }));
        if letters.len() > 4 || !matches!(sets, 1 | 2 | 4) || highest >= shape.rows {
            let reason = match sets {
                8.. => "its components are `xyzw`, `rgba` or `stpq`".into(),
                _ if letters.len() > 4 => "a swizzle selects at most four components".into(),
                1 | 2 | 4 => format!("it has only {} components", shape.rows),
                _ => "a swizzle cannot mix `xyzw`, `rgba` and `stpq`".into(),
            };
            return self.reject(
                Rule::InvalidField,
                name.span,
                format!("`{shape}` has no `.{}`: {reason}", self.text(name.name())),
            );
        }
        let (ty, span) = (Type::vector(shape.scalar, letters.len() as u8), name.span.to(self.tree[base].span));
        if let Some(whole) = self.tree.value_list(base) {
            let value =
                [0, 1, 2, 3].map(|at| swizzle.indices().get(at).map(|&index| self.tree[whole][usize::from(index)]));
            let value = self.tree.constants.extend(value.into_iter().flatten());
            return self.constant(value, ty, self.tree[base].precision, span);
        }
        // One that repeats a component stays, because it cannot be written through.
        if let ExprKind::Swizzle(inner, first) = self.tree[base].kind
            && !first.repeats()
        {
            (base, swizzle) =
                (inner, Swizzle::new(swizzle.indices().iter().map(|&index| first.indices()[usize::from(index)])));
        }
        let expr = self.derive(ExprKind::Swizzle(base, swizzle), ty, span);
        self.tree.exprs.push(expr)
    }

    pub(super) fn method(&mut self, Call { callee: name, arguments, close, .. }: Call) -> ExprId {
        self.operands.truncate(self.operands.len() - arguments as usize);
        let base = self.pop();
        let ty = self.tree[base].ty;
        if ty == Type::Error || !self.require_es300(name.span, "a method call") {
            return self.invalid(close);
        }
        if self.text(name.name()) != "length" || !ty.is_array() {
            let message = format!("`{}` has no method `{}`", self.tree.type_name(ty), self.text(name.name()));
            self.error(Rule::InvalidField, name.span, message)
                .help("the only method is `length()`, and only arrays have it");
            return self.invalid(close);
        }
        if arguments > 0 {
            return self.reject(Rule::InvalidField, name.span.to(close), "`length` takes no arguments");
        }
        let expr = Expr { is_const: true, precision: None, ..self.derive(ExprKind::Length(base), Type::INT, close) };
        if self.note_length_of(base) || expr.has_effects {
            return self.tree.exprs.push(expr);
        }
        let length = self.tree.constants.extend([Scalar::Int(self.tree.length(ty) as i32)]);
        self.constant(length, Type::INT, None, expr.span)
    }

    pub(super) fn index(&mut self, base: ExprId, index: ExprId, close: Span) -> ExprId {
        let (ty, span) = (self.tree[base].ty, self.tree[index].span);
        if !(self.tree[index].ty.is_integer() || self.expect_type(index, Type::INT)) || ty == Type::Error {
            return self.invalid(close);
        }
        let Some((element, length)) = self.tree.indexed(ty) else {
            let message = format!("`{}` cannot be indexed", self.tree.type_name(ty));
            return self.reject(Rule::InvalidIndex, self.tree[base].span, message);
        };
        let known = self.tree.value(index).map(|value| value[0].number() as i64);
        let last = self.tree.value(self.after_commas(index)).map(|value| value[0].bits() as i32);
        if known.is_some_and(|at| at >= length.into()) || last.is_some_and(i32::is_negative) {
            let at = known.or(last.map(i64::from)).unwrap_or_default();
            return self.reject(
                Rule::InvalidIndex,
                span,
                format!("index {at} is out of range for `{}`", self.tree.type_name(ty)),
            );
        }
        if let (ExprKind::Swizzle(..), Some(at)) = (self.tree[base].kind, known) {
            return self.swizzled_component(base, at as u8, element, self.tree[base].span.to(close));
        }
        self.note_index_of(self.after_commas(base), known, span);
        if known.is_none() {
            self.check_dynamic_index(self.after_commas(base), index);
        }
        let expr =
            Expr { precision: self.tree[base].precision, ..self.derive(ExprKind::Index(base, index), element, close) };
        self.add_part(expr, base, known.map(|at| (at as u64).saturating_mul(self.tree.components(element))))
    }

    /// `v.yy[0]` is `v.y`, which Chromium lets a shader assign to.
    fn swizzled_component(&mut self, mut vector: ExprId, mut at: u8, ty: Type, span: Span) -> ExprId {
        while let ExprKind::Swizzle(inner, swizzle) = self.tree[vector].kind {
            (vector, at) = (inner, swizzle.indices()[usize::from(at)]);
        }
        let expr = self.derive(ExprKind::Swizzle(vector, Swizzle::new([at])), ty, span);
        self.tree.exprs.push(expr)
    }

    pub(super) fn after_commas(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Comma(_, right) = self.tree[id].kind {
            id = right;
        }
        id
    }

    /// The variable that an expression names, if it is nothing but a name.
    pub(super) fn named_variable(&self, id: ExprId) -> Option<&Variable> {
        if let ExprKind::Variable(variable) = self.tree[id].kind { Some(&self.tree[variable]) } else { None }
    }

    /// GLSL ES 3.00 section 12.30.
    fn check_dynamic_index(&mut self, base: ExprId, index: ExprId) {
        let variable = self.named_variable(base);
        let (storage, builtin) =
            (variable.map(|variable| variable.storage), variable.and_then(|variable| variable.builtin));
        let is_frag_data = matches!(builtin, Some(BuiltinVariable::FragData | BuiltinVariable::SecondaryFragData));
        let is_output = self.dialect.stage == Stage::Fragment && storage == Some(Storage::Output) && builtin.is_none();
        let what = match self.tree.element(self.tree[base].ty) {
            Type::Struct(id) if self.tree[id].is_block => "an index into an array of blocks",
            Type::Sampler(_) if !self.is_es100() => "an index into an array of samplers",
            _ if is_output || (is_frag_data && self.dialect.spec == Spec::WebGl2) => "an index into a fragment output",
            _ if self.is_es100()
                && (self.dialect.stage, storage, builtin) != (Stage::Vertex, Some(Storage::Uniform), None) =>
            {
                return self.check_restricted_index(self.reduced(index));
            }
            _ => return,
        };
        self.not_constant(index, what);
    }

    pub(super) fn check_writable(&mut self, target: ExprId) {
        let (mut part, span) = (target, self.tree[target].span);
        let id = loop {
            let problem = match self.tree[part].kind {
                _ if self.is_invalid(part) => return,
                // Only a compiler that drops the other operands accepts this, so they never run.
                ExprKind::Comma(..) | ExprKind::Index(..) if self.reduced(part) != part => {
                    self.tree[part] = Expr { span: self.tree[part].span, ..self.tree[self.reduced(part)] };
                    continue;
                }
                ExprKind::Variable(id) => break id,
                ExprKind::Swizzle(_, swizzle) if swizzle.repeats() => {
                    "cannot assign to a swizzle that repeats a component"
                }
                ExprKind::Swizzle(base, _) | ExprKind::Field(base, _) | ExprKind::Index(base, _) => {
                    part = base;
                    continue;
                }
                ExprKind::Constant(_) => "cannot assign to a constant",
                _ => "cannot assign to this: it is a value, not a variable",
            };
            self.error(Rule::NotAssignable, span, problem);
            return;
        };
        self.tree[id].is_written = true;
        let variable = &self.tree[id];
        let reason = match variable.storage {
            Storage::Const | Storage::Parameter(Direction::ConstIn) => "it is `const`",
            Storage::Uniform | Storage::BlockMember => "it is a uniform",
            Storage::Input => "it is an input of this shader",
            _ if self.tree.has_sampler(variable.ty) => "it holds a sampler",
            _ => return self.check_not_loop_index(id, span),
        };
        let (declared, message) =
            (variable.span, format!("cannot assign to `{}`: {reason}", self.tree.variable_name(id)));
        let is_builtin = variable.builtin.is_some();
        let diagnostic = self.error(Rule::NotAssignable, span, message);
        if !is_builtin {
            diagnostic.label(declared, "declared here");
        }
    }
}

/// A bit for the set that a swizzle's letter is from, with 8 for none, and its index in the set.
#[inline]
fn component(letter: u8) -> (u8, u8) {
    match letter {
        b'x' => (1, 0),
        b'y' => (1, 1),
        b'z' => (1, 2),
        b'w' => (1, 3),
        b'r' => (2, 0),
        b'g' => (2, 1),
        b'b' => (2, 2),
        b'a' => (2, 3),
        b's' => (4, 0),
        b't' => (4, 1),
        b'p' => (4, 2),
        b'q' => (4, 3),
        _ => (8, 0),
    }
}
