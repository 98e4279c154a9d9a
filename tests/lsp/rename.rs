//! Renames that are complete, and refusals with their reasons.

use crate::editor::Editor;
use pretty_assertions::assert_eq;
use serde_json::json;

/// The first `@` is the cursor. Each `@` is a name that must change from `old`, and nothing else may.
#[track_caller]
fn assert_renames(files: &[(&str, &str)]) {
    let texts: Vec<_> = files.iter().map(|(_, text)| text.replace('@', "old")).collect();
    let mut editor = Editor::with(&files.iter().zip(&texts).map(|(file, text)| (file.0, &**text)).collect::<Vec<_>>());
    let before = files[0].1.split('@').next().unwrap();
    let response = editor.attempt("rename", files[0].0, &format!("{before}|"), json!({ "newName": "fresh" }));
    assert!(response["result"].is_object(), "{response}");
    let changed = files.iter().filter(|(_, text)| text.contains('@'));
    assert_eq!(
        editor.applied(&response["result"]),
        changed.map(|(_, text)| text.replace('@', "fresh")).collect::<Vec<_>>()
    );
}

/// The `|` in the first file is the cursor.
#[track_caller]
fn assert_refuses(files: &[(&str, &str)], new: &str, reason: &str) {
    let (name, text) = (files[0].0, files[0].1.replace('|', ""));
    let mut editor = Editor::with(&[&[(name, &*text)], &files[1..]].concat());
    let response = editor.attempt("rename", name, files[0].1, json!({ "newName": new }));
    assert!(response["error"]["message"].as_str().is_some_and(|message| message.contains(reason)), "{response}");
}

#[test]
fn every_kind_of_name_is_renamed_everywhere_and_alone() {
    for shader in [
        "const int @ = 2; float a[@ + 1]; void main() { if (false) a[@] = float(@); int old = 1; old++; }",
        "float @(float old); int old(int a) { return a; } float @(float a) { return a; } void main() { @(1.0); old(1); }",
        "struct @ { int old; }; @ f(@ a) { return @(a.old); } struct T { @ s[2]; }; void main() { @; }",
        "struct S { int @; }; struct T { int old; }; const S s = S(1); void main() { T old; old.old = s.@; }",
        "#version 300 es\nuniform B { float @; }; void main() { gl_PointSize = @; }",
        "#version 300 es\nuniform @ { float a; } b; void main() { gl_PointSize = b.a; }",
        "varying float @; invariant @; void main() { @ = 1.0; /* old */ }",
        "#ifndef @\n#define @ 1\n#endif\n#define B @\n#if defined(@) && @\nint a = B + @;\n#endif\n#undef @\nint old;",
        "#define F(@, b) (@ + @ * b)\nint old = F(1, 2);",
        "float @;\n#define INNER (@ + @)\n#define OUTER(a) (INNER * a * a)\nvoid main() { gl_PointSize = OUTER(@); }",
        "#define DECLARE(n) float n = 1.0;\nvoid main() { DECLARE(@) gl_PointSize = @; }",
        "void main() { float @ = 1.0; @++; }\n#if 0\nvoid other() { int old; }\n#endif",
        "void main() { float @ = 1; nope(@); }",
    ] {
        assert_renames(&[("a.vert", shader)]);
    }
}

#[test]
fn a_rename_spans_files_variants_and_stages() {
    let user = "#include \"old.glsl\"\nvoid main() { gl_PointSize = @(); }";
    let library = ("old.glsl", "float @() { return 1.0; }");
    assert_renames(&[
        ("a.vert", user),
        ("b/c.vert", &user.replace("\"old", "\"../old")),
        library,
        ("d.glsl", "int old;"),
    ]);
    let either = "#ifdef A\nfloat @;\n#else\nint @;\n#endif\nvoid main() { @++; }";
    assert_renames(&[("a.vert", either), ("essl.toml", "[matrix]\nA = [false, true]")]);
    let (vertex, fragment) =
        ("varying float @; void main() { @ = 1.0; }", "varying lowp float @; void main() { gl_FragColor = vec4(@); }");
    let (other_vertex, other_fragment) = (vertex.replace('@', "old"), fragment.replace('@', "old"));
    assert_renames(&[("a.frag", fragment), ("a.vert", vertex), ("b.vert", &other_vertex), ("b.frag", &other_fragment)]);
    assert_renames(&[("a.js", &format!("const m = {{ vertexShader: `{vertex}`, fragmentShader: `{fragment}` }};"))]);
}

