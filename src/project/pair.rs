//! Links the two stages of a program: `a.vert` with `a.frag`, and the two shaders of one object or one page.

use super::build::Builder;
use super::host::Unit;
use super::settings::Settings;
use super::{Build, Kind, Project, Shader, Target, decode, findings, names};
use crate::link::{self, Program};
use crate::reflect::Interface;
use crate::{Diagnostic, Location, Stage};
use std::collections::HashMap;
use std::sync::Arc;

impl Build {
    /// Links this vertex shader with a fragment shader, if both are valid, and locates the errors.
    fn link(&self, fragment: &Self) -> Option<(Program, Vec<Diagnostic<Location>>)> {
        let interface = |build: &Self| build.checked.valid().filter(|_| !build.is_library).map(Interface::new);
        let program = link::link(&interface(self)?, &interface(fragment)?, &self.options.device);
        let build = |stage| if stage == Stage::Vertex { self } else { fragment };
        let locate = |error: &link::Error| {
            let mut located = build(error.stage).locate(&error.diagnostic);
            if let Some((stage, label)) = &error.other {
                located.label(build(*stage).map.locate(label.span), &label.message);
            }
            located
        };
        let errors = program.errors.iter().map(locate).collect();
        Some((program, errors))
    }

    /// Links likewise, and gives the diagnostics of both shaders before the errors of linking.
    pub fn link_and_report(&self, fragment: &Self) -> (Option<Program>, Vec<Diagnostic<Location>>) {
        let own = [self, fragment].map(|build| build.checked.diagnostics().iter().map(|found| build.locate(found)));
        let (program, errors) = self.link(fragment).unzip();
        (program, own.into_iter().flatten().chain(errors.into_iter().flatten()).collect())
    }
}

/// One stage of a program.
#[derive(Clone, Copy)]
struct Half<'a> {
    unit: &'a Unit,
    settings: &'a Arc<Settings>,
    builds: &'a [Build],
}

impl Project {
    /// Adds the errors of linking to the shaders of a file. Those of two embedded shaders go to the later one.
    pub(super) fn link(&self, target: &Target, units: &[Unit], shaders: &mut [Shader]) -> Result<(), String> {
        let (settings, mut waiting) = (&target.settings, HashMap::new());
        for (index, unit) in units.iter().enumerate() {
            let own = Half { unit, settings, builds: &shaders[index].builds };
            let errors = match unit.program.and_then(|program| waiting.insert(program, index)) {
                Some(other) => {
                    self.link_halves(own, Half { unit: &units[other], settings, builds: &shaders[other].builds })
                }
                None if unit.is_embedded => continue,
                None => self.link_with_partner(target, own)?,
            };
            shaders[index].diagnostics.extend(errors);
        }
        Ok(())
    }

    fn link_with_partner(&self, target: &Target, own: Half) -> Result<Vec<Diagnostic<Location>>, String> {
        let partner = names::partner(target.given).filter(|path| self.files.kind(path) == Some(Kind::File));
        let Some(path) = partner.filter(|_| own.builds.iter().any(|build| build.checked.is_valid())) else {
            return Ok(Vec::new());
        };
        let target = self.target(&path)?;
        let settings = &target.settings;
        let units = self.units(&target, decode(self.read(&path, &settings.options)?))?;
        let Some(unit) = units.first().filter(|unit| settings.link && unit.obstacle.is_none()) else {
            return Ok(Vec::new());
        };
        let builds = settings.variants.iter().map(|variant| Builder { project: self, settings, unit, variant }.build());
        Ok(self.link_halves(own, Half { unit, settings, builds: &builds.collect::<Vec<_>>() }))
    }

    /// A variant goes with the one of its name, or with a shader that has no variants.
    fn link_halves(&self, a: Half, b: Half) -> Vec<Diagnostic<Location>> {
        let pairs = (0..a.builds.len()).flat_map(|i| (0..b.builds.len()).map(move |j| (i, j)));
        let link = |(i, j): (usize, usize)| {
            let (first, second) = (&a.builds[i], &b.builds[j]);
            let name = match (&*first.variant, &*second.variant) {
                ("", name) | (name, "") => name,
                (name, other) => (name == other).then_some(name)?,
            };
            // An engine compiles both stages one way, and the later mode is the one that a stage needed.
            let mode = first.mode.max(second.mode);
            let rebuilt = [(a, i), (b, j)].map(|(Half { unit, settings, builds }, index)| {
                let builder = Builder { project: self, settings, unit, variant: &settings.variants[index] };
                settings.modes.get(mode).filter(|_| builds[index].mode != mode).map(|mode| builder.in_mode(mode))
            });
            let (first, second) = (rebuilt[0].as_ref().unwrap_or(first), rebuilt[1].as_ref().unwrap_or(second));
            let (_, errors) = match (first.options.stage, second.options.stage) {
                (Stage::Vertex, Stage::Fragment) => first.link(second)?,
                (Stage::Fragment, Stage::Vertex) => second.link(first)?,
                _ => return None,
            };
            Some((name, errors))
        };
        findings::merge(pairs.filter_map(link).collect())
    }
}
