//! Each rule of linking, on both sides of its line.

use essl::link::{Program, link};
use essl::reflect::Interface;
use essl::{Device, Options, Rule, Stage};
use pretty_assertions::assert_eq;

/// A shader is written short: `1` or `3` for its version, then `declarations | body of main`. `X` reads its argument.
fn expand(short: &str) -> String {
    let (declarations, body) = short[1..].split_once('|').unwrap_or((&short[1..], ""));
    let head =
        if short.starts_with('3') { "#version 300 es\n#extension GL_ANGLE_clip_cull_distance : enable\n" } else { "" };
    format!(
        "{head}precision highp float;\n#define X(a) sink = float(a)\n{declarations}\nfloat sink; void main() {{ {body} }}"
    )
}

fn reflect(stage: Stage, short: &str) -> Interface {
    let checked = essl::validate(&expand(short), &Options::new(stage));
    Interface::new(checked.valid().unwrap_or_else(|| panic!("{short}: {:?}", checked.diagnostics())))
}

fn program(vertex: &str, fragment: &str) -> Program {
    link(&reflect(Stage::Vertex, vertex), &reflect(Stage::Fragment, fragment), &Device::DEFAULT)
}

#[rustfmt::skip]
const LINKS: &[(&str, &str)] = &[
    ("1 varying vec3 v;", "1 varying vec4 v, missing;"),
    ("1 varying lowp vec4 v;", "1 varying vec4 v; | X(v);"),
    ("1\n#pragma STDGL invariant(all)\nvarying vec4 v;", "1 invariant varying vec4 v; | X(v);"),
    ("1 invariant gl_Position; | gl_Position = vec4(0);", "1 invariant gl_FragCoord; | X(gl_FragCoord);"),
    ("3 invariant centroid out vec4 v;", "3 smooth in vec4 v; | X(v);"),
    ("3 out vec3 a[31]; out float b[31];", "3 in vec3 a[31]; in float b[31]; | X(a[0]); X(b[0]);"),
    ("3 out vec4 a[31], b; | gl_Position = b;", "3 in vec4 a[31], b; | X(a[0]);"),
    ("3 | gl_ClipDistance[1] = 0.0;", "3 | X(gl_ClipDistance[1]);"),
    ("3", "3 | gl_ClipDistance;"),
    ("1 uniform lowp float u; | X(u);", "1 uniform float u;"),
    ("1 uniform lowp sampler2D t; | t;", "1 uniform highp sampler2D t; | t;"),
    ("1 uniform vec4 u[4096], dead; | X(u[0]); if (false) X(dead);", "1"),
    ("1 attribute vec4 a; | X(a);", "1 uniform vec4 a; | X(a);"),
    ("1 attribute mat4 a, b, c, d, unused; | X(a * b * c * d);", "1"),
    ("3 uniform B { float f; } a;", "3 uniform B { layout(row_major) float f; } b;"),
    ("3 uniform B { vec4 f[4096]; } b[14];", "3 uniform float f;"),
];

