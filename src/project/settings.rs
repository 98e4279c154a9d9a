//! Layers of configuration in, what holds for one file out.

use super::Project;
use super::cache::Cache;
use super::config::{Config, Define, Defines, Mode, PRESETS, StageConfig, Variant};
use super::levels::Levels;
use crate::diagnostic::suggest::{advice, did_you_mean};
use crate::{Excerpt, File, IncludeStyle, Options, Source, Stage, Version};
use regex_automata::meta::Regex;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Presets that build on one another. More than this is a cycle.
const MAX_PRESETS: usize = 16;

/// A [`Config`] with its name, and the folder at which its paths start.
#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub config: &'a Config,
    pub name: &'a str,
    pub folder: &'a Path,
}

impl Layer<'_> {
    /// The caller's own options have no name.
    fn blame(self, cause: String) -> String {
        if self.name.is_empty() { cause } else { format!("{}: {cause}", self.name) }
    }
}

#[derive(Debug)]
pub struct Settings {
    /// All but the stage.
    pub options: Options,
    pub stage: Option<Stage>,
    pub version: Option<Version>,
    pub library: Option<bool>,
    pub link: bool,
    pub timing: bool,
    pub levels: Levels,
    pub has_preset: bool,
    /// The folder of the configuration, or else the working folder.
    pub root: PathBuf,
    pub include_paths: Vec<PathBuf>,
    pub include_suffixes: Vec<String>,
    pub include_once: bool,
    /// By the folder of the file that asks, and what it asks for.
    pub includes: Cache<(OsString, String, IncludeStyle), Source>,
    pub modes: Vec<Mode>,
    pub variants: Vec<Variant>,
    /// For vertex and for fragment shaders.
    surroundings: [Surroundings; 2],
    replacements: Vec<(Regex, String)>,
    matrix: BTreeMap<String, Vec<Define>>,
}

/// What goes around the shaders of one stage.
#[derive(Debug, Default)]
pub struct Surroundings {
    pub defines: Defines,
    pub prelude: Vec<Source>,
    pub epilogue: Vec<Source>,
}

impl Settings {
    /// Later layers win, and the last preset that any of them names comes before them all.
    pub fn new(project: &Project, root: &Path, layers: &[Layer]) -> Result<Self, String> {
        let mut settings = Self::defaults(root);
        if let Some(&layer) = layers.iter().rfind(|layer| layer.config.preset.is_some()) {
            settings.add_preset(project, layer, 0)?;
        }
        layers.iter().try_for_each(|&layer| settings.add(project, layer))?;
        settings.finish(project)
    }

    /// The caller's own options, but for those that name files or hold patterns.
    pub fn without_files(project: &Project) -> Result<Self, String> {
        let mut settings = Self::defaults(Path::new(""));
        settings.add_values(project.options_layer())?;
        settings.finish(project)
    }

    fn defaults(root: &Path) -> Self {
        Self {
            options: Options::new(Stage::Fragment),
            stage: None,
            version: None,
            library: None,
            link: true,
            timing: false,
            levels: Levels::default(),
            has_preset: false,
            root: root.into(),
            include_paths: Vec::new(),
            include_suffixes: Vec::new(),
            include_once: false,
            includes: Cache::default(),
            modes: Vec::new(),
            variants: Vec::new(),
            surroundings: Default::default(),
            replacements: Vec::new(),
            matrix: BTreeMap::new(),
        }
    }

    fn finish(mut self, project: &Project) -> Result<Self, String> {
        self.multiply_variants()?;
        if let Some(name) = &project.setup.variant {
            let advice = advice(name, self.variants.iter().map(|variant| &*variant.name));
            self.variants.retain(|variant| variant.name == *name);
            self.variants.first().ok_or_else(|| format!("there is no variant `{name}`: {advice}"))?;
        }
        if self.modes.is_empty() {
            self.modes.push(Mode::default());
        }
        let mut surroundings = std::mem::take(&mut self.surroundings);
        for part in surroundings.iter_mut().flat_map(|around| around.prelude.iter_mut().chain(&mut around.epilogue)) {
            *part = self.rewrite(part.clone());
        }
        if (self.version, self.options.spec) == (Some(Version::Es300), Some(crate::Spec::WebGl1)) {
            return Err("`version = \"300 es\"` needs a WebGL 2 context, but the spec is `webgl1`".into());
        }
        Ok(Self { surroundings, ..self })
    }

