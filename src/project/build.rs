//! Puts one variant of a shader together and validates it.
//!
//! Where the stage, the version or the engine's mode is not known, it tries what is possible and keeps the best.

use super::config::{Define, Mode, Variant};
use super::host::Unit;
use super::include::Resolver;
use super::settings::Settings;
use super::{Project, names};
use crate::{
    Assembled, Assembly, Checked, Diagnostic, File, Options, Rule, Severity, Source, SourceMap, Span, Spec, Stage,
    Version,
};
use std::sync::Arc;

/// One variant of a shader, as it was validated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Build {
    /// The name of the variant. It is empty if the configuration lists none.
    pub variant: String,
    /// The stage and the context.
    pub options: Options,
    /// The verdict, the tree and the diagnostics of validation.
    pub checked: Checked,
    /// Where their spans are.
    pub map: SourceMap,
    /// Whether it was checked as a library.
    pub is_library: bool,
    pub(super) is_empty: bool,
    /// The index of the engine's mode.
    pub(super) mode: usize,
    /// What was assumed that the author should know of.
    pub(super) notes: Vec<String>,
    /// `None` for a text that was taken as it is.
    recipe: Option<(Assembly, Arc<Settings>)>,
}

impl Build {
    pub(super) fn strict(source: Source, options: Options) -> Self {
        let (checked, map) = (crate::validate(source.text(), &options), source.into());
        let (variant, notes) = Default::default();
        Self { variant, options, checked, map, is_library: false, is_empty: false, mode: 0, notes, recipe: None }
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.checked.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    fn has_error(&self, rule: Rule) -> bool {
        self.errors().any(|error| error.rule == rule)
    }

    /// The less, the likelier it is that the author meant the shader to be built this way.
    fn misfit(&self) -> (bool, usize, usize) {
        let is_misplaced = |error: &&Diagnostic| matches!(error.rule, Rule::WrongVersion | Rule::WrongStage);
        (self.is_empty, self.errors().filter(is_misplaced).count(), self.errors().count())
    }

    fn is_perfect(&self) -> bool {
        self.checked.is_valid() && !self.is_empty
    }
}

impl Project {
    /// The tokens of a build after preprocessing, or the errors that leave none. Its map locates both.
    pub fn tokens(&self, build: &Build) -> Result<Vec<(Span, String)>, Vec<Diagnostic>> {
        match &build.recipe {
            None => crate::tokens(build.map.pieces()[0].source.text(), &build.options),
            Some((assembly, settings)) => {
                crate::assemble_tokens(assembly, &mut Resolver::new(self, settings, &assembly.shader), &build.options)
            }
        }
    }

    /// Whether a build is a library only because of `#if`, in its own text or in what that may include.
    pub(crate) fn has_main_turned_off(&self, build: &Build) -> bool {
        let Some((Assembly { shader, .. }, settings)) = build.recipe.as_ref().filter(|_| build.is_library) else {
            return false;
        };
        let in_included = || {
            let sources = Resolver::new(self, settings, shader).reachable(vec![shader.clone()]);
            sources[1..].iter().any(|source| names::mentions_main(source.text()))
        };
        build.map.inactive().iter().any(|&span| names::mentions_main(build.map.text(span))) || in_included()
    }

    /// The files of a build, and those that its text would include if `#if` or an error had not kept it from that.
    #[cfg(all(feature = "lsp", not(target_family = "wasm")))]
    pub(crate) fn possible_sources(&self, build: &Build) -> Vec<std::path::PathBuf> {
        let Some((assembly, settings)) = &build.recipe else { return Vec::new() };
        let read = build.map.pieces().iter().map(|piece| piece.source.clone());
        let sources = Resolver::new(self, settings, &assembly.shader).reachable(read.collect());
        sources.iter().filter_map(|source| source.file().path.clone()).collect()
    }
}

pub struct Builder<'a> {
    pub project: &'a Project,
    pub settings: &'a Arc<Settings>,
    pub unit: &'a Unit,
    pub variant: &'a Variant,
}

