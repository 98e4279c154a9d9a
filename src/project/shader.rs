//! Checks one shader in all its variants, and says what came of it.

use super::build::Builder;
use super::host::Unit;
use super::settings::Settings;
use super::{Build, Level, PRESETS, Project, Shader, Verdict, findings, suppress};
use crate::{Diagnostic, Location, Options, Origin, Rule, Severity, Stage};
use std::sync::Arc;

impl Project {
    pub(super) fn check_unit(&self, unit: &Unit, settings: &Arc<Settings>) -> Shader {
        let at = |range| Location { file: unit.source.file().clone(), range, origin: Origin::Own, is_verbatim: true };
        let mut shader = Shader {
            location: at(unit.range.start..unit.range.start),
            is_embedded: unit.is_embedded,
            program: unit.program,
            verdict: Verdict::Skipped,
            is_library: false,
            builds: Vec::new(),
            diagnostics: Vec::new(),
            notes: Vec::new(),
            secrets_found: Vec::new(),
            uniforms_found: Vec::new(),
        };
        if let Some((range, reason)) = &unit.obstacle {
            shader.diagnostics.push(not_checked(at(range.clone()), reason, settings.timing && !unit.is_excluded));
        } else {
            self.build_variants(unit, settings, &mut shader);
        }
        let is_complete = shader.verdict == Verdict::Valid && !shader.is_library && !self.setup.no_lint;
        suppress::apply(&mut shader.diagnostics, &unit.source, &shader.builds, settings, is_complete);
        apply_levels(&mut shader.diagnostics, settings);
        shader
    }

    fn build_variants(&self, unit: &Unit, settings: &Arc<Settings>, shader: &mut Shader) {
        let mut lists = Vec::with_capacity(settings.variants.len());
        shader.builds.reserve_exact(settings.variants.len());
        for variant in &settings.variants {
            let builder = Builder { project: self, settings, unit, variant };
            let build = match self.setup.strict {
                true => {
                    let stage = unit.stage.unwrap_or(Stage::Fragment);
                    Build::strict(unit.source.clone(), Options { stage, ..settings.options.clone() })
                }
                false => builder.build(),
            };
            // Text that `#if` turned off may leak. Text that only defines macros cannot.
            let may_leak = settings.timing && !(build.is_empty && build.map.inactive().is_empty());
            let gap = gap(&builder, &build);
            let mut list =
                Vec::from_iter(gap.iter().map(|gap| not_checked(shader.location.clone(), &gap.reason, may_leak)));
            if gap.is_none_or(|gap| gap.has_verdict) {
                list.extend(self.findings(&build, settings, shader));
                let is_first = shader.verdict == Verdict::Skipped;
                shader.is_library = build.is_library && (is_first || shader.is_library);
                let is_valid = build.checked.is_valid() && shader.verdict != Verdict::Invalid;
                shader.verdict = if is_valid { Verdict::Valid } else { Verdict::Invalid };
                let notes: Vec<_> = build.notes.iter().filter(|note| !shader.notes.contains(note)).cloned().collect();
                shader.notes.extend(notes);
            }
            lists.push((&*variant.name, list));
            shader.builds.push(build);
        }
        shader.diagnostics = findings::merge(lists);
        for diagnostic in &mut shader.diagnostics {
            // Other shaders, or the script itself, may need a constant as it is.
            let is_inside =
                |(place, _): &(Location, _)| unit.range.start <= place.range.start && place.range.end <= unit.range.end;
            diagnostic.fix.take_if(|fix| !fix.edits.iter().all(is_inside));
            diagnostic.help_if(advice(diagnostic).filter(|_| !self.setup.strict && !settings.has_preset));
        }
    }
}

/// Why a build says less about a shader than it seems to.
struct Gap {
    reason: String,
    /// Whether what it says is still true.
    has_verdict: bool,
}

fn gap(builder: &Builder, build: &Build) -> Option<Gap> {
    let (reason, has_verdict) = if build.is_empty {
        // A browser would refuse a whole shader for it.
        ("there is no code here after preprocessing".into(), builder.unit.stage.is_some() && !build.is_library)
    } else if builder.is_part_of_a_function(build) {
        ("these are statements, which can be checked only in the function that includes them".into(), false)
    } else if let Some(names) = defined_elsewhere(builder, build) {
        (format!("it needs {names}, which the program must define"), false)
    } else if builder.project.has_main_turned_off(build) {
        ("`#if` turns `main` off: choose the macros with `-D` or with variants".into(), true)
    } else {
        return None;
    };
    Some(Gap { reason, has_verdict })
}

/// The undeclared names that look like macros, if JavaScript that we cannot follow may define them.
fn defined_elsewhere(builder: &Builder, build: &Build) -> Option<String> {
    let unit = builder.unit;
    if !(unit.has_unknown_defines || (unit.may_get_defines && builder.settings.has_preset)) {
        return None;
    }
    let is_about_a_name =
        |error: &&Diagnostic| matches!(error.rule, Rule::UndeclaredName | Rule::PreprocessorExpression);
    let names = build.errors().filter(is_about_a_name).filter_map(quoted_name);
    let is_shouted = |name: &&str| {
        name.starts_with(|first: char| first.is_ascii_uppercase())
            && !name.contains(|any: char| any.is_ascii_lowercase())
    };
    let mut names: Vec<_> = names.filter(is_shouted).map(|name| format!("`{name}`")).collect();
    names.sort();
    names.dedup();
    (!names.is_empty()).then(|| names.join(", "))
}

/// What a shader that is not finished may lack.
fn advice(diagnostic: &Diagnostic<Location>) -> Option<String> {
    match diagnostic.rule {
        Rule::MissingMain => {
            Some("if it is there to be included, end its name in `.glsl`, or set `library = true`".into())
        }
        Rule::UndeclaredName => {
            // A plain word such as `color` is no sign of an engine.
            let name = quoted_name(diagnostic).filter(|name| name.contains(|any: char| any.is_ascii_uppercase()))?;
            let declarations =
                |text: &'static str| text.lines().filter(|line| line.starts_with("uniform") || line.starts_with("vec"));
            let has_name = |line: &str| line.split([' ', ',', ';', '(', '[']).any(|word| word == name);
            let (preset, _) = PRESETS.iter().find(|(_, text)| declarations(text).any(has_name))?;
            Some(format!("`--preset {preset}` declares it"))
        }
        _ => None,
    }
}

fn quoted_name<Place>(diagnostic: &Diagnostic<Place>) -> Option<&str> {
    diagnostic.message.split('`').nth(1)
}

/// The timing check vouches for every shader, so there it is an error.
fn not_checked(place: Location, reason: &str, is_error: bool) -> Diagnostic<Location> {
    let severity = if is_error { Severity::Error } else { Severity::Warning };
    Diagnostic { severity, ..Diagnostic::new(Rule::NotChecked, place, format!("not checked: {reason}")) }
}

fn apply_levels(diagnostics: &mut Vec<Diagnostic<Location>>, settings: &Settings) {
    diagnostics.retain_mut(|diagnostic| {
        let level = settings.levels.get(diagnostic.rule);
        if level == Some(Level::Deny) {
            diagnostic.severity = Severity::Error;
        }
        diagnostic.severity == Severity::Error || level != Some(Level::Allow)
    });
}
