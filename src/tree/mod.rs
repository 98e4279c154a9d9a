//! The typed intermediate tree: a valid shader with its names resolved and its constants folded.
//!
//! Nodes are small and live in flat arenas. Index the [`Tree`] with a handle to get a node, and walk it with a
//! [`Visitor`]. The tree is no deeper than [`Limits`](crate::Limits) allow, so a pass may recurse.

mod activity;
mod dump;
mod edit;
pub(crate) mod evaluate;
mod node;
mod remarks;
mod symbol;
mod visit;

pub use crate::arena::{Arena, Id, List};
pub use crate::language::{
    Array, BinaryOp, Builtin, BuiltinVariable, Class, Dimension, Field, LogicalOp, Name, Names, Precision, Sampler,
    Scalar, ScalarType, Shape, Struct, StructId, Type, UnaryOp,
};
pub use node::{Case, Expr, ExprId, ExprKind, Loop, LoopKind, Stmt, StmtId, StmtKind, Swizzle};
pub use symbol::{
    DepthLayout, Direction, Function, FunctionId, Interpolation, Layout, Sampling, Storage, UniformBlock, Variable,
    VariableId,
};
pub use visit::{Child, Visitor, walk_expr, walk_stmt};

pub(crate) use activity::Activity;

use crate::arena::{index_by_handle, room_for};
use crate::options::{Extensions, Options, Spec, Stage, Version};
use foldhash::HashMap;
use slotmap::SlotMap;
use std::ops::Index;

/// A shader that has passed validation.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The stage that it is for.
    pub stage: Stage,
    /// The kind of context that it was checked for.
    pub spec: Spec,
    /// The version that it is written in.
    pub version: Version,
    /// The extensions that its `#extension` lines enable.
    pub extensions: Extensions,
    /// Whether it has `#pragma STDGL invariant(all)`.
    pub all_invariant: bool,
    /// Whether it is a library: there is no entry point, any function may be called from outside, and a function that
    /// is called may have no body.
    pub is_library: bool,
    /// The `num_views` that it declares.
    pub views: Option<u32>,
    /// The text of its names.
    pub names: Names,
    /// Its global variables in the order of their declaration, and the built-in ones that it mentions.
    pub globals: Vec<VariableId>,
    /// Its uniform blocks.
    pub blocks: Vec<UniformBlock>,
    /// Its functions, called or not.
    pub functions: Arena<Function>,
    /// `main` and the functions that it can call, each after those that it calls. In a library, every function with a
    /// body.
    pub call_order: Vec<FunctionId>,
    /// Its structs and the types of its uniform blocks, each after those that it contains.
    pub structs: Arena<Struct>,
    pub(crate) remarks: remarks::Remarks,
    /// The context that it was checked in.
    pub(crate) options: Options,
    pub(crate) variables: SlotMap<VariableId, Variable>,
    pub(crate) exprs: Arena<Expr>,
    pub(crate) arguments: Arena<ExprId>,
    pub(crate) constants: Arena<Scalar>,
    pub(crate) statements: Arena<Stmt>,
    pub(crate) cases: Arena<Case>,
    pub(crate) parameters: Arena<VariableId>,
    arrays: Arena<Array>,
    array_ids: HashMap<Array, Id<Array>>,
}

impl Tree {
    /// An empty tree with room for a shader of this many tokens.
    pub(crate) fn new(options: &Options, spec: Spec, version: Version, names: Names, tokens: usize) -> Self {
        let tokens = room_for(tokens);
        Self {
            stage: options.stage,
            spec,
            version,
            extensions: Extensions::NONE,
            all_invariant: false,
            is_library: false,
            views: None,
            names,
            globals: Vec::with_capacity(64),
            blocks: Vec::new(),
            functions: Arena::with_capacity(tokens / 64),
            call_order: Vec::new(),
            structs: Arena::default(),
            remarks: remarks::Remarks::default(),
            options: options.clone(),
            variables: SlotMap::with_capacity_and_key(tokens / 10),
            exprs: Arena::with_capacity(tokens * 2 / 3),
            arguments: Arena::with_capacity(tokens / 6),
            constants: Arena::with_capacity(tokens / 6),
            statements: Arena::with_capacity(tokens / 10),
            cases: Arena::default(),
            parameters: Arena::with_capacity(tokens / 32),
            arrays: Arena::default(),
            array_ids: HashMap::default(),
        }
    }

    /// The entry point. A library has none.
    pub fn main(&self) -> Option<FunctionId> {
        self.call_order.last().copied().filter(|_| !self.is_library)
    }

    /// The name of a variable. A parameter may have none.
    pub fn variable_name(&self, id: VariableId) -> &str {
        self[id].name.map_or("", |name| &self[name])
    }

    /// The name of a function.
    pub fn function_name(&self, id: FunctionId) -> &str {
        &self[self[id].name]
    }

    /// The name of the function that an expression calls, or nothing if it is no call.
    pub fn callee_name(&self, call: ExprId) -> &str {
        match self[call].kind {
            ExprKind::Call(function, _) => self.function_name(function),
            ExprKind::Builtin(function, _) => function.name(),
            _ => "",
        }
    }