impl Builder<'_> {
    pub fn build(&self) -> Build {
        let all = &self.settings.modes;
        let is_asked_for = |mode: &Mode| mode.class.is_some() && mode.class == self.unit.class;
        let is_known = all.iter().any(is_asked_for);
        let modes = all.iter().enumerate().filter(|(_, mode)| !is_known || is_asked_for(mode));
        let build = |(index, mode): (usize, &Mode)| {
            let mut build = Build { mode: index, ..self.in_mode(mode) };
            build.notes.extend((index > 0 && !build.is_library).then(|| format!("checked as {}", mode.name)));
            build
        };
        let mut builds = modes.map(build);
        best(builds.next().expect("there is always a mode"), builds)
    }

    /// Whether a library that does not parse is a run of statements, for a shader to include inside a function.
    pub fn is_part_of_a_function(&self, build: &Build) -> bool {
        let Some((assembly, _)) = build.recipe.as_ref().filter(|_| build.is_library && build.has_error(Rule::Syntax))
        else {
            return false;
        };
        let mut assembly = assembly.clone();
        assembly.prelude.push(added("<function>", "void main() {"));
        assembly.epilogue.insert(0, added("<function>", "}"));
        let wrapped = self.assemble(&assembly, &build.options).checked;
        let is_out_of_place = |error: &Diagnostic| matches!(error.rule, Rule::Syntax | Rule::InvalidFunction);
        !wrapped.diagnostics().iter().any(is_out_of_place)
    }

    pub fn in_mode(&self, mode: &Mode) -> Build {
        let (unit, settings) = (self.unit, self.settings);
        let known = self.project.setup.stage.or(self.variant.stage).or(unit.stage).or(settings.stage);
        let (stage, version) =
            (known.or(unit.hint).unwrap_or(Stage::Fragment), settings.version.unwrap_or(Version::Es100));
        let (mut first, has_version_line, evident) = self.attempt(mode, stage, version);
        let stage = known.or(evident).unwrap_or(stage);
        if stage != first.options.stage {
            first = self.attempt(mode, stage, version).0;
        }
        if !first.is_library {
            let note = format!("checked as a {} shader, which is a guess from its code", stage.name());
            first.notes.extend((known.is_none() && unit.hint != Some(stage)).then_some(note));
            return first;
        }
        let is_any_version =
            !has_version_line && settings.version.is_none() && settings.options.spec != Some(Spec::WebGl1);
        let versions = if is_any_version { &Version::ALL[..] } else { &[version] };
        let other = if stage == Stage::Vertex { Stage::Fragment } else { Stage::Vertex };
        let stage_matters =
            first.has_error(Rule::WrongStage) || first.is_empty || !settings.surroundings(other).prelude.is_empty();
        let stages = [stage].into_iter().chain((known.or(evident).is_none() && stage_matters).then_some(other));
        let rest = stages.flat_map(|stage| versions.iter().map(move |&version| (stage, version))).skip(1);
        let mut best = best(first, rest.map(|(stage, version)| self.attempt(mode, stage, version).0));
        let is_about_version =
            [Rule::WrongVersion, Rule::RestrictedLoop, Rule::RestrictedIndex].map(|rule| best.has_error(rule));
        if is_any_version && is_about_version.contains(&true) {
            best.notes.push("this library has errors in both versions of GLSL ES, and these are the fewer".into());
        }
        best
    }

    /// Also says whether there is a `#version` line, and which stage the code is plainly for.
    fn attempt(&self, mode: &Mode, stage: Stage, version: Version) -> (Build, bool, Option<Stage>) {
        let (around, mut assembly) = (self.settings.surroundings(stage), Assembly::new(self.unit.source.clone()));
        (assembly.version, assembly.wants_index) = (version, self.project.setup.wants_index);
        assembly.is_library = self.settings.library.or(self.unit.stage.map(|_| false));
        let mode = (!mode.prelude.is_empty()).then(|| added(&format!("<mode: {}>", mode.name), &mode.prelude));
        assembly.prelude = mode.into_iter().chain(self.defines(stage)).chain(around.prelude.iter().cloned()).collect();
        if assembly.is_library != Some(true) {
            assembly.epilogue.clone_from(&around.epilogue);
        }
        let options = Options { stage, ..self.settings.options.clone() };
        let Assembled { checked, map, is_library, is_empty, has_version_line, evident_stage } =
            self.assemble(&assembly, &options);
        let (variant, recipe) = (self.variant.name.clone(), Some((assembly, self.settings.clone())));
        let build = Build { variant, options, checked, map, is_library, is_empty, mode: 0, notes: Vec::new(), recipe };
        (build, has_version_line, evident_stage)
    }

    fn assemble(&self, assembly: &Assembly, options: &Options) -> Assembled {
        crate::assemble(assembly, &mut Resolver::new(self.project, self.settings, &assembly.shader), options)
    }

    /// The caller's own defines win over all others.
    fn defines(&self, stage: Stage) -> Option<Source> {
        let mut defines = self.settings.surroundings(stage).defines.clone();
        for layer in [&self.unit.defines, &self.variant.defines, &self.project.setup.config.defines] {
            defines.extend(layer.clone());
        }
        let line = |(name, Define(value)): (String, _)| {
            value.map(|value| format!("#define {name} {value}").replace(['\n', '\r'], " ") + "\n")
        };
        let text: String = defines.into_iter().filter_map(line).collect();
        (!text.is_empty()).then(|| added("<defines>", &text))
    }
}

fn added(name: &str, text: &str) -> Source {
    File::new(name, None, text).into()
}

/// Builds no more than it has to. Among equals the earlier wins.
fn best(mut best: Build, mut others: impl Iterator<Item = Build>) -> Build {
    while !best.is_perfect()
        && let Some(other) = others.next()
    {
        if other.misfit() < best.misfit() {
            best = other;
        }
    }
    best
}
