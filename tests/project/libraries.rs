//! Files without a stage or a `main`, folders, and the pairing of stages.

use crate::{Folder, MAIN};
use pretty_assertions::assert_eq;

#[test]
fn a_library_may_be_for_either_version_and_either_stage() {
    let folder = Folder::with(&[
        ("old.glsl", "vec4 f(sampler2D s, vec2 p) { return dFdx(texture2D(s, p)); }"),
        ("new.glsl", "uint f(sampler3D s) { return 1u % 2u; }"),
        ("vertex-only.glsl", "attribute vec4 p; void f() { gl_Position = p; }"),
        ("callback.glsl", "float map(vec3 p); float f() { return map(vec3(0)); }"),
    ]);
    assert_eq!(folder.last_line("."), "checked 0 shaders and 4 libraries, skipped 0: 0 errors, 0 warnings");
    assert_eq!(folder.run("check --format json new.glsl").objects()[0]["library"], true);
    folder.write("new.glsl", "uint f() { return 1.5; }");
    folder.assert_finds("new.glsl", &[("new.glsl:1:19: error[type-mismatch]", "")]);
}

#[test]
fn a_function_that_a_library_only_declares_is_taken_to_do_its_job() {
    let folder =
        Folder::with(&[("a.glsl", "float get(out float a); float f() { float a, b = get(a); return a + b; }")]);
    assert_eq!(folder.run("check --warn all --format short a.glsl").out, "");
}

#[test]
fn a_file_with_a_stage_is_a_whole_shader() {
    let folder = Folder::with(&[("a.frag", "float f() { return 1.0; }")]);
    folder.assert_finds(
        "a.frag",
        &[("a.frag:1:1: error[missing-precision]", ""), ("a.frag:1:1: error[missing-main]", "")],
    );
    folder.write("essl.toml", "library = true");
    folder.assert_finds("a.frag", &[]);
}

#[test]
fn a_stage_that_is_guessed_is_said_to_be() {
    let folder = Folder::with(&[
        ("a.glsl", "void main() { gl_Position = vec4(0); }"),
        ("b.glsl", "// gl_Position\nvoid main() { float x; }"),
        ("skyVS.glsl", "void main() { float x; }"),
    ]);
    folder.assert_finds(
        ".",
        &[
            ("a.glsl:1:1: note", "vertex shader"),
            ("b.glsl:1:1: note", "fragment shader"),
            ("b.glsl:2:15: error[missing-precision]", ""),
        ],
    );
}

#[test]
fn what_is_not_checked_is_reported_and_counted() {
    let folder = Folder::with(&[
        ("a.glsl", "#ifdef A\nint a;\n#endif"),
        ("b.glsl", "color.rgb *= 2.0;"),
        ("c.glsl", "uniform int c;\n#ifdef VERTEX\nvoid main() {}\n#endif"),
    ]);
    folder.assert_finds(
        ".",
        &[
            ("a.glsl:1:1: warning[not-checked]", "no code"),
            ("b.glsl:1:1: warning[not-checked]", "statements"),
            ("c.glsl:1:1: warning[not-checked]", "turns `main` off"),
        ],
    );
    assert_eq!(folder.last_line("."), "checked 0 shaders and 1 library, skipped 2: 0 errors, 3 warnings");
    let object = &folder.run("check --format json a.glsl").objects()[0];
    assert!(object["valid"].is_null() && object["skipped"] == true);
    for name in ["a.glsl", "b.glsl", "c.glsl"] {
        folder.assert_finds(&format!("--timing --allow all {name}"), &[(name, "error[not-checked]")]);
    }
}