/// With the rule, the message, and the text that the error and then its other declaration point at.
#[rustfmt::skip]
const FAILS: &[(&str, &str, Rule, &str, &[&str])] = &[
    ("1", "3", Rule::LinkVersion, "in GLSL ES 3.00, but the vertex shader is in 1.00", &["", ""]),
    ("3 layout(location = 0) in mat2 a; layout(location = 1) in float b;", "3",
        Rule::LinkAttributeOverlap, "`b` shares location 1 with `a`", &["b", "a"]),
    ("3 layout(location = 13) in mat4 a;", "3", Rule::LinkAttributeLimit, "`a` needs location 16", &["a"]),
    ("3 in mat4 a, b, c, d, unused, more;", "3", Rule::LinkAttributeLimit, "needs location 19", &["unused"]),
    ("1 varying vec4 color;", "1 varying vec4 colour; | if (false) X(colour);",
        Rule::LinkVaryingMissing, "did you mean `color`?", &["colour"]),
    ("1 attribute vec4 a;", "1 varying vec4 a; | X(a);", Rule::LinkVaryingMissing, "copy it to a varying", &["a", "a"]),
    ("3", "3 | X(gl_CullDistance[0]);", Rule::LinkVaryingMissing, "does not write it", &["gl_CullDistance"]),
    ("3 invariant gl_ClipDistance;", "3 | X(gl_ClipDistance[0]);",
        Rule::LinkVaryingMissing, "does not write it", &["gl_ClipDistance"]),
    ("1 varying vec4 v[2];", "1 varying vec4 v[3]; | X(v[0]);",
        Rule::LinkVaryingMismatch, "varying `v` is `vec4[3]` here, but is `vec4[2]` in the vertex shader", &["v", "v"]),
    ("3 flat out vec4 v;", "3 in vec4 v; | X(v);", Rule::LinkVaryingMismatch, "is `smooth` here", &["v", "v"]),
    ("1 invariant varying vec4 v;", "1 varying vec4 v; | X(v);",
        Rule::LinkVaryingMismatch, "is not `invariant` here", &["v", "v"]),
    ("1 | gl_PointSize = 1.0;", "1 invariant gl_PointCoord; | X(gl_PointCoord);",
        Rule::LinkVaryingMismatch, "an invariant `gl_PointSize`", &["gl_PointCoord", "gl_PointSize"]),
    ("3 | gl_ClipDistance[0] = 0.0;", "3 | X(gl_ClipDistance[1]);",
        Rule::LinkVaryingMismatch, "has size 2 here, but 1", &["gl_ClipDistance", "gl_ClipDistance"]),
    ("1 varying float v[32];", "1 varying float v[32]; | X(v[0]);",
        Rule::LinkVaryingLimit, "need 32 vectors, and `MAX_VARYING_VECTORS` is 31", &["v", "v"]),
    ("1 varying vec4 v[31]; | gl_PointSize = 1.0;", "1 varying vec4 v[31]; | X(v[0]);",
        Rule::LinkVaryingLimit, "that includes `gl_PointSize`", &["gl_PointSize"]),
    ("1 uniform float u;", "1 uniform vec2 u;", Rule::LinkUniformMismatch, "`u` is `vec2` here", &["u", "u"]),
    ("1 uniform int u; | X(u);", "1 uniform int u; | X(u);",
        Rule::LinkUniformMismatch, "is `mediump` here, but is `highp`", &["u", "u"]),
    ("1 struct S { float a; }; uniform S u;", "1 struct T { float a; }; uniform T u;",
        Rule::LinkUniformMismatch, "is `T` here", &["u", "u"]),
    ("1 struct S { float a; }; struct T { S s; }; uniform T u;", "1 struct S { float b; }; struct T { S s; }; uniform T u;",
        Rule::LinkUniformMismatch, "`u.s` has `b` as member 1 here, but has `a`", &["b", "a"]),
    ("1 uniform float u[4096], v; | X(u[0] + v);", "1", Rule::LinkUniformLimit, "4097 are needed", &["u"]),
    ("1", "1 struct S { sampler2D t[3]; float f; }; uniform S s[11]; | X(s[0].f);",
        Rule::LinkSamplerLimit, "33 are needed, and `MAX_TEXTURE_IMAGE_UNITS` is 32", &["s"]),
    ("3 uniform B { float a; };", "3 uniform B { float a, b; };", Rule::LinkBlockMismatch, "has 2 members", &["B", "B"]),
    ("3 uniform B { float a; };", "3 uniform B { lowp float a; };", Rule::LinkBlockMismatch, "`B.a` is `lowp`", &["a", "a"]),
    ("3 uniform B { float a; };", "3 uniform B { float a; } b;", Rule::LinkBlockMismatch, "an instance name", &["B", "B"]),
    ("3 uniform B { float a; } b;", "3 uniform B { float a; } b[1];", Rule::LinkBlockMismatch, "array of 1", &["B", "B"]),
    ("3 layout(row_major) uniform B { float a; };", "3 uniform B { float a; };",
        Rule::LinkBlockMismatch, "`B` is `column_major`", &["B", "B"]),
    ("3 uniform B { mat2 a; };", "3 uniform B { layout(row_major) mat2 a; };",
        Rule::LinkBlockMismatch, "`B.a` is `row_major`", &["a", "a"]),
    ("3 uniform B { float a; } b[15];", "3", Rule::LinkBlockLimit, "`MAX_VERTEX_UNIFORM_BLOCKS` is 14", &["B"]),
    ("3", "3 uniform B { vec4 a[4096]; bool b; };", Rule::LinkBlockLimit, "takes 65540 bytes", &["B"]),
    ("3 uniform B { float a; };", "3 uniform float a;", Rule::LinkNameConflict, "a member of `B`", &["a", "a"]),
    ("3 uniform B { float a; };", "3 uniform C { vec2 a; };", Rule::LinkNameConflict, "a member of `C`", &["a", "a"]),
];

