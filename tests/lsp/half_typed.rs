//! Code that is still being written.

use crate::common::{all_shaders, stage_of};
use crate::editor::{Editor, position};
use crate::names::labels;
use pretty_assertions::assert_eq;
use serde_json::json;

const HEAD: &str = "struct S { vec2 uv; int n; };\nuniform S list[2];\nS pick(int i) { return list[i]; }\n\
    void main() {\nfloat own = 1.0;\n";

#[test]
fn members_are_offered_in_unfinished_statements() {
    let mut editor = Editor::with(&[("a.vert", "")]);
    for typed in [
        "list[0].|",
        "vec2 v = pick(1).u|",
        "own = max(1.0, sin(list[1].|",
        "own = max(1.0, list[1].|, 2.0);",
        "if (list[0].|) { own = 2.0; } else { own = 3.0; }",
        "own = own > 0.0 ? list[0].|",
        "for (int i = 0; i < list[i].|",
        "for (int i = 0; i < 2; i++) own += list[i].|",
    ] {
        for rest in ["", "\n}", "\ngl_PointSize = own;\n}\nvoid later() {}"] {
            editor.edit("a.vert", &format!("{HEAD}{}{rest}", typed.replace('|', "")));
            let items = editor.ask("completion", "a.vert", &format!("1.0;\n{typed}"));
            assert!(items.is_array() && labels(&items) == ["uv", "n"], "{typed}{rest}: {items}");
        }
    }
}

#[test]
fn names_outlive_any_unfinished_text() {
    let mut editor = Editor::with(&[("a.vert", "")]);
    for rest in ["", "own = ", "own = pick(", "/* ", "#if 1\n", "#ifdef NO\n", "#define F(a) a\nF(", "#include \"", "@"]
    {
        editor.edit("a.vert", &format!("{HEAD}{rest}"));
        assert_eq!(editor.places("definition", "a.vert", "return |list"), ["a.vert:2 list"], "{rest}");
        assert_eq!(labels(&editor.ask("completion", "a.vert", "1.0;\n|"))[0], "own", "{rest}");
    }
    editor.edit("a.vert", &format!("#include \"missing.glsl\"\n{HEAD}own = pick("));
    assert_eq!(editor.marks("a.vert"), ["invalid-include \"missing.glsl\""]);
    let help = editor.ask("signatureHelp", "a.vert", "= pick(|");
    assert_eq!(help["signatures"][0]["label"], "S pick(highp int i)");
}

#[test]
fn prefixes_of_the_project_s_shaders_get_answers() {
    let mut editor = Editor::with(&[("a.vert", ""), ("a.frag", "")]);
    editor.open("essl.toml", "link = false");
    editor.open("a.frag", "");
    let mut hovers = 0;
    for (number, (path, text)) in all_shaders().into_iter().filter(|(_, text)| text.len() < 4000).enumerate() {
        let name = if stage_of(&path) == essl::Stage::Vertex { "a.vert" } else { "a.frag" };
        let cuts = text.match_indices(|character: char| character.is_ascii_punctuation() || character == ' ');
        for (cut, _) in cuts.skip(number % 23).step_by(23) {
            editor.edit(name, &text[..=cut]);
            let document = json!({ "uri": editor.uri(name) });
            for (method, at) in
                [("hover", cut / 2), ("completion", cut + 1), ("signatureHelp", cut + 1), ("documentSymbol", 0)]
            {
                let position = position(text.get(..at).unwrap_or_default());
                let params = json!({ "textDocument": document, "position": position });
                let response = editor.request(&format!("textDocument/{method}"), params);
                assert!(response.get("result").is_some(), "{} cut at {cut}: {response}", path.display());
                hovers += usize::from(method == "hover" && response["result"].is_object());
            }
            let is_crash = |found: &serde_json::Value| found["message"] == "not checked: essl has a bug";
            assert!(!editor.diagnostics(name).iter().any(is_crash), "{} cut at {cut}", path.display());
        }
    }
    assert!(hovers > 20, "{hovers}");
}
