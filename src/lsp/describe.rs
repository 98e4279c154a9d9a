//! Symbols as GLSL declares them.

use super::view::View;
use crate::index::Symbol;
use crate::language::Overload;
use crate::preprocess::Definition;
use crate::tree::{Builtin, Direction, Field, FunctionId, Precision, Scalar, Storage, StructId, Type, VariableId};
use crate::{Stage, Version};

/// A longer constant is cut short.
const SHOWN_COMPONENTS: usize = 16;

/// Something that can be called.
pub struct Signature {
    /// What comes before the parentheses.
    pub head: String,
    pub parameters: Vec<String>,
    pub symbol: Symbol,
}

impl Signature {
    pub fn text(&self) -> String {
        format!("{}({})", self.head, self.parameters.join(", "))
    }
}

impl View<'_> {
    /// The declaration of a symbol, if it has just one, on one line.
    pub fn describe(self, symbol: Symbol) -> Option<String> {
        let tree = &self.index.tree;
        Some(match symbol {
            Symbol::Variable(id) => self.variable(id),
            Symbol::Function(id) => self.function(id).text(),
            Symbol::Struct(id) => {
                format!("{} {}", if tree[id].is_block { "uniform" } else { "struct" }, tree.type_name(Type::Struct(id)))
            }
            Symbol::Field(id, index) => self.field(&tree[id].fields[index as usize]),
            _ => return None,
        })
    }

    pub fn field(self, field: &Field) -> String {
        self.typed(field.precision, field.ty, &self.index.tree[field.name])
    }

    fn typed(self, precision: Option<Precision>, ty: Type, name: &str) -> String {
        let precision = precision.map_or("", Precision::name);
        format!("{precision} {} {name}", self.index.tree.type_name(ty)).trim().into()
    }

    fn variable(self, id: VariableId) -> String {
        let (tree, variable) = (&self.index.tree, &self.index.tree[id]);
        let is_old = tree.version == Version::Es100 && variable.builtin.is_none();
        let storage = match variable.storage {
            Storage::Local | Storage::Global | Storage::Parameter(Direction::In) => "",
            Storage::Const | Storage::Parameter(Direction::ConstIn) => "const ",
            Storage::Uniform | Storage::BlockMember => "uniform ",
            Storage::Input if is_old && tree.stage == Stage::Vertex => "attribute ",
            Storage::Input | Storage::Output if is_old => "varying ",
            Storage::Input => "in ",
            Storage::Output | Storage::Parameter(Direction::Out) => "out ",
            Storage::Parameter(Direction::InOut) => "inout ",
        };
        let value = variable.value.map(|value| format!(" = {}", self.value(variable.ty, &tree[value])));
        let declared = self.typed(variable.precision, variable.ty, tree.variable_name(id));
        format!("{storage}{declared}{}", value.unwrap_or_default())
    }

    fn value(self, ty: Type, components: &[Scalar]) -> String {
        let mut shown: Vec<_> = components.iter().take(SHOWN_COMPONENTS).map(Scalar::to_string).collect();
        shown.extend((components.len() > SHOWN_COMPONENTS).then(|| "…".into()));
        match ty.shape() {
            Some(shape) if shape.is_scalar() => shown.concat(),
            _ => format!("{}({})", self.index.tree.type_name(ty), shown.join(", ")),
        }
    }

    pub fn function(self, id: FunctionId) -> Signature {
        let (tree, function) = (&self.index.tree, &self.index.tree[id]);
        let parameters = tree[function.parameters].iter().map(|&parameter| self.variable(parameter)).collect();
        let head = self.typed(function.precision, function.result, tree.function_name(id));
        Signature { head, parameters, symbol: Symbol::Function(id) }
    }

    pub fn builtin(self, builtin: Builtin, overload: &Overload) -> Signature {
        let parameter = |(index, &ty): (usize, &Type)| {
            let qualifiers = [(overload.output, "out "), (overload.offset, "const ")];
            let qualifier = qualifiers.iter().find(|(at, _)| *at == Some(index)).map_or("", |(_, word)| word);
            format!("{qualifier}{}", self.index.tree.type_name(ty))
        };
        let parameters = overload.parameters.iter().enumerate().map(parameter).collect();
        let head = self.typed(overload.precision, overload.result, builtin.name());
        Signature { head, parameters, symbol: Symbol::Builtin(builtin, overload.key) }
    }

    fn constructor(self, id: StructId) -> Signature {
        let parameters = self.index.tree[id].fields.iter().map(|field| self.field(field)).collect();
        Signature { head: self.index.tree.type_name(Type::Struct(id)), parameters, symbol: Symbol::Struct(id) }
    }

    fn macro_signature(self, definition: &Definition) -> Option<Signature> {
        let (tree, name) = (&self.index.tree, definition.name.name());
        let parameters = definition.parameters.as_ref()?.iter().map(|own| tree[own.name()].into()).collect();
        Some(Signature { head: tree[name].into(), parameters, symbol: Symbol::Macro(name) })
    }

    pub fn macro_text(self, definition: &Definition) -> String {
        let name = || self.index.tree[definition.name.name()].into();
        let head = self.macro_signature(definition).map_or_else(name, |signature| signature.text());
        let body = definition.body.first().zip(definition.body.last()).map(|(first, last)| first.span.to(last.span));
        format!("#define {head} {}", body.map_or("", |span| self.map.text(span))).trim_end().into()
    }

    /// What a call of a name could mean at an address.
    pub fn signatures(self, name: &str, address: u32) -> Vec<Signature> {
        let (index, tree) = (self.index, &self.index.tree);
        let defined = index.macros_at(address).find(|definition| &tree[definition.name.name()] == name);
        if let Some(signature) = defined.and_then(|definition| self.macro_signature(definition)) {
            return vec![signature];
        }
        let mut functions = Vec::new();
        for binding in index.in_scope(address).filter(|binding| &tree[binding.name] == name) {
            match binding.symbol {
                Symbol::Function(id) => functions.push(id),
                Symbol::Struct(id) => return vec![self.constructor(id)],
                _ => return Vec::new(),
            }
        }
        functions.sort_by_key(|id| id.index());
        functions.dedup();
        let builtin = tree.names.iter().filter_map(|name| name.builtin()).find(|builtin| builtin.name() == name);
        let builtins =
            builtin.into_iter().flat_map(|builtin| self.overloads(builtin).map(move |own| self.builtin(builtin, own)));
        functions.into_iter().map(|id| self.function(id)).chain(builtins).collect()
    }
}
