//! Runs the examples of the manual, and fails on one that nothing runs.
#![cfg(all(feature = "lsp", feature = "javascript", feature = "html"))]

#[path = "common/folder.rs"]
mod folder;

use folder::{Folder, Run};
use pretty_assertions::assert_eq;
use std::path::{Path, PathBuf};

const SHADER: &str = "void main() {}\n";
const SCENE: &str = "precision mediump float;
uniform sampler2D photo;
uniform bool fog;
uniform vec3 tint;
void main() { gl_FragColor = texture2D(photo, vec2(0.5)) * vec4(tint, fog); }
";
const BLUR: &str = "precision mediump float;
uniform vec4 weights[8];
void main() {
    mat4 near = mat4(0.0), far = mat4(0.0);
    for (int i = 0; i < 8; i++) {
        near[0] += weights[i];
        far[0] -= weights[i];
    }
    gl_FragColor = near[0] * far[0];
}
";

#[test]
fn every_example_is_run() {
    for path in pages() {
        let (page, text) = (path.file_stem().unwrap().to_str().unwrap(), std::fs::read_to_string(&path).unwrap());
        let mut last = None;
        for block in text.replace("\r\n", "\n").split("```").skip(1).step_by(2) {
            let (language, example) = block.split_once('\n').unwrap();
            println!("{page}:\n{example}");
            match (page, language) {
                (_, "sh" | "yaml") => example.lines().filter_map(run_command).for_each(|shown| last = Some(shown)),
                ("architecture", "text") => {}
                (_, "text") => assert_eq!(Some(example), last.as_deref(), "the output of the last command"),
                ("configuration", "toml") => run_configuration(example),
                ("limits", "json") => assert_clean(&[("limits.json", example)], "check --limits limits.json a.vert"),
                ("linting", "glsl") => assert_clean(&[("b.vert", &format!("{example}{SHADER}"))], "check b.vert"),
                ("linting", "js" | "html") => run_host(language, example),
                ("editors", "toml") => assert!(example.contains("command = \"essl\"\nargs = [\"lsp\"]")),
                // `tests/lints.rs`, the documentation tests, `.ci/bindings`, `.ci/editors` and the npm tests.
                ("rules", "glsl") | ("README" | "translation", "rust") => {}
                ("embedding", "rust" | "rust,ignore" | "c" | "toml") => {}
                ("editors", "lua" | "json" | "js") | ("javascript", "js") => {}
                _ => panic!("nothing runs this {language} in {page}"),
            }
        }
    }
}

#[test]
fn every_link_leads_to_text() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let target = std::fs::read_to_string(&path).unwrap_or_default();
            let letters = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
            let is_meant = |line: &str| anchor.is_empty() || line.starts_with('#') && letters(line) == letters(anchor);
            assert!(path.is_dir() || target.lines().any(is_meant), "{link} in {}", page.display());
        }
    }
}

#[test]
fn the_picture_is_of_the_real_graph() {
    let (picture, shader) = (include_str!("../docs/chroma-key.svg"), include_str!("../shaders/chroma-key.frag"));
    let [graph] = &Folder::with(&[("a.frag", shader)]).run("graph --format json a.frag").objects()[..] else {
        panic!()
    };
    for (class, list) in [("node", "nodes"), ("edge", "edges")] {
        assert_eq!(picture.matches(&format!("class=\"{class}\"")).count(), graph[list].as_array().unwrap().len());
    }
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = std::fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().unwrap() == "md")
        .chain(["README.md", "SECURITY.md"].map(|page| root().join(page)))
}

/// Gives what the command prints, other than code. Commands that build or install are left to `.ci/run`.
fn run_command(line: &str) -> Option<String> {
    let line = line.split(['#', '|']).next()?.trim();
    if let Some((_, rest)) = line.split_once("--test properties ") {
        let tests = [include_str!("properties/soundness.rs"), include_str!("properties/optimizer.rs")].concat();
        assert!(tests.contains(&format!("fn {}", rest.split(' ').next()?)), "`{line}` runs no test");
    }
    let starts = ["essl ", "npx essl ", "- run: essl ", "cargo run --release -- "];
    let arguments = starts.iter().find_map(|start| line.strip_prefix(start))?;
    let mut files = vec![("shader.frag", SCENE), ("scene.frag", SCENE), ("blur.frag", BLUR), ("src/a.vert", SHADER)];
    files.push(("shaders/a.vert", SHADER));
    if arguments.contains("sky") {
        files.extend([("sky.frag", "#include <sky>\n"), ("lib/sky.glsl", SHADER)]);
    }
    let is_the_leak = arguments.contains("chroma-key");
    files.extend(is_the_leak.then_some(("shaders/chroma-key.frag", include_str!("../shaders/chroma-key.frag"))));
    let Run { status, out, err } = Folder::with(&files).run(arguments);
    assert_eq!(status, i32::from(is_the_leak), "`{line}`: {out}{err}");
    Some(if arguments.starts_with("check") { out } else { err })
}

fn run_configuration(example: &str) {
    let quoted = example.split('"').filter(|word| word.ends_with(".glsl"));
    let files: Vec<_> = quoted.map(|prelude| (prelude, "")).chain([("essl.toml", example)]).collect();
    assert_clean(&files, "check a.vert");
}

fn run_host(language: &str, example: &str) {
    let run = Folder::with(&[(&format!("a.{language}"), example)]).run("check --format json .");
    assert_eq!(run.objects().len(), example.matches("void main").count() + example.matches("float ").count());
    assert!(run.objects().iter().all(|shader| shader["valid"] == true), "{run:?}");
}

fn assert_clean(files: &[(&str, &str)], arguments: &str) {
    let run = Folder::with(&[files, &[("a.vert", SHADER)]].concat()).run(arguments);
    assert!(run.status == 0 && run.out.ends_with("0 errors, 0 warnings\n"), "{run:?}");
}
