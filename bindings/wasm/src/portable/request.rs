//! The options of a call, as `lib/index.d.ts` describes them.

use essl::optimize::Specialization;
use essl::project::{Defines, Level, Rules, Setup, Texts};
use essl::{Extensions, File, Include, Spec, Stage, Target, TranslateOptions};
use serde::Deserialize;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Serves includes.
    #[wasm_bindgen(typescript_type = "{ find(path: string, from: string): string[] }")]
    pub type Includer;

    /// Gives the file's name and its text, or throws the reason as a string.
    #[wasm_bindgen(method, catch)]
    fn find(this: &Includer, path: &str, from: &str) -> Result<Vec<String>, JsValue>;
}

/// Every function takes every option, so that one object can serve them all.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    stage: Option<StageName>,
    path: Option<String>,
    pub vertex_path: Option<String>,
    pub fragment_path: Option<String>,
    spec: Option<SpecName>,
    extensions: Option<Vec<String>>,
    limits: BTreeMap<String, i64>,
    defines: Defines,
    lint: Option<bool>,
    rules: BTreeMap<Rules, Level>,
    timing: bool,
    pub secrets: Vec<String>,
    target: Option<String>,
    workarounds: Vec<String>,
    optimize: bool,
    split_loops: Option<u32>,
    /// Each is `NAME=VALUE`.
    specialize: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StageName {
    Vertex,
    Fragment,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum SpecName {
    WebGl1,
    WebGl2,
}

impl Request {
    pub fn parse(json: &str) -> Result<Self, JsError> {
        serde_json::from_str(json).map_err(|error| {
            // The caller has never seen this JSON.
            let place = format!(" at line {} column {}", error.line(), error.column());
            JsError::new(&format!("options: {}", error.to_string().trim_end_matches(&place)))
        })
    }

    pub fn path(&self) -> &str {
        self.path.as_deref().unwrap_or("shader")
    }

    pub fn stage(&self) -> Result<Stage, JsError> {
        match self.stage {
            Some(StageName::Vertex) => Ok(Stage::Vertex),
            Some(StageName::Fragment) => Ok(Stage::Fragment),
            None => Err(JsError::new("options: `stage` must be \"vertex\" or \"fragment\"")),
        }
    }

    /// For validation alone.
    pub fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.no_lint = true;
        (setup.config.limits, setup.config.defines) = (self.limits.clone(), self.defines.clone());
        setup.config.spec = self.spec.map(|spec| match spec {
            SpecName::WebGl1 => Spec::WebGl1,
            SpecName::WebGl2 => Spec::WebGl2,
        });
        setup
    }

    /// With lints and timing.
    pub fn setup_with_findings(&self) -> Setup {
        let mut setup = self.setup();
        (setup.no_lint, setup.config.rules) = (self.lint == Some(false), self.rules.clone());
        (setup.secrets, setup.config.timing) = (self.secrets.clone(), Some(self.timing || !self.secrets.is_empty()));
        setup
    }

    pub fn texts(&self, mut setup: Setup, includer: Option<Includer>) -> Result<Texts, JsError> {
        let extensions = self.extensions.as_ref().map_or(Ok(Extensions::ALL), |all| all.join(",").parse());
        setup.config.extensions = Some(extensions.map_err(wrong)?);
        setup.strict = includer.is_none() && self.defines.is_empty();
        let find = move |include: Include| {
            let includer = includer.as_ref().ok_or("pass the option `include` to serve includes")?;
            let found = includer.find(include.path, &include.from.name);
            let found = found.map_err(|reason| reason.as_string().unwrap_or_default())?;
            let [name, text] = <[String; 2]>::try_from(found).map_err(|_| "expected a name and a text")?;
            Ok(File::new(&name, Some(name.as_str().into()), text).into())
        };
        Texts::new(setup, find).map_err(wrong)
    }

    pub fn specializations(&self) -> Result<Vec<Specialization>, JsError> {
        self.specialize.iter().map(|given| given.parse().map_err(wrong)).collect()
    }

    pub fn translate_options(&self) -> Result<TranslateOptions, JsError> {
        let mut options = TranslateOptions::default();
        options.optimization.simplify = self.optimize || !self.specialize.is_empty();
        options.optimization.split_loops = self.split_loops;
        if let Some(name) = &self.target {
            options.target = choose("target", name, Target::ALL.iter().map(|&target| (target.name(), target)))?;
        }
        for name in &self.workarounds {
            *choose("workaround", name, options.workarounds.entries())? = true;
        }
        Ok(options)
    }
}

fn choose<T>(what: &str, name: &str, known: impl Iterator<Item = (&'static str, T)>) -> Result<T, JsError> {
    let (names, values): (Vec<_>, Vec<_>) = known.unzip();
    let found = names.iter().zip(values).find_map(|(&known, value)| (known == name).then_some(value));
    found.ok_or_else(|| wrong(format!("there is no {what} `{name}`: choose from {}", names.join(", "))))
}

fn wrong(cause: String) -> JsError {
    JsError::new(&format!("options: {cause}"))
}
