//! Shaders as they lie in a repository: with includes, inside JavaScript or HTML, and without what the engine adds.
//!
//! [`Project::check`] takes a path and gives each shader in that file, with its trees and its located diagnostics.
//! Files are reached only through a [`FileSystem`].
//!
//! ```
//! use essl::project::{Disk, Project, Setup, Verdict};
//! use std::{path::Path, sync::Arc};
//!
//! let project = Project::new(Arc::new(Disk), Setup::default());
//! let shaders = project.check_text(Path::new("half.glsl"), "float half_of(float x) { return x / 2; }".into()).unwrap();
//! assert_eq!((shaders[0].verdict, shaders[0].is_library), (Verdict::Invalid, true));
//! assert_eq!(shaders[0].diagnostics[0].fix.as_ref().unwrap().title, "write `2.0`");
//! ```

// In the order in which data flows.
mod cache;
mod files;
mod names;

#[cfg(not(target_family = "wasm"))]
mod disk;

mod levels;

mod config;

mod settings;

mod lookup;

mod host;
mod include;
mod walk;

mod build;
mod outcome;

mod findings;
mod suppress;

mod pair;
mod shader;

mod fix;
mod texts;

pub use build::Build;
pub use config::{Config, Define, Defines};
#[cfg(not(target_family = "wasm"))]
pub use disk::Disk;
pub use files::{FileSystem, Kind};
pub use levels::{Level, Rules};
pub use outcome::{Shader, Verdict};
pub use texts::Texts;
pub use walk::Found;

#[cfg(feature = "cli")]
pub(crate) use {cache::lock, config::Named, host::is_host, lookup::CONFIG_NAME};
pub(crate) use {config::PRESETS, files::decode};
#[cfg(all(feature = "lsp", not(target_family = "wasm")))]
pub(crate) use {fix::agreed_edits, fix::line_end, names::is_in_package, names::partner, walk::may_hold_shaders};

use crate::{File, Options, Stage};
use cache::Cache;
use host::Unit;
use include::Finder;
use lookup::Scope;
use settings::Settings;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// What the caller asks of every file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Setup {
    /// Takes each file as a browser would: no configuration, includes, presets or guesses.
    pub strict: bool,
    /// The stage of every file, whatever its name.
    pub stage: Option<Stage>,
    /// Read in place of the nearest `essl.toml`.
    pub config_file: Option<PathBuf>,
    /// Settings that override those in files.
    pub config: Config,
    /// The name of the one variant to check.
    pub variant: Option<String>,
    /// Runs no lints.
    pub no_lint: bool,
    /// The samplers that the timing check takes as secret. If it is empty, all are.
    pub secrets: Vec<String>,
    /// The uniforms that the timing check takes as constants.
    pub specializations: Vec<crate::optimize::Specialization>,
    /// Whether each build records what its names mean.
    pub(crate) wants_index: bool,
}

/// Checks files. It remembers the configurations and the included files that it has read, and threads can share it.
pub struct Project {
    files: Arc<dyn FileSystem>,
    setup: Setup,
    finder: Box<Finder>,
    caches: Caches,
}

#[derive(Default)]
struct Caches {
    working_folder: OnceLock<PathBuf>,
    strict: OnceLock<Result<Arc<Settings>, String>>,
    folders: Cache<PathBuf, Arc<Scope>>,
    scopes: Cache<Option<PathBuf>, Arc<Scope>>,
    /// By absolute path.
    shared: Cache<PathBuf, Arc<File>>,
}

impl Project {
    /// Reads nothing yet.
    pub fn new(files: Arc<dyn FileSystem>, setup: Setup) -> Self {
        Self {
            files,
            setup,
            finder: Box::new(|resolver, include| resolver.find_in_files(include)),
            caches: Caches::default(),
        }
    }

    /// Forgets what it has read. Call this when a configuration or an included file may have changed.
    pub fn refresh(&mut self) {
        self.caches = Caches::default();
    }

    /// The files that it works on.
    pub fn files(&self) -> &dyn FileSystem {
        &*self.files
    }

    /// Checks each shader in a file. An error means that the file or its configuration cannot be used.
    pub fn check(&self, path: &Path) -> Result<Vec<Shader>, String> {
        let target = self.target(path)?;
        let text = decode(self.read(path, &target.settings.options)?);
        self.check_target(&target, text)
    }

    /// Checks a text as if it were the file at `path`, which need not exist.
    pub fn check_text(&self, path: &Path, text: String) -> Result<Vec<Shader>, String> {
        self.check_target(&self.target(path)?, text)
    }

    /// How many bytes of a file are worth reading. A few more than its limit are enough to have it refused.
    #[cfg(feature = "cli")]
    pub(crate) fn read_limit(&self, path: &Path) -> Result<u64, String> {
        Ok(read_limit(&self.target(path)?.settings.options))
    }

