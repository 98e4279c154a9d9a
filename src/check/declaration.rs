//! Declarations of variables (GLSL ES sections 4.3 and 4.6).

use super::Checker;
use super::qualifier::Qualifiers;
use super::scope::Symbol;
use super::types::{Size, Specified};
use crate::diagnostic::Rule;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Declarator, TypeId};
use crate::tree::{
    BuiltinVariable, Class, ExprId, ExprKind, Interpolation, List, Sampling, ScalarType, StmtKind, Storage, Type,
    Variable,
};

impl Checker<'_> {
    pub(super) fn declaration(&mut self, id: TypeId, declarators: List<Declarator>) {
        let specifier = &self.syntax.types[id];
        let (token, qualifiers) = (specifier.token, self.qualifiers(specifier.qualifiers, false));
        let names_type = token.kind != Kind::Name || matches!(self.scopes.find(token.name()), Symbol::Struct(_));
        if declarators.is_empty() && !names_type && specifier.size.is_none() {
            return self.make_invariant(token, &qualifiers);
        }
        let (storage, specified) = (self.variable_storage(&qualifiers), self.specified_type(id, &qualifiers));
        self.check_depth(1, specified.span);
        if specified.size.is_some() {
            self.require_es300(specified.span, "a size after the type, and not after the name,");
        }
        if matches!(storage, Storage::Input | Storage::Output) {
            self.check_interface_type(storage, specified, &qualifiers, !declarators.is_empty());
        }
        if qualifiers.layout.is_some() {
            self.check_variable_layout(storage, &qualifiers, declarators);
        }
        if specified.size.is_some() && self.lacks_first_name(declarators) {
            self.sized_type(specified.element, specified.size, specified.span);
        }
        if !declarators.is_empty() && storage != Storage::Uniform && self.tree.has_sampler(specified.element) {
            self.error(Rule::InvalidType, specified.span, "only a uniform or a parameter can hold a sampler");
        }
        for &declarator in &self.syntax.declarators[declarators] {
            self.declarator(declarator, specified, storage, &qualifiers);
        }
    }

    /// The grammar lets any declaration leave out its first name, as `float;` and `float, a;` do.
    pub(super) fn lacks_first_name(&self, declarators: List<Declarator>) -> bool {
        self.syntax.declarators[declarators].first().is_none_or(|first| first.follows_comma)
    }

    #[inline]
    fn declarator(&mut self, declarator: Declarator, specified: Specified, storage: Storage, qualifiers: &Qualifiers) {
        let (name, size) = (declarator.name, self.declarator_size(specified, declarator.size));
        let initializer = declarator.initializer.map(|value| self.full_expression(value, 2));
        let ty = match (size, initializer.map(|value| self.tree[value].ty)) {
            (Some(Size::Open), Some(Type::Error)) => Type::Error,
            (Some(Size::Open), Some(given)) => self.array_type(specified.element, Some(self.tree.length(given))),
            _ => self.sized_type(specified.element, size, name.span),
        };
        let mut variable = Variable::new(
            Some(name.name()),
            self.not_void(ty, specified.span),
            specified.precision,
            storage,
            name.span,
        );
        (variable.initializer, variable.layout) = (initializer, qualifiers.variable_layout());
        variable.has_own_precision = qualifiers.precision.is_some();
        if size.is_some() {
            self.check_array_storage(&variable);
        }
        match initializer {
            Some(value) => self.check_initializer(&mut variable, value),
            None if storage == Storage::Const => {
                self.error(Rule::InvalidInitializer, name.span, "a constant needs an initialiser");
                variable.ty = Type::Error;
            }
            None => {}
        }
        if let Some(builtin) = name.name().builtin_variable() {
            self.forbid_qualifier(qualifiers.of_varying(), "a built-in");
            if builtin == BuiltinVariable::FragDepth && declarator.follows_comma {
                self.error(Rule::Redefinition, name.span, "`gl_FragDepth` must come first in its declaration");
            }
            return self.redeclare_builtin(builtin, variable);
        }
        self.check_not_reserved(name);
        // Chromium counts varyings as private memory, except for a plain `sample in`.
        let is_counted = self.is_varying(storage)
            && (storage, variable.layout.interpolation, variable.layout.sampling)
                != (Storage::Input, Interpolation::Smooth, Sampling::Sample);
        if matches!(storage, Storage::Uniform | Storage::Input | Storage::Output) && !is_counted {
            self.check_size(variable.ty, storage == Storage::Uniform, name.span);
        } else if !self.reserve_private(variable.ty, name.span) {
            variable.ty = Type::Error;
        }
        let id = self.tree.variables.insert(variable);
        self.declare(name.name(), name.span, Symbol::Variable(id));
        if self.scopes.is_global() {
            self.tree.globals.push(id);
        } else {
            self.add_statement(
                StmtKind::Declare(id),
                initializer.map_or(name.span, |value| name.span.to(self.tree[value].span)),
            );
        }
    }

    fn check_array_storage(&mut self, variable: &Variable) {
        let problem = match (variable.storage, self.tree.element(variable.ty)) {
            (Storage::Input, _) if self.dialect.stage == Stage::Vertex => "a vertex input cannot be an array",
            (storage, Type::Struct(_)) if self.is_varying(storage) => "a varying cannot be an array of structs",
            (Storage::Const, _) if self.is_es100() && variable.initializer.is_none() => {
                "a constant array needs `#version 300 es`"
            }
            _ => return,
        };
        self.error(Rule::InvalidArray, variable.span, problem);
    }

    #[inline]
    fn check_initializer(&mut self, variable: &mut Variable, value: ExprId) {
        let fits = self.expect_type(value, variable.ty) && self.is_whole_value(variable.ty, variable.span);
        self.check_whole_use(value);
        match variable.storage {
            Storage::Const if fits && self.tree[value].is_const => variable.value = self.tree.value_list(value),
            Storage::Const if fits => self.not_constant(value, "the value of a constant"),
            Storage::Const | Storage::Local | Storage::Global => {}
            _ => {
                _ = self.error(
                    Rule::InvalidInitializer,
                    variable.span,
                    "a uniform, an input or an output cannot have an initialiser",
                )
            }
        }
        if variable.storage == Storage::Const && !(fits && self.tree[value].is_const) {
            variable.ty = Type::Error;
        } else if self.scopes.is_global() && self.tree.value_list(value).is_none() {
            self.check_global_initializer(value);
        }
    }

    /// WebGL lets the initialiser of a global in GLSL ES 1.00 read uniforms and other globals, and Chromium lets it
    /// take the derivative of a constant.
    fn check_global_initializer(&mut self, value: ExprId) {
        let is_forbidden = |part: ExprId| match self.tree[part].kind {
            ExprKind::Variable(id) => match self.tree[id].storage {
                Storage::Const => false,
                Storage::Global | Storage::Uniform => !self.is_es100() || self.tree[id].builtin.is_some(),
                _ => true,
            },
            ExprKind::Builtin(function, arguments) if function.class() == Class::Derivative => {
                !(self.is_es100() && self.tree.value(self.tree[arguments][0]).is_some())
            }
            ExprKind::Builtin(function, _) => !function.is_math(),
            kind => matches!(
                kind,
                ExprKind::Call(..) | ExprKind::Assign(..) | ExprKind::PreStep(..) | ExprKind::PostStep(..)
            ),
        };
        if let Some(part) = self.tree.find(value, is_forbidden) {
            self.error(
                Rule::NotConstant,
                self.tree[part].span,
                "the initialiser of a global must be a constant expression",
            )
            .help("assign it at the start of `main` instead");
        }
    }

    /// Sections 4.3.3 to 4.3.6.
    fn check_interface_type(
        &mut self,
        storage: Storage,
        specified: Specified,
        qualifiers: &Qualifiers,
        has_names: bool,
    ) {
        let (ty, is_varying) = (specified.element, self.is_varying(storage));
        let has_integer = self.has_scalar(ty, ScalarType::is_integer);
        let is_struct = matches!(ty, Type::Struct(_));
        let is_bare_array = specified.size.is_some() && !has_names;
        let problem = if is_bare_array && is_varying && is_struct {
            Some("cannot be an array of structs")
        } else if is_bare_array && !is_varying && storage == Storage::Input {
            Some("cannot be an array")
        } else if is_struct && (self.is_es100() || !is_varying) {
            has_names.then_some("cannot be a struct")
        } else if self.has_scalar(ty, |scalar| scalar == ScalarType::Bool) {
            Some("cannot hold a `bool`")
        } else if self.is_es100() {
            has_integer.then_some("cannot hold an `int` in GLSL ES 1.00")
        } else if !is_varying {
            let is_matrix = ty.shape().is_some_and(|shape| shape.is_matrix());
            (is_matrix && storage == Storage::Output).then_some("cannot be a matrix")
        } else if self.tree.fields(ty).iter().any(|field| matches!(field.ty, Type::Struct(_) | Type::Array(_))) {
            Some("cannot be a struct that holds an array or a struct")
        } else {
            (has_integer && qualifiers.variable_layout().interpolation != Interpolation::Flat)
                .then_some("that holds an integer must be `flat`")
        };
        if let Some(problem) = problem {
            let owner = match storage {
                _ if is_varying => "a varying",
                Storage::Input => "a vertex input",
                _ => "a fragment output",
            };
            self.error(Rule::InvalidType, specified.span, format!("{owner} {problem}"));
        }
    }

    fn check_variable_layout(&mut self, storage: Storage, qualifiers: &Qualifiers, declarators: List<Declarator>) {
        let Some((ids, span)) = qualifiers.layout else { return };
        let first = self.syntax.declarators[declarators].first().map(|declarator| declarator.name.name());
        let (owner, allowed): (_, &[_]) = match storage {
            _ if first.and_then(|name| name.builtin_variable()) == Some(BuiltinVariable::FragDepth) => {
                ("the depth", &["depth_…"])
            }
            _ if !self.scopes.is_global() => ("a local variable", &[]),
            _ if self.is_varying(storage) => ("a varying", &["num_views"]),
            Storage::Input => ("a vertex input", &["location", "num_views"]),
            Storage::Output => ("a fragment output", &["location", "index"]),
            _ => ("this variable", &["num_views"]),
        };
        self.restrict_layout(qualifiers, owner, allowed);
        let places = declarators.len() + usize::from(self.lacks_first_name(declarators));
        let limit = self.options.device.max_vertex_attribs;
        let problem = match (ids.location, storage) {
            (Some(_), _) if places > 1 => "a location can be given to only one variable".into(),
            (Some(_), Storage::Output) if ids.repeats_location => "an output can have only one location".into(),
            // Whether the later columns of a matrix fit is left to linking.
            (Some(location), Storage::Input) if first.is_some() && i64::from(location) >= limit.into() => {
                format!("this input does not fit in the device's {limit} attribute locations")
            }
            (None, _) if ids.index.is_some() && first.is_some() => "`index` needs a `location` with it".into(),
            _ => return,
        };
        self.error(Rule::InvalidLayout, span, problem);
    }

    /// `invariant name;`
    fn make_invariant(&mut self, name: Token, qualifiers: &Qualifiers) {
        let Some(span) = qualifiers.invariant else {
            self.error(Rule::Syntax, name.span, "a declaration needs both a type and a name");
            return;
        };
        let others = Qualifiers { invariant: None, ..*qualifiers };
        let others: Option<Span> = others.beyond_precision().or(others.precision.map(|(_, span)| span));
        self.forbid_qualifier(others, "a declaration of invariance");
        self.forbid_qualifier(Some(span).filter(|_| !self.scopes.is_global()), "a local declaration");
        let Some(id) = self.find_variable(name) else { return };
        match self.tree[id].builtin {
            Some(BuiltinVariable::ClipDistance | BuiltinVariable::CullDistance) => {}
            Some(BuiltinVariable::FrontFacing) => self.forbid_qualifier(Some(span), "`gl_FrontFacing`"),
            _ => self.check_can_be_invariant(self.tree[id].storage, span),
        }
        self.tree[id].layout.invariant = true;
    }
}
