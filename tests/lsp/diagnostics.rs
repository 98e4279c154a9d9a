//! Diagnostics and fixes, and what makes them fresh.

use crate::editor::Editor;
use pretty_assertions::assert_eq;
use serde_json::json;

const NONE: [&str; 0] = [];
const USER: &str = "#include \"lib/size.glsl\"\nvoid main() { gl_Position = vec4(size()); }";
const LIBRARY: &str = "float size() { return 1.0; }";

#[test]
fn errors_and_lints_follow_the_buffer() {
    let mut editor = Editor::with(&[("a.vert", "void main() { gl_Position = nope; }")]);
    assert_eq!(editor.marks("a.vert"), ["undeclared-name nope"]);
    editor.edit("a.vert", "void main() { gl_Position = vec4(sqrt(-1.0)); }");
    assert_eq!(editor.marks("a.vert"), ["undefined-result sqrt(-1.0)"]);
    assert_eq!(editor.diagnostics("a.vert")[0]["severity"], 2);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("a.vert") } }));
    assert_eq!(editor.marks("a.vert"), NONE);
}

#[test]
fn an_included_buffer_counts_until_it_is_closed() {
    let mut editor = Editor::with(&[("a.vert", USER), ("lib/size.glsl", LIBRARY)]);
    assert_eq!(editor.marks("a.vert"), NONE);
    editor.open("lib/size.glsl", "float width() { return 1.0; }");
    assert_eq!(editor.marks("a.vert"), ["undeclared-name size"]);
    editor.edit("lib/size.glsl", "float size() { return 1; }");
    assert_eq!(editor.marks("lib/size.glsl"), ["type-mismatch 1"]);
    assert_eq!(editor.marks("a.vert"), ["- #include \"lib/size.glsl\""]);
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("lib/size.glsl") } }));
    assert_eq!((editor.marks("a.vert"), editor.marks("lib/size.glsl")), (vec![], vec![]));
}

#[test]
fn a_buffer_that_was_never_saved_can_be_included() {
    let mut editor = Editor::with(&[("a.vert", USER)]);
    assert_eq!(editor.marks("a.vert"), ["invalid-include \"lib/size.glsl\""]);
    editor.open("lib/size.glsl", LIBRARY);
    assert_eq!(editor.marks("a.vert"), NONE);
}

#[test]
fn changes_on_disk_are_followed() {
    let mut editor = Editor::with(&[("a.vert", USER), ("lib/size.glsl", LIBRARY)]);
    assert_eq!(editor.marks("a.vert"), NONE);
    assert_eq!(editor.heard[0]["method"], "client/registerCapability");
    editor.folder.write("lib/size.glsl", "");
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": editor.uri("lib/size.glsl") }] }));
    assert_eq!(editor.marks("a.vert"), ["undeclared-name size"]);
    editor.folder.write("lib/size.glsl", LIBRARY);
    editor.notify("textDocument/didSave", json!({ "textDocument": { "uri": editor.uri("a.vert") } }));
    assert_eq!(editor.marks("a.vert"), NONE);
}

#[test]
fn an_unsaved_configuration_counts() {
    let mut editor = Editor::with(&[("a.vert", "void main() { gl_Position = vec4(SIZE); }")]);
    assert_eq!(editor.marks("a.vert"), ["undeclared-name SIZE"]);
    editor.open("essl.toml", "[defines]\nSIZE = 2");
    assert_eq!((editor.marks("a.vert"), editor.marks("essl.toml")), (vec![], vec![]));
    editor.edit("essl.toml", "colour = 1");
    assert!(editor.diagnostics("a.vert")[0]["message"].as_str().unwrap().contains("colour"));
}

#[test]
fn a_timing_finding_has_its_path() {
    let shader = "precision highp float;\nuniform sampler2D photo;\nvoid main() {\n\
        float red = texture2D(photo, vec2(0)).r;\ngl_FragColor = vec4(0);\nif (red > 0.5) gl_FragColor = vec4(1);\n}";
    let mut editor = Editor::with(&[("a.frag", shader), ("essl.toml", "timing = true")]);
    let [finding] = &editor.diagnostics("a.frag")[..] else { panic!() };
    assert_eq!(finding["code"], "timing-branch");
    let steps = finding["relatedInformation"].as_array().unwrap().iter();
    let path: Vec<_> = steps.map(|step| editor.show(&step["location"])).collect();
    assert!(path.contains(&"a.frag:4 texture2D(photo, vec2(0))".into()), "{path:?}");
}

