//! Flow analysis through its dumps and its budgets.

use essl::flow::Analysis;
use essl::ssa::Budget;
use essl::timing::{self, Finding, Secrets};
use essl::{File, Options, Source, SourceMap, Stage};
use pretty_assertions::assert_eq;

const HEAD: &str = "#version 300 es
precision mediump float; uniform sampler2D t; uniform bool p, q; uniform int n; uniform float u; out float o;
";

fn analyse<T>(body: &str, budget: Budget, act: impl FnOnce(&mut Analysis, &SourceMap) -> T) -> T {
    let source = format!("{HEAD}{body}");
    let checked = essl::validate(&source, &Options::new(Stage::Fragment));
    act(&mut Analysis::new(checked.valid().unwrap(), budget), &Source::from(File::new("test", None, source)).into())
}

fn findings(body: &str, budget: Budget) -> Vec<Finding> {
    analyse(body, budget, |analysis, _| timing::check_with(analysis, &Secrets::all(analysis.tree)))
}

#[test]
fn the_form_has_a_phi_where_paths_disagree() {
    let dump = analyse("void main() { o = 1.0; if (p) o = u; o *= 2.0; }", Budget::default(), |analysis, _| {
        analysis.dump_ssa()
    });
    let expected = "function main
b0:
    %1: float = store o 1.0
    %2: bool = input p#0
    %3: float = input u#0
    branch %2: true -> b1, false -> b2
b1 from b0:
    %4: float = store o %3
    jump b2
b2 from b1, b0:
    %5: float = phi %4, %1
    %7: float = * %5, 2.0
    %8: float = store o %7
    jump b3
b3 from b2:
    return
";
    assert_eq!(dump, expected);
}

#[test]
fn constants_pass_through_calls_and_loops() {
    let body = "int base = 2;
void twice(int x, out int y) { y = x + x; }
void main() {
int k; twice(base, k);
for (int i = 0; i < n; i++) if (k != 4) k++;
o = float(k) * 0.1;
}";
    let dump = analyse(body, Budget::default(), |analysis, source| analysis.dump_constants(source));
    let lines: Vec<_> = dump.lines().filter(|line| line.starts_with(['7', '8'])).collect();
    let expected =
        ["7:33 `k` is 4", "7:33 `k != 4` is false", "8:1 `o = float(k) * 0.1` is ~0.4", "8:5 `float(k)` is 4.0"];
    assert_eq!(lines[..4], expected);
}

#[test]
fn predicates_are_simplified_and_in_the_words_of_the_source() {
    let body = "void main() {
if (p && q) return;
if (p) o = 1.0;
if (q && p) o = 2.0;
do o++; while (o < u);
}";
    let dump = analyse(body, Budget::default(), |analysis, source| analysis.dump_predicates(source));
    let lines: Vec<_> = dump.lines().filter(|line| !line.contains("`if`")).collect();
    let expected = [
        "4:13 `return` runs if p && q",
        "5:8 `o = 1.0` runs if p && !q",
        "6:13 `o = 2.0` runs never",
        "7:1 `do` runs if !p || !q",
        "7:4 `o++` runs if {on each earlier trip, o < u} && (!p || !q)",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn the_path_of_a_finding_is_one_that_can_happen() {
    let body = "void main() {
float near = texture(t, vec2(0)).r, far = texture(t, vec2(1)).r, farther = far;
float x = p ? near : farther;
if (!p) { if (x > 0.5) discard; }
}";
    let path: Vec<_> = findings(body, Budget::default())[0].path.iter().map(|step| step.message.clone()).collect();
    assert_eq!(path[2..], ["it flows into `far`", "it flows into `farther`", "it flows into `x`"]);
}

#[test]
fn a_spent_budget_keeps_a_finding_and_says_so() {
    let body = "float same(float x) { return x; }
float outer(float x) { return same(x); }
void main() {
o = outer(texture(t, vec2(0)).r);
if (outer(u) > 0.5) discard;
float reused = o;
reused = u;
if (reused > 0.5) discard;
}";
    assert_eq!(findings(body, Budget::default()), []);
    let mut budget = Budget::default();
    budget.expansion = 0;
    let kept = findings(body, budget);
    assert_eq!(kept.len(), 1, "only the precision of contexts is lost");
    assert!(kept[0].diagnostic().help.iter().any(|help| help.contains("spent its budget")));
}

#[test]
fn a_write_through_a_varying_index_makes_a_large_array_vary() {
    let body = "void main() { float a[3] = float[3](u, u, u); a[int(gl_FragCoord.x)] = 1.0; if (a[0] > 0.5) o = 1.0; }";
    let mut budget = Budget::default();
    budget.components = 2;
    analyse(body, budget, |analysis, _| {
        let main = &analysis.forms()[0];
        assert!(main.uniformity.divergence(main.ssa.statements.last().unwrap().1).is_some());
    });
}