    fn check_target(&self, target: &Target, text: String) -> Result<Vec<Shader>, String> {
        let units = self.units(target, text)?;
        let mut shaders: Vec<_> = units.iter().map(|unit| self.check_unit(unit, &target.settings)).collect();
        if target.settings.link && !self.setup.strict {
            self.link(target, &units, &mut shaders)?;
        }
        Ok(shaders)
    }

    fn units(&self, target: &Target, text: String) -> Result<Vec<Unit>, String> {
        let file = File::new(target.given.to_string_lossy(), Some(target.absolute.clone()), text);
        let stage = self.setup.stage.or_else(|| names::stage_of(target.given));
        if self.setup.strict {
            let advice = "pass `--stage`, or end its name in `.vert` or `.frag`";
            let stage = stage
                .or(target.settings.stage)
                .ok_or_else(|| format!("cannot tell the stage of {}: {advice}", file.name))?;
            return Ok(vec![Unit { stage: Some(stage), ..Unit::new(file.into()) }]);
        }
        let mut units = host::units(file, stage, &target.settings.options.limits);
        for unit in &mut units {
            unit.source = target.settings.rewrite(unit.source.clone());
            if let Some(config) = &target.excluded_by {
                unit.is_excluded = true;
                unit.obstacle = Some((unit.range.start..unit.range.start, format!("{config} excludes this file")));
            }
        }
        Ok(units)
    }

    fn target<'a>(&self, given: &'a Path) -> Result<Target<'a>, String> {
        if self.setup.strict {
            let make = || Settings::new(self, Path::new(""), &[self.options_layer()]).map(Arc::new);
            let settings = self.caches.strict.get_or_init(make).clone()?;
            return Ok(Target { given, absolute: given.into(), settings, excluded_by: None });
        }
        let absolute = self.absolute(given);
        let entry = if absolute == self.working_folder().join(given) { absolute.clone() } else { self.entry(given) };
        let scope = self.scope(entry.parent().unwrap_or(&entry))?;
        let excluded_by = scope.excludes(&entry, Kind::File).map(String::from);
        Ok(Target { given, settings: scope.settings(self, &entry)?, absolute, excluded_by })
    }

    /// The absolute path of a file or of a link to one, which belongs to the folder that the link is in.
    fn entry(&self, path: &Path) -> PathBuf {
        let path = self.working_folder().join(path);
        match path.parent().zip(path.file_name()) {
            Some((folder, name)) => self.absolute(folder).join(name),
            None => path,
        }
    }

    /// The files that a file, or what the configuration puts around it, may include.
    #[cfg(feature = "cli")]
    pub(crate) fn files_behind(&self, path: &Path) -> Result<Vec<PathBuf>, String> {
        let Target { settings, absolute, .. } = self.target(path)?;
        let own = File::new("", Some(absolute), decode(self.read(path, &settings.options)?)).into();
        let around = [Stage::Vertex, Stage::Fragment].map(|stage| settings.surroundings(stage));
        let added = around.iter().flat_map(|around| around.prelude.iter().chain(&around.epilogue));
        let sources = include::Resolver::new(self, &settings, &own).reachable(added.chain([&own]).cloned().collect());
        Ok(sources.iter().filter_map(|source| source.file().path.clone()).collect())
    }

    fn read(&self, path: &Path, options: &Options) -> Result<Vec<u8>, String> {
        self.files.read(path, read_limit(options)).map_err(|cause| format!("cannot read {}: {cause}", path.display()))
    }

    /// Reads a file that many shaders may need, once.
    fn read_shared(&self, path: &Path, options: &Options) -> Result<Arc<File>, String> {
        let absolute = self.absolute(path);
        self.caches.shared.get_or(absolute.clone(), || {
            let (name, limit) = (self.name_of(&absolute), options.limits.source_bytes);
            let bytes = self.files.read(&absolute, read_limit(options));
            let mut bytes = bytes.map_err(|cause| format!("cannot read {name}: {cause}"))?;
            if bytes.len() > limit as usize {
                return Err(format!("{name} is too long (limit `source_bytes`: {limit})"));
            }
            bytes.shrink_to_fit();
            Ok(File::new(name, Some(absolute), decode(bytes)))
        })
    }

    fn working_folder(&self) -> &Path {
        self.caches.working_folder.get_or_init(|| self.files.canonical(Path::new(".")).unwrap_or_default())
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.files.canonical(path).unwrap_or_else(|_| self.working_folder().join(path))
    }

    /// What messages call a file that the user did not name.
    fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(self.working_folder()).unwrap_or(path).to_string_lossy().into_owned()
    }
}

/// A file to check.
struct Target<'a> {
    given: &'a Path,
    absolute: PathBuf,
    settings: Arc<Settings>,
    excluded_by: Option<String>,
}

fn read_limit(options: &Options) -> u64 {
    u64::from(options.limits.source_bytes) + 8
}
