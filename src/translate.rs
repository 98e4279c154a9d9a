//! Translation as one call: a tree in, hardened code for a driver out.

use crate::diagnostic::{Diagnostic, Rule, Severity};
use crate::emit::{Hardening, NameMap, Target, TranslateOptions, Workarounds, emit};
use crate::harden::{harden, retire_inactive};
use crate::optimize::{Change, Optimization, optimize};
use crate::options::Options;
use crate::source::Span;
use crate::tree::Tree;
use crate::validate::validate;

/// The outcome of [`translate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Translation {
    /// The shader, in ASCII.
    pub code: String,
    /// What the names of its interface have become.
    pub names: NameMap,
    /// Whether the hardening that was asked for was done. It always is for a driver. [`Target::WebGl`] leaves it to the
    /// context that gets the code, which must harden it anyway, if it would make the code invalid.
    pub is_hardened: bool,
    /// What the optimiser did.
    pub changes: Vec<Change>,
}

/// Hardens a shader and writes it in the dialect of a target.
///
/// ```
/// use essl::{Options, Stage, Target, TranslateOptions};
///
/// let source = "attribute vec4 corner; void main() { gl_Position = corner; }";
/// let tree = essl::validate(source, &Options::new(Stage::Vertex)).into_tree().unwrap();
/// let translation = essl::translate(tree, &TranslateOptions::new(Target::Glsl330)).unwrap();
/// assert!(translation.code.starts_with("#version 330\nin vec4 _ucorner;"));
/// assert_eq!(translation.names.get("corner"), Some("_ucorner"));
/// ```
///
/// # Errors
///
/// If the target cannot express the shader.
pub fn translate(tree: Tree, options: &TranslateOptions) -> Result<Translation, Diagnostic> {
    if options.target != Target::WebGl {
        return rewrite(tree, options);
    }
    let context = Options { spec: Some(tree.spec), ..tree.options.clone() };
    let attempt = |is_hardened: bool, is_optimized: bool| {
        let mut chosen = options.clone();
        if !is_hardened {
            (chosen.hardening, chosen.workarounds) = (Hardening::NONE, Workarounds::NONE);
        }
        if !is_optimized {
            chosen.optimization = Optimization::default();
        }
        revalidate(Translation { is_hardened, ..rewrite(tree.clone(), &chosen)? }, &context)
    };
    // The optimiser gives way before hardening does.
    let with_or_without_optimizer = |is_hardened| {
        let first = attempt(is_hardened, true);
        first.or_else(|error| if options.optimization.is_on() { attempt(is_hardened, false) } else { Err(error) })
    };
    with_or_without_optimizer(true).or_else(|_| with_or_without_optimizer(false))
}

fn rewrite(mut tree: Tree, options: &TranslateOptions) -> Result<Translation, Diagnostic> {
    // Before the optimiser, which finds more dead code than a browser does.
    if options.hardening.zero_outputs {
        retire_inactive(&mut tree);
    }
    let changes = optimize(&mut tree, &options.optimization);
    harden(&mut tree, options)?;
    emit(&tree, options).map(|(code, names)| Translation { code, names, is_hardened: true, changes })
}

/// WebGL limits depth, size and the form of indices, so only the validator can say whether a rewrite fits.
fn revalidate(translation: Translation, context: &Options) -> Result<Translation, Diagnostic> {
    let checked = validate(&translation.code, context);
    let Some(error) = checked.diagnostics().iter().find(|diagnostic| diagnostic.severity == Severity::Error) else {
        return Ok(translation);
    };
    let message = format!("the translation would not be valid WebGL: {}", error.message);
    Err(Diagnostic::new(Rule::Untranslatable, Span::default(), message))
}
