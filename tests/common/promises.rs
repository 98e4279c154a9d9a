//! What holds of any text. The tests of bad input and the fuzz targets share it.

use essl::flow::Analysis;
use essl::graph::Graph;
use essl::reflect::Interface;
use essl::ssa::Budget;
use essl::timing::{self, Finding, Secrets};
use essl::tree::Tree;
use essl::{Checked, Diagnostic, Options, Severity, Stage, Target, TranslateOptions, Translation, Workarounds};

/// Runs every pass, and panics if a promise is broken. `variety` picks the driver and the optional rewrites.
pub fn check(source: &str, options: &Options, variety: usize) -> Checked {
    let checked = essl::validate(source, options);
    let mut diagnostics = checked.diagnostics().to_vec();
    assert_eq!(checked.is_valid(), diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error));
    assert!(diagnostics.is_sorted_by_key(|diagnostic| diagnostic.span.start));
    if let Some(tree) = checked.valid() {
        assert!(tree.to_string().contains("main"));
        assert!(Graph::new(tree).nodes().all(|(_, node)| source.get(node.span(tree).range()).is_some()));
        let mut analysis = Analysis::new(tree, Budget::default());
        let leaks = timing::check_with(&mut analysis, &Secrets::all(tree));
        diagnostics.extend(leaks.iter().map(Finding::diagnostic));
        diagnostics.extend(essl::lint::check(&mut analysis, |_| true));
        check_webgl_translation(tree, options, leaks.is_empty());
        diagnostics.extend(translate_with_variety(tree, options, variety));
    }
    for diagnostic in &diagnostics {
        let mut spans = diagnostic.related.iter().map(|label| label.span).chain([diagnostic.span]);
        assert!(spans.all(|span| source.get(span.range()).is_some()), "a span does not fit the text: {diagnostic:?}");
    }
    assert_eq!(essl::info_log(&[source], options, &diagnostics).is_empty(), diagnostics.is_empty());
    checked
}

/// The translation is valid, links if the shader does and leaks only if it does. So is the translation of that.
fn check_webgl_translation(tree: &Tree, options: &Options, is_safe: bool) {
    let (mut current, linked) = (tree.clone(), links(tree, options));
    for round in ["the translation", "its translation"] {
        let (Translation { code, .. }, result) = to_webgl(current, options, &TranslateOptions::new(Target::WebGl));
        assert!(!linked || links(&result, options), "{round} does not link:\n{code}");
        let leaks = timing::check(&result, &Secrets::all(&result));
        assert!(!is_safe || leaks.iter().all(|leak| leak.is_past_budget), "{round} has {leaks:?}:\n{code}");
        current = result;
    }
}

fn to_webgl(tree: Tree, options: &Options, how: &TranslateOptions) -> (Translation, Tree) {
    let options = Options { spec: Some(tree.spec), ..options.clone() };
    let translation = essl::translate(tree, how).expect("a valid shader has a translation for WebGL");
    let result = essl::validate(&translation.code, &options).into_tree().expect("the translation is valid");
    (translation, result)
}

/// Whether a shader links with one of the other stage that does nothing.
fn links(tree: &Tree, options: &Options) -> bool {
    let stage = if tree.stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex };
    let version = if tree.version == essl::Version::Es300 { "#version 300 es\n" } else { "" };
    let other = essl::validate(&format!("{version}void main() {{}}"), &Options { stage, ..options.clone() });
    let (own, other) = (Interface::new(tree), Interface::new(other.valid().expect("an empty shader is valid")));
    let (vertex, fragment) = if stage == Stage::Vertex { (&other, &own) } else { (&own, &other) };
    own.check_leaves(&options.limits).is_ok() && essl::link::link(vertex, fragment, &options.device).links()
}

/// Gives the error of a driver's dialect that cannot express the shader.
fn translate_with_variety(tree: &Tree, options: &Options, variety: usize) -> Option<Diagnostic> {
    let mut how = TranslateOptions::new(Target::WebGl);
    how.workarounds = if variety & 1 == 0 { Workarounds::NONE } else { Workarounds::ALL };
    (how.optimization.simplify, how.optimization.split_loops) = (variety & 2 == 0, (variety & 4 == 0).then_some(0));
    to_webgl(tree.clone(), options, &how);
    how.target = Target::ALL[variety / 8 % Target::ALL.len()];
    essl::translate(tree.clone(), &how).inspect(|translation| assert!(translation.code.is_ascii())).err()
}