    /// A type as GLSL ES writes it.
    pub fn type_name(&self, ty: Type) -> String {
        match ty {
            Type::Error => "?".into(),
            Type::Void => "void".into(),
            Type::Basic(shape) => shape.to_string(),
            Type::Sampler(sampler) => sampler.to_string(),
            Type::Struct(id) => self[id].name.map_or("struct", |name| &self[name]).into(),
            Type::Array(id) => format!("{}[{}]", self.type_name(self[id].element), self[id].length),
        }
    }

    /// The type of an array's elements, or any other type itself.
    pub fn element(&self, ty: Type) -> Type {
        if let Type::Array(id) = ty { self[id].element } else { ty }
    }

    /// The length of an array, or 1 for any other type.
    pub fn length(&self, ty: Type) -> u32 {
        if let Type::Array(id) = ty { self[id].length } else { 1 }
    }

    /// What indexing a value of this type gives, and how many of them it has.
    pub fn indexed(&self, ty: Type) -> Option<(Type, u32)> {
        match ty {
            Type::Array(id) => Some((self[id].element, self[id].length)),
            Type::Basic(shape) if shape.is_matrix() => {
                Some((Type::vector(shape.scalar, shape.rows), shape.columns.into()))
            }
            Type::Basic(shape) if shape.is_vector() => Some((Type::vector(shape.scalar, 1), shape.rows.into())),
            _ => None,
        }
    }

    /// The fields of a struct, or none for any other type.
    pub fn fields(&self, ty: Type) -> &[Field] {
        if let Type::Struct(id) = ty { &self[id].fields } else { &[] }
    }

    /// The number of scalars and samplers in a value of this type.
    pub fn components(&self, ty: Type) -> u64 {
        match ty {
            Type::Basic(shape) => shape.components() as u64,
            Type::Error | Type::Void => 0,
            Type::Sampler(_) => 1,
            Type::Struct(id) => self[id].components,
            Type::Array(id) => self.components(self[id].element).saturating_mul(self[id].length.into()),
        }
    }

    /// Whether the type is a sampler or holds one.
    pub fn has_sampler(&self, ty: Type) -> bool {
        match self.element(ty) {
            Type::Sampler(_) => true,
            Type::Struct(id) => self[id].has_sampler,
            _ => false,
        }
    }

    /// Whether the type is that of a uniform block's instance, or of an array of them.
    pub(crate) fn is_block(&self, ty: Type) -> bool {
        matches!(self.element(ty), Type::Struct(id) if self[id].is_block)
    }

    /// Whether the type is an array or holds one.
    pub fn has_array(&self, ty: Type) -> bool {
        ty.is_array() || matches!(ty, Type::Struct(id) if self[id].has_array)
    }

    /// The components of a constant expression, column by column and field by field.
    pub fn value(&self, id: ExprId) -> Option<&[Scalar]> {
        self.value_list(id).map(|list| &self[list])
    }

    #[inline]
    pub(crate) fn value_list(&self, id: ExprId) -> Option<List<Scalar>> {
        match self[id].kind {
            ExprKind::Constant(value) => Some(value),
            ExprKind::Variable(variable) if self[id].is_const => self[variable].value,
            _ => None,
        }
    }

    /// The arguments of a call or a constructor, or none for any other expression.
    pub fn arguments(&self, id: ExprId) -> &[ExprId] {
        match self[id].kind {
            ExprKind::Construct(list) | ExprKind::Call(_, list) | ExprKind::Builtin(_, list) => &self[list],
            _ => &[],
        }
    }

    /// The variable that an expression such as `a.b[i].xy` is a part of.
    pub fn root_variable(&self, mut id: ExprId) -> Option<VariableId> {
        loop {
            match self[id].kind {
                ExprKind::Variable(variable) => return Some(variable),
                ExprKind::Index(base, _) | ExprKind::Field(base, _) | ExprKind::Swizzle(base, _) => id = base,
                _ => return None,
            }
        }
    }

    pub(crate) fn array_of(&mut self, element: Type, length: u32) -> Type {
        let array = Array { element, length };
        Type::Array(*self.array_ids.entry(array).or_insert_with(|| self.arrays.push(array)))
    }
}

index_by_handle! {
    Tree:
    exprs[ExprId] -> Expr, index_mut;
    statements[StmtId] -> Stmt, index_mut;
    variables[VariableId] -> Variable, index_mut;
    functions[FunctionId] -> Function, index_mut;
    structs[StructId] -> Struct;
    arrays[Id<Array>] -> Array;
    arguments[List<ExprId>] -> [ExprId];
    constants[List<Scalar>] -> [Scalar];
    statements[List<Stmt>] -> [Stmt];
    cases[List<Case>] -> [Case];
    parameters[List<VariableId>] -> [VariableId];
}

impl Index<Name> for Tree {
    type Output = str;

    fn index(&self, name: Name) -> &str {
        self.names.text(name)
    }
}
