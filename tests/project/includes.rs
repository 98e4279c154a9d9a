//! `#include` and glslify.

use crate::{Folder, MAIN};
use pretty_assertions::assert_eq;

#[test]
fn an_error_is_reported_once_in_the_file_that_has_it() {
    let shader = "#include \"lib/size.glsl\"\nvoid main() { gl_PointSize = size(); }";
    let folder =
        Folder::with(&[("a.vert", shader), ("b.vert", shader), ("lib/size.glsl", "\nfloat size() { return 1; }")]);
    folder.assert_finds(".", &[("lib/size.glsl:2:23: error[type-mismatch]", "")]);
    let objects = folder.run("check --format json a.vert b.vert").objects();
    assert_eq!([&objects[0]["valid"], &objects[1]["valid"]], [false, false]);
    assert_eq!(objects[0]["diagnostics"][0]["related"][0]["message"], "included from here");
    assert!(objects[0]["diagnostics"][0]["path"].as_str().unwrap().ends_with("size.glsl"));
}

#[test]
fn the_shader_keeps_its_own_lines_after_an_include() {
    let shader = "#version 300 es\r\n#include \"a.glsl\"\r\nint a[__LINE__ - 3]; // \\\r\nx\r\nvoid main() { b; }";
    Folder::with(&[("a.vert", shader), ("a.glsl", "// é\\\n\n#line 90\nint c[__LINE__ - 89]; // no line end")])
        .assert_finds(
            "a.vert",
            &[
                ("a.vert:3:7: error[invalid-array]", ""),
                ("a.vert:3:25: warning[continued", ""),
                ("a.vert:5:15: error[undeclared", ""),
            ],
        );
}

#[test]
fn files_are_found_beside_the_shader_on_the_include_paths_and_in_packages() {
    let folder = Folder::with(&[
        ("src/a.vert", "#include \"a\"\n#include <b.glsl>\n#include \"pack/c.glsl\"\nvoid main() { a + b + c; }"),
        ("src/a.glsl", "int a;"),
        ("lib/a.glsl", "wrong"),
        ("src/b.glsl", "wrong"),
        ("lib/b.glsl", "int b;"),
        ("node_modules/pack/c.glsl", "int c;"),
    ]);
    folder.assert_finds("-I lib src/a.vert", &[]);
    folder.assert_finds("src/a.vert", &[("src/a.vert:2:10: error[invalid-include]", "cannot find `b.glsl`")]);
    folder.assert_finds(
        "--strict src/a.vert",
        &[
            ("src/a.vert:1:2: error[invalid-directive]", ""),
            ("src/a.vert:2:2: error[invalid-directive]", ""),
            ("src/a.vert:3:2: error[invalid-directive]", ""),
            ("src/a.vert:4:15: error[undeclared-name]", ""),
            ("src/a.vert:4:19: error[undeclared-name]", ""),
            ("src/a.vert:4:23: error[undeclared-name]", ""),
        ],
    );
}

#[test]
fn an_include_in_inactive_text_is_not_looked_for() {
    let folder = Folder::with(&[("a.vert", &format!("#ifdef A\n#include \"none\"\n#endif\n{MAIN}"))]);
    folder.assert_finds("a.vert", &[]);
    folder.assert_finds("-D A a.vert", &[("a.vert:2:10: error[invalid-include]", "beside this file")]);
}

#[test]
fn a_guard_or_a_pragma_ends_a_cycle_and_nothing_else_does() {
    let folder = Folder::with(&[
        ("a.vert", &format!("#include \"a.glsl\"\n#include \"./a.glsl\"\n{MAIN}")),
        ("b.glsl", "#include \"a.glsl\"\n"),
    ]);
    for a in ["#pragma once\n#include \"b.glsl\"\nint a;", "#ifndef A\n#define A\n#include \"b.glsl\"\nint a;\n#endif"]
    {
        folder.write("a.glsl", a);
        folder.assert_finds("a.vert", &[]);
    }
    folder.write("a.glsl", "#include \"b.glsl\"\nint a;");
    folder.assert_finds("a.vert", &[("a.glsl:1:1: error[invalid-include]", "cycle: a.glsl -> b.glsl -> a.glsl")]);
    folder.write("essl.toml", "include-once = true");
    folder.assert_finds("a.vert", &[]);
}

