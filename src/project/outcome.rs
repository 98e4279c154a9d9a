//! What came of a shader.

use super::Build;
use crate::{Diagnostic, Location};

/// What came of one shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shader {
    /// Where it starts.
    pub location: Location,
    /// Whether it is only a part of its file.
    pub is_embedded: bool,
    /// The same for the two embedded shaders of one program.
    pub program: Option<usize>,
    /// What a browser would say, whatever lints, timing and linking find.
    pub verdict: Verdict,
    /// Whether it was checked as a library.
    pub is_library: bool,
    /// One for each variant.
    pub builds: Vec<Build>,
    /// Everything to report, with levels and suppressions applied. Some may lie in the files that it includes.
    pub diagnostics: Vec<Diagnostic<Location>>,
    /// What was guessed.
    pub notes: Vec<String>,
    /// Those of [`Setup::secrets`](super::Setup::secrets) that it has.
    pub secrets_found: Vec<String>,
    /// Likewise the names in [`Setup::specializations`](super::Setup::specializations).
    pub(crate) uniforms_found: Vec<String>,
}

/// Whether a browser accepts a shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// In every variant.
    Valid,
    /// Not in some variant.
    Invalid,
    /// It could not be checked. A `not-checked` diagnostic says why.
    Skipped,
}