#[test]
fn variants_that_turn_off_different_stretches_dim_what_they_share() {
    let shader = "#if defined(A)\nfloat a;\n#elif 0\nnever\n#else\n#if 0\nnor this\n#endif\n#endif\nvoid main() {}";
    let config = "[matrix]\nA = [false, true]\n[rules]\nall = \"allow\"";
    let mut editor = Editor::with(&[("a.vert", shader), ("essl.toml", config)]);
    assert_eq!(editor.marks("a.vert"), ["inactive-code never", "inactive-code nor this"]);
}

#[test]
fn code_that_no_variant_compiles_is_dimmed() {
    let shader = "#ifdef FOG\nfloat fog;\n#endif\n#if 0\none\n#ifdef X\ntwo\n#endif\nthree\n#else\n\
        void main() { gl_Position = vec4(0); }\n#endif\n";
    let mut editor = Editor::with(&[("a.vert", shader)]);
    let never = "inactive-code one\n#ifdef X\ntwo\n#endif\nthree";
    assert_eq!(editor.marks("a.vert"), ["inactive-code float fog;", never]);
    assert_eq!(editor.diagnostics("a.vert")[0]["tags"], json!([1]));
    editor.open("essl.toml", "[matrix]\nFOG = [false, true]\n[rules]\nall = \"allow\"");
    assert_eq!(editor.marks("a.vert"), [never]);
}

#[test]
fn a_fix_keeps_the_line_breaks_of_its_file() {
    let shader = "precision highp float;\r\nvoid main() { gl_FragColor = vec4(dFdx(gl_FragCoord.x)); }\r\n";
    let mut editor = Editor::with(&[("a.frag", shader)]);
    assert_eq!(editor.ask("codeAction", "a.frag", "|void"), json!([]));
    let actions = editor.ask("codeAction", "a.frag", "|dFdx");
    let fixed = format!("#extension GL_OES_standard_derivatives : enable\r\n{shader}");
    assert_eq!(editor.applied(&actions[0]["edit"]), [fixed]);
}

#[test]
fn embedded_shaders_work_where_they_are() {
    let shader = "uniform vec2 size;\nvoid main() { gl_Position = vec4(size.x); gl_PointSize = 1; }";
    let script = format!("const smile = '😀'; const vertex = /* glsl */ `{shader}`;\nconst size = 1;");
    let page = format!("<p>😀</p><script type=\"x-shader/x-vertex\">{shader}</script>\nsize");
    for (name, text) in [("a.js", script), ("a.html", page)] {
        let mut editor = Editor::with(&[(name, &text)]);
        assert_eq!(editor.marks(name), ["type-mismatch 1"]);
        assert_eq!(editor.places("references", name, "|size.x"), [format!("{name}:1 size"), format!("{name}:2 size")]);
        assert!(editor.ask("completion", name, "|😀").is_null());
        editor.edit(name, &text.replace("size.x", "size."));
        assert_eq!(editor.ask("completion", name, "size.|")[1]["label"], "y");
    }
}

#[test]
fn spliced_text_is_dimmed_wherever_it_is_written() {
    let script = "const part = `\n#if 0\nfirst\n#endif\n`;\n\
        const whole = glsl`\n#if 0\nsecond\n#endif\n${part}${part}\n#if 0\nthird\n#endif\nvoid main() {}`;";
    let config = "[matrix]\nA = [false, true]\n[rules]\nall = \"allow\"";
    let mut editor = Editor::with(&[("a.js", script), ("essl.toml", config)]);
    assert_eq!(editor.marks("a.js"), ["inactive-code first", "inactive-code second", "inactive-code third"]);
}

#[test]
fn a_fix_must_suit_every_material_that_shares_the_template() {
    for (other, count) in [("int", 0), ("float", 1)] {
        let materials = ["float", other].map(|ty| format!("new M({{ defines: {{ T: '{ty}' }}, vertexShader }});"));
        let script = format!("const vertexShader = `void main() {{ T x = 1; }}`;\n{}", materials.concat());
        let mut editor = Editor::with(&[("a.js", &(script + "glsl`void main() {}`;"))]);
        assert_eq!(editor.ask("codeAction", "a.js", "|1;").as_array().unwrap().len(), count, "{other}");
    }
}
