//! Prototypes and definitions of functions (GLSL ES section 6.1).

use super::Checker;
use super::scope::Symbol;
use super::types::{Size, Specified};
use crate::diagnostic::Rule;
use crate::language::signature_key;
use crate::preprocess::Token;
use crate::source::Span;
use crate::syntax::{Parameter, Prototype, StatementId};
use crate::tree::{Builtin, Direction, Function, FunctionId, List, Name, Storage, Tree, Type, Variable, VariableId};
use foldhash::{HashMap, HashSet};

/// Chromium files these names under a later version or an extension, and so lets GLSL ES 3.00 define them again.
const REDEFINABLE: [Builtin; 6] = [
    Builtin::Mix,
    Builtin::Texture,
    Builtin::TextureLod,
    Builtin::TextureGrad,
    Builtin::TextureSize,
    Builtin::TexelFetch,
];

#[derive(Default)]
pub struct Functions {
    /// The overloads that a later one has displaced from the scope.
    earlier: HashMap<(Name, Vec<Type>), FunctionId>,
    prototyped: HashSet<FunctionId>,
    /// The brackets after each result that has them, which its type does not show for `void[2]` or `float[]`.
    result_sizes: HashMap<FunctionId, Size>,
    /// Each call: the caller, the callee and the place.
    pub calls: Vec<(FunctionId, FunctionId, Span)>,
}

fn parameter_types(tree: &Tree, parameters: List<VariableId>) -> impl Iterator<Item = Type> {
    tree[parameters].iter().map(|&id| tree[id].ty)
}

