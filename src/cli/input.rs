//! Reads shaders, from files or from standard input.

use super::{Failure, Session, Status, lock};
use crate::project::{self, Build, decode};
use crate::tree::Tree;
use crate::{Diagnostic, render};
use std::io::{Read, Write};
use std::path::Path;

impl Session<'_, '_> {
    /// Checks the shaders in a file, or in standard input for `-`.
    pub fn check(&self, path: &Path) -> Result<Vec<project::Shader>, String> {
        if path.as_os_str() != "-" {
            return self.project.check(path);
        }
        let (mut bytes, limit) = (Vec::new(), self.project.read_limit(path)?);
        let read = lock(&self.environment.input).by_ref().take(limit).read_to_end(&mut bytes);
        read.map_err(|cause| format!("cannot read standard input: {cause}"))?;
        self.project.check_text(path, decode(bytes))
    }
}

/// The one shader of a file, put together and validated.
pub struct Shader<'a, 'b> {
    pub build: Build,
    session: &'a Session<'a, 'b>,
}

impl<'a, 'b> Shader<'a, 'b> {
    pub fn read(path: &Path, session: &'a Session<'a, 'b>) -> Result<Self, String> {
        let name = path.display();
        let [mut shader] = <[_; 1]>::try_from(session.check(path)?)
            .map_err(|shaders| format!("this command takes one shader, and {name} has {}", shaders.len()))?;
        if shader.builds.len() > 1 {
            let names: Vec<_> = shader.builds.iter().map(|build| format!("`{}`", build.variant)).collect();
            return Err(format!("{name} has several variants: pass `--variant` one of {}", names.join(", ")));
        }
        let reasons = || shader.diagnostics.iter().map(render::short).collect::<String>();
        let build = shader.builds.pop().ok_or_else(|| format!("cannot use {name}\n{}", reasons().trim_end()))?;
        Ok(Self { build, session })
    }

    /// Does something with the tree, or prints why there is none.
    pub fn with_tree<W: Write>(
        &self,
        out: &mut W,
        act: impl FnOnce(&Tree, &mut W) -> Result<(), Failure>,
    ) -> Result<Status, Failure> {
        match self.build.checked.valid() {
            Some(tree) => act(tree, out).map(|()| Status::Clean),
            None => self.reject(self.build.checked.diagnostics()),
        }
    }

    /// Errors go to standard error here, because standard output is for another format.
    pub fn reject(&self, diagnostics: &[Diagnostic]) -> Result<Status, Failure> {
        self.session.environment.tell(&self.render(diagnostics));
        Ok(Status::Errors)
    }

    /// Diagnostics for standard error.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let color = self.session.environment.color_errors;
        diagnostics.iter().map(|diagnostic| render::human(&self.build.locate(diagnostic), color)).collect()
    }
}
