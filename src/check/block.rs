//! Uniform blocks (GLSL ES 3.00 section 4.3.7).

use super::Checker;
use super::qualifier::Qualifiers;
use super::scope::Symbol;
use super::types::Specified;
use crate::diagnostic::Rule;
use crate::language::keyword::Qualifier as Word;
use crate::options::Stage;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
use crate::syntax::{Declarator, TypeId};
use crate::tree::{List, Storage, StructId, Type, UniformBlock, Variable, VariableId};

/// Later versions let a shader declare this block, and Chromium lets the name through in all of them.
pub const PER_VERTEX: &str = "gl_PerVertex";

impl Checker<'_> {
    pub(super) fn uniform_block(&mut self, id: TypeId, instance: List<Declarator>) {
        let specifier = self.syntax.types[id];
        let (name, qualifiers) = (specifier.token, self.qualifiers(specifier.qualifiers, false));
        self.require_es300(name.span, "a uniform block");
        if self.variable_storage(&qualifiers) != Storage::Uniform && self.scopes.is_global() {
            self.error(Rule::InvalidQualifier, name.span, "WebGL has only `uniform` blocks")
                .help("blocks of inputs and outputs belong to GLSL ES 3.20 and desktop GLSL");
        } else if qualifiers.storage.is_none_or(|(word, _)| word != Word::Uniform) {
            self.error(Rule::InvalidQualifier, name.span, "a block must be `uniform`, and outside any function");
        }
        self.restrict_layout(&qualifiers, "a block", &["std140", "…_major", "num_views"]);

        let row_major = qualifiers.layout_ids().row_major.unwrap_or(self.row_major);
        let fields = self.fields(
            specifier.definition.map_or(List::EMPTY, |id| self.syntax.definitions[id].members),
            |checker, member| {
                checker.forbid_qualifier(checker.foreign_to_block(member), "a member of a block");
                checker.restrict_layout(
                    member,
                    "a member of a block",
                    &["…_major", "location", "depth_…", "num_views"],
                );
                member.layout_ids().row_major.unwrap_or(row_major)
            },
        );
        if let Some(field) = fields.iter().find(|field| self.tree.has_sampler(field.ty)) {
            self.error(Rule::InvalidType, field.span, "a block cannot hold a sampler");
        }
        let members = self.add_struct(Some(name.name()), fields, true, name.span);
        self.record_fields(members);
        if self.text(name.name()) != PER_VERTEX {
            self.check_not_reserved(name);
        }
        self.declare(name.name(), name.span, Symbol::Block(members));

        let variables = match self.syntax.declarators[instance] {
            [instance] => vec![self.block_instance(members, instance)],
            _ => self.block_members(members),
        };
        self.tree.blocks.push(UniformBlock { members, variables, row_major });
    }

    /// A qualifier that a member cannot have. Chromium ignores `flat out` and the like, which a block of varyings can have.
    fn foreign_to_block(&self, member: &Qualifiers) -> Option<Span> {
        let varying = if self.dialect.stage == Stage::Vertex { Word::Out } else { Word::In };
        member.invariant.or(match (member.storage, member.of_varying()) {
            (None | Some((Word::Uniform, _)), interpolation) => interpolation,
            (Some((word, _)), Some(_)) if word == varying => None,
            (Some((_, span)), _) => Some(span),
        })
    }

    fn block_instance(&mut self, members: StructId, instance: Declarator) -> VariableId {
        let (name, element) = (instance.name, Type::Struct(members));
        let size =
            self.declarator_size(Specified { element, size: None, precision: None, span: name.span }, instance.size);
        let ty = self.sized_type(element, size, name.span);
        self.check_size(ty, true, name.span);
        self.declare_uniform(name, Variable::new(Some(name.name()), ty, None, Storage::Uniform, name.span))
    }

    fn block_members(&mut self, members: StructId) -> Vec<VariableId> {
        self.check_size(Type::Struct(members), true, self.tree[members].span);
        let fields = self.tree[members].fields.clone().into_iter();
        fields
            .map(|field| {
                let name = Token { kind: Kind::Name, value: field.name.0, span: field.span };
                self.declare_uniform(
                    name,
                    Variable::new(Some(field.name), field.ty, field.precision, Storage::BlockMember, field.span),
                )
            })
            .collect()
    }

    fn declare_uniform(&mut self, name: Token, variable: Variable) -> VariableId {
        let id = self.tree.variables.insert(variable);
        self.check_not_reserved(name);
        self.declare(name.name(), name.span, Symbol::Variable(id));
        self.tree.globals.push(id);
        id
    }
}
