//! The language server. It asks a [`Project`](crate::project::Project) and its indices, and knows nothing of GLSL's
//! rules. The protocol and its JSON are known only here.

// In the order in which data flows.
mod protocol;
mod transport;

mod buffers;
mod workspace;

mod view;

mod describe;
mod words;

mod diagnostics;

mod code_action;
mod completion;
mod definition;
mod hover;
mod outline;
mod references;
mod rename;
mod signature;

use crate::project::FileSystem;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use protocol::{Answer, Failure, field};
use serde_json::{Value, json};
use std::io::{self, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use workspace::Workspace;

/// Serves one editor until it says `exit` or goes away, and tells whether it said `shutdown` first.
pub fn serve(files: Arc<dyn FileSystem>, input: impl Read, out: &mut dyn Write) -> io::Result<bool> {
    let mut input = BufReader::with_capacity(1 << 20, input);
    let (workspace, published) = (Workspace::new(files), Default::default());
    let mut server = Server { out, workspace, published, phase: Phase::New, can_watch: false };
    while let Some(received) = transport::read(&mut input)? {
        match received {
            Ok(Message::Notification(notification)) if notification.method == "exit" => break,
            Ok(Message::Notification(notification)) => server.take_notice(&notification)?,
            Ok(Message::Request(request)) => server.reply(request)?,
            Ok(Message::Response(_)) => {}
            Err((id, failure)) => transport::refuse(&id, &failure, server.out)?,
        }
        // Of a burst of edits, only the last is worth checking.
        if input.buffer().is_empty() {
            server.catch_up()?;
        }
    }
    Ok(server.phase == Phase::ShutDown)
}

struct Server<'a> {
    out: &'a mut dyn Write,
    workspace: Workspace,
    published: diagnostics::Published,
    phase: Phase,
    /// Whether the editor can report changes on disk.
    can_watch: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    New,
    Running,
    ShutDown,
}

impl Server<'_> {
    fn reply(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        self.catch_up()?;
        let fault = || Failure::new(ErrorCode::InternalError, format!("essl has a bug in `{method}`"));
        match catch_unwind(AssertUnwindSafe(|| self.answer(&method, &params))).unwrap_or_else(|_| Err(fault())) {
            Ok(result) => self.send(Response { id, response_result: Ok(result) }),
            Err(Failure { code, message }) => self.send(Response::new_err(id, code as i32, message)),
        }
    }

    fn answer(&mut self, method: &str, params: &Value) -> Answer {
        let workspace = &self.workspace;
        match (self.phase, method) {
            (Phase::New, "initialize") => Ok(self.initialize(params)),
            (Phase::New, _) => Err(Failure::new(ErrorCode::ServerNotInitialized, "`initialize` must come first")),
            (Phase::ShutDown, _) => Err(Failure::new(ErrorCode::InvalidRequest, "the server has been shut down")),
            (_, "initialize") => Err(Failure::new(ErrorCode::InvalidRequest, "the server is already initialized")),
            (_, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/codeAction") => code_action::answer(workspace, params),
            (_, "textDocument/completion") => completion::answer(workspace, params),
            (_, "textDocument/definition") => definition::answer(workspace, params),
            (_, "textDocument/documentSymbol") => outline::answer(workspace, params),
            (_, "textDocument/hover") => hover::answer(workspace, params),
            (_, "textDocument/prepareRename") => rename::prepare(workspace, params),
            (_, "textDocument/references") => references::answer(workspace, params),
            (_, "textDocument/rename") => rename::answer(workspace, params),
            (_, "textDocument/signatureHelp") => signature::answer(workspace, params),
            _ => Err(Failure::new(ErrorCode::MethodNotFound, format!("unknown method `{method}`"))),
        }
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let roots = folders.chain([&params["rootUri"]]).filter_map(Value::as_str);
        roots.for_each(|uri| self.workspace.add_root(uri));

        self.can_watch = params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Running;
        const WHOLE_TEXT: u8 = 1;
        json!({
            "serverInfo": { "name": "essl", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
                "completionProvider": { "triggerCharacters": ["."] },
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
            },
        })
    }

    /// A notification can have no reply, so a bad one is answered in the editor's log.
    fn take_notice(&mut self, Notification { method, params }: &Notification) -> io::Result<()> {
        if self.phase != Phase::Running {
            return Ok(());
        }
        if method == "initialized" && self.can_watch {
            let (method, options) =
                ("workspace/didChangeWatchedFiles", json!({ "watchers": [{ "globPattern": "**/*" }] }));
            let params = json!({ "registrations": [{ "id": "files", "method": method, "registerOptions": options }] });
            return self.send(Request::new(0.into(), "client/registerCapability".into(), params));
        }
        let Err(Failure { message, .. }) = self.follow(method, params) else { return Ok(()) };
        const ERROR: u8 = 1;
        let params = json!({ "type": ERROR, "message": format!("{method}: {message}") });
        self.send(Notification::new("window/logMessage".into(), params))
    }

    fn follow(&mut self, method: &str, params: &Value) -> Result<(), Failure> {
        let (workspace, uri) = (&mut self.workspace, || field(params, "/textDocument/uri"));
        let version = params["textDocument"]["version"].as_i64();
        match method {
            "textDocument/didOpen" => {
                let is_glsl = params["textDocument"]["languageId"] == "glsl";
                workspace.open(uri()?, is_glsl, version, field(params, "/textDocument/text")?);
            }
            "textDocument/didChange" => {
                let changes = params["contentChanges"].as_array();
                let whole = changes.and_then(|changes| changes.last()).filter(|change| change["range"].is_null());
                let whole = whole.ok_or_else(|| Failure::invalid("`contentChanges` must end with the whole text"))?;
                workspace.change(uri()?, version, field(whole, "/text")?)?;
            }
            "textDocument/didClose" => workspace.close(uri()?),
            // Not every editor reports changes on disk.
            "textDocument/didSave" => workspace.forget_disk(),
            "workspace/didChangeWatchedFiles" => {
                let changes = params["changes"].as_array().into_iter().flatten();
                changes.filter_map(|change| change["uri"].as_str()).for_each(|uri| workspace.changed_on_disk(uri));
            }
            _ => {}
        }
        Ok(())
    }

    /// Checks what has changed, and publishes the diagnostics.
    fn catch_up(&mut self) -> io::Result<()> {
        while let Some(path) = self.workspace.check_next() {
            for params in self.published.update(&self.workspace, &path) {
                self.send(Notification { method: "textDocument/publishDiagnostics".into(), params })?;
            }
        }
        Ok(())
    }

    fn send(&mut self, message: impl Into<Message>) -> io::Result<()> {
        message.into().write(&mut self.out)
    }
}
