//! What each name means, and each default precision, at the current place. Both are one array look-up.

use super::Checker;
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::language::keyword::Meaning;
use crate::options::{Stage, Version};
use crate::preprocess::Token;
use crate::source::Span;
use crate::tree::{Dimension, FunctionId, Name, Precision, Sampler, ScalarType, StructId, Type, VariableId};

#[derive(Clone, Copy, PartialEq)]
pub enum Symbol {
    None,
    Variable(VariableId),
    Struct(StructId),
    Block(StructId),
    /// The latest overload.
    Function(FunctionId),
}

#[derive(Clone, Copy)]
struct Binding {
    symbol: Symbol,
    depth: u32,
}

/// Indexed by [`precision_class`].
type Precisions = [Option<Precision>; 18];

pub struct Scopes {
    bindings: Vec<Binding>,
    /// What the declarations in the open scopes hide.
    hidden: Vec<(Name, Binding)>,
    precisions: Precisions,
    /// For each open scope, the length of `hidden` and the precisions from before it.
    open: Vec<(usize, Precisions)>,
}

impl Scopes {
    pub fn new(names: usize, stage: Stage) -> Self {
        let bindings = vec![Binding { symbol: Symbol::None, depth: 0 }; names];
        let mut scopes =
            Self { bindings, hidden: Vec::with_capacity(48), precisions: [None; 18], open: Vec::with_capacity(16) };
        for dimension in [Dimension::Flat, Dimension::Cube] {
            scopes.set_precision(
                Type::Sampler(Sampler { texel: ScalarType::Float, dimension, shadow: false }),
                Precision::Low,
            );
        }
        scopes.set_precision(Type::INT, if stage == Stage::Vertex { Precision::High } else { Precision::Medium });
        if stage == Stage::Vertex {
            scopes.set_precision(Type::FLOAT, Precision::High);
        }
        scopes
    }

    /// The shader that includes a library sets the default precisions.
    pub fn assume_precisions(&mut self) {
        self.precisions.fill(Some(Precision::High));
    }

    #[inline]
    pub fn find(&self, name: Name) -> Symbol {
        self.bindings[name.index()].symbol
    }

    pub fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn open(&mut self) {
        self.open.push((self.hidden.len(), self.precisions));
    }

    pub fn close(&mut self) {
        let Some((length, precisions)) = self.open.pop() else { return };
        for (name, binding) in self.hidden.drain(length..).rev() {
            self.bindings[name.index()] = binding;
        }
        self.precisions = precisions;
    }

    /// Binds a name in the innermost scope, and gives what it already meant in that scope.
    #[inline(always)]
    pub fn bind(&mut self, name: Name, symbol: Symbol) -> Symbol {
        let depth = self.open.len() as u32;
        let earlier = std::mem::replace(&mut self.bindings[name.index()], Binding { symbol, depth });
        if depth > 0 {
            self.hidden.push((name, earlier));
        }
        if earlier.depth == depth { earlier.symbol } else { Symbol::None }
    }

    /// Binds a name that no scope can hide.
    pub fn bind_global(&mut self, name: Name, symbol: Symbol) {
        self.bindings[name.index()] = Binding { symbol, depth: 0 };
    }

    pub fn precision(&self, ty: Type) -> Option<Precision> {
        self.precisions[precision_class(ty)?]
    }

    pub fn set_precision(&mut self, ty: Type, precision: Precision) {
        if let Some(class) = precision_class(ty) {
            self.precisions[class] = Some(precision);
        }
    }
}

