//! The commands and their options.

use crate::diagnostic::suggest::did_you_mean;
use crate::{Extension, Extensions, Options, Spec, Stage};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Validates WebGL shaders as a browser does, and proves that their timing does not depend on texels.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 for no errors, 1 for errors in a shader, 2 for a wrong call or an unreadable file."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Validate shaders
    Check(Check),
    /// Print a shader's dependency graph, with the paths of secrets marked
    Graph(Graph),
    /// Check that a vertex shader and a fragment shader make a program
    Link(Link),
    /// List a shader's attributes, uniforms, varyings, outputs and blocks
    Reflect(Reflect),
    /// Harden shaders and write them for a driver
    Translate(super::translate::Translate),
    /// Print a shader at one stage of its way through the front end
    Dump(Dump),
}

#[derive(Args)]
pub struct Check {
    /// Files, folders to search, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Reject a shader whose control flow or memory accesses depend on texels
    #[arg(long)]
    pub timing: bool,
    /// Treat only this sampler as secret, and any others named likewise [default: every sampler]
    #[arg(long, value_name = "NAME", requires = "timing")]
    pub secret: Vec<String>,
    /// Run no lints
    #[arg(long)]
    pub no_lint: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    /// With excerpts of the source
    #[default]
    Human,
    /// One line for each diagnostic
    Short,
    /// One object on a line for each shader
    Json,
}

#[derive(Args)]
pub struct Graph {
    /// A file, or `-` for standard input
    pub file: PathBuf,
    /// Treat only this sampler as secret, and any others named likewise [default: every sampler]
    #[arg(long, value_name = "NAME")]
    pub secret: Vec<String>,
    /// How to print the graph
    #[arg(long, value_enum, default_value_t)]
    pub format: GraphFormat,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum GraphFormat {
    #[default]
    Text,
    /// For Graphviz
    Dot,
    Json,
}

#[derive(Args)]
pub struct Link {
    /// The vertex shader's file, or `-` for standard input
    pub vertex: PathBuf,
    /// The fragment shader's file, or `-` for standard input
    pub fragment: PathBuf,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Args)]
pub struct Reflect {
    /// A file, or `-` for standard input
    pub file: PathBuf,
    /// How to print the variables
    #[arg(long, value_enum, default_value_t)]
    pub format: ReflectFormat,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum ReflectFormat {
    #[default]
    #[value(alias = "human")]
    Table,
    Json,
}

#[derive(Args)]
pub struct Dump {
    /// What to print
    #[arg(value_enum)]
    pub what: Representation,
    /// A file, or `-` for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub context: Context,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Representation {
    /// The tokens, after preprocessing
    Tokens,
    /// The typed tree
    Tree,
    /// The SSA form of `main`, with its calls expanded
    Ssa,
    /// The expressions that always have one value
    Constants,
    /// The condition under which each statement runs
    Predicates,
}

/// The options that every command takes.
#[derive(Args)]
#[command(next_help_heading = "Context")]
pub struct Context {
    /// The kind of context [default: webgl2 for `#version 300 es`, else webgl1]
    #[arg(long, value_parser = choice([("webgl1", Spec::WebGl1), ("webgl2", Spec::WebGl2)]))]
    spec: Option<Spec>,
    /// The shader's stage [default: from the file's name]
    #[arg(long, value_parser = choice([("vertex", Stage::Vertex), ("fragment", Stage::Fragment)]))]
    pub stage: Option<Stage>,
    /// The WebGL extensions that the context has enabled
    #[arg(long, value_name = "all|none|A,B", default_value = "all", value_parser = extensions)]
    extensions: Extensions,
    /// A JSON object of the device's limits, by their `getParameter` names
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// Take each file as a browser would, with no configuration and no guesses
    #[arg(long)]
    strict: bool,
    /// How many files to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl Context {
    /// The options for every file. Each file then sets its own stage.
    pub fn options(&self) -> Result<Options, String> {
        let mut options = Options { spec: self.spec, extensions: self.extensions, ..Options::new(Stage::Fragment) };
        if let Some(path) = &self.limits {
            read_limits(path, &mut options)
                .map_err(|cause| format!("cannot use the limits in {}: {cause}", path.display()))?;
        }
        Ok(options)
    }
}

fn choice<T: Copy + Send + Sync + 'static>(choices: [(&'static str, T); 2]) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.map(|(name, _)| name))
        .map(move |given| choices[usize::from(given == choices[1].0)].1)
}

fn extensions(list: &str) -> Result<Extensions, String> {
    let known = || Extension::ALL.iter().map(|extension| extension.webgl_name());
    let find = |name: &str| {
        let advice = || {
            did_you_mean(name, known())
                .unwrap_or_else(|| format!("they are {}", known().collect::<Vec<_>>().join(", ")))
        };
        Extension::from_webgl_name(name)
            .ok_or_else(|| format!("`{name}` is no extension that affects shaders: {}", advice()))
    };
    match list {
        "all" => Ok(Extensions::ALL),
        "none" => Ok(Extensions::NONE),
        _ => list.split(',').map(str::trim).map(find).collect(),
    }
}

fn read_limits(path: &Path, options: &mut Options) -> Result<(), Box<dyn std::error::Error>> {
    let given: BTreeMap<String, i64> = serde_json::from_str(&super::input::decode(std::fs::read(path)?))?;
    for (name, value) in given {
        let out_of_range = |_| format!("`{name}` cannot be {value}");
        if let Some((_, field)) = options.device.entries().find(|(key, _)| *key == name) {
            *field = value.try_into().map_err(out_of_range)?;
        } else if let Some((_, field)) = options.limits.entries().find(|(key, _)| *key == name) {
            *field = value.try_into().map_err(out_of_range)?;
        } else {
            let known =
                options.device.entries().map(|(key, _)| key).chain(options.limits.entries().map(|(key, _)| key));
            return Err(format!(
                "there is no limit `{name}`{}",
                did_you_mean(&name, known).map_or(String::new(), |hint| format!(": {hint}"))
            )
            .into());
        }
    }
    Ok(())
}