#[test]
fn a_broken_include_is_blamed_on_its_own_file() {
    let folder = Folder::with(&[("a.vert", &format!("#if 1\n#include \"a.glsl\"\n#endif\n{MAIN}"))]);
    for (text, expected) in [
        ("#ifdef A\n", "a.glsl:1:1: error[unbalanced-conditional]"),
        ("int a; /* ", "a.glsl:1:8: error[unterminated-comment]"),
        ("int\0a;", "a.glsl:1:4: error[invalid-character]"),
        ("#include none", "a.glsl:1:10: error[invalid-include]"),
        ("#include \".\"", "a.glsl:1:10: error[invalid-include]"),
    ] {
        folder.write("a.glsl", text);
        folder.assert_finds("a.vert", &[(expected, "")]);
    }
}

#[test]
fn the_first_include_may_have_the_version() {
    let files = [("head.glsl", "#version 300 es\n"), ("a.vert", "#include \"head.glsl\"\nvoid main() { 1u; }")];
    Folder::with(&files).assert_finds("a.vert", &[]);
}

#[test]
fn an_extension_is_in_force_from_its_line_on_across_files() {
    let files = [
        ("a.frag", "#include \"on.glsl\"\n#include \"use.glsl\"\nvoid main() { dFdx(f()); }"),
        ("on.glsl", "#extension GL_OES_standard_derivatives : enable\nprecision highp float;"),
        ("use.glsl", "float f() { return fwidth(1.0); }"),
    ];
    Folder::with(&files).assert_finds("a.frag", &[]);
}

#[test]
fn includes_are_bounded_in_depth_and_in_bytes() {
    let folder = Folder::with(&[("a.vert", &format!("#include \"1\"\n{MAIN}")), ("1", "#include \"2\""), ("2", "")]);
    for (name, enough) in [("include_depth", 2), ("included_bytes", 512)] {
        folder.write("essl.toml", format!("limits.{name} = {enough}"));
        folder.assert_finds("a.vert", &[]);
        folder.write("essl.toml", format!("limits.{name} = {}", enough - 1));
        folder.assert_finds("a.vert", &[("1:1:1: error[limit-exceeded]", name)]);
    }
}

#[test]
fn a_glslify_module_keeps_its_names_to_itself() {
    let module = |value| {
        format!(
            "struct S {{ float help; }};\nfloat help() {{ return S({value}).help; }}\nfloat get() {{ return help(); }}\n#pragma glslify: export(get)"
        )
    };
    let folder = Folder::with(&[
        ("node_modules/one-pack/index.glsl", &module("1.0")),
        ("two.glsl", &module("given")),
        ("again.glsl", "#pragma glslify: it = require('one-pack')\n#pragma glslify: export(it)"),
        (
            "a.vert",
            "const float mine = 2.0;
#pragma glslify: one = require(one-pack)
#pragma glslify: two = require(./two, given = mine)
#pragma glslify: same = require(./again.glsl)
int help;
void main() { gl_PointSize = one() + two() + same(); }",
        ),
    ]);
    folder.assert_finds("a.vert", &[]);
    let tokens = folder.run("dump tokens a.vert").out;
    let last: Vec<_> = tokens.lines().filter_map(|line| line.strip_prefix("6:")?.split(' ').nth(1)).collect();
    assert_eq!(last.concat(), "voidmain(){gl_PointSize=get()+get_2()+get();}");
    folder.write("again.glsl", "int nothing;");
    folder.assert_finds("a.vert", &[("a.vert:4:33: error[invalid-include]", "exports nothing")]);
}

#[test]
fn other_commands_follow_includes_too() {
    let folder = Folder::with(&[
        ("a.vert", "#include \"p.glsl\"\nvoid main() { gl_Position = p; }"),
        ("p.glsl", "attribute vec4 p;"),
        ("a.frag", MAIN),
    ]);
    assert!(folder.run("translate a.vert").out.contains("vec4 _up;"));
    assert!(folder.run("translate p.glsl").err.contains("library"));
    assert!(folder.run("graph a.vert").out.contains("symbol p (p.glsl:1:16)"));
    assert_eq!(folder.run("link --format json a.vert a.frag").objects()[0]["attributes"][0]["name"], "p");
}