/// Types that share a default precision share a class. A type without one takes no precision.
pub fn precision_class(ty: Type) -> Option<usize> {
    match ty {
        Type::Sampler(sampler) => Some(sampler.index()),
        Type::Basic(shape) if shape.scalar != ScalarType::Bool => Some(16 + usize::from(shape.scalar.is_integer())),
        _ => None,
    }
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn declare(&mut self, name: Name, span: Span, symbol: Symbol) {
        self.record_declaration(name, span, symbol);
        let earlier = self.scopes.bind(name, symbol);
        if earlier != Symbol::None {
            self.redefinition(name, span, earlier);
        }
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: Name, span: Span, earlier: Symbol) {
        let (message, first) = (format!("`{}` is already declared", self.text(name)), self.declared_at(earlier));
        self.error(Rule::Redefinition, span, message).label(first, "first declared here");
    }

    fn declared_at(&self, symbol: Symbol) -> Span {
        match symbol {
            Symbol::None => Span::default(),
            Symbol::Variable(id) => self.tree[id].span,
            Symbol::Struct(id) | Symbol::Block(id) => self.tree[id].span,
            Symbol::Function(id) => self.tree[id].span,
        }
    }

    /// "Reserved Identifiers" in WebGL 1.0, and GLSL ES 3.00 section 3.9.
    #[inline(always)]
    pub(super) fn check_not_reserved(&mut self, name: Token) {
        if self.tree.names.may_have_underscore(name.name()) {
            self.check_underscores(name.name(), name.span);
        }
    }

    fn check_underscores(&mut self, name: Name, span: Span) {
        let text = self.text(name);
        let reason = match text.as_bytes() {
            [b'g', b'l', b'_', ..] => "names that start with `gl_` are reserved",
            [b'w', b'e', b'b', b'g', b'l', b'_', ..] | [b'_', b'w', b'e', b'b', b'g', b'l', b'_', ..] => {
                "names that start with `webgl_` or `_webgl_` are reserved"
            }
            // These could collide with the translation of another name.
            [b'_', b'u' | b'b', ..] if text.len() > 1022 => {
                "names that start with `_u` or `_b` can have at most 1,022 characters"
            }
            _ if text.contains("__") => "names that contain `__` are reserved",
            _ => return,
        };
        self.error(Rule::ReservedName, span, reason);
    }

    /// Reports a name that does not stand for the `wanted` kind of thing.
    #[cold]
    pub(super) fn wrong_symbol(&mut self, token: Token, wanted: &str) {
        let (name, symbol) = (token.name(), self.scopes.find(token.name()));
        let text = self.text(name);
        let actual = match (symbol, name.meaning(self.dialect.version)) {
            // The preprocessor has reported it.
            (_, Meaning::Reserved | Meaning::ExtensionQualifier(..)) => return,
            (Symbol::Variable(_), _) => "a variable",
            (Symbol::Struct(_), _) | (_, Meaning::Type(_)) => "a type",
            (Symbol::Block(_), _) => "the name of a block",
            (Symbol::Function(_), _) => "a function",
            (Symbol::None, _) => return self.undeclared(token, wanted),
        };
        let (message, declared) = (format!("`{text}` is {actual}, not a {wanted}"), self.declared_at(symbol));
        let diagnostic = self.error(Rule::MisusedName, token.span, message);
        if symbol != Symbol::None {
            diagnostic.label(declared, "declared here");
        }
    }

    fn undeclared(&mut self, token: Token, wanted: &str) {
        let (name, text) = (token.name(), self.text(token.name()));
        if self.syntax.skipped_names.contains(&name) || self.report.is_full() {
            return;
        }
        if name.meaning(Version::Es300) != Meaning::Name {
            self.require_es300(token.span, format!("`{text}`"));
            return;
        }
        let is_candidate = |other: &Name| match (self.scopes.find(*other), wanted) {
            (Symbol::None, "variable") => other.builtin_variable().is_some(),
            (Symbol::None, _) => {
                matches!(other.meaning(self.dialect.version), Meaning::Type(_))
                    || (wanted == "function" && other.builtin().is_some())
            }
            (symbol, _) => matches!(symbol, Symbol::Variable(_)) == (wanted == "variable"),
        };
        let help = foreign_builtin(text).map(String::from).or_else(|| {
            did_you_mean(text, self.tree.names.iter().filter(is_candidate).take(4096).map(|other| self.text(other)))
        });
        self.error(Rule::UndeclaredName, token.span, format!("undeclared {wanted} `{text}`")).help_if(help);
    }
}

fn foreign_builtin(name: &str) -> Option<&'static str> {
    let is_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let desktop = [
        "gl_ModelView",
        "gl_Projection",
        "gl_Normal",
        "gl_TexCoord",
        "gl_MultiTexCoord",
        "gl_Color",
        "gl_Light",
        "ftransform",
        "shadow2D",
        "texture1D",
        "texture3D",
    ];
    let later = [
        "textureGather",
        "bitfield",
        "bitCount",
        "findLSB",
        "findMSB",
        "packUnorm4x8",
        "unpackUnorm4x8",
        "imageLoad",
        "imageStore",
        "gl_GlobalInvocationID",
    ];
    if is_any(&desktop) || name == "gl_Vertex" {
        Some("this is old desktop GLSL, which WebGL does not have")
    } else {
        (is_any(&later) || matches!(name, "fma" | "frexp" | "ldexp"))
            .then_some("this belongs to GLSL ES 3.10 or later, which WebGL does not have")
    }
}
