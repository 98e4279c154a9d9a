//! Builds in, located diagnostics out: validation's, the lints' and the timing check's, each once.

use super::settings::Settings;
use super::{Build, Project, Shader, names};
use crate::flow::Analysis;
use crate::lint;
use crate::ssa::Budget;
use crate::timing::{self, Finding, Secrets};
use crate::tree::Tree;
use crate::{Diagnostic, Location, Origin, Position, Rule, Severity, Span};
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

/// A message names this many of the variants that have it.
const NAMED_VARIANTS: usize = 3;

impl Project {
    /// Notes in `shader` which of the named samplers and uniforms the build has.
    pub(super) fn findings(
        &self,
        build: &Build,
        settings: &Settings,
        shader: &mut Shader,
    ) -> Vec<Diagnostic<Location>> {
        let mut found = build.checked.diagnostics().to_vec();
        if let Some(tree) = build.checked.valid() {
            // The timing check comes first, so that it has the whole budget.
            let mut analysis = Analysis::new(tree, Budget::default());
            if settings.timing {
                found.extend(match self.specialized(tree, &mut shader.uniforms_found) {
                    Ok(None) => self.leaks(&mut analysis, &mut shader.secrets_found),
                    Ok(Some(tree)) => {
                        self.leaks(&mut Analysis::new(&tree, Budget::default()), &mut shader.secrets_found)
                    }
                    Err(error) => vec![error],
                });
            }
            if !self.setup.no_lint {
                found.extend(lint::check(&mut analysis, |lint| settings.levels.is_on(lint)));
            }
            found.sort_by_key(|diagnostic| diagnostic.span.start);
        }
        let inactive = OnceCell::new();
        found
            .iter()
            .filter(|diagnostic| concerns_author(diagnostic, build, &inactive))
            .map(|found| build.locate(found))
            .collect()
    }

    /// A copy of the tree, if any specialisation concerns it.
    fn specialized(&self, tree: &Tree, uniforms_found: &mut Vec<String>) -> Result<Option<Tree>, Diagnostic> {
        let mut copy = None;
        for given in self.setup.specializations.iter().filter(|given| given.concerns(tree)) {
            uniforms_found.push(given.name.clone());
            given.apply(copy.get_or_insert_with(|| tree.clone()))?;
        }
        Ok(copy)
    }

    fn leaks(&self, analysis: &mut Analysis, secrets_found: &mut Vec<String>) -> Vec<Diagnostic> {
        let (tree, names) = (analysis.tree, &self.setup.secrets);
        let mut secrets = if names.is_empty() { Secrets::all(tree) } else { Secrets::unnamed(tree) };
        secrets_found.extend(names.iter().filter(|name| secrets.add(tree, name).is_ok()).cloned());
        let bodiless = tree.functions.iter().filter(|(_, function)| tree.is_library && function.body.is_none());
        let unknown: Vec<_> = bodiless
            .map(|(id, function)| {
                let message = format!("`{}` has no body here, so timing cannot be checked", tree.function_name(id));
                Diagnostic::new(Rule::NotChecked, function.span, message)
            })
            .collect();
        if unknown.is_empty() {
            timing::check_with(analysis, &secrets).iter().map(Finding::diagnostic).collect()
        } else {
            unknown
        }
    }
}

/// The author cannot act on a warning about a preset or a package, and others may use what this shader does not.
fn concerns_author<'a>(diagnostic: &Diagnostic, build: &'a Build, inactive: &OnceCell<HashSet<&'a str>>) -> bool {
    if diagnostic.severity == Severity::Error {
        return true;
    }
    let piece = build.map.piece(diagnostic.span);
    let is_about_use = matches!(diagnostic.rule, Rule::UnusedVariable | Rule::UnusedFunction);
    let is_in_package = || piece.source.file().path.as_deref().is_some_and(names::is_in_package);
    match piece.origin {
        Origin::Own => !(is_about_use && (build.is_library || is_in_inactive_text(diagnostic.span, build, inactive))),
        Origin::Included => !is_about_use && !is_in_package(),
        Origin::Preset => false,
    }
}

