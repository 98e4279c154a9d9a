//! The form of `essl.toml` and of a preset. Every later release must read these keys.

use super::levels::{Level, Rules};
use crate::diagnostic::suggest::advice;
use crate::{Extensions, Lines, Position, Spec, Stage, Version};
use serde::de::{Deserialize, Deserializer, Error, SeqAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

/// The presets that are built in, by name.
pub const PRESETS: [(&str, &str); 3] = [
    ("gl-transitions", include_str!("presets/gl-transitions.toml")),
    ("shadertoy", include_str!("presets/shadertoy.toml")),
    ("three", include_str!("presets/three.toml")),
];

/// One layer of settings: a preset, a file, one of its overrides, or the options of a command.
/// `docs/configuration.md` describes the keys.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Config {
    /// A built-in preset, the path of a `.toml` file, or `none`.
    pub preset: Option<String>,
    /// The stage of a file whose name does not tell.
    #[serde(deserialize_with = "named")]
    pub stage: Option<Stage>,
    /// The kind of context.
    #[serde(deserialize_with = "named")]
    pub spec: Option<Spec>,
    /// The version of a shader without a `#version` line.
    #[serde(deserialize_with = "named")]
    pub version: Option<Version>,
    /// The extensions that the context has enabled.
    #[serde(deserialize_with = "extensions")]
    pub extensions: Option<Extensions>,
    /// Fields of [`Device`](crate::Device) and [`Limits`](crate::Limits), by name.
    pub limits: BTreeMap<String, i64>,
    /// Whether the files are libraries. With `None`, their names and their text decide.
    pub library: Option<bool>,
    /// Whether to check that a vertex shader and its fragment shader link.
    pub link: Option<bool>,
    /// Whether to check that no texel decides timing.
    pub timing: Option<bool>,
    /// What becomes of warnings.
    pub rules: BTreeMap<Rules, Level>,
    /// Macros.
    pub defines: Defines,
    /// Folders in which to look for included files.
    pub include_paths: Vec<PathBuf>,
    pub(super) include_suffixes: Vec<String>,
    pub(super) include_once: Option<bool>,
    pub(super) prelude: String,
    pub(super) prelude_files: Vec<PathBuf>,
    pub(super) epilogue: String,
    pub(super) epilogue_files: Vec<PathBuf>,
    pub(super) vertex: StageConfig,
    pub(super) fragment: StageConfig,
    pub(super) replace: Vec<Replace>,
    pub(super) mode: Option<Vec<Mode>>,
    pub(super) variant: Option<Vec<Variant>>,
    pub(super) matrix: BTreeMap<String, Vec<Define>>,
    pub(super) exclude: Vec<String>,
    pub(super) shader_files: Vec<String>,
    #[serde(rename = "override")]
    pub(super) overrides: Vec<Config>,
    pub(super) files: Vec<String>,
}

/// Macros by name.
pub type Defines = BTreeMap<String, Define>;

/// The body of a macro. `None` leaves it undefined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Define(pub Option<String>);

/// What is added to the shaders of one stage.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct StageConfig {
    pub defines: Defines,
    pub prelude: String,
    pub prelude_files: Vec<PathBuf>,
    pub epilogue: String,
    pub epilogue_files: Vec<PathBuf>,
}

/// A rewrite that an engine makes before it compiles a text.
#[derive(Clone, Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Replace {
    pub pattern: String,
    pub with: String,
}

/// One of the ways in which an engine can compile a shader. It is enough that one of them works.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Mode {
    pub name: String,
    /// The JavaScript class that compiles shaders this way.
    pub class: Option<String>,
    #[serde(default)]
    pub prelude: String,
}

/// One of the sets of macros with which a shader is compiled. All of them must work.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Variant {
    pub name: String,
    #[serde(deserialize_with = "named")]
    pub stage: Option<Stage>,
    pub defines: Defines,
}

