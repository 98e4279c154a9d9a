//! Hover, definition, references, completion, signature help and the outline.

use crate::editor::Editor;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

const SHADER: &str = "#version 300 es
precision mediump float;
#include \"light.glsl\"
#define TWICE(v) ((v) * gain)
// How many ``` there are.
const int COUNT = 1 + 2;
uniform Block { highp float gain; };
uniform Light lights[COUNT];
out vec4 color;
float shade(float x);
vec3 shade(vec3 x) { return x; }
void main() {
    float sum = 0.0;
    for (int i = 0; i < COUNT; i++) sum += TWICE(lights[i].power);
    { lowp float sum = 1.0; color.a = sum; }
    color.rgb = mix(shade(lights[0].tint), vec3(shade(sum)), 0.5);
}
float shade(float x) { return Light(vec3(0), x).power; }
";
const LIGHT: &str = "struct Light {\n    vec3 tint;\n    float power;\n};";

fn editor() -> Editor {
    Editor::with(&[("a.frag", SHADER), ("light.glsl", LIGHT)])
}

pub fn labels(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn hover_shows_the_declaration() {
    let mut editor = editor();
    for (pattern, expected) in [
        ("< |COUNT", "````glsl\n// How many ``` there are.\nconst mediump int COUNT = 3\n````"),
        ("a = |sum", "\nlowp float sum\n"),
        ("shade(|sum", "\nmediump float sum\n"),
        ("|lights[i]", "\nuniform Light[3] lights\n"),
        ("].|power", "\nmediump float power\n"),
        ("color.|rgb", "\nvec3 rgb\n"),
        ("|shade(lights", "\nmediump vec3 shade(mediump vec3 x)\n"),
        ("|mix", "glsl\nvec3 mix(vec3, vec3, float)\n"),
        ("+= |TWICE", "\n#define TWICE(v) ((v) * gain)\n"),
        ("* |gain", "\nuniform highp float gain\n"),
        ("uniform |Light", "\nstruct Light {\n    mediump vec3 tint;\n    mediump float power;\n}\n"),
    ] {
        let hover = editor.ask("hover", "a.frag", pattern);
        assert!(hover["contents"]["value"].as_str().unwrap_or_default().contains(expected), "{pattern}: {hover}");
    }
    assert_eq!(editor.ask("hover", "a.frag", "How |many"), Value::Null);
}

#[test]
fn definitions_are_those_that_the_checker_chose() {
    let mut editor = editor();
    for (pattern, expected) in [
        ("a = |sum", "a.frag:15 sum"),
        ("shade(|sum", "a.frag:13 sum"),
        ("|shade(sum", "a.frag:18 shade"),
        ("|shade(lights", "a.frag:11 shade"),
        ("lights[|COUNT", "a.frag:6 COUNT"),
        ("+= |TWICE", "a.frag:4 TWICE"),
        ("((|v)", "a.frag:4 v"),
        ("return |Light", "light.glsl:1 Light"),
        ("].|tint", "light.glsl:2 tint"),
        ("\"li|ght.glsl", "light.glsl:1 "),
    ] {
        assert_eq!(editor.places("definition", "a.frag", pattern), [expected], "{pattern}");
    }
    assert_eq!(editor.ask("definition", "a.frag", "|mix"), json!([]));
}

#[test]
fn references_reach_shaders_that_are_not_open() {
    let other = "#include \"light.glsl\"\nuniform Light sun;\nvoid main() { gl_Position = vec4(sun.power); }";
    let stranger = "struct Light { float power; };";
    let mut editor =
        Editor::with(&[("light.glsl", LIGHT), ("a.frag", SHADER), ("b.vert", other), ("c.glsl", stranger)]);
    let expected = ["a.frag:14 power", "a.frag:18 power", "b.vert:3 power", "light.glsl:3 power"];
    assert_eq!(editor.places("references", "light.glsl", "|power"), expected);
    let uses =
        editor.attempt("references", "light.glsl", "|power", json!({ "context": { "includeDeclaration": false } }));
    assert_eq!(uses["result"].as_array().unwrap().len(), 3);
}

#[test]
fn a_library_knows_the_names_of_an_open_shader_that_includes_it() {
    let (library, shader) =
        ("float size() { return scale; }", "uniform float scale;\n#include \"b.glsl\"\nvoid main() {}");
    let mut editor = Editor::with(&[("b.glsl", library)]);
    editor.open("a.vert", shader);
    assert_eq!(editor.places("definition", "b.glsl", "|scale"), ["a.vert:1 scale"]);
}

#[test]
fn completion_offers_what_is_in_scope() {
    let mut editor = editor();
    let in_loop = editor.ask("completion", "a.frag", "sum += |");
    assert_eq!(labels(&in_loop)[..4], ["i", "sum", "main", "shade"]);
    let after = editor.ask("completion", "a.frag", "color.rgb = m|ix");
    assert_eq!(after[0], json!({ "label": "sum", "kind": 6, "detail": "mediump float sum", "sortText": "000000" }));
    for name in ["TWICE", "Light", "gain", "texture", "gl_FragCoord", "uvec2", "return"] {
        assert!(labels(&after).contains(&name), "{name}");
    }
    for name in ["i", "x", "Block", "tint", "texture2D", "gl_FragColor", "gl_Position", "varying", "goto"] {
        assert!(!labels(&after).contains(&name), "{name}");
    }
    assert!(!labels(&editor.ask("completion", "a.frag", "|out vec4")).contains(&"main"));
    assert_eq!(labels(&editor.ask("completion", "a.frag", "].p|ower")), ["tint", "power"]);
    for pattern in ["How m|any", "sum = 0.|0", "\"light.|"] {
        assert_eq!(editor.ask("completion", "a.frag", pattern), Value::Null, "{pattern}");
    }
}

#[test]
fn signature_help_follows_the_open_call() {
    let mut editor = editor();
    for (pattern, label, parameter) in [
        ("tint), |vec3", "vec3 mix(vec3, vec3, float)", "vec3"),
        ("sum)), |0.5", "vec3 mix(vec3, vec3, float)", "float"),
        ("shade(lights[|0", "mediump vec3 shade(mediump vec3 x)", "mediump vec3 x"),
        ("vec3(0), |x", "Light(mediump vec3 tint, mediump float power)", "mediump float power"),
        ("TWICE(|lights", "TWICE(v)", "v"),
    ] {
        let help = editor.ask("signatureHelp", "a.frag", pattern);
        let number = |value: &Value| value.as_u64().unwrap() as usize;
        let active = &help["signatures"][number(&help["activeSignature"])];
        let offsets = &active["parameters"][number(&help["activeParameter"])]["label"];
        assert_eq!(active["label"], label);
        assert_eq!(&label[number(&offsets[0])..number(&offsets[1])], parameter);
    }
    assert_eq!(editor.ask("signatureHelp", "a.frag", "0.5);|"), Value::Null);
}

#[test]
fn the_outline_has_the_file_s_own_globals() {
    let mut editor = editor();
    let outline = editor.ask("documentSymbol", "a.frag", "|");
    let names: Vec<_> = outline.as_array().unwrap().iter().map(|symbol| symbol["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["TWICE", "COUNT", "Block", "lights", "color", "shade", "main", "shade"]);
    assert_eq!(outline[2]["children"][0]["name"], "gain");
    assert_eq!(editor.text("a.frag", &outline[5]["range"]), "shade(vec3 x) { return x; }");
}
