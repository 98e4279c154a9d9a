//! The command line, through the real binary.
#![cfg(feature = "cli")]

#[path = "common/folder.rs"]
mod folder;

use folder::{Folder, Run, finish};
use pretty_assertions::assert_eq;
use serde_json::json;
use std::io::Write;

const CLEAN: &str = "void main() {}\n";
const WRONG: &str = "void main() {\n    mediump float size = 1;\n}\n";
const LEAK: &str = "precision mediump float;
uniform sampler2D photo, noise;
void main() {
    if (texture2D(photo, vec2(0.5)).r > 0.5) discard;
}
";

#[test]
fn the_human_format_shows_the_source_without_colour_in_a_pipe() {
    let expected = "\
error[type-mismatch]: expected `float`, found `int`: write `1.0`
  ┌─ b.frag:2:26
  │
2 │     mediump float size = 1;
  │                          ^

checked 2 shaders and 0 libraries, skipped 0: 1 error, 0 warnings
";
    assert_eq!(Folder::with(&[("a.frag", CLEAN), ("b.frag", WRONG)]).run("check a.frag b.frag"), Run::new(1, expected));
}

#[test]
fn the_short_format_has_a_line_for_each_diagnostic() {
    let run = Folder::with(&[("a.frag", CLEAN), ("b.frag", WRONG)]).run("check --format short a.frag b.frag");
    assert_eq!(run, Run::new(1, "b.frag:2:26: error[type-mismatch]: expected `float`, found `int`: write `1.0`\n"));
}

#[test]
fn translations_go_to_standard_output_and_errors_do_not() {
    let folder = Folder::with(&[("a.frag", CLEAN), ("b.frag", WRONG)]);
    let run = folder.run("translate --target glsl330 b.frag a.frag");
    assert_eq!((run.status, run.out.as_str()), (1, "#version 330\nvoid main() {\n}\n"));
    assert!(run.err.contains("type-mismatch"), "{run:?}");
}

#[test]
fn an_out_dir_takes_translations_but_never_loses_a_file() {
    let folder = Folder::with(&[("a.frag", CLEAN), ("other/a.frag", CLEAN)]);
    assert_eq!(folder.run("translate --out-dir out/es a.frag"), Run::new(0, ""));
    let written = std::fs::read_to_string(folder.0.path().join("out/es/a.frag")).unwrap();
    assert_eq!(written, folder.run("translate a.frag").out);
    folder.run("translate --out-dir . a.frag").assert_failed("would replace the source a.frag");
    folder.run("translate --out-dir out a.frag other/a.frag").assert_failed("both a.frag and other/a.frag");
    folder.run("translate --out-dir out --stage vertex -").assert_failed("has no file name");
}

#[test]
fn an_out_dir_does_not_replace_an_included_file() {
    let folder = Folder::with(&[("src/a.vert", "#include \"../lib/a.vert\"\n"), ("lib/a.vert", CLEAN)]);
    folder.run("translate --target glsl330 --out-dir lib src").assert_failed("would replace the source");
    folder.write("src/a.vert", format!("#ifdef X\n#include \"../lib/a.vert\"\n#endif\n{CLEAN}"));
    folder.run("translate --target glsl330 --out-dir lib src").assert_failed("would replace the source");
    folder.write("lib/b.glsl", "#pragma glslify: import('./a.vert')\n");
    for unread in ["#include <a.vert>", "#include 'b'", "#include \\\n <a.vert>", "#inc\\\r\nlude <a.vert>"] {
        folder.write("src/a.vert", format!("#ifdef X\n{unread}\n#endif\n{CLEAN}"));
        folder.run("translate -I lib --out-dir lib src").assert_failed("would replace the source");
    }
    assert_eq!(std::fs::read_to_string(folder.0.path().join("lib/a.vert")).unwrap(), CLEAN);
}

#[test]
fn an_out_dir_spares_what_an_untranslated_file_or_the_configuration_needs() {
    for (other, text, options) in [
        ("src/b.js", "glsl`#include \"../lib/a.vert\"`", ""),
        ("src/b.vert", "#include /* shared */ \"../lib/a.vert\"", " --strict"),
        ("src/b.vert", "#include /* on\ntwo lines */ \"../lib/a.vert\"", ""),
        ("essl.toml", "[fragment]\nprelude-files = [\"lib/a.vert\"]", ""),
    ] {
        let folder = Folder::with(&[("src/a.vert", CLEAN), ("lib/a.vert", CLEAN), (other, text)]);
        folder.run(&format!("translate --out-dir lib src{options}")).assert_failed("would replace the source");
    }
}