#[test]
fn a_new_name_must_be_free() {
    let shader =
        "#define M 1\n#ifdef FLAG\nint hidden;\n#endif\nfloat outer;\nvoid main() { float |old, twin; old = outer; }";
    for (new, reason) in [
        ("2x", "`2x` is not a name"),
        ("", "is not a name"),
        ("while", "`while` is a reserved word"),
        ("uvec2", "is a reserved word"),
        ("sin", "`sin` is built in"),
        ("gl_mine", "names that start with `gl_` are reserved"),
        ("a__b", "are reserved"),
        ("twin", "`twin` is already declared"),
        ("outer", "`outer` would mean something else at a.vert:6"),
        ("M", "that would be an error"),
    ] {
        assert_refuses(&[("a.vert", shader)], new, reason);
    }
    assert_refuses(&[("a.vert", &shader.replace('|', "").replace("M 1", "|M 1"))], "FLAG", "cannot rename `M`");
    assert_refuses(&[("a.vert", "#if 0\nint b;\n#endif\nint |a;")], "b", "what `b` means at a.vert:2 is not known");
    let fragment = ("a.frag", "uniform highp float b; void main() {}");
    assert_refuses(&[("a.vert", "uniform float |a; void main() {}"), fragment], "b", "the other stage has a `b`");
}

#[test]
fn a_use_that_cannot_be_followed_is_a_refusal() {
    for (shader, reason) in [
        ("void main() { |gl_PointSize = 1.0; }", "it is built in"),
        ("void main() { gl_PointSize = |sin(gl_DepthRange.far); }", "it is built in"),
        ("void main() { gl_PointSize = gl_DepthRange.|far; }", "it is built in"),
        ("void |main() {}", "it is the entry point"),
        ("#ifdef |FOG\n#endif", "the shader does not define it"),
        ("float |a;\n#ifdef FOG\nfloat b = a;\n#endif", "what `a` means at a.vert:3 is not known"),
        ("float |a;\n#define IDLE a", "what `a` means at a.vert:2 is not known"),
        ("float |a;\nvoid main() { a + * ; }", "what `a` means at a.vert:2 is not known"),
        ("void |f(int a) {}\nvoid main() { f(nope); }", "what `f` means at a.vert:2 is not known"),
        ("#define M a++\nvoid f() { int |a; M; }\nvoid main() { int a; M; }", "in the macro at a.vert:1 it also means"),
        ("#define M (x + v.x)\nvec2 v; float |x; void main() { M; }", "it also means something else"),
        ("float |a;\n#include \"missing\"", "an error keeps part of the shader"),
    ] {
        assert_refuses(&[("a.vert", shader)], "fresh", reason);
    }
    let (three, toy) = (("essl.toml", "preset = \"three\""), ("essl.toml", "preset = \"shadertoy\""));
    assert_refuses(&[("a.vert", "void main() { gl_Position = vec4(|position, 1); }"), three], "p", "the preset");
    assert_refuses(&[("a.frag", "void |mainImage(out vec4 c, vec2 p) { c = p.xyxy; }"), toy], "p", "the preset");
    let package = ("node_modules/b/c.glsl", "float size;");
    assert_refuses(&[("a.vert", "#include <b/c>\nvoid main() { |size++; }"), package], "p", "a package has it");
    let script = ("app.js", "gl.getUniformLocation(program, 'size');");
    assert_refuses(&[("a.vert", "uniform float |size;"), script], "p", "may look it up by name, at app.js:1");
    let fragment = ("b.frag", "varying lowp float v;");
    assert_refuses(&[("a.vert", "varying float |v;"), fragment], "p", "may link it with the varying at b.frag:1");
    let extra = ("b.glsl", "float f() { return size; }");
    assert_refuses(&[("a.vert", "float |size;\n#ifdef B\n#include \"b.glsl\"\n#endif"), extra], "p", "at b.glsl:1");
    let optional = ("b.vert", "#ifdef B\n#include \"a.glsl\"\nfloat b = size;\n#endif");
    assert_refuses(&[("a.glsl", "float |size;"), optional], "p", "what `size` means at b.vert:3 is not known");
    let partner = ("a.frag", "#ifdef B\nvarying lowp float v;\n#endif");
    assert_refuses(&[("a.vert", "varying float |v;"), partner], "p", "what `v` means at a.frag:2 is not known");
    assert_refuses(&[("a.glsl", "float |size;"), ("b/essl.toml", "colour = 1")], "p", "colour");
    let defines = ("app.js", "material.defines = { STEPS: 2 };");
    assert_refuses(&[("a.vert", "#ifndef STEPS\n#define |STEPS 1\n#endif"), defines], "P", "at app.js:1");
    let dynamic = ("b.js", "const v = /* glsl */ `#include \"a.glsl\"\nvoid main() { size = ${f()}; ${g()} }`;");
    assert_refuses(&[("a.glsl", "float |size;"), dynamic], "p", "cannot be checked may use it, at b.js:2");
    let module = ("b.glsl", "float f() { return 1.0; }\n#pragma glslify: export(f)");
    assert_refuses(
        &[("a.vert", "#pragma glslify: g = require(./b)\nvoid main() { |g(); }"), module],
        "p",
        "is written",
    );
}