    pub fn surroundings(&self, stage: Stage) -> &Surroundings {
        &self.surroundings[stage as usize]
    }

    /// Makes the `[[replace]]` rewrites, one after another.
    pub fn rewrite(&self, source: Source) -> Source {
        // Only its start has been read. It must not shrink to a length that passes.
        if source.text().len() > self.options.limits.source_bytes as usize {
            return source;
        }
        self.replacements.iter().fold(source, |source, (pattern, with)| {
            let (text, start) = (source.text(), source.locate(0..0, crate::Origin::Own).range.start);
            if !pattern.is_match(text) {
                return source;
            }
            let (mut excerpt, mut copied) = (Excerpt::at(start), 0);
            for captures in pattern.captures_iter(text) {
                let Some(found) = captures.get_match() else { continue };
                excerpt.copy(&source, copied..found.start());
                excerpt.substitute(&captures.interpolate_string(text, with), &source, found.range());
                copied = found.end();
            }
            excerpt.copy(&source, copied..text.len());
            excerpt.finish(source.file())
        })
    }

    fn add_preset(&mut self, project: &Project, user: Layer, depth: usize) -> Result<(), String> {
        let Some(preset) = user.config.preset.as_deref().filter(|&preset| preset != "none") else { return Ok(()) };
        let path = user.folder.join(preset);
        let (name, text, folder) = match PRESETS.iter().find(|(name, _)| *name == preset) {
            Some(&(_, text)) => (format!("preset {preset}"), text.into(), user.folder),
            None if depth == MAX_PRESETS => return Err(user.blame("the presets form a cycle".into())),
            None if preset.ends_with(".toml") => {
                let file = project.read_shared(&path, &self.options).map_err(|cause| user.blame(cause))?;
                (file.name.clone(), file.text().to_owned(), path.parent().unwrap_or(user.folder))
            }
            None => {
                let advice = advice(preset, PRESETS.iter().map(|&(name, _)| name));
                return Err(user.blame(format!("`{preset}` is neither a preset nor a `.toml` file: {advice}")));
            }
        };
        let config = Config::parse(&name, &text)?;
        config.forbid_patterns(&name, "a preset")?;
        let layer = Layer { config: &config, name: &name, folder };
        self.has_preset = true;
        self.add_preset(project, layer, depth + 1)?;
        self.add(project, layer)
    }

    fn add(&mut self, project: &Project, layer: Layer) -> Result<(), String> {
        let (config, in_layer) = (layer.config, |cause| layer.blame(cause));
        self.add_values(layer)?;
        for replace in &config.replace {
            let pattern = Regex::new(&replace.pattern).map_err(|error| {
                let cause = error.syntax_error().map_or(error.to_string(), ToString::to_string);
                in_layer(format!("`[[replace]]`: {cause}"))
            })?;
            self.replacements.push((pattern, replace.with.clone()));
        }
        let both = config.for_both_stages();
        for (stage, own) in [(Stage::Vertex, &config.vertex), (Stage::Fragment, &config.fragment)] {
            self.surround(project, layer, stage, "", &both).map_err(in_layer)?;
            self.surround(project, layer, stage, &format!("{} ", stage.name()), own).map_err(in_layer)?;
        }
        Ok(())
    }

