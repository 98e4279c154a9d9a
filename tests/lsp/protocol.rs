//! The life of a connection, bad messages, and positions.

use crate::editor::Editor;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

const SHADER: &str = "void main() { gl_PointSize = 1; }";

#[test]
fn malformed_messages_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::with(&[("a.vert", SHADER)]);
    let deep = "[".repeat(100_000);
    let cases: [(&[u8], Value, i32); 10] = [
        (b"{\"id\": 1, ", Value::Null, -32700),
        (b"\xff\xfe", Value::Null, -32700),
        (b"", Value::Null, -32700),
        (deep.as_bytes(), Value::Null, -32700),
        (br#"[1, "shutdown"]"#, Value::Null, -32600),
        (br#"{"id": 7}"#, json!(7), -32600),
        (br#"{"id": 1.5, "method": "shutdown"}"#, json!(1.5), -32600),
        (br#"{"id": "a", "method": "textDocument/dance"}"#, json!("a"), -32601),
        (br#"{"id": 2, "method": "textDocument/hover", "params": 5}"#, json!(2), -32602),
        (br#"{"id": 3, "method": "initialize"}"#, json!(3), -32600),
    ];
    for (body, id, code) in cases {
        editor.send(body);
        let response = editor.response();
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&id), &json!(code)), "{response}");
    }
    editor.send_bytes(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(editor.response()["error"]["code"], -32700);
    let params = json!({ "textDocument": { "uri": editor.uri("a.vert") }, "position": { "line": -1, "character": 0 } });
    let message = editor.request("textDocument/hover", params)["error"]["message"].clone();
    assert_eq!(message, "`position`: invalid value: integer `-1`, expected u32");
    editor.notify("textDocument/didOpen", json!({ "textDocument": { "uri": "file:///b.vert" } }));
    assert_eq!(editor.marks("a.vert"), ["type-mismatch 1"]);
    let logged = &editor.heard.last().unwrap()["params"]["message"];
    assert_eq!(logged, "textDocument/didOpen: `textDocument.text` is missing");
}

#[test]
fn the_status_says_whether_shutdown_came_before_exit() {
    let mut early = Editor::start(&[]);
    assert_eq!(early.request("shutdown", Value::Null)["error"]["code"], -32002);
    early.notify("exit", Value::Null);
    assert_eq!(early.server.wait().unwrap().code(), Some(1));

    let mut editor = Editor::with(&[("a.vert", SHADER)]);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.attempt("hover", "a.vert", "|main", json!({}))["error"]["code"], -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn positions_count_utf16_with_any_line_break() {
    for (mark, line_end) in [("", "\n"), ("", "\r\n"), ("", "\r"), ("\u{feff}", "\r\n")] {
        let lines =
            ["/* 😀é */ uniform float size; // 🎉", "void main() {", "/*😀😀*/ gl_Position = vec4(size * 2); }"];
        let (name, text) = ("café au lait.vert", mark.to_owned() + &lines.join(line_end));
        let mut editor = Editor::with(&[(name, &text)]);
        assert_eq!(editor.diagnostics(name).len(), 1);
        let hover = editor.ask("hover", name, "vec4(|size");
        assert_eq!(hover["range"]["start"], json!({ "line": 2, "character": 28 }));
        assert_eq!(editor.places("definition", name, "size| * 2"), ["café au lait.vert:1 size"]);
        let actions = editor.ask("codeAction", name, "size *| 2");
        assert_eq!(editor.applied(&actions[0]["edit"]), [text.replace("* 2", "* 2.0")]);
    }
}

#[test]
fn positions_outside_the_text_are_its_ends() {
    let mut editor = Editor::with(&[("a.vert", "float size\r\n; // 😀")]);
    let mut hover = |line: u32, character: u32| {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": editor.uri("a.vert") }, "position": position });
        editor.request("textDocument/hover", params).get("result").map(Value::is_object)
    };
    assert_eq!([hover(0, u32::MAX), hover(1, 6), hover(u32::MAX, 0)], [Some(true), Some(false), Some(false)]);
}
