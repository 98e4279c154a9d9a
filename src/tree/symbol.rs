//! Variables, functions and uniform blocks.

use super::{BuiltinVariable, ExprId, Id, List, Name, Precision, Scalar, Stmt, StructId, Type};
use crate::source::Span;

slotmap::new_key_type! {
    /// The handle of a [`Variable`].
    pub struct VariableId;
}

/// The handle of a [`Function`].
pub type FunctionId = Id<Function>;

/// A variable, a constant or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    /// Its name. A parameter may have none.
    pub name: Option<Name>,
    /// Its type.
    pub ty: Type,
    /// Its precision, declared or by default, if its type takes one.
    pub precision: Option<Precision>,
    /// Whether its declaration has a precision qualifier.
    pub has_own_precision: bool,
    /// Where it lives.
    pub storage: Storage,
    /// Its name in its declaration, or the first mention of a built-in.
    pub span: Span,
    /// What its declaration sets it to.
    pub initializer: Option<ExprId>,
    /// The value of a constant.
    pub value: Option<List<Scalar>>,
    /// Which built-in it is.
    pub builtin: Option<BuiltinVariable>,
    /// The qualifiers that only inputs and outputs have.
    pub layout: Layout,
    /// Whether any code mentions it, even code that cannot run.
    pub is_used: bool,
    /// Whether any code assigns to it after its declaration, even code that cannot run.
    pub is_written: bool,
}

impl Variable {
    pub(crate) fn new(
        name: Option<Name>,
        ty: Type,
        precision: Option<Precision>,
        storage: Storage,
        span: Span,
    ) -> Self {
        let layout = Layout::default();
        Self {
            name,
            ty,
            precision,
            storage,
            span,
            has_own_precision: false,
            initializer: None,
            value: None,
            builtin: None,
            layout,
            is_used: false,
            is_written: false,
        }
    }
}

/// Where a variable lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// In a function.
    Local,
    /// Outside any function, private to one run of the shader.
    Global,
    /// Nowhere: it is `const`.
    Const,
    /// A parameter of a function.
    Parameter(Direction),
    /// A uniform outside any block, or the instance of a block.
    Uniform,
    /// A member of a uniform block that has no instance name.
    BlockMember,
    /// An attribute, or in a fragment shader a varying.
    Input,
    /// A varying, or in a fragment shader a colour or depth.
    Output,
}

/// Which way a parameter passes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// `in`
    In,
    /// `const in`
    ConstIn,
    /// `out`
    Out,
    /// `inout`
    InOut,
}

impl Storage {
    /// Whether this is an `out` or `inout` parameter.
    pub fn is_copied_out(self) -> bool {
        matches!(self, Self::Parameter(Direction::Out | Direction::InOut))
    }
}

/// The qualifiers of an input or an output.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// `layout(location = …)`
    pub location: Option<u32>,
    /// `layout(index = …)`
    pub index: Option<u8>,
    /// `layout(depth_…)`
    pub depth: Option<DepthLayout>,
    /// How a varying is interpolated.
    pub interpolation: Interpolation,
    /// Where in the pixel a varying is evaluated.
    pub sampling: Sampling,
    /// `invariant`
    pub invariant: bool,
}

/// How a varying is interpolated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Interpolation {
    /// `smooth`
    #[default]
    Smooth,
    /// `flat`
    Flat,
    /// `noperspective`
    Noperspective,
}

/// Where in the pixel a varying is evaluated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sampling {
    /// At its centre.
    #[default]
    Center,
    /// `centroid`
    Centroid,
    /// `sample`
    Sample,
}

/// What a shader promises about the depth that it writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthLayout {
    /// `depth_any`
    Any,
    /// `depth_greater`
    Greater,
    /// `depth_less`
    Less,
}

/// A user's function.
#[derive(Clone, Debug)]
pub struct Function {
    /// Its name, which its overloads share.
    pub name: Name,
    /// The type of its result.
    pub result: Type,
    /// The precision of its result.
    pub precision: Option<Precision>,
    /// Its parameters.
    pub parameters: List<VariableId>,
    /// Its statements. A function that is never called may have only a prototype.
    pub body: Option<List<Stmt>>,
    /// Its name in its definition, or else in its prototype.
    pub span: Span,
}

/// A uniform block.
#[derive(Clone, Debug)]
pub struct UniformBlock {
    /// Its name and members.
    pub members: StructId,
    /// Its instance or, if that has no name, a variable for each member.
    pub variables: Vec<VariableId>,
    /// Whether `row_major` is the default of its members.
    pub row_major: bool,
}