#[test]
fn a_line_break_in_a_name_starts_no_line_of_its_own() {
    let run = Folder::with(&[]).run("check --format github x\n::error::y.frag");
    run.assert_failed("cannot read x\n     | ::error::y.frag");
}

#[test]
fn translating_a_folder_skips_what_is_no_whole_shader() {
    let folder = Folder::with(&[("src/a.vert", CLEAN), ("src/lib/b.glsl", "const int b = 1;"), ("src/index.js", "")]);
    let run = folder.run("translate --out-dir out src");
    assert_eq!((run.status, &*run.err), (0, "skipped 2 files: libraries, scripts and pages\n"));
    assert_eq!(std::fs::read_dir(folder.0.path().join("out")).unwrap().count(), 1);
    folder.run("translate src/lib").assert_failed("no whole shader");
    assert_eq!(folder.run("translate src/lib/b.glsl").status, 1);
    folder.write("src/post.glsl", format!("int a;\n#ifdef VERTEX\n{CLEAN}#endif"));
    assert_eq!(folder.run("translate src").status, 1);
}

#[test]
fn the_json_format_has_an_object_for_each_shader() {
    let run = Folder::with(&[("a.frag", CLEAN), ("b.frag", WRONG)]).run("check --format json a.frag b.frag");
    let error = json!({
        "rule": "type-mismatch", "severity": "error", "message": "expected `float`, found `int`: write `1.0`",
        "line": 2, "column": 26, "end_line": 2, "end_column": 27, "related": [], "help": [],
        "fix": {"title": "write `1.0`", "edits": [{"text": "1.0", "line": 2, "column": 26, "end_line": 2, "end_column": 27}]},
    });
    let expected = [
        json!({"path": "a.frag", "valid": true, "diagnostics": []}),
        json!({"path": "b.frag", "valid": false, "diagnostics": [error]}),
    ];
    assert_eq!(run.objects(), expected);
}

#[test]
fn a_minified_line_is_not_printed() {
    let run = Folder::with(&[("a.frag", &format!("void main(){{{}break;}}", "{}".repeat(5000)))]).run("check a.frag");
    assert!(run.out.starts_with("a.frag:1:10013: error[invalid-jump]") && run.out.len() < 200, "{run:?}");
}

#[test]
fn warnings_do_not_fail_the_check() {
    let run = Folder::with(&[("a.frag", "#extension GL_unknown : enable\nvoid main() {}")]).run("check a.frag");
    assert!(
        run.status == 0 && run.out.ends_with("checked 1 shader and 0 libraries, skipped 0: 0 errors, 1 warning\n"),
        "{run:?}"
    );
}

#[test]
fn standard_input_needs_a_stage() {
    let folder = Folder::with(&[]);
    let pipe = |arguments| {
        let mut child = folder.start(arguments);
        child.stdin.take().unwrap().write_all(b"void main() { discard; }").unwrap();
        finish(child)
    };
    assert_eq!(
        pipe("check --stage fragment --format json -").objects(),
        [json!({"path": "-", "valid": true, "diagnostics": []})]
    );
    assert_eq!(pipe("check --stage vertex -").status, 1);
    pipe("check --strict -").assert_failed("--stage");
}

#[test]
fn the_name_of_a_file_gives_its_stage() {
    let folder = Folder::with(&[]);
    let fragments = ["a.frag", "a.fs", "b.FRAG", "a.fragment.glsl", "a_fs.glsl"].map(|name| (name, 0));
    for (name, status) in fragments.into_iter().chain([("a.vert", 1), ("a.vs", 1), ("a-vert.glsl", 1), ("a.glsl", 2)]) {
        folder.write(name, "void main() { discard; }");
        assert_eq!(folder.run(&format!("check --strict {name}")).status, status, "{name}");
    }
}

#[test]
fn a_folder_is_searched_in_order_without_hidden_and_other_files() {
    let files = ["src/z.frag", "src/sky/b.vert", "src/a.fs", "src/.old/c.frag", "src/notes.txt"];
    let run = Folder::with(&files.map(|name| (name, CLEAN))).run("check --format json src");
    assert_eq!(run.paths(), ["src/a.fs", "src/sky/b.vert", "src/z.frag"]);
    assert_eq!(run.status, 0);
}

#[test]
fn a_missing_file_fails_the_run_but_does_not_stop_it() {
    let run = Folder::with(&[("b.frag", WRONG)]).run("check --format json a.frag b.frag");
    run.assert_failed("cannot read a.frag");
    assert_eq!(run.paths(), ["b.frag"]);
}

