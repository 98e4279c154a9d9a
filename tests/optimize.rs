//! What the optimiser does and what it must leave alone. That pixels stay the same is in `properties/`.

use essl::optimize::{ChangeKind, Obstacle, Specialization};
use essl::{Hardening, Options, Stage, Target, TranslateOptions, Translation};
use pretty_assertions::assert_eq;

const HEAD: &str = "#version 300 es
precision mediump float; uniform sampler2D t; uniform bool p; uniform int n; uniform float u; in vec2 uv; out vec4 o;
";

fn translate(source: &str, values: &[&str], split_loops: Option<u32>) -> Translation {
    let mut tree = essl::validate(source, &Options::new(Stage::Fragment)).into_tree().unwrap();
    values.iter().for_each(|value| value.parse::<Specialization>().unwrap().apply(&mut tree).unwrap());
    let mut options = TranslateOptions { hardening: Hardening::NONE, ..TranslateOptions::new(Target::WebGl) };
    (options.optimization.simplify, options.optimization.split_loops) = (split_loops.is_none(), split_loops);
    essl::translate(tree, &options).unwrap()
}

/// The optimised `main`, on one line.
fn optimized(code: &str) -> String {
    main_of(&translate(&format!("{HEAD}{code}"), &[], None))
}

fn main_of(translation: &Translation) -> String {
    translation.code.split("void main() ").nth(1).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn loops(body: &str, pressure: u32) -> Vec<ChangeKind> {
    let source = format!("{HEAD}float g; void bump() {{ g++; }} void main() {{ vec4 a, b, c; float w[4]; {body} }}");
    translate(&source, &[], Some(pressure)).changes.into_iter().map(|change| change.kind).collect()
}

#[test]
fn constants_and_predicates_remove_branches() {
    let code = "float half_of(float x) { return x / 2.0; }
    void main() { float k = half_of(3.0); if (k > 2.0) discard; if (p) { if (!p) o.y = 1.0; o.x = k * u; } }";
    assert_eq!(optimized(code), "{ if (p) o.x = 1.5 * u; }");
}

#[test]
fn what_is_unused_goes_and_the_interface_stays() {
    let code = "struct S { float a; }; float g = 1.0; float f(S s) { return s.a; }
    void main() { float x = f(S(u)); x = 2.0; x = uv.x; for (int i = 0; i < n; i++) g += x; o = vec4(x); }";
    let translation = translate(&format!("{HEAD}{code}"), &[], None);
    assert_eq!(main_of(&translation), "{ float x; x = uv.x; o = vec4(x); }");
    assert!(!translation.code.contains("struct") && translation.code.contains("uniform int n"));
    assert!(
        ["f", "g"]
            .iter()
            .all(|name| translation.changes.iter().any(|change| change.kind == ChangeKind::Unused(name.to_string())))
    );
}

#[test]
fn side_effects_stay() {
    let code = "bool mark() { o.x++; return true; } float stop() { if (p) discard; return 1.0; }
    void main() { if (mark()) o.y = 1.0; float unused = stop(); }";
    assert_eq!(optimized(code), "{ mark(); o.y = 1.0; float unused = stop(); }");
}

#[test]
fn a_constant_keeps_the_precision_of_its_operation() {
    let translation =
        translate(&format!("{HEAD}void main() {{ highp float k = 3.0; o.x = fract(k * u); }}"), &[], None);
    assert!(translation.code.contains("precision highp float;\nconst float _1 = 3.0;"), "{}", translation.code);
    assert_eq!(main_of(&translation), "{ o.x = fract(_1 * u); }");
}

#[test]
fn a_choice_that_raises_precision_is_not_left_for_the_driver_to_fold() {
    let code = "uniform highp float h; void main() { bool low = true; o.x = (low ? u : h) * u; }";
    assert_eq!(optimized(code), "{ bool low = true; o.x = (low ? u : h) * u; }");
}

#[test]
fn nothing_is_left_for_the_driver_to_fold() {
    let code = "void main() { float k = -2.0; int i = 7; o.x = pow(k, 2.0) + sin(k); if (p) o.y = uv[i]; }";
    assert_eq!(optimized(code), "{ float k = -2.0; int i = 7; o.x = pow(k, 2.0) + sin(k); if (p) o.y = uv[i]; }");
}

#[test]
fn a_loop_keeps_the_form_of_appendix_a() {
    let source = "void main() { for (int i = 0; i < 4; i++) { gl_FragColor[i] = float(i); break; } }";
    assert_eq!(
        main_of(&translate(source, &[], None)),
        "{ for (int i = 0; i < 4; i++) { gl_FragColor[0] = 0.0; break; } }"
    );
}

#[test]
fn a_specialised_uniform_is_a_constant() {
    let source = format!("{HEAD}void main() {{ o = p ? texture(t, uv) : vec4(u); if (n > 2) o *= 2.0; }}");
    let translation = translate(&source, &["p=true", "n = 1"], None);
    assert_eq!(main_of(&translation), "{ o = texture(t, uv); }");
    assert!(!translation.code.contains("bool p"));
}

#[test]
fn a_loop_is_split_while_its_pressure_is_too_high() {
    let body = "for (int i = 0; i < n; i++) { a += u; b *= u; c -= u; a.x++; }";
    assert_eq!(loops(body, 13), [ChangeKind::NotSplit(13, Obstacle::LowPressure)]);
    assert_eq!(loops(body, 9), [ChangeKind::Split { before: 13, after: vec![5, 9] }]);
    assert_eq!(loops(body, 0), [ChangeKind::Split { before: 13, after: vec![5, 5, 5] }]);
}

#[test]
fn a_loop_is_not_split_across_what_ties_it() {
    for (body, obstacle) in [
        ("for (int i = 0; i < n; i++) { a += u; if (p) break; b += u; }", Obstacle::Jump),
        ("for (int i = 0; i < n; i++) { a += u; if (p) discard; b += u; }", Obstacle::Jump),
        ("for (int i = 0; i < int(a.x); i++) { a -= u; b += u; }", Obstacle::ControlFromBody),
        ("int i; for (i = 0; i < n; i++) { a += u; b += u; }", Obstacle::OpenControl),
        ("for (int i = 0; i < n; i++) { bump(); a += g; }", Obstacle::OneGroup),
        ("for (int i = 0; i < n; i++) { w[i] = u; a += w[n]; }", Obstacle::OneGroup),
    ] {
        assert!(matches!(loops(body, 0)[..], [ChangeKind::NotSplit(_, found)] if found == obstacle), "{body}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_line_specialises_and_reports() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.frag"),
        format!("{HEAD}void main() {{\nif (p) {{ if (texture(t, uv).a < 0.5) discard; }}\no = vec4(u);\n}}"),
    )
    .unwrap();
    let run = |line: &str| {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_essl"))
            .args(line.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
    };
    assert_eq!(run("check --timing a.frag").0, 1);
    assert_eq!(run("check --timing --specialize p=false a.frag").0, 0);
    assert_eq!(run("check --timing --specialize p=true a.frag").0, 1);
    for command in ["check --timing", "translate"] {
        assert_eq!(
            run(&format!("{command} --specialize q=false a.frag")),
            (2, "error: --specialize: no uniform is called `q`\n".into())
        );
    }
    assert!(run("translate --specialize p=1 a.frag").1.contains("`1` is no value for `bool p`"));
    assert!(
        run("translate --specialize p=false --report a.frag").1.contains("a.frag:4:10: removed code that cannot run\n")
    );
}
