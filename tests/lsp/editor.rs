//! A client with its own idea of positions, which runs the built program in a scratch folder.

use crate::folder::Folder;
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout};

pub struct Editor {
    pub folder: Folder,
    pub server: Child,
    replies: BufReader<ChildStdout>,
    /// What the editor would show of each file, open or not.
    pub texts: BTreeMap<String, String>,
    published: HashMap<String, Value>,
    /// What the server has sent, other than replies and diagnostics.
    pub heard: Vec<Value>,
}

impl Editor {
    /// Says nothing to the server yet.
    pub fn start(files: &[(&str, &str)]) -> Self {
        let folder = Folder::with(files);
        let mut server = folder.start("lsp");
        let replies = BufReader::new(server.stdout.take().unwrap());
        let texts = files.iter().map(|&(name, text)| (name.into(), text.into())).collect();
        Self { folder, server, replies, texts, published: HashMap::new(), heard: Vec::new() }
    }

    /// Opens the first of the files.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::start(files);
        let capabilities = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
        editor.request("initialize", json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.notify("initialized", json!({}));
        editor.open(files[0].0, files[0].1);
        editor
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        let header = format!("Content-Length: {}\r\n\r\n", body.as_ref().len());
        self.send_bytes(&[header.as_bytes(), body.as_ref()].concat());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The whole of the next response.
    pub fn response(&mut self) -> Value {
        loop {
            let mut header = String::new();
            (0..2).for_each(|_| _ = self.replies.read_line(&mut header).unwrap());
            let length = header.trim().strip_prefix("Content-Length: ").expect("the server is alive");
            let mut body = vec![0; length.parse().unwrap()];
            self.replies.read_exact(&mut body).unwrap();
            let message: Value = serde_json::from_slice(&body).unwrap();
            match message["method"].as_str() {
                None => return message,
                Some("textDocument/publishDiagnostics") => {
                    let params = &message["params"];
                    self.published.insert(self.name(&params["uri"]), params["diagnostics"].clone());
                }
                Some(_) => self.heard.push(message),
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        self.response()
    }

    pub fn uri(&self, name: &str) -> String {
        let folder = self.folder.0.path().to_str().unwrap().replace('\\', "/");
        format!("file:///{}/{}", folder.trim_start_matches('/'), name.replace(' ', "%20").replace('é', "%C3%A9"))
    }

    fn name(&self, uri: &Value) -> String {
        let name = self.texts.keys().find(|name| self.uri(name) == uri.as_str().unwrap().replace("%3A", ":"));
        name.unwrap_or_else(|| panic!("{uri} is unknown")).clone()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let document = json!({ "uri": self.uri(name), "languageId": "", "version": 0, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, name: &str, text: &str) {
        self.texts.insert(name.into(), text.into());
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    /// The server publishes what is due before it answers anything.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.request("sync", json!({}));
        self.published.get(name).map_or(Vec::new(), |list| list.as_array().unwrap().clone())
    }

    /// The code of each diagnostic, and the text that it covers.
    pub fn marks(&mut self, name: &str) -> Vec<String> {
        let list = self.diagnostics(name);
        let mark =
            |found: &Value| format!("{} {}", found["code"].as_str().unwrap_or("-"), self.text(name, &found["range"]));
        list.iter().map(mark).collect()
    }

    /// A request at the `|` in the first text that reads like `pattern`.
    pub fn attempt(&mut self, method: &str, name: &str, pattern: &str, mut params: Value) -> Value {
        let start = self.texts[name].find(&pattern.replace('|', "")).unwrap_or_else(|| panic!("no {pattern}"));
        let position = position(&self.texts[name][..start + pattern.find('|').unwrap()]);
        params["textDocument"] = json!({ "uri": self.uri(name) });
        (params["range"], params["position"]) = (json!({ "start": position, "end": position }), position);
        self.request(&format!("textDocument/{method}"), params)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, name: &str, pattern: &str) -> Value {
        let response = self.attempt(method, name, pattern, json!({}));
        response.get("result").unwrap_or_else(|| panic!("{response}")).clone()
    }

    pub fn text(&self, name: &str, range: &Value) -> &str {
        let text = &self.texts[name];
        &text[offset(text, &range["start"])..offset(text, &range["end"])]
    }

    /// `file:line text`, with lines counted from 1.
    pub fn show(&self, location: &Value) -> String {
        let (name, range) = (self.name(&location["uri"]), &location["range"]);
        format!("{name}:{} {}", range["start"]["line"].as_u64().unwrap() + 1, self.text(&name, range))
    }

    pub fn places(&mut self, method: &str, name: &str, pattern: &str) -> Vec<String> {
        self.ask(method, name, pattern).as_array().unwrap().iter().map(|location| self.show(location)).collect()
    }

    /// The texts that a workspace edit would change, as it would leave them.
    pub fn applied(&self, edit: &Value) -> Vec<String> {
        let apply = |(uri, edits): (&String, &Value)| {
            let mut text = self.texts[&self.name(&json!(uri))].clone();
            for edit in edits.as_array().unwrap().iter().rev() {
                let [start, end] = ["start", "end"].map(|end| offset(&text, &edit["range"][end]));
                text.replace_range(start..end, edit["newText"].as_str().unwrap());
            }
            text
        };
        edit["changes"].as_object().unwrap().iter().map(apply).collect()
    }
}

impl Drop for Editor {
    /// The server ends with its input.
    fn drop(&mut self) {
        drop(self.server.stdin.take());
        _ = std::io::copy(&mut self.replies, &mut std::io::sink());
        _ = self.server.wait();
    }
}

/// The position at the end of a text.
pub fn position(before: &str) -> Value {
    let lines = before.replace("\r\n", "\n").replace('\r', "\n");
    let last = lines.rsplit('\n').next().unwrap();
    json!({ "line": lines.matches('\n').count(), "character": last.encode_utf16().count() })
}

fn offset(text: &str, wanted: &Value) -> usize {
    (0..=text.len()).find(|&at| text.get(..at).is_some_and(|before| position(before) == *wanted)).unwrap()
}