#[test]
fn a_run_that_finds_no_shader_fails() {
    Folder::with(&[("src/notes.txt", "")]).run("check src").assert_failed("found no shader in src");
}

#[test]
fn a_wrong_call_fails_with_its_cause() {
    let folder = Folder::with(&[("a.frag", CLEAN)]);
    folder.run("check").assert_failed("PATH");
    folder.run("check --jobs 0 a.frag").assert_failed("--jobs");
    folder.run("check --secret photo a.frag").assert_failed("--timing");
    folder.run("check --extensions EXT_frag_dept a.frag").assert_failed("did you mean `EXT_frag_depth`?");
}

#[test]
fn the_context_decides_the_verdict() {
    let folder = Folder::with(&[
        ("new.frag", "#version 300 es\nvoid main() {}"),
        ("depth.frag", "#extension GL_EXT_frag_depth : require\nvoid main() {}"),
    ]);
    for (arguments, status) in [
        ("--strict --no-lint new.frag depth.frag", 0),
        ("--spec webgl1 new.frag", 1),
        ("--spec webgl2 depth.frag", 1),
        ("--extensions none depth.frag", 1),
        ("--extensions WEBGL_draw_buffers,EXT_frag_depth depth.frag", 0),
    ] {
        assert_eq!(folder.run(&format!("check {arguments}")).status, status, "{arguments}");
    }
}

