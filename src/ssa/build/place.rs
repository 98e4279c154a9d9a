//! Parts of variables, such as `a[i].b.xy`: finding their slots, reading them and writing them.

use super::Builder;
use crate::arena::List;
use crate::source::Span;
use crate::ssa::{Holder, Op, ValueId};
use crate::tree::{ExprId, ExprKind, ScalarType, Swizzle, Type};

#[derive(Clone, Copy)]
pub struct Place {
    pub expr: ExprId,
    /// The first slot.
    base: usize,
    swizzle: Option<Swizzle>,
    /// With an index that is not constant, its value and what each choice adds to `base`.
    choice: Option<(ValueId, List<usize>)>,
    /// Inside a blurred array or struct, the indices that led there, and the width of the slots if not the type's.
    blur: Option<(ValueId, Option<usize>)>,
}

impl Builder<'_> {
    /// Evaluates the indices of an expression. Anything but a part of a variable is put in temporary slots.
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let (ExprKind::Swizzle(base, _) | ExprKind::Field(base, _) | ExprKind::Index(base, _)) = self.tree[id].kind
        else {
            return self.whole(id);
        };
        self.depth += 1;
        let mut place = self.place(base);
        self.depth -= 1;
        let index = match self.tree[id].kind {
            ExprKind::Index(_, index) if self.tree.value(index).is_none() => Some(self.scalar(index)),
            _ => None,
        };
        self.narrow(&mut place, id, index);
        place
    }

    fn whole(&mut self, id: ExprId) -> Place {
        let base = if let ExprKind::Variable(variable) = self.tree[id].kind {
            self.bases[variable]
        } else {
            let start = self.stack.len();
            self.expr(id);
            self.spill(start)
        };
        Place { expr: id, base, swizzle: None, choice: None, blur: None }
    }

    /// Applies one swizzle, field or index. This is apart from the recursion, to keep its frames small.
    fn narrow(&mut self, place: &mut Place, id: ExprId, index: Option<ValueId>) {
        *place = match self.tree[id].kind {
            ExprKind::Swizzle(_, outer) => {
                let through =
                    |inner: Swizzle| Swizzle::new(outer.indices().iter().map(|&at| inner.indices()[usize::from(at)]));
                Place { swizzle: Some(place.swizzle.map_or(outer, through)), ..*place }
            }
            ExprKind::Field(_, field) => self.field(*place, field as usize),
            ExprKind::Index(_, written) => self.element(*place, self.tree[id].ty, written, index),
            _ => *place,
        };
        place.expr = id;
    }

    fn field(&mut self, place: Place, field: usize) -> Place {
        let ty = self.tree[place.expr].ty;
        match place.blur {
            Some((_, Some(_))) => place,
            _ if self.layouts.is_blurred(ty) => self.blurred(place, None, Some(1)),
            _ => Place { base: place.base + self.layouts.field_offset(ty, field), ..place },
        }
    }

    fn blurred(&mut self, place: Place, index: Option<ValueId>, width: Option<usize>) -> Place {
        let indices: Vec<_> = place.blur.map(|(earlier, _)| earlier).into_iter().chain(index).collect();
        Place { blur: Some((self.add(Op::Blend, &indices, (ScalarType::Int, None)), width)), ..place }
    }

    fn element(&mut self, place: Place, element: Type, index: ExprId, value: Option<ValueId>) -> Place {
        let (ty, known) = (self.tree[place.expr].ty, self.tree.value(index).map(|value| value[0].bits() as usize));
        let fixed_width = place.blur.and_then(|(_, width)| width);
        if fixed_width.is_some() || self.layouts.is_blurred(ty) {
            return self.blurred(place, value, fixed_width);
        }
        let stride = self.layouts.width(element);
        let offset = |at: usize| place.swizzle.map_or(at * stride, |swizzle| swizzle.indices()[at].into());
        let Some(mut value) = value else {
            return Place { base: place.base + offset(known.unwrap_or(0)), swizzle: None, ..place };
        };
        let count = self.tree.indexed(ty).map_or(0, |(_, count)| count);
        let mut outer = vec![0];
        if let Some((earlier, offsets)) = place.choice {
            value = self.add(Op::Flatten(count), &[earlier, value], (ScalarType::Int, None));
            outer = self.candidates[offsets].to_vec();
        }
        let offsets = self
            .candidates
            .extend(outer.iter().flat_map(|outer| (0..count as usize).map(move |at| outer + offset(at))));
        Place { swizzle: None, choice: Some((value, offsets)), ..place }
    }

    /// The slot of each component, for the first choice of any index.
    fn components(&self, place: Place) -> impl Iterator<Item = usize> + use<> {
        let is_shared = place.blur.is_some_and(|(_, width)| width.is_some());
        let offset = move |at: usize| {
            if is_shared { 0 } else { place.swizzle.map_or(at, |swizzle| swizzle.indices()[at].into()) }
        };
        (0..self.layouts.width(self.tree[place.expr].ty)).map(move |at| place.base + offset(at))
    }

    /// The slots that writing a place may change.
    pub(super) fn reach(&self, place: Place) -> impl Iterator<Item = usize> {
        let offsets = place.choice.map_or(&[0][..], |(_, offsets)| &self.candidates[offsets]);
        self.components(place).flat_map(move |slot| offsets.iter().map(move |offset| slot + offset))
    }

    /// Pushes the components of a place.
    pub(super) fn read(&mut self, place: Place) {
        let start = self.stack.len();
        for slot in self.components(place) {
            let value = match place.choice {
                None => self.fetch(slot),
                Some((index, offsets)) => {
                    let choices = offsets.ids().map(|offset| self.fetch(slot + self.candidates[offset]));
                    let operands: Vec<_> = std::iter::once(index).chain(choices).collect();
                    self.add(Op::Select, &operands, self.slots.format(slot + self.candidates[offsets][0]))
                }
            };
            self.stack.push(value);
        }
        if let Some((indices, _)) = place.blur {
            let (expr, mut at) = (&self.tree[place.expr], start);
            self.layouts.leaves(expr.ty, expr.precision, None, &mut |leaf| {
                self.stack[at] = self.add(Op::Blend, &[self.stack[at], indices], (leaf.ty, leaf.precision));
                at += 1;
            });
        }
    }

    /// Writes the values from `start` up on the stack to a place, and leaves there what was stored.
    /// A `weak` write may not be the last, so the old value stays possible.
    pub(super) fn write(&mut self, place: Place, start: usize, span: Span, weak: bool) {
        let (holder, expr) = (self.slots.holder(place.base), &self.tree[place.expr]);
        let mut at = start;
        self.layouts.leaves(expr.ty, expr.precision, None, &mut |leaf| {
            self.stack[at] = self.add(Op::Store(holder, span), &[self.stack[at]], (leaf.ty, leaf.precision));
            at += 1;
        });
        for (slot, at) in self.components(place).zip(start..) {
            // Which of the blurred components gets the value depends on the indices.
            let blurred = place.blur.map(|(indices, _)| self.add_like(Op::Blend, &[self.stack[at], indices], 0));
            let (value, weak) = (blurred.unwrap_or(self.stack[at]), weak || blurred.is_some());
            let Some((index, offsets)) = place.choice else {
                self.overwrite(slot, value, weak);
                continue;
            };
            for (number, offset) in (0..).zip(offsets.ids()) {
                let slot = slot + self.candidates[offset];
                let old = self.get(slot);
                let new =
                    self.add(Op::Replace(number, offsets.len() as u32), &[index, value, old], self.slots.format(slot));
                self.overwrite(slot, new, weak);
            }
        }
        // By the timing policy, an index has a say in the whole variable that it writes to.
        let end = self.stack.len();
        for index in
            [place.choice.map(|(index, _)| index), place.blur.map(|(indices, _)| indices)].into_iter().flatten()
        {
            let Holder::Variable(variable) = holder else { break };
            let index = self.add_like(Op::Store(holder, span), &[index], 0);
            for slot in self.slots_of(variable) {
                let old = self.get(slot);
                let new = self.add(Op::Chosen, &[old, index], self.slots.format(slot));
                self.set(slot, new);
            }
            self.stack.push(index);
        }
        self.record(place.expr, true, start);
        self.stack.truncate(end);
    }

    #[inline]
    pub(super) fn overwrite(&mut self, slot: usize, mut value: ValueId, weak: bool) {
        if weak || slot < self.unordered_below {
            let old = self.get(slot);
            value = self.add(Op::Blend, &[value, old], self.slots.format(slot));
        }
        self.set(slot, value);
    }

    /// Moves the values from `start` up on the stack to the slots from `base` on.
    pub(super) fn store_all(&mut self, base: usize, start: usize, span: Span) {
        for (slot, at) in (base..).zip(start..self.stack.len()) {
            let value = self.add(Op::Store(self.slots.holder(slot), span), &[self.stack[at]], self.slots.format(slot));
            self.set(slot, value);
        }
        self.stack.truncate(start);
    }
}
