//! Finds the files that may hold shaders.

use super::{Kind, Project, decode, host, names};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a search turned up.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// The files, in order, and what went wrong between them.
    pub files: Vec<Result<PathBuf, String>>,
    /// The folders that were named.
    pub folders: Vec<PathBuf>,
    /// How many folders and shader files were left out, other than hidden ones.
    pub ignored: usize,
}

/// Whether a file's name is that of a shader, or of a script or a page.
pub fn may_hold_shaders(path: &Path) -> bool {
    names::is_glsl(path) || host::is_host(path)
}

struct Entry {
    path: PathBuf,
    absolute: PathBuf,
    kind: Kind,
    /// The rules of the folders above it, innermost last.
    rules: Rc<Vec<Rc<Gitignore>>>,
}

impl Project {
    /// The given files, and those in the given folders.
    ///
    /// A search leaves out hidden files, `node_modules`, links to folders, and what `.gitignore`, `.ignore` or the
    /// configuration excludes.
    pub fn find(&self, paths: &[PathBuf]) -> Found {
        let mut found = Found { files: Vec::with_capacity(paths.len()), ..Found::default() };
        for path in paths {
            // Thousands of files may be named, and asking about each would take a tenth of the time to check it.
            let is_plainly_a_file = paths.len() > 100 && names::stage_of(path).is_some();
            if is_plainly_a_file || self.files.kind(path) != Some(Kind::Folder) {
                found.files.push(Ok(path.clone()));
                continue;
            }
            let before = found.files.len();
            self.search(path, &mut found);
            if found.files.len() == before {
                found.files.push(Err(self.nothing_in(path)));
            }
            found.folders.push(path.clone());
        }
        found
    }

    /// Whether a file may hold shaders and the configuration does not exclude it. It is for a tool that comes upon
    /// files by itself, as a bundler does.
    pub fn covers(&self, path: &Path) -> Result<bool, String> {
        let absolute = self.entry(path);
        let scope = self.scope(absolute.parent().unwrap_or(&absolute))?;
        Ok((may_hold_shaders(path) || scope.adds_shader(&absolute)) && scope.excludes(&absolute, Kind::File).is_none())
    }

    /// The complaint about a folder without shaders.
    pub(crate) fn nothing_in(&self, folder: &Path) -> String {
        let hosts = if self.setup.strict { "" } else { ", and for templates and scripts marked as GLSL" };
        format!(
            "found no shader in {}: looked for `.vert`, `.frag`, `.vs`, `.fs` and `.glsl` files{hosts}",
            folder.display()
        )
    }

    fn search(&self, root: &Path, found: &mut Found) {
        let mut pending =
            vec![Entry { path: root.into(), absolute: self.absolute(root), kind: Kind::Folder, rules: Rc::default() }];
        while let Some(entry) = pending.pop() {
            if entry.kind != Kind::Folder {
                found.files.push(Ok(entry.path));
                continue;
            }
            match self.entries(&entry, &mut found.ignored) {
                Ok(entries) => pending.extend(entries.into_iter().rev()),
                Err(cause) => found.files.push(Err(cause)),
            }
        }
    }

    fn entries(&self, folder: &Entry, ignored: &mut usize) -> Result<Vec<Entry>, String> {
        let cannot = |cause| format!("cannot search {}: {cause}", folder.path.display());
        let mut listed = self.files.list(&folder.path).map_err(cannot)?;
        listed.sort_by(|a, b| a.0.cmp(&b.0));
        let scope = if self.setup.strict { None } else { Some(self.scope(&folder.absolute)?) };
        let rules = Rc::new(folder.rules.iter().cloned().chain(self.ignore_rules(folder, &listed)).collect::<Vec<_>>());
        let mut entries = Vec::new();
        for (name, listed_kind) in listed.into_iter().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b".")) {
            let path = if folder.path == Path::new(".") { PathBuf::from(&name) } else { folder.path.join(&name) };
            let absolute = folder.absolute.join(&name);
            let kind = if listed_kind == Kind::Other { self.files.kind(&path) } else { Some(listed_kind) };
            // A broken link is kept, so that reading it fails aloud.
            let (kind, is_folder) = (kind.unwrap_or(Kind::File), kind == Some(Kind::Folder));
            let is_glsl = names::is_glsl(&path) || scope.as_ref().is_some_and(|scope| scope.adds_shader(&absolute));
            if !(is_folder || is_glsl || (scope.is_some() && host::is_host(&path))) {
                continue;
            }
            let verdict =
                rules.iter().rev().map(|rules| rules.matched(&absolute, is_folder)).find(|found| !found.is_none());
            let is_ignored = verdict.is_some_and(|found| found.is_ignore())
                || scope.as_ref().is_some_and(|scope| scope.excludes(&absolute, kind).is_some())
                || kind == Kind::Other
                || (is_folder && (listed_kind == Kind::Other || name == "node_modules"));
            if is_ignored {
                *ignored += usize::from(is_folder || is_glsl);
            } else {
                entries.push(Entry { path, absolute, kind, rules: rules.clone() });
            }
        }
        Ok(entries)
    }

    /// As in Git, a file or a line that cannot be read ignores nothing.
    fn ignore_rules(&self, folder: &Entry, listed: &[(OsString, Kind)]) -> Option<Rc<Gitignore>> {
        let files =
            listed.iter().filter(|(name, kind)| *kind == Kind::File && (name == ".gitignore" || name == ".ignore"));
        let texts: Vec<_> =
            files.filter_map(|(name, _)| self.files.read(&folder.path.join(name), 1 << 24).ok()).map(decode).collect();
        texts.first()?;
        let mut builder = GitignoreBuilder::new(&folder.absolute);
        texts.iter().flat_map(|text| text.lines()).for_each(|line| _ = builder.add_line(None, line));
        builder.build().ok().map(Rc::new)
    }
}
