//! Calls. GLSL ES converts no argument, so an overload fits exactly or not at all.

use super::Checker;
use super::expression::float_fix;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::index;
use crate::language::{Overload, signature_key};
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Brackets, Call};
use crate::tree::{Builtin, Class, Expr, ExprId, ExprKind, FunctionId, List, Storage, Type};

/// More would bury the one that matters.
const MAX_CANDIDATES: usize = 6;

impl Checker<'_> {
    pub(super) fn call(&mut self, Call { callee, brackets, arguments, close }: Call) -> ExprId {
        let count = arguments as usize;
        let first = self.operands.len() - count;
        let arguments = self.tree.arguments.take_from(&mut self.operands, first);
        let size = (brackets == Brackets::Sized).then(|| self.pop());
        let (span, symbol) = (callee.span.to(close), self.scopes.find(callee.name()));
        let is_constructor =
            callee.kind == Kind::Type || brackets != Brackets::None || matches!(symbol, Symbol::Struct(_));
        let is_function =
            matches!((symbol, callee.name().builtin()), (Symbol::Function(_), _) | (Symbol::None, Some(_)));
        if !is_constructor && !is_function {
            self.wrong_symbol(callee, "function");
            return self.invalid(span);
        }
        let mut key = 0;
        for &argument in &self.tree[arguments] {
            if self.is_invalid(argument) {
                self.record_failed_call(callee);
                return self.invalid(span);
            }
            key = signature_key(key, self.tree[argument].ty);
        }
        if is_constructor {
            let mut ty = self.named_type(callee);
            if brackets != Brackets::None && self.require_es300(span, "an array constructor") {
                let length = size.map_or(Some(count.max(1) as u32), |size| self.array_length(size));
                ty = self.array_type(ty, length);
            }
            return if brackets != Brackets::None && self.is_es100() {
                self.invalid(span)
            } else {
                self.construct(ty, arguments, span)
            };
        }
        if let Some(function) = self.find_function(callee.name(), |tree| tree[arguments].iter().map(|&id| tree[id].ty))
        {
            self.record_use(callee, index::Symbol::Function(function));
            return self.call_function(function, arguments, span);
        }
        match callee.name().builtin().and_then(|builtin| Some((builtin, self.find_overload(builtin, key)?))) {
            Some((builtin, overload)) => {
                self.record_use(callee, index::Symbol::Builtin(builtin, key));
                self.call_builtin(builtin, overload, arguments, span)
            }
            None => {
                self.record_failed_call(callee);
                self.no_overload(callee, key, arguments, span);
                self.invalid(span)
            }
        }
    }

    #[inline]
    pub(super) fn find_overload(&self, builtin: Builtin, key: u64) -> Option<&'static Overload> {
        builtin.overloads().iter().find(|overload| overload.key == key && self.has_overload(overload))
    }

    pub(super) fn has_overload(&self, overload: &Overload) -> bool {
        overload.availability.in_version(self.dialect.version) && overload.availability.in_stage(self.dialect.stage)
    }

    fn call_function(&mut self, function: FunctionId, arguments: List<ExprId>, span: Span) -> ExprId {
        for (argument, parameter) in arguments.ids().zip(self.tree[function].parameters.ids()) {
            let argument = self.tree.arguments[argument];
            self.check_whole_use(argument);
            if self.tree[self.tree.parameters[parameter]].storage.is_copied_out() {
                self.check_writable(argument);
            }
        }
        self.note_call(function, span);
        let expr = self.derive(ExprKind::Call(function, arguments), self.tree[function].result, span);
        self.tree.exprs.push(Expr {
            precision: self.tree[function].precision,
            is_const: false,
            has_effects: true,
            ..expr
        })
    }

    fn call_builtin(&mut self, builtin: Builtin, overload: &Overload, arguments: List<ExprId>, span: Span) -> ExprId {
        if let Some(extension) = overload.availability.extension {
            self.require_extension(extension, builtin.name(), span);
        }
        let mut expr = self.derive(ExprKind::Builtin(builtin, arguments), overload.result, span);
        let first = self.tree[arguments][0];
        if !builtin.is_math() {
            (expr.is_const, expr.precision) = (false, self.tree[first].precision);
        }
        expr.precision = overload.precision.or(expr.precision);
        if let Some(index) = overload.output {
            self.check_writable(self.tree[arguments][index]);
            (expr.is_const, expr.has_effects) = (false, true);
        }
        if let Some(index) = overload.offset {
            self.check_texel_offset(self.tree[arguments][index]);
        }
        if builtin.class() == Class::Interpolation {
            self.check_interpolant(first);
        }
        self.add_folded(expr)
    }

    fn check_texel_offset(&mut self, offset: ExprId) {
        let (low, high) = (self.options.device.min_program_texel_offset, self.options.device.max_program_texel_offset);
        if let Some(value) = self.require_value(offset, "a texel offset")
            && self.tree[value].iter().any(|component| !(low..=high).contains(&(component.bits() as i32)))
        {
            self.error(
                Rule::InvalidArgument,
                self.tree[offset].span,
                format!("a texel offset must be from {low} to {high}"),
            );
        }
    }

    fn check_interpolant(&mut self, argument: ExprId) {
        let mut part = argument;
        while let ExprKind::Index(base, _) = self.tree[part].kind {
            part = base;
        }
        if !self
            .named_variable(part)
            .is_some_and(|variable| variable.storage == Storage::Input && variable.builtin.is_none())
        {
            self.error(
                Rule::InvalidArgument,
                self.tree[argument].span,
                "only an input, or an element of one, can be interpolated",
            );
        }
    }

    #[cold]
    fn no_overload(&mut self, callee: Token, key: u64, arguments: List<ExprId>, span: Span) {
        if self.syntax.skipped_names.contains(&callee.name()) || self.report.is_full() {
            return;
        }
        let builtins = callee.name().builtin().map_or(&[][..], Builtin::overloads);
        let is_declared = self.scopes.find(callee.name()) != Symbol::None;
        let elsewhere = builtins
            .iter()
            .filter(|overload| overload.key == key)
            .max_by_key(|overload| overload.availability.in_version(self.dialect.version));
        let unusable = !is_declared && !builtins.iter().any(|overload| self.has_overload(overload));
        if let Some(overload) = elsewhere.or(builtins.first().filter(|_| unusable)) {
            let name = self.text(callee.name());
            let feature = if unusable { format!("`{name}`") } else { format!("`{name}` with these arguments") };
            return self.unavailable(overload.availability, &feature, callee);
        }

        let given: Vec<_> = self.tree[arguments].iter().map(|&id| self.tree[id].ty).collect();
        let functions = self.tree.functions.iter().filter(|(_, function)| function.name == callee.name());
        let mut candidates: Vec<Vec<_>> = functions
            .map(|(_, function)| self.tree[function.parameters].iter().map(|&id| self.tree[id].ty).collect())
            .collect();
        candidates.extend(
            builtins.iter().filter(|overload| self.has_overload(overload)).map(|overload| overload.parameters.to_vec()),
        );
        if candidates.iter().flatten().any(|&ty| ty == Type::Error) {
            return;
        }
        let size = |ty: &Type| self.tree.components(*ty);
        let cost = |(a, b): (&Type, &Type)| usize::from(a != b) + usize::from(size(a) != size(b));
        candidates.sort_by_cached_key(|types| {
            (types.len().abs_diff(given.len()), types.iter().zip(&given).map(cost).sum::<usize>())
        });

        let signature = |types: &[Type]| {
            let names: Vec<_> = types.iter().map(|&ty| self.tree.type_name(ty)).collect();
            format!("`{}({})`", self.text(callee.name()), names.join(", "))
        };
        let mut listed: Vec<_> = candidates.iter().take(MAX_CANDIDATES).map(|types| signature(types)).collect();
        if candidates.len() > MAX_CANDIDATES {
            listed.push(format!("and {} more", candidates.len() - MAX_CANDIDATES));
        }
        let nearest = candidates.first().filter(|types| types.len() == given.len()).into_iter().flatten();
        let wrong = self.tree[arguments].iter().zip(nearest).filter(|&(&id, &ty)| self.tree[id].ty != ty);
        let literals: Vec<_> =
            wrong.filter_map(|(&id, &ty)| Some((self.tree[id].span, self.as_literal_of(id, ty)?))).collect();
        let is_in_reach = |types: &&Vec<Type>| {
            let fits = |(&id, &ty): (&ExprId, &Type)| self.tree[id].ty == ty || self.as_literal_of(id, ty).is_some();
            types.len() == given.len() && self.tree[arguments].iter().zip(*types).all(fits)
        };
        let is_certain = candidates.iter().filter(is_in_reach).eq(candidates.first());
        let diagnostic = self.error(Rule::NoMatchingOverload, span, format!("there is no {}", signature(&given)));
        diagnostic.fix = float_fix(&literals).filter(|_| is_certain);
        diagnostic.help(format!("the candidates are:\n  {}", listed.join("\n  ")));
        for (span, literal) in literals {
            diagnostic.label(span, format!("write `{literal}`"));
        }
    }
}