/// Whether code that `#if` turned off mentions the name at a span, and so may use it in another variant.
fn is_in_inactive_text<'a>(name: Span, build: &'a Build, inactive: &OnceCell<HashSet<&'a str>>) -> bool {
    let words = || {
        let texts = build.map.inactive().iter().map(|&span| build.map.text(span));
        texts.flat_map(|text| text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_')).collect()
    };
    inactive.get_or_init(words).contains(build.map.text(name))
}

impl Build {
    /// Puts a diagnostic about this build in terms of files.
    pub fn locate(&self, diagnostic: &Diagnostic) -> Diagnostic<Location> {
        let map = &self.map;
        let mut located = diagnostic.map(|&span| map.locate(span));
        let is_editable = |(place, _): &(Location, String)| place.origin == Origin::Own && place.is_verbatim;
        located.fix.take_if(|fix| !fix.edits.iter().all(is_editable));
        if located.span.file.path.is_none() {
            // The preset is right for other shaders, so the fault is with this one.
            let own = located.related.iter().find(|label| label.span.origin == Origin::Own);
            let own = own.map_or_else(|| map.locate(Span::default()), |label| label.span.clone());
            let added = std::mem::replace(&mut located.span, own);
            located.label(added, "in this text, which is added to the shader");
        } else if located.span.origin == Origin::Included {
            let directives = std::iter::successors(Some(diagnostic.span), |&span| map.piece(span).included_at);
            located.label(map.locate(directives.last().unwrap_or_default()), "included from here");
        }
        located
    }

    /// Where a span starts, and the name of its file if that is not the shader's own.
    pub(crate) fn position(&self, span: Span) -> (Option<String>, Position) {
        let (place, own) = (self.map.locate(span), self.map.pieces()[0].source.file());
        ((place.file != *own).then(|| place.file.name.clone()), place.start())
    }
}

/// Makes one list of those of all variants. What only some of them have says which.
pub fn merge(mut lists: Vec<(&str, Vec<Diagnostic<Location>>)>) -> Vec<Diagnostic<Location>> {
    if let [(_, only)] = &mut lists[..]
        && only.is_sorted_by(|a, b| {
            a.span.file == b.span.file && (a.span.range.start, a.rule) < (b.span.range.start, b.rule)
        })
    {
        return std::mem::take(only);
    }
    let (total, mut merged, mut indices) = (lists.len(), Vec::<(_, Vec<(usize, &str)>)>::new(), HashMap::new());
    for (number, (variant, list)) in lists.into_iter().enumerate() {
        for diagnostic in list {
            let index = *indices.entry(diagnostic.key()).or_insert(merged.len());
            match merged.get_mut(index) {
                Some((_, variants)) if variants.last() == Some(&(number, variant)) => {}
                Some((_, variants)) => variants.push((number, variant)),
                None => merged.push((diagnostic, vec![(number, variant)])),
            }
        }
    }
    let describe = |(mut diagnostic, variants): (Diagnostic<Location>, Vec<(usize, &str)>)| {
        if variants.len() < total {
            let name =
                |&(_, name): &(usize, &str)| if name.is_empty() { "no defines".into() } else { format!("`{name}`") };
            let mut names: Vec<_> = variants.iter().take(NAMED_VARIANTS).map(name).collect();
            names.extend(variants.len().checked_sub(NAMED_VARIANTS + 1).map(|more| format!("and {} more", more + 1)));
            diagnostic.message += &format!(" (with {})", names.join(", "));
            // The other variants may need the text as it is.
            diagnostic.fix = None;
        } else if total > 1 {
            diagnostic.help("every variant has this");
        }
        diagnostic
    };
    merged.into_iter().map(describe).collect()
}

impl Diagnostic<Location> {
    /// Equal for two reports of one mistake, whichever shaders they came from.
    pub(crate) fn key(&self) -> impl Eq + std::hash::Hash + Send + use<> {
        (self.span.file.identity().to_owned(), self.span.range.clone(), self.rule, self.severity, self.message.clone())
    }
}
