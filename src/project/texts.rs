//! Shaders that come as text, where there are no files.

use super::host::Unit;
use super::settings::Settings;
use super::{Caches, FileSystem, Kind, Project, Setup, Shader};
use crate::{File, Include, Source, Stage};
use std::ffi::OsString;
use std::io::{self, ErrorKind::Unsupported};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Checks texts as a [`Project`] checks files, with no `essl.toml`, preset or script.
///
/// A program that uses only this links no parser of TOML, of patterns or of JavaScript, which are most of a project's size.
///
/// ```
/// use essl::project::{Setup, Texts, Verdict};
/// use essl::{File, Stage};
///
/// let size = File::new("size", Some("size".into()), "const float SIZE = 1.0;");
/// let texts = Texts::new(Setup::default(), move |_| Ok(size.clone().into())).unwrap();
/// let shader = texts.check("a", Stage::Vertex, "#include <size>\nvoid main() { gl_PointSize = SIZE; }".into());
/// assert_eq!(shader.verdict, Verdict::Valid);
/// ```
pub struct Texts {
    project: Project,
    settings: Arc<Settings>,
}

impl Texts {
    /// `find` serves the includes. An error means that the setup cannot be used.
    pub fn new(
        setup: Setup,
        find: impl Fn(Include) -> Result<Source, String> + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let (files, caches) = (Arc::new(NoFiles), Caches::default());
        let project = Project { files, setup, finder: Box::new(move |_, include| find(include)), caches };
        Ok(Self { settings: Settings::without_files(&project)?.into(), project })
    }

    /// Checks a whole shader, which messages call `name`.
    pub fn check(&self, name: &str, stage: Stage, text: String) -> Shader {
        let unit = Unit { stage: Some(stage), ..Unit::new(File::new(name, Some(name.into()), text).into()) };
        self.project.check_unit(&unit, &self.settings)
    }
}

struct NoFiles;

impl FileSystem for NoFiles {
    fn read(&self, _: &Path, _: u64) -> io::Result<Vec<u8>> {
        Err(Unsupported.into())
    }

    fn kind(&self, _: &Path) -> Option<Kind> {
        None
    }

    fn list(&self, _: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        Err(Unsupported.into())
    }

    fn write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(Unsupported.into())
    }

    fn canonical(&self, _: &Path) -> io::Result<PathBuf> {
        Err(Unsupported.into())
    }
}
