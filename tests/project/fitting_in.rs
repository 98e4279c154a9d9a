//! Levels, suppressions, fixes, watching, and the formats that other programs read.

use crate::{Folder, MAIN};
use pretty_assertions::assert_eq;
use serde_json::json;
use std::io::{BufRead, BufReader};
use std::time::Duration;

const WARNED: &str = "#extension GL_unknown : enable";

#[test]
fn a_warning_can_be_allowed_or_denied() {
    let folder = Folder::with(&[("a.vert", &format!("{WARNED}\n{MAIN}"))]);
    folder.assert_finds("--allow invalid-extension a.vert", &[]);
    folder.assert_finds("--warn invalid-extension --allow all a.vert", &[("a.vert:1:12: warning", "")]);
    folder.write("essl.toml", "rules.invalid-extension = 'deny'");
    folder.assert_finds("a.vert", &[("a.vert:1:12: error[invalid-extension]", "")]);
    assert_eq!(folder.run("check --format json a.vert").objects()[0]["valid"], true);
    folder.assert_finds("--allow all a.vert", &[]);
    folder.run("check --deny nonsense a.vert").assert_failed("no rule `nonsense`");
}

#[test]
fn an_error_cannot_be_silenced() {
    let leak = "uniform sampler2D s; void main() { if (texture2D(s, vec2(0)).r > 0.5) discard; } // essl-disable-line";
    let folder = Folder::with(&[("a.vert", "// essl-disable-file\nvoid main() { break; }"), ("b.frag", leak)]);
    folder.assert_finds(
        "--timing --allow all,invalid-jump,timing-branch .",
        &[("a.vert:2:15: error[invalid-jump]", ""), ("b.frag:1:40: error[timing-branch]", "")],
    );
}

#[test]
fn a_comment_silences_its_line_and_is_reported_if_it_silences_nothing() {
    let shader = format!(
        "{WARNED} // essl-disable-line invalid-extension -- the engine removes it
/* essl-disable-next-line */
{WARNED}
{WARNED} // essl-disable-line continued-comment, no-such
// essl-disable
#if 0
// essl-disable-line
#endif
#include \"a.glsl\"
{MAIN}"
    );
    let folder = Folder::with(&[("a.vert", &shader), ("a.glsl", &format!("{WARNED}\n// essl-disable-file"))]);
    let run = folder.run("check --format short a.vert");
    let expected = "\
a.vert:4:12: warning[invalid-extension]: the extension `GL_unknown` is not available
a.vert:4:53: warning[unused-suppression]: there is no `continued-comment` warning here to silence
a.vert:4:72: warning[unused-suppression]: there is no rule `no-such`
a.vert:5:4: warning[unused-suppression]: expected `essl-disable-line`, `essl-disable-next-line` or `essl-disable-file`
";
    assert_eq!(run.out, expected);
}

#[test]
fn a_comment_for_a_lint_that_is_off_is_left_in_peace() {
    let lint = essl::lint::ALL.iter().find(|lint| !lint.is_default).unwrap().rule;
    let folder =
        Folder::with(&[("a.vert", &format!("void main() {{ gl_Position = vec4(0); }} // essl-disable-line {lint}"))]);
    assert_eq!(folder.run("check --format short a.vert").out, "");
    assert!(folder.run(&format!("check --warn {lint} a.vert")).out.contains("warning[unused-suppression]"));
}

#[test]
fn only_a_whole_shaders_own_text_is_told_what_it_does_not_use() {
    let folder = Folder::with(&[
        ("essl.toml", "prelude = 'void added() {}'"),
        ("a.vert", "#include \"b.glsl\"\nvoid own() {}\nvoid main() {}"),
        ("b.glsl", "void included() {}"),
    ]);
    let out = folder.run("check --format short --allow all --warn unused-function .").out;
    assert!(out.starts_with("a.vert:2:6: warning[unused-function]") && out.lines().count() == 1, "{out}");
}

