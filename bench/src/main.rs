//! Times each phase of essl beside ANGLE, on one thread.
//!
//! ```text
//! cd bench && cargo run --release -- FOLDER...
//! ```
//!
//! Each folder of `.vert` and `.frag` files gets a table. Only shaders that both accept are measured, since an error
//! cuts the work short. Tokens are counted after preprocessing, and bytes before it.

mod allocations;
mod angle;
mod measure;

use angle::Angle;
use essl::{Options, Stage};
use measure::{Cost, Costs};
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

struct Shader {
    text: String,
    options: Options,
    spec: essl::Spec,
    tokens: usize,
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if folders.is_empty() {
        return Err("usage: cargo run --release -- FOLDER...".into());
    }
    if cfg!(debug_assertions) || !option_env!("CXXFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG")) {
        return Err(
            "the figures would mislead: build with `--release` from within bench/, or set CXXFLAGS=-DNDEBUG".into()
        );
    }
    let angle = Angle::new()?;
    for folder in folders {
        let (shaders, left_out) = read(&folder, &angle).map_err(|cause| format!("{}: {cause}", folder.display()))?;
        print_table(&folder, &shaders, left_out, &measure::costs(&shaders, &angle));
    }
    Ok(())
}

/// The shaders that both accept, and the number of the others.
fn read(folder: &Path, angle: &Angle) -> Result<(Vec<Shader>, usize), Box<dyn Error>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let (mut shaders, mut left_out) = (Vec::new(), 0);
    for path in paths {
        let options = match path.extension().and_then(|extension| extension.to_str()) {
            Some("vert") => Options::new(Stage::Vertex),
            Some("frag") => Options::new(Stage::Fragment),
            _ => continue,
        };
        let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
        let spec = essl::validate(&text, &options).valid().map(|tree| tree.spec);
        let tokens = essl::tokens(&text, &options).map_or(0, |tokens| tokens.len());
        match spec.map(|spec| Shader { text, options, spec, tokens }).filter(|shader| angle.accepts(shader)) {
            Some(shader) => shaders.push(shader),
            None => left_out += 1,
        }
    }
    if shaders.is_empty() {
        return Err("found no `.vert` or `.frag` file that both essl and ANGLE accept".into());
    }
    Ok((shaders, left_out))
}

fn print_table(folder: &Path, shaders: &[Shader], left_out: usize, costs: &Costs) {
    let tokens: usize = shaders.iter().map(|shader| shader.tokens).sum();
    let bytes: usize = shaders.iter().map(|shader| shader.text.len()).sum();
    println!("{}: {} shaders ({left_out} left out), {tokens} tokens, {bytes} bytes", folder.display(), shaders.len());
    println!("  {:<14}{:>10}{:>10}{:>22}", "", "ns/token", "MB/s", "allocations/shader");
    let validate = costs.preprocess + costs.parse + costs.check;
    let rows = [
        ("preprocess", costs.preprocess),
        ("parse", costs.parse),
        ("check", costs.check),
        ("graph", costs.graph),
        ("timing", costs.timing),
        ("essl validate", validate),
        ("ANGLE", costs.angle),
    ];
    for (name, Cost { time, allocations }) in rows {
        let (per_token, rate) = (time.as_nanos() as f64 / tokens as f64, bytes as f64 / 1e6 / time.as_secs_f64());
        println!("  {name:<14}{per_token:>10.1}{rate:>10.1}{:>22.1}", allocations as f64 / shaders.len() as f64);
    }
    println!("  essl validates {:.1} times as fast as ANGLE\n", costs.angle.time.div_duration_f64(validate.time));
}
