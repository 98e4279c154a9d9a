//! Constants, each written so that it reads back with the same bits.

use super::expression::UNARY;
use super::symbols::Spelling;
use super::{Emitter, push_number};
use crate::options::Version;
use crate::tree::{ExprId, ExprKind, List, Precision, Scalar, Shape, Type};
use std::collections::HashMap;
use std::fmt::Write;

/// A larger constant is declared once, so that many uses of it do not multiply the size of the output.
const LARGEST_INLINE: usize = 16;

type Key = (List<Scalar>, Type, Option<Precision>);

/// The constants that are declared at the top of the output.
#[derive(Default)]
pub struct Pool {
    names: HashMap<Key, Spelling>,
    in_order: Vec<(Key, Spelling)>,
}

impl Emitter<'_> {
    /// Writes a constant where an operand must bind at least as tightly as `tightness`.
    #[inline]
    pub(super) fn constant(&mut self, id: ExprId, value: List<Scalar>, tightness: u8) {
        let tree = self.tree;
        match (tree[id].ty, &tree[value]) {
            (Type::Basic(_), &[scalar]) if tightness <= UNARY => self.scalar(scalar),
            (Type::Basic(shape), components) => self.constructed(shape, components),
            (_, components) if components.len() > LARGEST_INLINE => self.pooled(id, value),
            (ty, components) => self.value(ty, components),
        }
    }

    /// Writes a constant as the name of a `const` variable, which has its precision where a literal has none.
    pub(super) fn pooled(&mut self, id: ExprId, value: List<Scalar>) {
        let expr = &self.tree[id];
        let key = (value, expr.ty, expr.precision);
        let spelling = *self.constants.names.entry(key).or_insert_with(|| {
            let name = if let ExprKind::Variable(variable) = expr.kind { self.tree[variable].name } else { None };
            let spelling = self.symbols.global(name);
            self.constants.in_order.push((key, spelling));
            spelling
        });
        self.name(spelling);
    }

    pub(super) fn pooled_constants(&mut self) {
        for ((value, ty, precision), name) in std::mem::take(&mut self.constants.in_order) {
            self.put("const ");
            self.declarator(ty, precision, name);
            self.put(" = ");
            self.value(ty, &self.tree[value]);
            self.put(";\n");
        }
    }

    pub(super) fn value(&mut self, ty: Type, mut components: &[Scalar]) {
        let tree = self.tree;
        match (ty, components) {
            (Type::Basic(_), &[scalar]) => return self.scalar(scalar),
            (Type::Basic(shape), _) => return self.constructed(shape, components),
            _ => self.whole_type(ty, None),
        }
        let elements = std::iter::repeat_n(tree.element(ty), if ty.is_array() { tree.length(ty) as usize } else { 0 });
        self.out.push('(');
        self.separated(elements.chain(tree.fields(ty).iter().map(|field| field.ty)), |emitter, member| {
            let (own, rest) = components.split_at(tree.components(member) as usize);
            emitter.value(member, own);
            components = rest;
        });
        self.out.push(')');
    }

    fn constructed(&mut self, shape: Shape, components: &[Scalar]) {
        // One argument fills a vector, or the diagonal of a matrix.
        let (first, rows) = (components[0].bits(), usize::from(shape.rows));
        let implied = |at: usize| if shape.is_matrix() && at / rows != at % rows { 0 } else { first };
        let is_implied = components.iter().enumerate().all(|(at, component)| component.bits() == implied(at));
        self.shape(shape);
        self.out.push('(');
        self.separated(if is_implied { &components[..1] } else { components }, |emitter, &own| emitter.scalar(own));
        self.out.push(')');
    }

    pub(super) fn scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::Float(value) if value.is_normal() || value == 0.0 => push_float(&mut self.out, value),
            Scalar::Float(value) => self.special_float(value),
            // Its magnitude is no `int`.
            Scalar::Int(i32::MIN) => self.put("(-2147483647 - 1)"),
            Scalar::Int(value) => {
                if value < 0 {
                    self.out.push('-');
                }
                push_number(&mut self.out, value.unsigned_abs());
            }
            Scalar::Uint(value) => {
                push_number(&mut self.out, value);
                self.out.push('u');
            }
            Scalar::Bool(value) => self.put(if value { "true" } else { "false" }),
        }
    }

    /// No literal is infinite or NaN, and a compiler may read a subnormal one as zero.
    #[cold]
    fn special_float(&mut self, value: f32) {
        if self.target.desktop_version().map_or(self.tree.version == Version::Es300, |version| version >= 330) {
            _ = write!(self.out, "uintBitsToFloat({:#x}u)", value.to_bits());
        } else if value.is_finite() {
            push_float(&mut self.out, value);
        } else {
            let numerator = if value.is_nan() { 0.0 } else { value.signum() };
            _ = write!(self.out, "({numerator:?} / 0.0)");
        }
    }
}

fn push_float(out: &mut String, value: f32) {
    if value.is_sign_negative() {
        out.push('-');
    }
    let value = value.abs();
    // Most have a few decimals. Both terms of this quotient are exact, so it rounds as reading the decimal does.
    for scale in [10, 100, 1000, 10_000, 100_000] {
        let digits = (value * scale as f32 + 0.5) as u32;
        if digits < 1 << 23 && digits as f32 / scale as f32 == value {
            push_number(out, digits / scale);
            let point = out.len();
            push_number(out, scale + digits % scale);
            out.replace_range(point..=point, ".");
            return;
        }
    }
    // Drivers may read a literal as a double first. Rounding twice spoils the shortest form of only this value.
    _ = if value == 7.038531e-26 { write!(out, "{value:.8e}") } else { write!(out, "{value:?}") };
}
