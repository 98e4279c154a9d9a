//! Finds the file that an `#include` or a glslify pragma asks for.

use super::settings::Settings;
use super::{Kind, Project, decode, host};
use crate::{Excerpt, Include, IncludeStyle, Includes, Source};
use std::collections::HashSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Where a project's includes come from.
pub type Finder = dyn Fn(&mut Resolver, Include) -> Result<Source, String> + Send + Sync;

/// Serves the includes of one shader.
pub struct Resolver<'a> {
    project: &'a Project,
    settings: &'a Settings,
    /// The shader's, for text that has no folder of its own.
    folder: &'a Path,
    included: HashSet<OsString>,
}

impl Includes for Resolver<'_> {
    fn find(&mut self, include: Include) -> Result<Source, String> {
        (self.project.finder)(self, include)
    }
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project, settings: &'a Settings, shader: &'a Source) -> Self {
        let folder = shader.file().path.as_deref().and_then(Path::parent).unwrap_or(&settings.root);
        Self { project, settings, folder, included: HashSet::new() }
    }

    pub fn find_in_files(&mut self, include: Include) -> Result<Source, String> {
        let Include { path, style, from, .. } = include;
        // What a preset includes is looked for as if the shader had asked, and then beside the configuration.
        let folder = from.path.as_deref().and_then(Path::parent).unwrap_or(self.folder);
        let key = (folder.into(), path.into(), style);
        let found = self.settings.includes.get_or(key, || self.search(path, style, folder));
        let source = match found {
            Err(cause) if from.path.is_none() => self.search(path, style, &self.settings.root).map_err(|_| cause)?,
            found => found?,
        };
        let is_spent = self.settings.include_once && !self.included.insert(source.file().identity().into());
        Ok(if is_spent { Excerpt::at(0).finish(source.file()) } else { source })
    }

    /// Some texts, and all that they mention, however indirectly. Each file comes once.
    pub fn reachable(&mut self, mut sources: Vec<Source>) -> Vec<Source> {
        let (mut seen, mut done) = (HashSet::new(), 0);
        let mut is_new = |source: &Source| seen.insert(source.file().identity().to_owned());
        sources.retain(&mut is_new);
        while let Some(source) = sources.get(done).cloned() {
            Include::each_mentioned_in(&source, |include| sources.extend(self.find(include).ok().filter(&mut is_new)));
            done += 1;
        }
        sources
    }

    fn search(&self, path: &str, style: IncludeStyle, folder: &Path) -> Result<Source, String> {
        let portable = path.replace('\\', "/");
        let is_relative = portable.starts_with("./") || portable.starts_with("../");
        let upwards = |path: PathBuf| folder.ancestors().map(move |folder| folder.join(&path));
        let mut folders = Vec::new();
        if is_relative || style == IncludeStyle::Quoted {
            folders.push(folder.into());
        }
        for path in &self.settings.include_paths {
            match path.starts_with("node_modules") {
                true => folders.extend(upwards(path.clone())),
                false => folders.push(path.clone()),
            }
        }
        if portable.starts_with('/') {
            // Bundlers start such a path at the root of the project.
            folders.extend([self.settings.root.clone(), PathBuf::from("/")]);
        } else if !is_relative {
            folders.extend(upwards("node_modules".into()));
        }
        let mut bases = folders.iter().map(|folder| folder.join(portable.trim_start_matches('/')));
        let Some(found) = bases.find_map(|base| self.file_at(&base, style)) else {
            return Err(self.not_found(path, folders.first().filter(|first| *first == folder), folder));
        };
        let file = self.project.read_shared(&found, &self.settings.options)?;
        Ok(self.settings.rewrite(host::included(file, &self.settings.options.limits)?))
    }

    fn file_at(&self, base: &Path, style: IncludeStyle) -> Option<PathBuf> {
        let suffixes = ["", ".glsl"].into_iter().chain(self.settings.include_suffixes.iter().map(String::as_str));
        let named = suffixes.map(|suffix| PathBuf::from_iter([[base.as_os_str(), suffix.as_ref()].join("".as_ref())]));
        let package = std::iter::once_with(|| (style == IncludeStyle::Module).then(|| self.package_entry(base)));
        named.chain(package.flatten()).find(|path| self.project.files.kind(path) == Some(Kind::File))
    }

    /// glslify takes the `glslify` field of `package.json`, or `main` unless that is JavaScript, or `index.glsl`.
    fn package_entry(&self, folder: &Path) -> PathBuf {
        let bytes = self.project.files.read(&folder.join("package.json"), 1 << 20).unwrap_or_default();
        let manifest: serde_json::Value = serde_json::from_str(&decode(bytes)).unwrap_or_default();
        let main = manifest["main"].as_str().filter(|main| main.ends_with(".glsl"));
        folder.join(manifest["glslify"].as_str().or(main).unwrap_or("index.glsl"))
    }

    fn not_found(&self, path: &str, beside: Option<&PathBuf>, folder: &Path) -> String {
        let describe = |path: &PathBuf| {
            let exists = |folder: &Path| self.project.files.kind(&folder.join(path)).is_some();
            let is_missing = path.starts_with("node_modules") && !folder.ancestors().any(exists);
            format!("in {}{}", self.project.name_of(path), if is_missing { " (not installed)" } else { "" })
        };
        let places: Vec<_> = beside
            .map(|_| "beside this file".into())
            .into_iter()
            .chain(self.settings.include_paths.iter().map(describe))
            .collect();
        match places.is_empty() {
            true => format!("cannot find `{path}`: name its folder with `-I`, or the engine with `--preset`"),
            false => format!("cannot find `{path}` {}", places.join(" or ")),
        }
    }
}
