//! The commands and their options.

use crate::optimize::Specialization;
use crate::project::{Define, FileSystem, Level, Named, PRESETS, Rules, Setup, decode};
use crate::{Extensions, Spec, Stage, Target, Workarounds};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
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
// Setting up the options of every command takes as long as checking a small shader.
#[command(defer = true)]
pub enum Command {
    /// Validate and lint shaders
    Check(Check),
    /// Print a shader's dependency graph, with the paths of secrets marked
    Graph(Graph),
    /// Check that a vertex shader and a fragment shader make a program
    Link(Link),
    /// List a shader's attributes, uniforms, varyings, outputs and blocks
    Reflect(Reflect),
    /// Harden shaders and write them for a driver
    Translate(Translate),
    /// Print a shader at one stage of its way through the front end
    Dump(Dump),
    /// Say what a rule reports and why, or list the rules
    Explain {
        /// The name of a rule, or `all` for the pages of all lints
        rule: Option<String>,
    },
    /// Serve an editor, over standard input and output
    #[cfg(all(feature = "lsp", not(target_family = "wasm")))]
    Lsp {
        /// Has no effect. Some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write an essl.toml with its settings explained
    Init(Init),
    /// Print a script that completes essl's commands in a shell
    Completions { shell: clap_complete::Shell },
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
    /// For the timing check, treat a uniform as a constant, such as `fog=true` or `tint=1,0,0`
    #[arg(long, value_name = "NAME=VALUE", requires = "timing")]
    pub specialize: Vec<Specialization>,
    /// Run no lints
    #[arg(long)]
    pub no_lint: bool,
    /// Drop the warnings of a rule
    #[arg(long, value_name = "RULE|all", value_delimiter = ',')]
    allow: Vec<Rules>,
    /// Report the warnings of a rule
    #[arg(long, value_name = "RULE|all", value_delimiter = ',')]
    warn: Vec<Rules>,
    /// Report the warnings of a rule as errors
    #[arg(long, value_name = "RULE|all", value_delimiter = ',')]
    deny: Vec<Rules>,
    /// Make the edits that are certain, and then check
    #[arg(long)]
    pub fix: bool,
    /// Check again whenever a file changes
    #[arg(long)]
    pub watch: bool,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    #[command(flatten)]
    pub context: Context,
}

impl Check {
    pub fn setup(&self, files: &dyn FileSystem) -> Result<Setup, String> {
        let mut setup = self.context.setup(files)?;
        (setup.no_lint, setup.secrets) = (self.no_lint, self.secret.clone());
        setup.specializations.clone_from(&self.specialize);
        setup.config.timing = self.timing.then_some(true);
        for (level, rules) in [(Level::Allow, &self.allow), (Level::Warn, &self.warn), (Level::Deny, &self.deny)] {
            setup.config.rules.extend(rules.iter().map(|&rules| (rules, level)));
        }
        Ok(setup)
    }
}

#[derive(Args)]
pub struct Translate {
    /// Files, folders to search, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The dialect to write: for a GLES driver, another WebGL context or a desktop driver
    #[arg(long, default_value = "essl", value_parser = targets())]
    pub target: Target,
    /// Avoid the fault of some driver
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = workarounds())]
    pub workaround: Vec<String>,
    /// Replace known values by constants, and remove what cannot run or is never used
    #[arg(long)]
    pub optimize: bool,
    /// Treat a uniform as a constant, such as `fog=true` or `tint=1,0,0`. Implies `--optimize`
    #[arg(long, value_name = "NAME=VALUE")]
    pub specialize: Vec<Specialization>,
    /// Split each innermost loop that keeps more scalars than this alive, where its statements are independent
    #[arg(long, value_name = "PRESSURE")]
    pub split_loops: Option<u32>,
    /// List on standard error what was removed, and what became of each loop
    #[arg(long)]
    pub report: bool,
    /// Write each translation to a file of the same name in this folder [default: standard output]
    #[arg(long, value_name = "DIR")]
    pub out_dir: Option<PathBuf>,
    #[command(flatten)]
    pub context: Context,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()))
        .map(|given| Target::ALL.iter().copied().find(|target| target.name() == given).unwrap_or_default())
}

fn workarounds() -> PossibleValuesParser {
    Workarounds::default().entries().map(|(name, _)| name).collect::<Vec<_>>().into()
}

#[derive(Args)]
pub struct Init {
    /// The engine that the shaders are for
    #[arg(long, value_parser = PRESETS.map(|(name, _)| name))]
    pub preset: Option<String>,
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
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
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

// The options that every command takes. A doc comment would replace each command's own in its help.
#[derive(Args)]
#[command(next_help_heading = "Context")]
pub struct Context {
    /// The kind of context [default: webgl2 for `#version 300 es`, else webgl1]
    #[arg(long, value_parser = choice::<Spec>())]
    spec: Option<Spec>,
    /// The shader's stage [default: from the file's name, the configuration or the code]
    #[arg(long, value_parser = choice::<Stage>())]
    pub stage: Option<Stage>,
    /// The WebGL extensions that the context has enabled [default: all]
    #[arg(long, value_name = "all|none|A,B")]
    extensions: Option<Extensions>,
    /// A JSON object of the device's limits, by their `getParameter` names
    #[arg(long, value_name = "FILE")]
    limits: Option<PathBuf>,
    /// Take each file as a browser would, with no configuration and no guesses
    #[arg(long, conflicts_with_all = ["config", "preset", "include_path", "define", "variant"])]
    pub strict: bool,
    /// The settings to use [default: the essl.toml nearest above each file]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// What the engine adds to a shader
    #[arg(long, value_name = "three|shadertoy|gl-transitions|FILE.toml|none")]
    preset: Option<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', long, value_name = "DIR")]
    include_path: Vec<PathBuf>,
    /// Define a macro, as 1 if it has no value
    #[arg(short = 'D', long, value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// Take only this one of the configuration's variants
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,
    /// How many files to work on at once [default: one for each core]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

impl Context {
    pub fn setup(&self, files: &dyn FileSystem) -> Result<Setup, String> {
        let mut setup = Setup::default();
        (setup.strict, setup.stage) = (self.strict, self.stage);
        (setup.config_file, setup.variant) = (self.config.clone(), self.variant.clone());
        let config = &mut setup.config;
        (config.spec, config.extensions) = (self.spec, self.extensions);
        (config.preset, config.include_paths) = (self.preset.clone(), self.include_path.clone());
        for define in &self.define {
            let (name, value) = define.split_once('=').unwrap_or((define, "1"));
            config.defines.insert(name.into(), Define(Some(value.into())));
        }
        if let Some(path) = &self.limits {
            config.limits = read_json(files, path)
                .map_err(|cause| format!("cannot use the limits in {}: {cause}", path.display()))?;
        }
        Ok(setup)
    }
}

fn choice<T: Named>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::NAMES.map(|(name, _)| name))
        .map(|given| T::NAMES[usize::from(given == T::NAMES[1].0)].1)
}

fn read_json<T: serde::de::DeserializeOwned>(files: &dyn FileSystem, path: &Path) -> std::io::Result<T> {
    Ok(serde_json::from_str(&decode(files.read(path, 1 << 20)?))?)
}
