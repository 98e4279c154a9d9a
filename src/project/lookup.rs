//! Finds the `essl.toml` that governs a file, and the settings that follow from it.

use super::cache::Cache;
use super::config::Config;
use super::settings::{Layer, Settings};
use super::{Kind, Project};
use crate::{Options, Stage};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The name of a project's configuration.
pub const CONFIG_NAME: &str = "essl.toml";

/// An `essl.toml`, or the lack of one.
#[derive(Debug)]
pub struct Scope {
    name: String,
    folder: PathBuf,
    config: Config,
    exclude: Gitignore,
    shader_files: Gitignore,
    overrides: Vec<Gitignore>,
    /// By the overrides that apply.
    settings: Cache<Vec<usize>, Arc<Settings>>,
}

impl Scope {
    fn new(name: String, folder: PathBuf, config: Config) -> Result<Arc<Self>, String> {
        let compile = |patterns: &[String]| {
            let lines = patterns
                .iter()
                .map(|pattern| pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}")));
            let mut builder = GitignoreBuilder::new("");
            lines.into_iter().try_for_each(|line| builder.add_line(None, &line).map(drop))?;
            if patterns.is_empty() { Ok(Gitignore::empty()) } else { builder.build() }
        };
        let compile = |patterns| compile(patterns).map_err(|cause| format!("{name}: {cause}"));
        let (exclude, shader_files) = (compile(&config.exclude)?, compile(&config.shader_files)?);
        let overrides = config.overrides.iter().map(|section| compile(&section.files)).collect::<Result<_, _>>()?;
        Ok(Arc::new(Self { name, folder, config, exclude, shader_files, overrides, settings: Cache::default() }))
    }

    /// The name of the configuration, if it excludes what is at this absolute path.
    pub fn excludes(&self, path: &Path, kind: Kind) -> Option<&str> {
        self.matches(&self.exclude, path, kind).then_some(&self.name)
    }

    pub fn adds_shader(&self, path: &Path) -> bool {
        self.matches(&self.shader_files, path, Kind::File)
    }

    pub fn settings(&self, project: &Project, path: &Path) -> Result<Arc<Settings>, String> {
        let applies = |&index: &usize| self.matches(&self.overrides[index], path, Kind::File);
        let chosen: Vec<_> = (0..self.overrides.len()).filter(applies).collect();
        self.settings.get_or(chosen.clone(), || {
            let configs =
                std::iter::once(&self.config).chain(chosen.iter().map(|&index| &self.config.overrides[index]));
            let layers = configs.map(|config| Layer { config, name: &self.name, folder: &self.folder });
            let layers: Vec<_> = layers.chain([project.options_layer()]).collect();
            Settings::new(project, &self.folder, &layers).map(Arc::new)
        })
    }

    fn matches(&self, patterns: &Gitignore, path: &Path, kind: Kind) -> bool {
        let relative = || path.strip_prefix(&self.folder).ok().or(path.file_name().map(Path::new));
        let matches = |path| patterns.matched_path_or_any_parents(path, kind == Kind::Folder).is_ignore();
        !patterns.is_empty() && relative().is_some_and(matches)
    }
}

impl Project {
    /// The configuration that was asked for, or else the nearest one from an absolute folder upwards.
    pub(super) fn scope(&self, folder: &Path) -> Result<Arc<Scope>, String> {
        let find = || {
            let nearest = || {
                let mut candidates = folder.ancestors().map(|folder| folder.join(CONFIG_NAME));
                candidates.find(|path| self.files.kind(path).is_some())
            };
            let path = self.setup.config_file.clone().or_else(nearest);
            self.caches.scopes.get_or(path.clone(), || self.read_scope(path.as_deref()))
        };
        self.caches.folders.get_or(folder.into(), find)
    }

    fn read_scope(&self, path: Option<&Path>) -> Result<Arc<Scope>, String> {
        let Some(path) = path else {
            return Scope::new(String::new(), self.working_folder().into(), Config::default());
        };
        let file = self.read_shared(path, &Options::new(Stage::Fragment))?;
        let folder = self.absolute(path.parent().unwrap_or(path));
        Scope::new(file.name.clone(), folder, Config::parse(&file.name, file.text())?)
    }

    pub(super) fn options_layer(&self) -> Layer<'_> {
        Layer { config: &self.setup.config, name: "", folder: Path::new("") }
    }
}