const LIBRARY: (&str, &str) = ("lib.glsl", "float |noise(float x) { return x; }");

#[test]
fn a_use_behind_a_skipped_include_is_a_refusal() {
    let skip = |text: &str| format!("\n#ifdef X\n{text}\n#endif\n");
    let (call, include) = ("float g() { return noise(1.0); }", skip("#include \"c.inc\""));
    let imports = skip(&format!("#pragma glslify: import(./lib.glsl)\n{call}"));
    assert_refuses(&[LIBRARY, ("a.vert", &imports)], "p", "what `noise` means at a.vert:4 is not known");
    let both = format!("#include \"lib.glsl\"{}", skip("#include \"c.vert\""));
    assert_refuses(&[LIBRARY, ("a.vert", &both), ("c.vert", call)], "p", "at c.vert:1");
    let stand_in = skip("#include \"lib.glsl\"\n#else\nfloat noise(float x) { return 0.0; }");
    assert_refuses(&[LIBRARY, ("a.vert", &stand_in)], "p", "at a.vert:5");
    let other = ("b.vert", "float size;\n#include \"c.inc\"");
    for (shader, chunk) in [
        (format!("float |size;{include}"), "float g() { return size; }"),
        (format!("float |size;{include}"), "float p;"),
        (format!("void main() {{ float |size;{include}}}"), "size *= 2.0;"),
        (format!("{include}void main() {{ float |size; }}"), "#define GROW size++"),
    ] {
        assert_refuses(&[("a.vert", &shader), ("c.inc", chunk)], "p", "at c.inc:1");
        assert_refuses(&[("a.vert", &shader), ("c.inc", chunk), other], "p", "at c.inc:1");
    }
    let varying = [("a.vert", "varying float |v;"), ("a.frag", &include), ("c.inc", "varying lowp float v;")];
    assert_refuses(&varying, "p", "at c.inc:1");
}

#[test]
fn code_that_the_program_may_join_with_a_library_is_a_refusal() {
    let joined = "may join it with the code at";
    let splice = "gl.shaderSource(s, `${lib}\nvoid g() { gl_PointSize = noise(${f({})}); }`);";
    for user in [
        ("a.js", &*format!("import lib from './lib.glsl'; /'/.test(s); {splice}")),
        ("a.js", "const text = lib + 'void main() {\\nnoise(1.0); }';"),
        ("use.glsl", "float noise(float x);\nfloat g() { return noise(1.0); }"),
        ("a.vert", "void main() { gl_PointSize = noise(1.0); }"),
    ] {
        assert_refuses(&[LIBRARY, user], "p", &format!("{joined} {}", user.0));
    }
    for marked in ["", "glsl`${lib} void main() {}`;"] {
        assert_refuses(&[("a.js", &format!("const lib = glsl`{}`; {marked}{splice}", LIBRARY.1))], "p", joined);
    }
    let body = ("lib.glsl", &*LIBRARY.1.replace('|', ""));
    assert_refuses(&[("use.glsl", "float |noise(float x);"), body], "p", "at lib.glsl:1");
}

#[test]
fn a_namesake_that_cannot_be_the_symbol_is_no_obstacle() {
    let script = "import old from './old.glsl'; // `old;`\nlog(`old ${old(() => { old; })}`, 'old', Math.old());\n\
        glsl`${old} void main() { @(); }`;\nglsl`#ifdef X\nint old;\n#endif\nvoid main() {}`;\n`/* old */ int a;`";
    assert_renames(&[
        ("old.glsl", "float @() { return 1.0; } int old(int a) { return a; }"),
        ("use.js", script),
        ("a.vert", "#ifdef X\n#include \"old.glsl\"\n#include \"c.inc\"\n#endif\nvoid main() { int old; }"),
        ("b.vert", "#ifdef X\n#include \"c.inc\"\nint old;\n#endif"),
        ("c.inc", "// old\n#define TWICE(old) (old + old)\nint f(int old) { int fresh = old; return fresh; }"),
        ("d.vert", "float old(); void main() { old(); } float old() { return 0.0; }"),
    ]);
    let local = "#ifdef X\n#include \"c.glsl\"\n#endif\nvoid main() { float @; @++; }";
    assert_renames(&[("a.vert", local), ("c.glsl", "float old;")]);
}
