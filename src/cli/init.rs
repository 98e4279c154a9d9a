//! `essl init`

use super::arguments::Init;
use super::{Environment, Failure, Status};
use crate::project::CONFIG_NAME;
use std::io::Write;
use std::path::Path;

pub fn run(arguments: &Init, environment: &Environment, out: &mut impl Write) -> Result<Status, Failure> {
    let (path, mut text) = (Path::new(CONFIG_NAME), include_str!("init.toml").to_owned());
    if environment.files.kind(path).is_some() {
        return Err(format!("{CONFIG_NAME} exists already").into());
    }
    if let Some(preset) = &arguments.preset {
        text = text.replace("#preset = \"three\"", &format!("preset = \"{preset}\""));
    }
    environment.files.write(path, text.as_bytes()).map_err(|cause| format!("cannot write {CONFIG_NAME}: {cause}"))?;
    writeln!(out, "wrote {CONFIG_NAME}")?;
    Ok(Status::Clean)
}
