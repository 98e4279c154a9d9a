//! What each name in a shader means, for an editor.
//!
//! Nothing here resolves a name: the preprocessor and the checker say what they found, to a [`Recorder`]. An invalid
//! shader has an index too, of whatever could be parsed.
#![cfg_attr(any(not(feature = "lsp"), target_family = "wasm"), allow(dead_code, reason = "only the server reads it"))]

mod recorder;

pub use recorder::Recorder;

use crate::preprocess::Definition;
use crate::source::Span;
use crate::tree::{Builtin, FunctionId, Name, StructId, Tree, Type, VariableId};

#[derive(Debug)]
pub struct Index {
    /// It may have errors, so no pass may take it.
    pub tree: Tree,
    /// In the order in which they were resolved, macros first.
    pub occurrences: Vec<Occurrence>,
    /// In the order of the text.
    pub bindings: Vec<Binding>,
    pub macros: Vec<Definition>,
    /// The address at which the body of each function ends, in order.
    pub body_ends: Vec<u32>,
    /// Whether an error kept some of the text from being read.
    pub is_partial: bool,
}

/// What a name can mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Variable(VariableId),
    /// One overload.
    Function(FunctionId),
    /// One overload, by its key.
    Builtin(Builtin, u64),
    /// Some function of this name, in a call that fits none.
    Callee(Name),
    /// A struct or a uniform block.
    Struct(StructId),
    Field(StructId, u32),
    /// A swizzle of a value of this type, or a field that the type lacks.
    Selection(Type),
    /// Every definition of the name, since `#ifdef` and `#undef` do not tell them apart.
    Macro(Name),
    /// By its place in the list of parameters.
    MacroParameter(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Use,
    Prototype,
    Definition,
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// Where the name is written.
    pub span: Span,
    /// Where it takes effect. For a name in the body of a macro, that is the macro's use.
    pub site: Span,
    pub name: Name,
    pub symbol: Symbol,
    pub role: Role,
}

/// A name, and the stretch in which it can be used.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    pub name: Name,
    pub symbol: Symbol,
    pub scope: Span,
    pub is_local: bool,
}

impl Index {
    /// The declarations in scope at an address, latest first. The first of a name hides the others, unless all are
    /// overloads.
    pub fn in_scope(&self, address: u32) -> impl Iterator<Item = &Binding> {
        self.bindings.iter().rev().filter(move |binding| (binding.scope.start..=binding.scope.end).contains(&address))
    }

    /// The macros that are defined at an address, latest first.
    pub fn macros_at(&self, address: u32) -> impl Iterator<Item = &Definition> {
        self.macros.iter().rev().filter(move |known| (known.name.span.start..known.end).contains(&address))
    }

    /// The definition that an occurrence of a macro stands for.
    pub fn macro_of(&self, occurrence: &Occurrence) -> Option<&Definition> {
        let is_named = |known: &&Definition| known.name.name() == occurrence.name;
        self.macros_at(occurrence.site.start).find(is_named).or_else(|| self.macros.iter().find(is_named))
    }

    /// Where the symbol of an occurrence is defined or, failing that, declared. A built-in is nowhere.
    pub fn definition(&self, of: &Occurrence) -> Option<Span> {
        let is_meant = |other: &&Occurrence| match (of.symbol, other.symbol) {
            (Symbol::Callee(name), Symbol::Function(_)) => other.name == name,
            (wanted, found) => wanted == found,
        };
        let with_role = |role| self.occurrences.iter().filter(is_meant).find(|other| other.role == role);
        match of.symbol {
            Symbol::Macro(_) => self.macro_of(of).map(|definition| definition.name.span),
            _ => with_role(Role::Definition).or_else(|| with_role(Role::Prototype)).map(|found| found.span),
        }
    }
}