#[test]
fn programs_that_browsers_link_do_link() {
    for (vertex, fragment) in LINKS {
        assert_eq!(program(vertex, fragment).errors, [], "{vertex} with {fragment}");
    }
}

#[test]
fn each_fault_is_one_error_that_points_at_its_declarations() {
    for &(vertex, fragment, rule, words, places) in FAILS {
        let program = program(vertex, fragment);
        let [error] = &program.errors[..] else { panic!("{vertex} with {fragment}: {:?}", program.errors) };
        let text = format!("{} {:?}", error.diagnostic.message, error.diagnostic.help);
        assert!(!program.links() && error.diagnostic.rule == rule && text.contains(words), "{text} lacks {words}");
        let other = error.other.as_ref().map(|(stage, label)| (*stage, label.span));
        let found = [(error.stage, error.diagnostic.span)].into_iter().chain(other).map(|(stage, span)| {
            expand(if stage == Stage::Vertex { vertex } else { fragment })[span.range()].to_owned()
        });
        assert_eq!(found.collect::<Vec<_>>(), places, "{text}");
    }
}

#[test]
fn every_link_rule_has_a_case() {
    let is_untested = |rule: &&Rule| rule.name().starts_with("link-") && !FAILS.iter().any(|case| case.2 == **rule);
    assert_eq!(Rule::ALL.iter().find(is_untested), None);
}

#[test]
fn a_program_lists_what_a_page_can_ask_for() {
    let program = program(
        "3 in mat2 a; layout(location = 1) in float b; in float c, unused; uniform vec2 both[2], dead;
           uniform B { float f; } blocks[2]; | X(a); X(b); X(c); X(both[0]);",
        "3 uniform vec2 both[2]; uniform C { vec3 g; }; uniform B { float f; } other[2]; | X(both[1]);",
    );
    let attributes: Vec<_> = program.attributes.iter().map(|a| (a.leaf.name.as_str(), a.location)).collect();
    assert_eq!(attributes, [("a", Some(2)), ("b", Some(1)), ("c", Some(0))]);
    let uniforms: Vec<_> = program.uniforms.iter().map(|u| (u.leaf.name.as_str(), u.leaf.size, u.block)).collect();
    assert_eq!(uniforms, [("both[0]", 2, None), ("B.f", 1, Some(0)), ("g", 1, Some(2))]);
    let blocks: Vec<_> = program.blocks.iter().map(|block| (block.name.as_str(), block.size)).collect();
    assert_eq!(blocks, [("B[0]", 4), ("B[1]", 4), ("C", 12)]);
}

#[test]
fn bound_locations_may_not_alias() {
    let mut vertex = reflect(Stage::Vertex, "1 attribute float a, b; | X(a + b);");
    vertex.attributes.iter_mut().for_each(|attribute| attribute.location = Some(5));
    let program = link(&vertex, &reflect(Stage::Fragment, "1"), &Device::DEFAULT);
    assert_eq!(program.errors[0].diagnostic.rule, Rule::LinkAttributeOverlap);
}

