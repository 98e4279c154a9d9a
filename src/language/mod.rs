//! The fixed facts of GLSL ES, as data: types, operators, keywords and built-ins.

mod builtin;
mod builtin_variable;
pub(crate) mod keyword;
mod names;
mod operator;
mod types;

pub use builtin::{Builtin, Class};
pub(crate) use builtin::{Overload, signature_key};
pub(crate) use builtin_variable::Access;
pub use builtin_variable::BuiltinVariable;
pub use names::{Name, Names};
pub use operator::{BinaryOp, LogicalOp, UnaryOp};
pub use types::{Array, Dimension, Field, Precision, Sampler, Scalar, ScalarType, Shape, Struct, StructId, Type};

use crate::options::{Extension, Stage, Version};

/// Which shaders have a built-in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Availability {
    pub version: Option<Version>,
    pub stage: Option<Stage>,
    pub extension: Option<Extension>,
}

impl Availability {
    pub const ALWAYS: Self = Self { version: None, stage: None, extension: None };

    pub const fn version(self, version: Version) -> Self {
        Self { version: Some(version), ..self }
    }

    pub const fn stage(self, stage: Stage) -> Self {
        Self { stage: Some(stage), ..self }
    }

    pub const fn extension(self, extension: Extension) -> Self {
        Self { extension: Some(extension), ..self }
    }

    pub fn in_version(self, version: Version) -> bool {
        self.version.is_none_or(|only| only == version)
    }

    pub fn in_stage(self, stage: Stage) -> bool {
        self.stage.is_none_or(|only| only == stage)
    }
}

/// String equality for use at compile time.
const fn same_text(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let mut at = 0;
    while at < a.len() && at < b.len() && a[at] == b[at] {
        at += 1;
    }
    at == a.len() && at == b.len()
}
