//! What the older versions of desktop GLSL have no way to say.

use super::Target;
use crate::diagnostic::{Diagnostic, Rule};
use crate::options::Version;
use crate::source::Span;
use crate::tree::{BuiltinVariable, Storage, Tree, Type};

pub fn check(tree: &Tree, target: Target) -> Result<(), Diagnostic> {
    let needs = |version: u32, feature: &str, span: Span| {
        if !target.is_before(version) {
            return Ok(());
        }
        let mut error =
            Diagnostic::new(Rule::Untranslatable, span, format!("`{}` cannot express {feature}", target.name()));
        error.help(format!("choose `glsl{version}` or a later target"));
        Err(error)
    };
    if tree.version == Version::Es300 {
        needs(130, "GLSL ES 3.00", Span::default())?;
    }
    tree.globals.iter().map(|&id| &tree[id]).try_for_each(|variable| {
        match (variable.builtin, variable.storage, tree.element(variable.ty)) {
            (Some(BuiltinVariable::SecondaryFragColor | BuiltinVariable::SecondaryFragData), ..) => {
                needs(130, "a secondary colour", variable.span)
            }
            (_, Storage::Uniform, Type::Struct(id)) if tree[id].is_block => {
                needs(150, "a uniform block with an instance name", variable.span)
            }
            (_, Storage::Input | Storage::Output, Type::Struct(_)) => {
                needs(150, "a varying that is a struct", variable.span)
            }
            _ => Ok(()),
        }
    })
}
