//! Gives a uniform a fixed value.

use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Span;
use crate::tree::{Scalar, ScalarType, Shape, Storage, Tree, VariableId};
use std::str::FromStr;

/// A value for a uniform, read from text such as `fog=true`, `gain=0.5`, `tint=1,0,0` or `tint=vec3(1)`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Specialization {
    /// The name of the uniform.
    pub name: String,
    value: String,
}

impl FromStr for Specialization {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').ok_or_else(|| format!("expected NAME=VALUE, found `{text}`"))?;
        Ok(Self { name: name.trim().into(), value: value.trim().into() })
    }
}

impl Specialization {
    /// Whether a shader declares the uniform. The two stages of a program need not both do so.
    pub fn concerns(&self, tree: &Tree) -> bool {
        self.uniform(tree).is_some()
    }

    /// Turns the uniform into a global that starts with the value, and so takes it out of the interface.
    ///
    /// It does not become `const`, which could make an index or a division in dead code a compile error.
    pub fn apply(&self, tree: &mut Tree) -> Result<(), Diagnostic> {
        let (name, refuse) =
            (&self.name, |span, message: String| Diagnostic::new(Rule::InvalidSpecialization, span, message));
        let id = self.uniform(tree).ok_or_else(|| refuse(Span::default(), format!("no uniform is called `{name}`")))?;
        let (ty, span) = (tree[id].ty, tree[id].span);
        let shape = ty.shape().filter(|_| tree[id].storage == Storage::Uniform);
        let shape = shape.ok_or_else(|| {
            refuse(span, format!("`{name}` cannot be specialised: only a scalar, vector or matrix outside a block can"))
        })?;
        let value = self
            .components(shape)
            .ok_or_else(|| refuse(span, format!("`{}` is no value for `{shape} {name}`", self.value)))?;
        let initializer = tree.add_constant(value, ty, span);
        (tree[id].storage, tree[id].initializer) = (Storage::Global, Some(initializer));
        Ok(())
    }

    fn uniform(&self, tree: &Tree) -> Option<VariableId> {
        let is_uniform = |id: VariableId| {
            matches!(tree[id].storage, Storage::Uniform | Storage::BlockMember) && tree[id].builtin.is_none()
        };
        tree.globals.iter().copied().find(|&id| is_uniform(id) && tree.variable_name(id) == self.name)
    }

    fn components(&self, shape: Shape) -> Option<Vec<Scalar>> {
        let constructed = self
            .value
            .strip_prefix(&shape.to_string())
            .and_then(|rest| rest.trim().strip_prefix('(')?.strip_suffix(')'));
        let scalar = |word: &str| match shape.scalar {
            ScalarType::Float => word.parse().ok().filter(|value: &f32| value.is_finite()).map(Scalar::Float),
            ScalarType::Int => word.parse().ok().map(Scalar::Int),
            ScalarType::Uint => word.strip_suffix(['u', 'U']).unwrap_or(word).parse().ok().map(Scalar::Uint),
            ScalarType::Bool => word.parse().ok().map(Scalar::Bool),
        };
        let given: Vec<_> =
            constructed.unwrap_or(&self.value).split(',').map(str::trim).map(scalar).collect::<Option<_>>()?;
        match (constructed, &given[..]) {
            // One argument fills a vector, or the diagonal of a matrix.
            (Some(_), &[only]) => {
                let is_filled = |at: u8| !shape.is_matrix() || at / shape.rows == at % shape.rows;
                Some(
                    (0..shape.columns * shape.rows)
                        .map(|at| if is_filled(at) { only } else { Scalar::Float(0.0) })
                        .collect(),
                )
            }
            _ => (given.len() == shape.components()).then_some(given),
        }
    }
}