#[test]
fn the_stages_share_the_combined_limits() {
    let shader = "3 uniform sampler2D t[2]; uniform B { float f; } b[2]; | X(texture(t[0], vec2(0)));";
    let errors = |limit| {
        let mut device = Device::DEFAULT;
        (device.max_combined_texture_image_units, device.max_combined_uniform_blocks) = (limit, limit);
        let program = link(&reflect(Stage::Vertex, shader), &reflect(Stage::Fragment, shader), &device);
        program.errors.iter().map(|error| error.diagnostic.rule).collect::<Vec<_>>()
    };
    assert_eq!((errors(4), errors(3)), (vec![], vec![Rule::LinkSamplerLimit, Rule::LinkBlockLimit]));
}

#[test]
fn swapped_stages_do_not_link() {
    let program = link(&reflect(Stage::Fragment, "1"), &reflect(Stage::Vertex, "1"), &Device::DEFAULT);
    assert_eq!(program.errors[0].diagnostic.message, "expected a vertex shader, found a fragment shader");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let uniforms =
        |ty: &str| (0..500).fold("1".into(), |text: String, index| text + &format!("uniform {ty} u{index};"));
    let errors = program(&uniforms("float"), &uniforms("vec2")).errors;
    assert_eq!((errors.len(), errors[100].diagnostic.rule), (101, Rule::LimitExceeded));
}

#[test]
fn nests_of_structs_are_compared_once() {
    let fields = |ty: &str| (0..100).map(|index| format!("{ty} f{index};")).collect::<String>();
    let [a, b, c, d] = ["float", "A", "B", "C"].map(fields);
    let uniforms: String = (0..1000).map(|index| format!("uniform D u{index};")).collect();
    let shader =
        format!("1 struct A {{ {a} }}; struct B {{ {b} }}; struct C {{ {c} }}; struct D {{ {d} }}; {uniforms}");
    assert_eq!(program(&shader, &shader), Program::default());
}

#[cfg(feature = "cli")]
#[path = "common/folder.rs"]
mod folder;

#[cfg(feature = "cli")]
#[test]
fn the_command_shows_both_files_or_lists_the_program() {
    let folder = folder::Folder::with(&[
        ("a.vert", "#version 300 es\nin vec2 at; flat out vec2 uv;\nvoid main() { uv = at; }"),
        ("wrong.frag", "#version 300 es\nin lowp vec2 uv;\nvoid main() { uv; }"),
        ("right.frag", "#version 300 es\nuniform B { lowp float f[2]; };\nvoid main() {}"),
        ("invalid.frag", "#version 300 es\nvoid main() { uv; }"),
    ]);
    let run = folder.run("link a.vert wrong.frag");
    let shown = ["error[link-varying-mismatch]", "wrong.frag:2:14", "a.vert:2:27", "here it is `flat`"];
    assert!(run.status == 1 && shown.iter().all(|text| run.out.contains(text)), "{run:?}");

    let run = folder.run("link --format json a.vert invalid.frag");
    let report = &run.objects()[0];
    assert!(run.status == 1 && report["links"] == false && report["diagnostics"][0]["rule"] == "undeclared-name");

    let run = folder.run("link --format json a.vert right.frag");
    let report = &run.objects()[0];
    assert!(run.status == 0 && report["links"] == true && report["attributes"][0]["name"] == "at", "{run:?}");
    let member = serde_json::json!({
        "name": "f[0]", "mapped_name": "_uf[0]", "type": 5126, "type_name": "float", "size": 2, "precision": "lowp",
        "block": "B", "offset": 0, "array_stride": 16, "matrix_stride": 0, "row_major": false,
    });
    assert_eq!((&report["uniforms"][0], &report["blocks"][0]["size"]), (&member, &32.into()));
}
