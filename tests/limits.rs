//! Each field of `Limits` lets a shader at the limit through, and refuses one past it by name.

use essl::reflect::Interface;
use essl::{Limits, Options, Rule, Stage};
use pretty_assertions::assert_eq;

/// The name of a limit, a value for it, and a shader that takes as much of it as is asked.
type Case = (&'static str, u32, fn(usize) -> String);

const CASES: &[Case] = &[
    ("source_bytes", 100, |n| format!("{:n$}", "void main() {}")),
    ("diagnostics", 5, |n| in_main(&"break;".repeat(n))),
    ("macro_depth", 10, |n| format!("#define F(x) x\n{}", in_main(&format!("{};", nest("F(", "1", ")", n))))),
    // The call is open while the last token of its body is added.
    ("open_macro_tokens", 20, |n| format!("#define F() {}\n{}", ";".repeat(n + 1), in_main("F()"))),
    // An expansion costs one more than its tokens.
    ("macro_tokens", 20, |n| format!("#define M {}\n{}", ";".repeat(n - 1), in_main("M"))),
    ("bracket_depth", 10, |n| format!("const int a = {}; void main() {{}}", nest("(", "1", ")", n))),
    ("statement_depth", 10, |n| in_main(&nest("{", ";", "}", n))),
    // The function, its body and the operand are three levels.
    ("expression_depth", 20, |n| in_main(&format!("float a; {}a;", "- ".repeat(n - 3)))),
    ("call_depth", 10, |n| {
        let callers = list(n - 2, "", |i| format!("void f{}() {{ f{i}(); }}", i + 1));
        format!("void f0() {{}} {callers} void main() {{ f{}(); }}", n - 2)
    }),
    ("function_parameters", 10, |n| format!("void f({}) {{}} void main() {{}}", list(n, ",", |i| format!("int p{i}")))),
    ("struct_depth", 3, |n| {
        in_main(&format!(
            "struct S0 {{ int a; }}; {}",
            list(n - 1, "", |i| format!("struct S{} {{ S{i} a; }};", i + 1))
        ))
    }),
    ("struct_fields", 10, |n| in_main(&format!("struct S {{ {} }};", list(n, "", |i| format!("int f{i};"))))),
    ("variable_bytes", 160, |n| format!("uniform vec4 a[{}]; void main() {{}}", n.div_ceil(16))),
    ("private_variable_bytes", 40, |n| in_main(&format!("float a[{}];", n.div_ceil(4)))),
    ("private_bytes", 40, |n| in_main(&list(n.div_ceil(4), "", |i| format!("float a{i};")))),
    ("reflected_variables", 10, |n| format!("uniform struct {{ float a; }} s[{n}]; void main() {{}}")),
];

fn in_main(body: &str) -> String {
    format!("void main() {{ {body} }}")
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn list(length: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..length).map(item).collect::<Vec<_>>().join(separator)
}

/// Whether the shader is valid, and the messages about limits.
fn outcome(name: &str, limit: u32, source: &str) -> (bool, Vec<String>) {
    let mut options = Options::new(Stage::Vertex);
    *options.limits.entries().find(|(key, _)| *key == name).unwrap().1 = limit;
    let checked = essl::validate(source, &options);
    let unlisted = checked.valid().and_then(|tree| Interface::new(tree).check_leaves(&options.limits).err());
    let refusals = checked.diagnostics().iter().chain(&unlisted).filter(|found| found.rule == Rule::LimitExceeded);
    (checked.is_valid() && unlisted.is_none(), refusals.map(|diagnostic| diagnostic.message.clone()).collect())
}

#[test]
fn every_limit_has_a_case() {
    let mut untested: Vec<_> = Limits::default().entries().map(|(name, _)| name).collect();
    untested.retain(|name| !CASES.iter().any(|(tested, ..)| tested == name));
    // These take more than one text, and are in tests/project.
    assert_eq!(untested, ["include_depth", "included_bytes", "variants", "script_depth"]);
}

#[test]
fn a_shader_at_a_limit_passes_it() {
    for &(name, limit, shader) in CASES {
        assert_eq!(outcome(name, limit, &shader(limit as usize)), (name != "diagnostics", Vec::new()), "{name}");
    }
}

#[test]
fn a_shader_one_past_a_limit_is_refused_by_its_name() {
    for &(name, limit, shader) in CASES {
        let (is_valid, messages) = outcome(name, limit, &shader(limit as usize + 1));
        let names_limit =
            |message: &String| message.contains(&format!("`{name}`")) && message.contains(&limit.to_string());
        assert!(!is_valid && matches!(&messages[..], [message] if names_limit(message)), "{name}: {messages:?}");
    }
}

/// "Maximum GLSL Token Size" in both WebGL specifications, which no option changes.
#[test]
fn a_token_may_be_as_long_as_webgl_allows() {
    for (version, limit) in [("100", 256), ("300 es", 1024)] {
        let rules = |length| {
            let source = format!("#version {version}\n{}", in_main(&format!("int {};", "a".repeat(length))));
            let checked = essl::validate(&source, &Options::new(Stage::Vertex));
            checked.diagnostics().iter().map(|diagnostic| diagnostic.rule).collect::<Vec<_>>()
        };
        assert_eq!((rules(limit), rules(limit + 1)), (vec![], vec![Rule::LimitExceeded]));
    }
}
