//! The small module, for shaders that come as text. It runs in browsers and in Node.

mod request;

use crate::to_json;
use essl::json::{Linking, Message, Picture, Report};
use essl::project::{Build, Shader, Verdict};
use essl::timing::{Secrets, UnknownSampler};
use essl::{Diagnostic, Stage};
use request::{Includer, Request};
use serde::Serialize;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

/// Gives a [`Report`].
#[wasm_bindgen]
pub fn check(source: String, options: &str, includer: Option<Includer>) -> Result<String, JsError> {
    let request = Request::parse(options)?;
    let shader =
        request.texts(request.setup_with_findings(), includer)?.check(request.path(), request.stage()?, source);
    // A misspelt secret would make any shader safe.
    let unmatched = request.secrets.iter().find(|name| !shader.secrets_found.contains(name));
    if let Some(name) = unmatched.filter(|_| shader.verdict == Verdict::Valid) {
        return Err(UnknownSampler(name.clone()).into());
    }
    Ok(to_json(&Report::new(&shader)))
}

/// Gives a [`Linking`].
#[wasm_bindgen]
pub fn link(vertex: String, fragment: String, options: &str, includer: Option<Includer>) -> Result<String, JsError> {
    let request = Request::parse(options)?;
    let texts = request.texts(request.setup(), includer)?;
    let build = |path: &Option<String>, stage: Stage, source| {
        only_build(texts.check(path.as_deref().unwrap_or(stage.name()), stage, source))
    };
    let vertex = build(&request.vertex_path, Stage::Vertex, vertex);
    let (program, diagnostics) = vertex.link_and_report(&build(&request.fragment_path, Stage::Fragment, fragment));
    Ok(to_json(&Linking::new(program.as_ref(), &diagnostics)))
}

/// Gives the code with its names, or the errors that leave none.
#[wasm_bindgen]
pub fn translate(source: String, options: &str, includer: Option<Includer>) -> Result<String, JsError> {
    #[derive(Serialize)]
    struct Translation<'a> {
        code: &'a str,
        hardened: bool,
        names: BTreeMap<&'a str, &'a str>,
    }

    let request = Request::parse(options)?;
    let (options, mut build) = (request.translate_options()?, build(&request, source, includer)?);
    let Some(mut tree) = build.checked.take_tree() else { return Ok(refusal(&build, build.checked.diagnostics())) };
    let specialized = request.specializations()?.iter().try_for_each(|given| given.apply(&mut tree));
    Ok(match specialized.and_then(|()| essl::translate(tree, &options)) {
        Ok(done) => {
            to_json(&Translation { code: &done.code, hardened: done.is_hardened, names: done.names.iter().collect() })
        }
        Err(error) => refusal(&build, &[error]),
    })
}

/// Gives a [`Picture`], or the errors that leave none.
#[wasm_bindgen]
pub fn graph(source: String, options: &str, includer: Option<Includer>) -> Result<String, JsError> {
    let request = Request::parse(options)?;
    let build = build(&request, source, includer)?;
    let Some(tree) = build.checked.valid() else { return Ok(refusal(&build, build.checked.diagnostics())) };
    let secrets = Secrets::chosen(tree, &request.secrets)?;
    Ok(to_json(&Picture::new(tree, &secrets, &build)))
}

fn build(request: &Request, source: String, includer: Option<Includer>) -> Result<Build, JsError> {
    Ok(only_build(request.texts(request.setup(), includer)?.check(request.path(), request.stage()?, source)))
}

fn only_build(mut shader: Shader) -> Build {
    shader.builds.pop().expect("a text has one variant")
}

/// An array, where a result would be an object.
fn refusal(build: &Build, diagnostics: &[Diagnostic]) -> String {
    let located: Vec<_> = diagnostics.iter().map(|diagnostic| build.locate(diagnostic)).collect();
    to_json(&located.iter().map(|diagnostic| Message::new(diagnostic, None)).collect::<Vec<_>>())
}
