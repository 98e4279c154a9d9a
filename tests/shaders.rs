//! Runs every shader under `shaders/` against the expectations in its comments.
//!
//! ```glsl
//! float x = 1;
//! //        ^ error[type-mismatch] write `1.0`
//! ```
//!
//! The first caret is under the start of a diagnostic on the nearest line of code above, and `//<-` stands for one in
//! that line's first two columns. Any text after the rule must appear in the message, a label or the help.
//! Where the comment cannot follow its line, `(2 up)` before the rule moves it to the line before that.
//! A shader gets exactly the diagnostics that it expects.
//!
//! A comment such as `// essl: timing secret=photo lint=unused-variable webgl2 extensions=none` sets the context.

mod common;

use common::{all_shaders, stage_of};
use essl::flow::Analysis;
use essl::optimize::Specialization;
use essl::ssa::Budget;
use essl::timing::{self, Finding, Secrets};
use essl::{Diagnostic, Extension, Lines, Options, Rule, Spec, Target, TranslateOptions};
use pretty_assertions::assert_eq;
use std::path::Path;

struct Expectation<'a> {
    line: usize,
    columns: std::ops::RangeInclusive<usize>,
    /// `error[rule]`
    code: &'a str,
    words: &'a str,
}

fn expectations(source: &str) -> Vec<Expectation<'_>> {
    let (mut found, mut line) = (Vec::new(), 0);
    for (number, text) in (1..).zip(source.lines()) {
        let comment = text.trim_start().strip_prefix("//").unwrap_or_default().trim_start();
        let (columns, rest) = match (comment.strip_prefix("<-"), text.find('^')) {
            (Some(rest), _) => (1..=2, rest),
            (_, Some(at)) if comment.starts_with('^') => (at + 1..=at + 1, comment.trim_start_matches('^')),
            _ => {
                line = number;
                continue;
            }
        };
        let (line, rest) = rest.trim().strip_prefix("(2 up)").map_or((line, rest), |rest| (line - 1, rest));
        let (code, words) = rest.trim().split_once(' ').unwrap_or((rest.trim(), ""));
        found.push(Expectation { line, columns, code, words });
    }
    found
}

fn diagnose(path: &Path, source: &str) -> Vec<Diagnostic> {
    let mut options = Options::new(stage_of(path));
    let (mut with_timing, mut names, mut lints, mut target) = (false, Vec::new(), Vec::new(), None);
    let mut specializations = Vec::new();
    for setting in source.lines().filter_map(|line| line.strip_prefix("// essl:")).flat_map(str::split_whitespace) {
        match setting.split_once('=').unwrap_or((setting, "")) {
            ("timing", "") => with_timing = true,
            ("specialize", value) => specializations.push(value.parse::<Specialization>().unwrap()),
            ("lint", rule) => lints.push(rule),
            ("secret", name) => names.push(name),
            ("target", name) => target = Target::ALL.iter().copied().find(|target| target.name() == name),
            ("webgl1", "") => options.spec = Some(Spec::WebGl1),
            ("webgl2", "") => options.spec = Some(Spec::WebGl2),
            ("extensions", list) => {
                let names = list.split(',').filter(|&name| name != "none");
                options.extensions = names.map(|name| Extension::from_webgl_name(name).unwrap()).collect();
            }
            _ => panic!("{}: unknown setting {setting}", path.display()),
        }
    }
    let checked = essl::validate(source, &options);
    let mut diagnostics = checked.diagnostics().to_vec();
    if let Some(tree) = checked.valid().filter(|_| with_timing) {
        let secrets = if names.is_empty() { Secrets::all(tree) } else { Secrets::named(tree, names).unwrap() };
        diagnostics.extend(timing::check(tree, &secrets).iter().map(Finding::diagnostic));
    }
    if let Some(tree) = checked.valid() {
        diagnostics.extend(specializations.iter().filter_map(|given| given.apply(&mut tree.clone()).err()));
        let mut analysis = Analysis::new(tree, Budget::default());
        diagnostics.extend(essl::lint::check(&mut analysis, |lint| lints.contains(&lint.rule.name())));
    }
    if let Some((tree, target)) = checked.into_tree().ok().zip(target) {
        diagnostics.extend(essl::translate(tree, &TranslateOptions::new(target)).err());
    }
    diagnostics
}

fn disagreements(path: &Path, source: &str) -> Vec<String> {
    let (lines, mut expected, mut faults) = (Lines::new(source), expectations(source), Vec::new());
    for diagnostic in diagnose(path, source) {
        let (at, code) =
            (lines.position(diagnostic.span.start), format!("{}[{}]", diagnostic.severity.name(), diagnostic.rule));
        let labels = diagnostic.related.iter().map(|label| &label.message);
        let texts: Vec<_> = [&diagnostic.message].into_iter().chain(labels).chain(&diagnostic.help).collect();
        let matching = expected.iter().position(|wanted| {
            (wanted.line, wanted.code) == (at.line, &code)
                && wanted.columns.contains(&at.column)
                && texts.iter().any(|text| text.contains(wanted.words))
        });
        match matching {
            Some(index) => _ = expected.remove(index),
            None => faults.push(format!("{}:{}:{}: unexpected {code} {texts:?}", path.display(), at.line, at.column)),
        }
    }
    faults.extend(
        expected
            .iter()
            .map(|wanted| format!("{}:{}: missing {} {}", path.display(), wanted.line, wanted.code, wanted.words)),
    );
    faults
}

#[test]
fn each_shader_gets_the_diagnostics_that_it_expects() {
    let faults: Vec<_> = all_shaders().iter().flat_map(|(path, source)| disagreements(path, source)).collect();
    assert_eq!(faults, [""; 0]);
}

#[test]
fn every_rule_has_a_shader_that_breaks_it() {
    let shaders = all_shaders();
    let codes: Vec<_> = shaders.iter().flat_map(|(_, source)| expectations(source)).map(|wanted| wanted.code).collect();
    // The rules of linking and of projects take more than one shader, and have their own tests.
    let of_projects = [Rule::InvalidInclude, Rule::NotChecked, Rule::UnusedSuppression];
    let rules = Rule::ALL.iter().filter(|rule| !rule.name().starts_with("link-") && !of_projects.contains(rule));
    let untested: Vec<_> =
        rules.filter(|rule| !codes.iter().any(|code| code.ends_with(&format!("[{rule}]")))).collect();
    assert_eq!(untested, [&Rule::Syntax; 0]);
}

#[test]
fn every_extension_has_a_valid_shader_that_needs_it() {
    let shaders = all_shaders();
    let is_needed = |extension: Extension| {
        shaders.iter().any(|(path, source)| {
            let with = Options::new(stage_of(path));
            let without = Options { extensions: with.extensions.without(extension), ..with.clone() };
            essl::validate(source, &with).is_valid() && !essl::validate(source, &without).is_valid()
        })
    };
    let untested: Vec<_> = Extension::ALL.iter().filter(|&&extension| !is_needed(extension)).collect();
    assert!(untested.is_empty(), "{untested:?}");
}