#[test]
fn a_file_of_limits_sets_the_device_and_the_bounds() {
    let folder = Folder::with(&[("a.frag", "void main() { int a[gl_MaxDrawBuffers]; a[3] = 0; }")]);
    let run = |limits| {
        folder.write("limits.json", limits);
        folder.run("check --limits limits.json a.frag")
    };
    assert_eq!(run(r#"{"MAX_DRAW_BUFFERS": 4}"#).status, 0);
    assert_eq!(run(r#"{"MAX_DRAW_BUFFERS": 3}"#).status, 1);
    assert!(run(r#"{"source_bytes": 10}"#).out.contains("limit `source_bytes`: 10"));
    run(r#"{"MAX_DRAW_BUFFER": 4}"#).assert_failed("did you mean `MAX_DRAW_BUFFERS`?");
    run(r#"{"source_bytes": -1}"#).assert_failed("cannot be -1");
    run("{").assert_failed("limits.json");
}

#[test]
fn the_output_does_not_depend_on_the_number_of_jobs() {
    let (folder, names) = (Folder::with(&[]), Vec::from_iter((0..100).rev().map(|number| format!("{number}.frag"))));
    // The first file takes longest, so later ones finish before it.
    for (index, name) in names.iter().enumerate() {
        folder.write(name, format!("{}{WRONG}", "precision lowp int;".repeat(if index == 0 { 5000 } else { 0 })));
    }
    let run = |jobs| folder.run(&format!("check --format json --jobs {jobs} {}", names.join(" ")));
    assert_eq!(run(7).paths(), names);
    assert_eq!(run(7), run(1));
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_true_status() {
    let folder = Folder::with(&[]);
    for (arguments, source, status) in
        [("check", WRONG, 1), ("check", CLEAN, 0), ("dump tree", LEAK, 0), ("graph", LEAK, 0)]
    {
        // The program waits for its input, so the pipe is closed before it writes.
        let mut child = folder.start(&format!("{arguments} --stage fragment -"));
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
        assert_eq!(finish(child), Run::new(status, ""), "{arguments}");
    }
}

#[test]
fn a_file_from_another_editor_gives_the_same_result() {
    let folder = Folder::with(&[("a.frag", &format!("#version 300 es\n// plain\n{WRONG}"))]);
    let plain = folder.run("check --format json a.frag");
    folder.write(
        "a.frag",
        [b"\xEF\xBB\xBF#version 300 es\r\n// caf\xE9 \x93\xFA\x96\x7B\r\n", WRONG.replace('\n', "\r\n").as_bytes()]
            .concat(),
    );
    assert_eq!(folder.run("check --format json a.frag"), plain);
}

#[test]
fn control_characters_stay_text() {
    let source = "#error \x1b[2J\x07\u{9b}\u{202e}\nvoid main() { break; } // \x1b]0;title\x07\x7f\rvoid \x1b;";
    let name = if cfg!(unix) { "\x1b[31m.frag" } else { "a.frag" };
    let folder = Folder::with(&[(name, source)]);
    for command in [
        "check",
        "check --format short",
        "check --format json",
        "check --format sarif",
        "check --format github",
        "graph",
        "dump tokens",
        "check \x1b.vert",
    ] {
        let Run { status, out, err } = folder.run(&format!("{command} {name}"));
        let steers = |character: char| (character.is_control() && character != '\n') || character == '\u{202e}';
        assert!(status != 0 && !out.contains(steers) && !err.contains(steers), "{command}: {out:?} {err:?}");
    }
    let objects = folder.run(&format!("check --format json {name}")).objects();
    assert_eq!(objects[0]["path"], name);
    assert_eq!(objects[0]["diagnostics"][0]["message"], source.lines().next().unwrap());
}

#[test]
fn a_leak_fails_the_check_but_leaves_the_verdict() {
    let folder = Folder::with(&[("a.frag", LEAK)]);
    assert_eq!(folder.run("check a.frag").status, 0);
    let run = folder.run("check --timing --format json a.frag");
    let (report, status) = (&run.objects()[0], run.status);
    assert_eq!(
        (status, &report["valid"], &report["diagnostics"][0]["rule"]),
        (1, &json!(true), &json!("timing-branch"))
    );
    let out = folder.run("check --timing a.frag").out;
    assert!(
        ["1. `photo` is secret", "2. `texture2D` reads a texel", "mix("].iter().all(|step| out.contains(step)),
        "{out}"
    );
}

#[test]
fn a_secret_must_name_a_sampler_of_some_shader() {
    let folder = Folder::with(&[("a.frag", LEAK), ("a.vert", CLEAN)]);
    let run = |secrets| folder.run(&format!("check --timing {secrets} a.frag a.vert"));
    assert_eq!(run("--secret noise").status, 0);
    assert_eq!(run("--secret noise --secret photo").status, 1);
    run("--secret noise --secret foto").assert_failed("`foto`");
    folder.run("graph --secret foto a.frag").assert_failed("`foto`");
}

#[test]
fn the_graph_as_text_marks_the_secret_path() {
    let expected = "\
0: call texture2D (4:9) [secret]
    ==> 3: selection
1: symbol photo (2:19) [secret]
    ==> 2: argument 0 of texture2D
2: argument 0 of texture2D (4:19) [secret]
    ==> 0: call texture2D
3: selection (4:9) [timing-branch]
";
    let folder = Folder::with(&[("a.frag", LEAK)]);
    assert_eq!(folder.run("graph a.frag"), Run::new(0, expected));
    let public = expected.replace(" [secret]", "").replace(" [timing-branch]", "").replace("==>", "-->");
    assert_eq!(folder.run("graph --secret noise a.frag"), Run::new(0, &public));
}

#[test]
fn the_graph_as_json_and_for_graphviz_has_the_same_edges() {
    let folder = Folder::with(&[("a.frag", LEAK)]);
    let graph = &folder.run("graph --format json a.frag").objects()[0];
    assert_eq!(graph["edges"], json!([[0, 3], [1, 2], [2, 0]]));
    let sink = json!({"id": 3, "label": "selection", "line": 4, "column": 9, "secret": true, "sink": "timing-branch"});
    assert_eq!(graph["nodes"][3], sink);

    let dot = folder.run("graph --format dot a.frag").out;
    let edges = dot.lines().filter(|line| line.contains("->")).map(|line| line.trim().split_once(" [").unwrap().0);
    assert_eq!(edges.collect::<Vec<_>>(), ["n0 -> n3", "n1 -> n2", "n2 -> n0"]);
    assert!(dot.starts_with("digraph shader {\n") && dot.ends_with("}\n"), "{dot}");
}

#[test]
fn the_dump_of_tokens_has_macros_expanded() {
    let run = Folder::with(&[("a.vert", "#define TWICE(x) 2 * x\nint a = TWICE(0x10);")]).run("dump tokens a.vert");
    assert_eq!(run, Run::new(0, "2:1 int\n2:5 a\n2:7 =\n2:9 2\n2:9 *\n2:15 16\n2:20 ;\n"));
}

#[test]
fn the_dump_of_the_tree_has_types_and_folded_constants() {
    let source = "uniform mediump float level; void main() { if (level > 1.0 / 2.0) discard; }";
    let expected = "\
uniform level: mediump float
function main(): void
  if
    >: bool
      level: mediump float
      0.5: float
  then
    discard
";
    assert_eq!(Folder::with(&[("a.frag", source)]).run("dump tree a.frag"), Run::new(0, expected));
}

#[test]
fn errors_stay_out_of_a_graph_or_a_dump() {
    for command in ["graph --format json", "dump tree"] {
        let run = Folder::with(&[("a.frag", WRONG)]).run(&format!("{command} a.frag"));
        assert!(run.status == 1 && run.out.is_empty() && run.err.contains("error[type-mismatch]"), "{run:?}");
    }
}