impl Config {
    /// Reads the text of a file called `name`.
    pub(super) fn parse(name: &str, text: &str) -> Result<Self, String> {
        let config: Self = toml::from_str(text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let Position { line, column } = Lines::new(text).position(offset as u32);
            format!("{name}:{line}:{column}: {}", reword(error.message()))
        })?;
        if !config.files.is_empty() {
            return Err(format!("{name}: `files` belongs in an `[[override]]`"));
        }
        for section in &config.overrides {
            if section.files.is_empty() {
                return Err(format!("{name}: an `[[override]]` needs `files`"));
            }
            section.forbid_patterns(name, "an `[[override]]`")?;
        }
        Ok(config)
    }

    /// Only the top of `essl.toml` can choose files.
    pub(super) fn forbid_patterns(&self, name: &str, place: &str) -> Result<(), String> {
        let lengths = [
            ("exclude", self.exclude.len()),
            ("shader-files", self.shader_files.len()),
            ("override", self.overrides.len()),
        ];
        let misplaced = lengths.into_iter().find(|&(_, length)| length > 0);
        misplaced.map_or(Ok(()), |(key, _)| Err(format!("{name}: `{key}` cannot be in {place}")))
    }

    /// The keys for both stages that `[vertex]` and `[fragment]` have too.
    pub(super) fn for_both_stages(&self) -> StageConfig {
        StageConfig {
            defines: self.defines.clone(),
            prelude: self.prelude.clone(),
            prelude_files: self.prelude_files.clone(),
            epilogue: self.epilogue.clone(),
            epilogue_files: self.epilogue_files.clone(),
        }
    }
}

/// Serde lists every key after an unknown one. The nearest says more.
fn reword(message: &str) -> String {
    let Some(rest) = message.strip_prefix("unknown field `") else { return message.into() };
    let mut keys = rest.split('`').step_by(2);
    let unknown = keys.next().unwrap_or_default();
    format!("unknown key `{unknown}`: {}", advice(unknown, keys))
}

/// A setting with two values, each with one spelling in files and on the command line.
pub(crate) trait Named: Copy + Send + Sync + 'static {
    const NAMES: [(&'static str, Self); 2];
}

impl Named for Stage {
    const NAMES: [(&'static str, Self); 2] = [("vertex", Self::Vertex), ("fragment", Self::Fragment)];
}

impl Named for Spec {
    const NAMES: [(&'static str, Self); 2] = [("webgl1", Self::WebGl1), ("webgl2", Self::WebGl2)];
}

impl Named for Version {
    const NAMES: [(&'static str, Self); 2] = [("100", Self::Es100), ("300 es", Self::Es300)];
}

fn named<'de, D: Deserializer<'de>, T: Named>(deserializer: D) -> Result<Option<T>, D::Error> {
    let (given, [(first, _), (second, _)]) = (String::deserialize(deserializer).unwrap_or_default(), T::NAMES);
    let found = T::NAMES.into_iter().find(|(name, _)| *name == given);
    found.map(|(_, value)| Some(value)).ok_or_else(|| Error::custom(format!("expected \"{first}\" or \"{second}\"")))
}

fn extensions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Extensions>, D::Error> {
    struct List;

    impl<'de> Visitor<'de> for List {
        type Value = Extensions;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("\"all\", \"none\" or a list of names")
        }

        fn visit_str<E: Error>(self, list: &str) -> Result<Extensions, E> {
            list.parse().map_err(E::custom)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Extensions, A::Error> {
            self.visit_str(&Vec::<String>::deserialize(serde::de::value::SeqAccessDeserializer::new(names))?.join(","))
        }
    }

    deserializer.deserialize_any(List).map(Some)
}

impl<'de> Deserialize<'de> for Define {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Body;

        impl Visitor<'_> for Body {
            type Value = Option<String>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string, a number, `true` or `false`")
            }

            fn visit_bool<E>(self, is_defined: bool) -> Result<Self::Value, E> {
                Ok(is_defined.then(|| "1".into()))
            }

            fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
                Ok(Some(number.to_string()))
            }

            fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
                Ok(Some(number.to_string()))
            }

            fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
                Ok(Some(format!("{number:?}")))
            }

            fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Some(text.into()))
            }
        }

        deserializer.deserialize_any(Body).map(Self)
    }
}