    fn add_values(&mut self, layer: Layer) -> Result<(), String> {
        let Layer { config, folder, .. } = layer;
        let in_layer = |cause| layer.blame(cause);
        self.options.spec = config.spec.or(self.options.spec);
        self.options.extensions = config.extensions.unwrap_or(self.options.extensions);
        config
            .limits
            .iter()
            .try_for_each(|(key, &value)| set_limit(&mut self.options, key, value))
            .map_err(in_layer)?;
        self.stage = config.stage.or(self.stage);
        self.version = config.version.or(self.version);
        self.library = config.library.or(self.library);
        self.link = config.link.unwrap_or(self.link);
        self.timing = config.timing.unwrap_or(self.timing);
        self.levels.add_layer(&config.rules);
        // A package is looked for from each shader upwards, as Node does.
        let place = |path: &PathBuf| if path.starts_with("node_modules") { path.clone() } else { folder.join(path) };
        self.include_paths.splice(..0, config.include_paths.iter().map(place));
        self.include_suffixes.extend_from_slice(&config.include_suffixes);
        self.include_once = config.include_once.unwrap_or(self.include_once);
        config.mode.iter().for_each(|modes| self.modes.clone_from(modes));
        config.variant.iter().for_each(|variants| self.variants.clone_from(variants));
        self.matrix.retain(|name, _| !config.defines.contains_key(name));
        self.matrix.extend(config.matrix.clone());
        Ok(())
    }

    /// Each layer goes inside the earlier ones, nearer to the shader.
    fn surround(
        &mut self,
        project: &Project,
        layer: Layer,
        stage: Stage,
        section: &str,
        config: &StageConfig,
    ) -> Result<(), String> {
        let parts = |key: &str, text: &str, paths: &[PathBuf]| {
            let inline =
                (!text.is_empty()).then(|| Ok(File::new(format!("<{}: {section}{key}>", layer.name), None, text)));
            let files = paths.iter().map(|path| project.read_shared(&layer.folder.join(path), &self.options));
            inline.into_iter().chain(files).map(|file| file.map(Source::from)).collect::<Result<Vec<_>, String>>()
        };
        let around = &mut self.surroundings[stage as usize];
        around.defines.extend(config.defines.clone());
        around.prelude.extend(parts("prelude", &config.prelude, &config.prelude_files)?);
        around.epilogue.splice(..0, parts("epilogue", &config.epilogue, &config.epilogue_files)?);
        Ok(())
    }

    /// Makes a variant of each listed one with each combination in the matrix.
    fn multiply_variants(&mut self) -> Result<(), String> {
        if self.variants.is_empty() {
            self.variants.push(Variant::default());
        }
        let limit = self.options.limits.variants as usize;
        if self.matrix.values().fold(self.variants.len(), |count, values| count.saturating_mul(values.len())) > limit {
            return Err(format!("the configuration asks for too many variants (limit `variants`: {limit})"));
        }
        for variant in self.variants.iter_mut().filter(|variant| variant.name.is_empty()) {
            let defines = variant.defines.iter().map(|(name, value)| describe(name, value));
            let words: Vec<_> = variant.stage.map(|stage| stage.name().into()).into_iter().chain(defines).collect();
            variant.name = words.join(" ");
        }
        for (name, values) in &self.matrix {
            if values.is_empty() {
                return Err(format!("`{name}` has no values in `[matrix]`"));
            }
            let with = |variant: &Variant, value: &Define| {
                let mut variant = variant.clone();
                variant.name = format!("{} {}", variant.name, describe(name, value)).trim_start().into();
                variant.defines.insert(name.clone(), value.clone());
                variant
            };
            self.variants =
                self.variants.iter().flat_map(|variant| values.iter().map(|value| with(variant, value))).collect();
        }
        Ok(())
    }
}

fn describe(name: &str, Define(value): &Define) -> String {
    value.as_ref().map_or_else(|| format!("!{name}"), |value| format!("{name}={value}"))
}

fn set_limit(options: &mut Options, name: &str, value: i64) -> Result<(), String> {
    let out_of_range = |_| format!("`{name}` cannot be {value}");
    if let Some((_, field)) = options.device.entries().find(|(key, _)| *key == name) {
        *field = value.try_into().map_err(out_of_range)?;
    } else if let Some((_, field)) = options.limits.entries().find(|(key, _)| *key == name) {
        *field = value.try_into().map_err(out_of_range)?;
    } else {
        let known = options.device.entries().map(|(key, _)| key).chain(options.limits.entries().map(|(key, _)| key));
        let hint = did_you_mean(name, known).map_or(String::new(), |hint| format!(": {hint}"));
        return Err(format!("there is no limit `{name}`{hint}"));
    }
    Ok(())
}
