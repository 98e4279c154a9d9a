//! The open documents, each with what came of checking it.

use super::buffers::{Buffers, Overlay};
use super::protocol::{self, Failure, Position, field};
use crate::project::{CONFIG_NAME, FileSystem, Project, Shader, may_hold_shaders};
use crate::{File, Location};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Workspace {
    pub buffers: Arc<Buffers>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// Each folder as it really is, and as the editor knows it.
    roots: BTreeMap<PathBuf, PathBuf>,
    /// The documents to check again, the most urgent last.
    stale: Vec<PathBuf>,
}

pub struct Document {
    pub uri: String,
    pub version: Option<i64>,
    pub path: PathBuf,
    pub file: Arc<File>,
    /// An error means that the file or its configuration cannot be used.
    pub outcome: Result<Vec<Shader>, String>,
    /// Any other document, such as a configuration, is only there to be read.
    is_checked: bool,
    /// Each has a project of its own, so that what it reads is what it depends on.
    project: Project,
    overlay: Arc<Overlay>,
}

impl Document {
    pub fn shaders(&self) -> &[Shader] {
        self.outcome.as_deref().unwrap_or_default()
    }

    /// Checks another text in this document's place.
    pub fn check(&self, text: String) -> Result<Vec<Shader>, String> {
        let check = || if self.is_checked { self.project.check_text(&self.path, text) } else { Ok(Vec::new()) };
        catch_unwind(AssertUnwindSafe(check)).unwrap_or_else(|_| Err("not checked: essl has a bug".into()))
    }
}

impl Workspace {
    pub fn new(files: Arc<dyn FileSystem>) -> Self {
        Self { buffers: Buffers::over(files), documents: BTreeMap::new(), roots: BTreeMap::new(), stale: Vec::new() }
    }

    pub fn add_root(&mut self, uri: &str) {
        self.roots.insert(self.path_of(uri), protocol::path_of(uri));
    }

    pub fn open(&mut self, uri: &str, is_glsl: bool, version: Option<i64>, text: &str) {
        let (path, overlay) = (self.path_of(uri), Overlay::new(&self.buffers));
        let (file, project) = (self.buffers.set(&path, text), overlay.project());
        let is_checked =
            (is_glsl || may_hold_shaders(&path) || project.covers(&path) == Ok(true)) && !path.ends_with(CONFIG_NAME);
        let (uri, outcome) = (uri.into(), Ok(Vec::new()));
        let document = Document { uri, version, path: path.clone(), file, outcome, is_checked, project, overlay };
        self.documents.insert(path.clone(), document);
        self.edited(path);
    }

    pub fn change(&mut self, uri: &str, version: Option<i64>, text: &str) -> Result<(), Failure> {
        let path = self.path_of(uri);
        let document = self.documents.get_mut(&path).ok_or_else(|| not_open(uri))?;
        (document.version, document.file) = (version, self.buffers.set(&path, text));
        self.edited(path);
        Ok(())
    }

    pub fn close(&mut self, uri: &str) {
        let path = self.path_of(uri);
        self.buffers.remove(&path);
        self.documents.remove(&path);
        self.edited(path);
    }

    pub fn changed_on_disk(&mut self, uri: &str) {
        let path = self.path_of(uri);
        self.invalidate(|document| document.overlay.depends_on(&path));
    }

    pub fn forget_disk(&mut self) {
        self.invalidate(|_| true);
    }

    fn edited(&mut self, path: PathBuf) {
        self.invalidate(|document| document.overlay.depends_on(&path));
        self.stale.retain(|other| *other != path);
        self.stale.push(path);
    }

    fn invalidate(&mut self, is_affected: impl Fn(&Document) -> bool) {
        for document in self.documents.values_mut().filter(|document| is_affected(document)) {
            document.project.refresh();
            if !self.stale.contains(&document.path) {
                self.stale.insert(0, document.path.clone());
            }
        }
    }

    /// Brings one document up to date, if any is not, and gives its path. It may have been closed.
    pub fn check_next(&mut self) -> Option<PathBuf> {
        let path = self.stale.pop()?;
        if let Some(document) = self.documents.get_mut(&path) {
            document.outcome = document.check(document.file.text().into());
        }
        Some(path)
    }

    /// The document that a request is about.
    pub fn document(&self, params: &Value) -> Result<&Document, Failure> {
        let uri = field(params, "/textDocument/uri")?;
        self.documents.get(&self.path_of(uri)).ok_or_else(|| not_open(uri))
    }

    /// The document that a request is about, and the offset of its position.
    pub fn cursor(&self, params: &Value) -> Result<(&Document, usize), Failure> {
        let document = self.document(params)?;
        Ok((document, field::<Position>(params, "/position")?.offset_in(&document.file)))
    }

    /// Every file that may have to do with a document: the open ones, and those in the editor's folders or beside it.
    /// An error is about a folder that could not be searched.
    pub fn files_around(&self, document: &Document, project: &Project) -> BTreeSet<Result<PathBuf, String>> {
        let is_outside = !self.roots.keys().any(|root| document.path.starts_with(root));
        let beside = document.path.parent().filter(|_| is_outside && document.uri.starts_with("file:"));
        let folders: Vec<_> = self.roots.keys().cloned().chain(beside.map(PathBuf::from)).collect();
        let empty: Vec<_> = folders.iter().map(|folder| Err(project.nothing_in(folder))).collect();
        let found = project.find(&folders).files.into_iter().filter(|found| !empty.contains(found));
        let open = self.documents.values().filter(|open| open.is_checked).map(|open| Ok(open.path.clone()));
        found.map(|found| found.map(|path| self.buffers.identify(&path))).chain(open).collect()
    }

    fn path_of(&self, uri: &str) -> PathBuf {
        self.buffers.identify(&protocol::path_of(uri))
    }

    /// What the editor calls a file. It may have reached its folder through a link.
    pub fn uri_of(&self, path: &Path) -> String {
        let known = self.roots.iter().find_map(|(real, known)| Some(known.join(path.strip_prefix(real).ok()?)));
        let unopened = || protocol::uri_of(known.as_deref().unwrap_or(path));
        self.documents.get(path).map_or_else(unopened, |document| document.uri.clone())
    }

    /// `None` for text that is in no file, such as a preset's.
    pub fn location(&self, place: &Location) -> Option<Value> {
        Some(json!({ "uri": self.uri_of(place.file.path.as_deref()?), "range": protocol::range(place) }))
    }
}

fn not_open(uri: &str) -> Failure {
    Failure::invalid(format!("{uri} is not open"))
}