#[test]
fn a_fix_changes_nothing_but_the_mistakes() {
    let file = |extension: &str, [a, b, c]: [&str; 3]| {
        let code = format!(
            "\r\nprecision highp float;\r\nvoid main() {{ float x = {a}; x = max(dFdx(x * {b} + {a}), {c}); }}\r\n"
        );
        [b"\xEF\xBB\xBF#version 100 // caf\xE9 \xF0\x9F", extension.as_bytes(), code.as_bytes()].concat()
    };
    let folder = Folder::with(&[]);
    folder.write("a.frag", file("", ["1", "-2", "0"]));
    let run = folder.run("check --no-lint --fix a.frag");
    assert_eq!((run.status, run.out.lines().next()), (0, Some("made 5 edits in 1 file")));
    assert_eq!(
        folder.read("a.frag"),
        file("\r\n#extension GL_OES_standard_derivatives : enable", ["1.0", "-2.0", "0.0"])
    );
}

#[test]
fn an_edit_that_is_not_certain_is_not_made() {
    let files = [
        (
            "a.vert",
            "#define N 1\n#define BOTH(x) float a = x; int b = x;\nBOTH(1) float c = N, d = 1 / 2, e = 010; int f = 1.0;",
        ),
        ("b.vert", "void f(float a, int b) {} void f(int a, float b) {} void main() { f(1, 1); }"),
        ("c.frag", "#extension all : disable\nvoid main() { dFdx(1.0); }"),
        ("d.js", "const n = 1, m = `1`; glsl`float a = ${n}, b = ${m};`"),
        ("e.vert", "#include \"node_modules/a.glsl\""),
        ("node_modules/a.glsl", "float a = 1;"),
        ("f.vert", "TYPE a = 1;"),
        ("essl.toml", "matrix.TYPE = ['int', 'float']"),
    ];
    let folder = Folder::with(&files);
    assert_eq!(folder.run("check --fix .").status, 1);
    files.iter().for_each(|(name, text)| assert_eq!(String::from_utf8(folder.read(name)).unwrap(), *text));
}

#[test]
#[cfg(unix)]
fn a_fix_reaches_into_a_script_and_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with(&[("real.js", "const a = glsl`\\tfloat a = 1;`, b = 1;")]);
    let [real, link] = ["real.js", "link.js"].map(|name| folder.0.path().join(name));
    std::fs::set_permissions(&real, PermissionsExt::from_mode(0o750)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(folder.run("check --fix link.js").status, 0);
    assert_eq!(folder.read("real.js"), b"const a = glsl`\\tfloat a = 1.0;`, b = 1;");
    assert!(link.is_symlink() && real.metadata().unwrap().permissions().mode() & 0o777 == 0o750);
    assert_eq!(folder.0.path().read_dir().unwrap().count(), 2);
}

#[test]
fn watching_follows_includes_new_files_and_the_configuration() {
    let folder = Folder::with(&[("src/a.vert", &format!("#include \"../lib/a.glsl\"\n{MAIN}")), ("lib/a.glsl", "")]);
    let mut child = folder.start("check --watch --no-lint src");
    let (sender, lines) = std::sync::mpsc::channel();
    let out = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || out.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    // The wait only keeps a broken build from hanging.
    let shows = |words: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(120)).ok()).any(|line| line.contains(words))
    };
    let steps = [
        ("lib/a.glsl", "int a[N];", "1 shader and 0 libraries, skipped 0: 1 error"),
        ("src/new/b.vert", MAIN, "2 shaders and 0 libraries, skipped 0: 1 error"),
        ("essl.toml", "defines.N = 1\nshader-files = ['*.fx']", "2 shaders and 0 libraries, skipped 0: 0 errors"),
        ("src/c.fx", "int c;", "2 shaders and 1 library"),
    ];
    let has_started = shows("0 errors");
    let failed = steps.into_iter().find(|(name, text, words)| {
        folder.write(name, text);
        !shows(words)
    });
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((has_started, failed), (true, None));
}

