//! Type specifiers, precisions, arrays and structs, and the limits on their sizes.

use super::Checker;
use super::qualifier::Qualifiers;
use super::scope::{Symbol, precision_class};
use crate::diagnostic::Rule;
use crate::index;
use crate::language::keyword::Qualifier as Word;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Declarator, Definition, Node, SizeId, Statement, StatementId, TypeId};
use crate::tree::{BuiltinVariable, ExprId, Field, List, Name, Precision, ScalarType, Struct, StructId, Type};

/// A type as a declaration gives it, before the names.
#[derive(Clone, Copy)]
pub struct Specified {
    /// Without any array size.
    pub element: Type,
    pub size: Option<Size>,
    pub precision: Option<Precision>,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Fixed(u32),
    /// `[]`
    Open,
    /// The size has an error.
    Invalid,
}

impl Checker<'_> {
    #[inline(always)]
    pub(super) fn specified_type(&mut self, id: TypeId, qualifiers: &Qualifiers) -> Specified {
        let specifier = &self.syntax.types[id];
        let token = specifier.token;
        let element = match specifier.definition {
            Some(id) => self.define_struct(token.span, self.syntax.definitions[id]),
            None => self.named_type(token),
        };
        let precision = match (qualifiers.precision, precision_class(element)) {
            (Some((precision, _)), Some(_)) => Some(precision),
            (None, Some(_)) => self.scopes.precision(element).or_else(|| self.missing_precision(element, token.span)),
            (Some((_, span)), None) if element != Type::Error => {
                self.needless_precision(element, span);
                None
            }
            (_, None) => None,
        };
        Specified { element, size: specifier.size.map(|size| self.size(size)), precision, span: token.span }
    }

    #[cold]
    fn needless_precision(&mut self, ty: Type, span: Span) {
        self.error(Rule::InvalidQualifier, span, format!("`{}` takes no precision", self.tree.type_name(ty)));
    }

    /// Reports the first declaration that needs a default, and supplies one for the rest.
    #[cold]
    fn missing_precision(&mut self, ty: Type, span: Span) -> Option<Precision> {
        let name = self.tree.type_name(if ty.shape().is_some() { Type::FLOAT } else { ty });
        if self.syntax.skipped_names.is_empty()
            || self.syntax.statement_lists[self.syntax.top_level]
                .iter()
                .all(|&id| !matches!(self.syntax.statements[id], Statement::Skipped))
        {
            self.error(Rule::MissingPrecision, span, format!("`{name}` has no default precision here"))
                .help(format!("add `precision highp {name};` at the top of the shader"));
        }
        self.scopes.set_precision(ty, Precision::High);
        Some(Precision::High)
    }

    pub(super) fn default_precision(&mut self, qualifier: Token, id: TypeId) {
        let specifier = &self.syntax.types[id];
        let token = specifier.token;
        let ty = if token.kind == Kind::Type && specifier.size.is_none() { token.ty() } else { Type::Error };
        match (qualifier.kind, ty) {
            (Kind::Qualifier(Word::Precision(precision)), Type::FLOAT | Type::INT | Type::Sampler(_)) => {
                let is_optional = self.is_es100() && self.dialect.stage == Stage::Fragment;
                if precision == Precision::High && is_optional && self.options.device.fragment_precision_high == 0 {
                    self.error(Rule::InvalidQualifier, qualifier.span, "the device has no `highp` in fragment shaders")
                        .help("choose a precision with `#ifdef GL_FRAGMENT_PRECISION_HIGH`");
                }
                self.scopes.set_precision(ty, precision);
                if let Type::Sampler(sampler) = ty {
                    self.tree.remarks.sampler_precisions.push((sampler, token.span));
                } else if precision == Precision::High {
                    self.tree.remarks.high_defaults[usize::from(ty == Type::INT)] = true;
                }
            }
            (Kind::Qualifier(Word::Precision(_)), _) => {
                self.error(
                    Rule::InvalidType,
                    token.span,
                    "only `float`, `int` and the samplers have a default precision",
                );
            }
            _ => _ = self.error(Rule::Syntax, qualifier.span, "expected `lowp`, `mediump` or `highp`"),
        }
    }

    #[inline]
    pub(super) fn named_type(&mut self, token: Token) -> Type {
        if token.kind == Kind::Type {
            return token.ty();
        }
        if let Symbol::Struct(id) = self.scopes.find(token.name()) {
            self.record_use(token, index::Symbol::Struct(id));
            return Type::Struct(id);
        }
        self.wrong_symbol(token, "type");
        Type::Error
    }

    #[inline(never)]
    fn size(&mut self, id: SizeId) -> Size {
        let size = self.syntax.sizes[id];
        let span = size.open.to(size.close);
        let Some(length) = size.length else {
            return if self.require_es300(span, "an array without a size") { Size::Open } else { Size::Invalid };
        };
        if matches!(self.syntax.nodes[length], [.., Node::Operator(last)] if last.kind == Kind::Comma) {
            self.error(Rule::InvalidArray, span, "an array has one size");
            return Size::Invalid;
        }
        let length = self.expression(length);
        self.array_length(length).map_or(Size::Invalid, Size::Fixed)
    }

    pub(super) fn array_length(&mut self, id: ExprId) -> Option<u32> {
        let length = self.constant_integer(id, "an array's size")?;
        if length.number() < 1.0 {
            self.error(
                Rule::InvalidArray,
                self.tree[id].span,
                format!("an array's size must be positive, not {length}"),
            );
        }
        (length.number() >= 1.0).then_some(length.bits())
    }

    pub(super) fn array_type(&mut self, element: Type, length: Option<u32>) -> Type {
        length.filter(|_| element != Type::Error).map_or(Type::Error, |length| self.tree.array_of(element, length))
    }

    /// The size of one declarator, from its own brackets or from its type's.
    #[inline]
    pub(super) fn declarator_size(&mut self, specified: Specified, own: Option<SizeId>) -> Option<Size> {
        let Some(own) = own else { return specified.size };
        if specified.size.is_some() {
            let span = self.syntax.sizes[own].open;
            self.error(Rule::InvalidArray, span, "arrays of arrays belong to GLSL ES 3.10, which WebGL does not have");
            return Some(Size::Invalid);
        }
        Some(self.size(own))
    }

    /// The type of something that has no initialiser to take a size from.
    #[inline]
    pub(super) fn sized_type(&mut self, element: Type, size: Option<Size>, span: Span) -> Type {
        match size {
            None => element,
            Some(Size::Fixed(length)) => self.array_type(element, Some(length)),
            Some(Size::Invalid) => Type::Error,
            Some(Size::Open) => {
                self.error(Rule::InvalidArray, span, "this array needs a size");
                Type::Error
            }
        }
    }

    #[inline]
    pub(super) fn not_void(&mut self, ty: Type, span: Span) -> Type {
        if self.tree.element(ty) != Type::Void {
            return ty;
        }
        self.error(Rule::InvalidType, span, "only a function's result can be `void`");
        Type::Error
    }

    #[inline(never)]
    fn define_struct(&mut self, keyword: Span, Definition { name, members }: Definition) -> Type {
        if self.in_struct {
            self.error(Rule::InvalidType, keyword, "a struct cannot be defined inside another")
                .help("define it before the outer one");
            return Type::Error;
        }
        let fields = self.fields(members, |checker, qualifiers| {
            checker.forbid_qualifier(qualifiers.beyond_precision(), "a field");
            false
        });
        let id = self.add_struct(name.map(Token::name), fields, false, name.map_or(keyword, |name| name.span));
        self.record_fields(id);
        if let Some(name) = name {
            self.check_not_reserved(name);
            self.declare(name.name(), name.span, Symbol::Struct(id));
        }
        Type::Struct(id)
    }

    /// `row_major` checks the qualifiers of a member, and says how its matrices are stored.
    pub(super) fn fields(
        &mut self,
        members: List<StatementId>,
        row_major: impl Fn(&mut Self, &Qualifiers) -> bool,
    ) -> Vec<Field> {
        let mut fields = Vec::with_capacity(members.len());
        self.in_struct = true;
        for &member in &self.syntax.statement_lists[members] {
            let Statement::Declaration(ty, declarators) = self.syntax.statements[member] else { continue };
            let qualifiers = self.qualifiers(self.syntax.types[ty].qualifiers, false);
            let (row_major, specified) = (row_major(self, &qualifiers), self.specified_type(ty, &qualifiers));
            if self.lacks_first_name(declarators) {
                self.error(Rule::Syntax, specified.span, "expected a name after this type");
            }
            for &declarator in &self.syntax.declarators[declarators] {
                fields.push(Field { row_major, ..self.field_of(specified, declarator) });
            }
        }
        self.in_struct = false;
        fields
    }

    fn field_of(&mut self, specified: Specified, declarator: Declarator) -> Field {
        use BuiltinVariable::{ClipDistance, CullDistance, PointSize, Position};
        let name = declarator.name;
        // Chromium lets these through, because later versions have them as members of `gl_PerVertex`.
        if !matches!(name.name().builtin_variable(), Some(Position | PointSize | ClipDistance | CullDistance)) {
            self.check_not_reserved(name);
        }
        if declarator.initializer.is_some() {
            self.error(Rule::InvalidInitializer, name.span, "a field cannot have an initialiser");
        }
        let size = self.declarator_size(specified, declarator.size);
        let mut ty = self.sized_type(specified.element, size, name.span);
        let limit = self.options.limits.struct_depth;
        if matches!(specified.element, Type::Struct(id) if self.tree[id].depth >= limit) {
            self.report.limit(name.span, "structs are nested too deeply", "struct_depth", limit);
            ty = Type::Error;
        }
        Field {
            name: name.name(),
            ty: self.not_void(ty, specified.span),
            precision: specified.precision,
            row_major: false,
            span: name.span,
            offset: 0,
        }
    }

    pub(super) fn add_struct(
        &mut self,
        name: Option<Name>,
        mut fields: Vec<Field>,
        is_block: bool,
        span: Span,
    ) -> StructId {
        let limit = self.options.limits.struct_fields;
        if fields.len() > limit as usize {
            self.report.limit(span, "there are too many fields", "struct_fields", limit);
        }
        let mut by_name: Vec<u32> = (0..fields.len() as u32).collect();
        by_name.sort_by_key(|&index| fields[index as usize].name);
        for pair in by_name.windows(2) {
            let (first, second) = (fields[pair[0] as usize], fields[pair[1] as usize]);
            if first.name == second.name {
                let message = format!("there is already a field `{}`", self.text(first.name));
                self.error(Rule::Redefinition, second.span, message).label(first.span, "first declared here");
            }
        }
        let (mut components, mut vectors, mut depth) = (0_u64, 0_u64, 1);
        for field in &mut fields {
            field.offset = components;
            components = components.saturating_add(self.tree.components(field.ty));
            vectors = vectors.saturating_add(self.vectors(field.ty));
            if let Type::Struct(inner) = self.tree.element(field.ty) {
                depth = depth.max(self.tree[inner].depth + 1);
            }
        }
        let has_array = fields.iter().any(|field| self.tree.has_array(field.ty));
        let has_sampler = fields.iter().any(|field| self.tree.has_sampler(field.ty));
        self.tree.structs.push(Struct {
            name,
            fields,
            is_block,
            span,
            has_array,
            has_sampler,
            depth,
            components,
            vectors,
            by_name,
        })
    }

    /// An upper bound on the 16-byte vectors that a uniform of this type takes.
    fn vectors(&self, ty: Type) -> u64 {
        let each = match self.tree.element(ty) {
            Type::Struct(id) => self.tree[id].vectors,
            Type::Basic(shape) if shape.is_matrix() => shape.columns.max(shape.rows).into(),
            _ => 1,
        };
        each.saturating_mul(self.tree.length(ty).into())
    }

    #[inline(always)]
    fn bytes(&mut self, ty: Type, is_uniform: bool) -> u64 {
        match ty {
            Type::Basic(shape) if !is_uniform => 4 * shape.components() as u64,
            _ => self.measure(ty, is_uniform),
        }
    }

    /// Chromium measures an array or a struct only once. If that is for a uniform, its padding counts ever after.
    fn measure(&mut self, ty: Type, is_uniform: bool) -> u64 {
        let bytes =
            if is_uniform { self.vectors(ty).saturating_mul(16) } else { self.tree.components(ty).saturating_mul(4) };
        if matches!(ty, Type::Array(_) | Type::Struct(_)) { *self.measured.entry(ty).or_insert(bytes) } else { bytes }
    }

    /// Checks the size of a variable that the page supplies or receives.
    pub(super) fn check_size(&mut self, ty: Type, is_uniform: bool, span: Span) {
        let (bytes, limit) = (self.bytes(ty, is_uniform), self.options.limits.variable_bytes);
        if bytes > limit.into() {
            self.report.limit(span, "this variable is too large", "variable_bytes", limit);
        }
    }

    /// Counts a value against the memory that one run of the shader may use, and says whether it fits.
    #[inline]
    pub(super) fn reserve_private(&mut self, ty: Type, span: Span) -> bool {
        let (bytes, limits) = (self.bytes(ty, false), &self.options.limits);
        if bytes > limits.private_variable_bytes.into() {
            self.report.limit(span, "this value is too large", "private_variable_bytes", limits.private_variable_bytes);
            return false;
        }
        let total = u64::from(limits.private_bytes);
        self.private_bytes += bytes;
        if self.private_bytes > total && self.private_bytes - bytes <= total {
            self.report.limit(span, "the shader's variables are too large in all", "private_bytes", total);
        }
        self.private_bytes <= total
    }

    /// Whether a type, or a field of it, has components that pass `test`.
    pub(super) fn has_scalar(&self, ty: Type, test: fn(ScalarType) -> bool) -> bool {
        let passes = |ty: Type| self.tree.element(ty).shape().is_some_and(|shape| test(shape.scalar));
        passes(ty) || self.tree.fields(ty).iter().any(|field| passes(field.ty))
    }
}
