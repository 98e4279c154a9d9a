//! The library, used as another crate would use it.

use essl::graph::Graph;
use essl::timing::{self, Finding, Secrets, Sink};
use essl::tree::{ExprId, ExprKind, Scalar, StmtId, StmtKind, Tree, Visitor, walk_expr, walk_stmt};
use essl::{Checked, Diagnostic, Lines, Options, Position, Rule, Spec, Stage, Version};
use pretty_assertions::assert_eq;

const LEAK: &str = "uniform sampler2D photo, noise;
    void main() { if (texture2D(photo, vec2(0)).r > 0.5) discard; gl_FragColor = texture2D(noise, vec2(0)); }";

fn tree(stage: Stage, source: &str) -> Tree {
    let checked = essl::validate(source, &Options::new(stage));
    assert_eq!(checked.diagnostics(), []);
    checked.valid().unwrap().clone()
}

/// Sorted, so that the numbering of nodes is free to change.
fn edges(source: &str) -> Vec<String> {
    let tree = tree(Stage::Vertex, source);
    let graph = Graph::new(&tree);
    let describe = |from, to| format!("{} -> {}", graph[from].label(&tree), graph[to].label(&tree));
    let mut edges: Vec<_> = graph.edges().map(|(from, edge)| describe(from, edge.to)).collect();
    edges.sort();
    edges
}

#[test]
fn results_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync + 'static>() {}
    is_shareable::<(Options, Checked, Diagnostic, Tree, Graph, Secrets, Finding)>();

    let tree = std::thread::spawn(|| tree(Stage::Fragment, LEAK)).join().unwrap();
    let check = || timing::check(&tree, &Secrets::all(&tree));
    assert_eq!(std::thread::scope(|scope| scope.spawn(check).join().unwrap()), check());
}

#[test]
fn the_version_line_chooses_the_context() {
    let context = |source| (tree(Stage::Vertex, source).spec, tree(Stage::Vertex, source).version);
    assert_eq!(context("void main() {}"), (Spec::WebGl1, Version::Es100));
    assert_eq!(context("#version 300 es\nvoid main() {}"), (Spec::WebGl2, Version::Es300));
}

#[test]
fn an_error_has_a_place_and_leaves_no_tree() {
    let source = "void main() {\n  /* é */ gl_PointSize = size;\n}";
    let checked = essl::validate(source, &Options::new(Stage::Vertex));
    let [error] = checked.diagnostics() else { panic!("{:?}", checked.diagnostics()) };
    assert_eq!((error.rule, &source[error.span.range()]), (Rule::UndeclaredName, "size"));
    assert_eq!(Lines::new(source).position(error.span.start), Position { line: 2, column: 26 });
    assert!(checked.valid().is_none());
}

#[test]
fn the_device_sets_the_built_in_constants() {
    let mut options = Options::new(Stage::Vertex);
    options.device.max_vertex_attribs = 11;
    let checked = essl::validate("const int twice = 2 * gl_MaxVertexAttribs; void main() {}", &options);
    let tree = checked.valid().unwrap();
    let &twice = tree.globals.iter().find(|&&id| tree.variable_name(id) == "twice").unwrap();
    assert_eq!(tree[tree[twice].value.unwrap()], [Scalar::Int(22)]);
}

#[test]
fn the_graph_has_conditions_and_passes_through_arithmetic() {
    let source = "uniform float a, b; uniform bool c;
        void main() { if (c && a > 0.0) gl_PointSize = sin(a) + b; }";
    let expected = [
        "symbol a -> selection",
        "symbol a -> symbol gl_PointSize",
        "symbol b -> symbol gl_PointSize",
        "symbol c -> logical and",
        "symbol c -> selection",
    ];
    assert_eq!(edges(source), expected);
}

#[test]
fn the_graph_follows_calls_and_leaves_out_functions_that_cannot_run() {
    let source = "uniform float a;
        float twice(float x) { return 2.0 * x; }
        void unused() { gl_Position = vec4(a); }
        void main() { gl_PointSize = twice(a); }";
    let edges = edges(source);
    for edge in [
        "symbol a -> argument 0 of twice",
        "argument 0 of twice -> symbol x",
        "symbol x -> result of twice",
        "result of twice -> call twice",
        "call twice -> symbol gl_PointSize",
    ] {
        assert!(edges.iter().any(|found| found == edge), "{edge} is not in {edges:#?}");
    }
    assert!(!edges.iter().any(|edge| edge.contains("gl_Position")), "{edges:#?}");
}

#[test]
fn only_the_named_samplers_are_secret() {
    let tree = tree(Stage::Fragment, LEAK);
    let findings = |name| timing::check(&tree, &Secrets::named(&tree, [name]).unwrap());
    assert_eq!(findings("noise"), []);
    assert!(Secrets::named(&tree, ["video"]).is_err());

    let [finding] = &findings("photo")[..] else { panic!("expected one finding") };
    assert_eq!((finding.sink, &LEAK[finding.span.range()]), (Sink::Branch, "texture2D(photo, vec2(0)).r > 0.5"));
    assert_eq!(&LEAK[finding.path[0].span.range()], "photo");
}

#[test]
fn a_visitor_reaches_every_part_of_every_statement() {
    /// Each variable that is mentioned, with the number of loops around it.
    #[derive(Default)]
    struct Mentions {
        loops: usize,
        found: Vec<String>,
    }

    impl Visitor for Mentions {
        fn visit_stmt(&mut self, tree: &Tree, id: StmtId) {
            let step = usize::from(matches!(tree[id].kind, StmtKind::Loop(_)));
            self.loops += step;
            walk_stmt(self, tree, id);
            self.loops -= step;
        }

        fn visit_expr(&mut self, tree: &Tree, id: ExprId) {
            if let ExprKind::Variable(variable) = tree[id].kind {
                self.found.push(format!("{}{}", tree.variable_name(variable), self.loops));
            }
            walk_expr(self, tree, id);
        }
    }

    let source = "#version 300 es
        uniform int a, b, c, d, e, f, g;
        int pick() { switch (a) { case 0: return b; } return 0; }
        void main() { for (int i = c; i < d; i += e) do { if (f > 0) break; } while (pick() > g); }";
    let mut mentions = Mentions::default();
    mentions.visit_tree(&tree(Stage::Vertex, source));
    mentions.found.sort();
    assert_eq!(mentions.found, ["a0", "b0", "c1", "d1", "e1", "f2", "g2", "i1", "i1"]);
}

#[test]
fn a_number_after_a_hash_is_too_long_in_skipped_text_too() {
    let source = format!("#if 0\n#{0}.{0}\n#endif\nvoid main() {{}}", "1".repeat(200));
    assert_eq!(essl::validate(&source, &Options::new(Stage::Vertex)).diagnostics()[0].rule, essl::Rule::LimitExceeded);
}