impl Checker<'_> {
    /// The user's function with this name and these types of parameter.
    #[inline]
    pub(super) fn find_function<'t, I: Iterator<Item = Type>>(
        &'t self,
        name: Name,
        types: impl Fn(&'t Tree) -> I,
    ) -> Option<FunctionId> {
        let Symbol::Function(latest) = self.scopes.find(name) else { return None };
        if parameter_types(&self.tree, self.tree[latest].parameters).eq(types(&self.tree)) {
            return Some(latest);
        }
        self.functions.earlier.get(&(name, types(&self.tree).collect())).copied()
    }

    pub(super) fn function(&mut self, prototype: Prototype, body: Option<StatementId>) {
        let name = prototype.name;
        if !self.scopes.is_global() {
            self.error(Rule::InvalidFunction, name.span, "a function cannot be declared inside another");
            return;
        }
        let (declared, result_size) = self.signature(prototype, body.is_some());
        let id = self.declare_function(name, declared.clone(), result_size);
        self.record_function(id, &declared, body.is_some());
        match body {
            None if self.is_es100() && !self.functions.prototyped.insert(id) => {
                self.error(Rule::InvalidFunction, name.span, "GLSL ES 1.00 allows only one prototype of a function");
            }
            None => {}
            Some(body) => {
                if self.tree[id].body.is_some() {
                    let (message, first) =
                        (format!("`{}` already has a body", self.text(name.name())), self.tree[id].span);
                    self.error(Rule::Redefinition, name.span, message).label(first, "first defined here");
                }
                self.tree[id] = declared;
                self.define_function(id, body);
            }
        }
    }

    fn signature(&mut self, prototype: Prototype, has_body: bool) -> (Function, Option<Size>) {
        let name = prototype.name;
        let qualifiers = self.qualifiers(self.syntax.types[prototype.result].qualifiers, false);
        self.forbid_qualifier(qualifiers.beyond_precision(), "a function's result");
        let specified = self.specified_type(prototype.result, &qualifiers);
        let result = self.result_type(specified, has_body);
        let first = self.tree.parameters.next_id();
        for &parameter in &self.syntax.parameters[prototype.parameters] {
            if let Some(variable) = self.parameter(parameter, prototype.parameters.len() == 1) {
                let id = self.tree.variables.insert(variable);
                self.tree.parameters.push(id);
            }
        }
        let parameters = self.tree.parameters.since(first);
        let Specified { precision, size, .. } = specified;
        (Function { name: name.name(), result, precision, parameters, body: None, span: name.span }, size)
    }

    /// Chromium takes an array of `void` for `void`, and misses a size only when a `return` has to match it.
    fn result_type(&mut self, specified: Specified, has_body: bool) -> Type {
        let Specified { element, mut size, span, .. } = specified;
        if size == Some(Size::Open) && (element == Type::Void || !has_body) {
            self.report.warning(Rule::InvalidArray, span, "this array needs a size, though Chromium accepts it");
            size = Some(Size::Fixed(1));
        }
        let result = self.sized_type(element, size, span);
        if self.tree.has_sampler(result) {
            self.error(Rule::InvalidType, span, "a function cannot return a sampler");
        } else if self.tree.has_array(result) {
            self.require_es300(span, "returning an array");
        }
        if element == Type::Void { element } else { result }
    }

    /// `None` for the `void` in `f(void)`.
    fn parameter(&mut self, parameter: Parameter, is_only: bool) -> Option<Variable> {
        let declarator = parameter.declarator.map(|id| &self.syntax.declarators[id]);
        let (specifier, name) = (&self.syntax.types[parameter.ty], declarator.map(|declarator| declarator.name));
        let mut qualifiers = self.qualifiers(specifier.qualifiers, true);
        let mut direction = self.parameter_direction(&qualifiers);
        let stands_for_none = is_only && name.is_none() && specifier.token.ty() == Type::Void;
        qualifiers.precision = qualifiers.precision.filter(|_| !stands_for_none);
        let specified = self.specified_type(parameter.ty, &qualifiers);
        let span = name.map_or(specified.span, |name| name.span);
        let size = self.declarator_size(specified, declarator.and_then(|declarator| declarator.size));
        let ty = self.sized_type(specified.element, size, span);
        if stands_for_none {
            return None;
        }
        if specifier.definition.is_some() {
            self.error(Rule::InvalidType, specified.span, "a struct cannot be defined in a list of parameters");
        }
        match (specified.element, direction) {
            (Type::Sampler(_), Direction::Out | Direction::InOut) => {
                _ = self.error(Rule::InvalidType, span, "a sampler cannot be passed out")
            }
            (Type::Sampler(_), _) => direction = Direction::In,
            _ => {}
        }
        name.inspect(|&name| self.check_not_reserved(name));
        let (name, ty) = (name.map(Token::name), self.not_void(ty, specified.span));
        let parameter = Variable::new(name, ty, specified.precision, Storage::Parameter(direction), span);
        Some(Variable { has_own_precision: qualifiers.precision.is_some(), ..parameter })
    }

    fn declare_function(&mut self, name: Token, declared: Function, result_size: Option<Size>) -> FunctionId {
        self.check_not_reserved(name);
        self.check_not_builtin(name, declared.parameters);
        if name.name() == Name::MAIN && (declared.result != Type::Void || !declared.parameters.is_empty()) {
            self.error(Rule::InvalidFunction, name.span, "`main` must be declared as `void main()`");
        }
        if let Some(id) = self.find_function(name.name(), |tree| parameter_types(tree, declared.parameters)) {
            let directions =
                |function: &Function| self.tree[function.parameters].iter().map(|&id| self.tree[id].storage);
            let first_result = (self.tree[id].result, self.functions.result_sizes.get(&id).copied());
            let differs = match (declared.result, result_size) == first_result {
                true => {
                    (!directions(&declared).eq(directions(&self.tree[id]))).then_some("qualifiers on its parameters")
                }
                false => Some("result"),
            };
            if let Some(what) = differs {
                let (message, first) =
                    (format!("`{}` was declared with different {what}", self.text(name.name())), self.tree[id].span);
                self.error(Rule::InvalidFunction, name.span, message.replace("different result", "a different result"))
                    .label(first, "first declared here");
            }
            return id;
        }
        let id = self.tree.functions.push(declared);
        self.functions.result_sizes.extend(result_size.map(|size| (id, size)));
        match self.scopes.bind(name.name(), Symbol::Function(id)) {
            Symbol::None => {}
            Symbol::Function(displaced) => {
                let types = parameter_types(&self.tree, self.tree[displaced].parameters).collect();
                self.functions.earlier.insert((name.name(), types), displaced);
            }
            other => self.redefinition(name.name(), name.span, other),
        }
        id
    }

    /// GLSL ES 1.00 lets a shader overload a built-in, and 3.00 does not.
    fn check_not_builtin(&mut self, name: Token, parameters: List<VariableId>) {
        let Some(builtin) = name.name().builtin() else { return };
        let key = parameter_types(&self.tree, parameters).fold(0, signature_key);
        let extensions = if self.is_es100() { self.dialect.available } else { self.dialect.enabled() };
        let clashes = builtin.overloads().iter().any(|overload| {
            let is_offered = overload.availability.extension.is_none_or(|extension| extensions.contains(extension));
            self.has_overload(overload) && is_offered && (overload.key == key || !self.is_es100())
        });
        if !clashes {
            return;
        }
        let message = format!("`{}` is a built-in function", builtin.name());
        if self.is_es100() || !REDEFINABLE.contains(&builtin) {
            self.error(Rule::Redefinition, name.span, message).help("choose another name");
        } else {
            self.report
                .warning(Rule::Redefinition, name.span, message)
                .help("Chromium accepts this, but GLSL ES 3.00 does not: choose another name");
        }
    }

    fn define_function(&mut self, id: FunctionId, body: StatementId) {
        let Function { parameters, span, .. } = self.tree[id];
        let limit = self.options.limits.function_parameters;
        if parameters.len() > limit as usize {
            self.report.limit(span, "this function has too many parameters", "function_parameters", limit);
        }
        self.scopes.open();
        for parameter in parameters.ids() {
            let parameter = self.tree.parameters[parameter];
            let Variable { name, ty, span, .. } = self.tree[parameter];
            self.reserve_private(ty, span);
            name.inspect(|&name| self.declare(name, span, Symbol::Variable(parameter)));
        }
        self.tree[id].body = Some(self.function_body(id, body));
        self.close_scope(body);
    }
}