#[test]
fn timing_is_checked_in_every_function_of_a_library() {
    let folder = Folder::with(&[]);
    for (text, expected) in [
        ("void f(sampler2D s) { if (texture2D(s, vec2(0)).r > 0.5) discard; }", "timing-branch"),
        (
            "uniform sampler2D s; float g; void a() { g = texture2D(s, vec2(0)).r; } void b() { if (g > 0.5) discard; }",
            "timing-branch",
        ),
        ("float hidden(sampler2D s); void f(sampler2D s) { if (hidden(s) > 0.5) discard; }", "not-checked"),
    ] {
        folder.write("a.glsl", text);
        folder.assert_finds("--timing a.glsl", &[("a.glsl:1:", &format!("error[{expected}]"))]);
    }
    folder.write("a.glsl", "uniform sampler2D u; void f(sampler2D s) { if (texture2D(s, vec2(0)).r > 0.5) discard; }");
    folder.assert_finds("--timing --secret u a.glsl", &[("a.glsl:1:", "error[timing-branch]")]);
    folder.write("a.glsl", "vec4 f(sampler2D s, vec2 p) { if (p.x > 0.5) discard; return texture2D(s, p); }");
    folder.assert_finds("--timing a.glsl", &[]);
}

#[test]
fn a_search_counts_what_it_ignores() {
    let names =
        ["a.vert", "dist/b.vert", "src/c.vert", "src/old.vert", "node_modules/d/e.vert", "vendor/f.vert", "g.fx"];
    let folder = Folder::with(&names.map(|name| (name, MAIN)));
    folder.write(".gitignore", "dist/\r\n*.vert\r\n!a.vert");
    folder.write("src/.ignore", "!c.vert");
    folder.write("essl.toml", "exclude = ['vendor']\nshader-files = ['*.fx']\nstage = 'vertex'");
    assert_eq!(folder.run("check --format json .").paths(), ["a.vert", "g.fx", "src/c.vert"]);
    assert_eq!(
        folder.last_line("."),
        "checked 3 shaders and 0 libraries, skipped 0, ignored 4 paths: 0 errors, 0 warnings"
    );
    assert_eq!(folder.run("check --format json node_modules/d").paths(), ["node_modules/d/e.vert"]);
    folder.assert_finds("vendor/f.vert", &[("vendor/f.vert:1:1: warning[not-checked]", "essl.toml excludes")]);
}

#[test]
fn the_stages_of_one_name_are_linked() {
    let fragment = "varying lowp vec4 tint; void main() { gl_FragColor = tint; }";
    let folder =
        Folder::with(&[("a.vert", "varying vec3 tint; void main() {}"), ("a.frag", fragment), ("b.frag", fragment)]);
    for paths in [".", "a.vert", "a.frag"] {
        folder.assert_finds(paths, &[("a.frag:1:19: error[link-varying-mismatch]", "")]);
    }
    assert_eq!(folder.run("check --format json a.frag").objects()[0]["valid"], true);
    folder.assert_finds("--strict .", &[]);
    folder.write("essl.toml", "link = false");
    folder.assert_finds(".", &[]);
}

#[test]
fn a_main_that_is_turned_off_is_noticed_however_it_is_spaced() {
    Folder::with(&[("a.glsl", "int a;\n#if 0\nvoid\nmain () {}\n#endif")])
        .assert_finds("--timing a.glsl", &[("a.glsl:1:1: error[not-checked]", "turns `main` off")]);
}

#[test]
fn names_in_capitals_are_linked_too() {
    let fragment = "varying lowp vec4 tint; void main() { gl_FragColor = tint; }";
    for (vertex, name) in [("A.VERT", "A.FRAG"), ("a.Vertex.glsl", "a.Fragment.glsl")] {
        Folder::with(&[(vertex, MAIN), (name, fragment)]).assert_finds(vertex, &[(name, "error[link-")]);
    }
}

#[test]
fn an_included_main_that_is_turned_off_is_not_passed() {
    let main = "void main() {}\n";
    let guarded = |text: &str| format!("#ifdef F\n{text}#endif\n");
    let include = "#include \"main.inc\"\n";
    for (own, included) in [(include.into(), guarded(main)), (guarded(include), main.into())] {
        let folder = Folder::with(&[("a.glsl", &format!("const int a = 1;\n{own}")), ("main.inc", &included)]);
        let run = folder.run("check --timing a.glsl");
        assert!(run.status == 1 && run.out.contains("turns `main` off"), "{run:?}");
    }
    let folder = Folder::with(&[("a.glsl", include), ("main.inc", "// void main() { a; }\nconst int a = 1;")]);
    assert_eq!(folder.run("check --timing a.glsl").status, 0);
}