#[test]
fn names_and_messages_stay_text_in_sarif_and_in_annotations() {
    let folder = Folder::with(&[("100%,é#.vert", "#error {0} [a](1) 5%\nfloat a = 1; void main() {}")]);
    let run = &folder.run("check --format sarif .").objects()[0]["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "error-directive");
    assert_eq!(run["results"][0]["message"]["text"], r"#error {{0}} \[a\](1) 5%");
    let place = json!({
        "artifactLocation": {"uri": "100%25%2C%C3%A9%23.vert"},
        "region": {"startLine": 2, "startColumn": 11, "endLine": 2, "endColumn": 12},
    });
    assert_eq!(run["results"][1]["locations"][0]["physicalLocation"], place);
    assert_eq!(
        run["results"][1]["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"]["text"],
        "1.0"
    );
    assert_eq!(
        folder.run("check --format github .").out.lines().next().unwrap(),
        "::error file=100%25%2Cé#.vert,line=1,endLine=1,col=1,endColumn=6,title=error-directive::#error {0} [a](1) 5%25"
    );
}

#[test]
fn completions_know_the_options() {
    let run = Folder::with(&[]).run("completions bash");
    assert!(run.status == 0 && run.out.contains("--preset"), "{run:?}");
}

#[test]
fn a_fix_leaves_alone_a_template_that_another_material_needs_as_it_is() {
    let script = "const vertexShader = `void main() { T x = 1; }`;
        x = [{ vertexShader, defines: { T: 'float' } }, { vertexShader, defines: { T: 'int' } }];";
    let folder = Folder::with(&[("a.js", script)]);
    assert_eq!(folder.run("check --fix a.js").status, 1);
    assert_eq!(folder.read("a.js"), script.as_bytes());
}

#[test]
fn a_fix_leaves_alone_a_library_that_a_shader_needs_as_it_is() {
    let library = "#ifndef T\n#define T float\n#endif\nT one() { return 1; }\n";
    let shader = format!("#include \"lib.glsl\"\n{MAIN}");
    let with_integers = format!("#define T int\n{shader}");
    let folder = Folder::with(&[("lib.glsl", library), ("a.vert", &shader), ("b.vert", &with_integers)]);
    assert_eq!(folder.run("check --fix .").status, 1);
    assert_eq!(folder.read("lib.glsl"), library.as_bytes());
    folder.write("b.vert", &shader);
    assert_eq!(folder.run("check --fix .").status, 0);
    assert_eq!(folder.read("lib.glsl"), library.replace("1;", "1.0;").as_bytes());
}

#[test]
fn a_file_past_the_limit_is_neither_passed_nor_cut_short_by_a_fix() {
    let config = "limits.source_bytes = 200\n[[replace]]\npattern = '~+'\nwith = ''";
    let shader = format!("void main() {{ gl_PointSize = 1; }}{} wrong", "~".repeat(300));
    let folder = Folder::with(&[("essl.toml", config), ("a.vert", &shader)]);
    folder.assert_finds("--fix a.vert", &[("a.vert:1:1: error[limit-exceeded]", "source_bytes")]);
    assert_eq!(folder.read("a.vert"), shader.as_bytes());
}

#[test]
fn a_warning_about_an_included_file_does_not_hide_the_same_finding_as_an_error() {
    let config = "[[override]]\nfiles = ['b.vert']\nrules.continued-comment = 'deny'";
    let shader = format!("#include \"lib.inc\"\n{MAIN}");
    let files = [("essl.toml", config), ("lib.inc", "// \\\nint a;\n"), ("a.vert", &shader), ("b.vert", &shader)];
    Folder::with(&files).assert_finds(".", &[("lib.inc:1:4: warning", ""), ("lib.inc:1:4: error", "")]);
}

#[test]
fn a_fix_leaves_alone_an_integer_that_has_wrapped() {
    let source = "#version 300 es\nuniform float h;\nvoid main() { gl_PointSize = h / 4294967295; }";
    let folder = Folder::with(&[("a.vert", source)]);
    let run = folder.run("check --fix a.vert");
    assert!(run.status == 1 && !run.out.contains("-1.0"), "{run:?}");
    assert_eq!(std::fs::read_to_string(folder.0.path().join("a.vert")).unwrap(), source);
}

#[test]
#[cfg(unix)]
fn a_link_is_governed_by_the_configuration_of_its_own_folder() {
    let leak = include_str!("../../shaders/chroma-key.frag");
    let folder = Folder::with(&[("app/essl.toml", "timing = true"), ("shared/a.frag", leak)]);
    std::os::unix::fs::symlink("../shared/a.frag", folder.0.path().join("app/a.frag")).unwrap();
    assert!(folder.run("check app").out.contains("timing-branch"));
}
