//! Runs one engine's code on mozangle and on `bindings/mozangle`, and compares what it sees and how long it waits.
//!
//! ```text
//! cd bench && cargo run --release --bin drop-in -- webgl1|webgl2 FOLDER...
//! ```
//!
//! Each shader gets a new validator, as in Servo. Differences are listed on standard error.

use std::collections::HashMap;
use std::error::Error;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const ROUNDS: usize = 3;

struct Shader {
    path: PathBuf,
    text: String,
    is_vertex: bool,
    is_webgl2: bool,
}

/// What an engine or a page can learn of a shader.
struct Seen {
    is_valid: bool,
    log: String,
    names: HashMap<String, String>,
    varying_vectors: i32,
}

macro_rules! engine {
    ($module:ident on $library:ident) => {
        #[path = ".."]
        mod $module {
            use $library::shaders;
            #[allow(clippy::duplicate_mod)]
            mod engine;

            pub fn observe(shader: &super::Shader) -> super::Seen {
                let (is_valid, validator) = engine::compile(&shader.text, shader.is_vertex, shader.is_webgl2);
                let (log, names) = (validator.info_log(), validator.uniform_name_map());
                super::Seen { is_valid, log, names, varying_vectors: validator.get_num_unpacked_varying_vectors() }
            }

            /// All that Servo reads.
            pub fn translate(shader: &super::Shader) -> (String, String) {
                let (_, validator) = engine::compile(&shader.text, shader.is_vertex, shader.is_webgl2);
                (validator.object_code(), validator.info_log())
            }
        }
    };
}

engine!(angle on mozangle);
engine!(essl on essl_mozangle);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((spec, folders)) = arguments.split_first().filter(|(spec, _)| *spec == "webgl1" || *spec == "webgl2")
    else {
        return Err("usage: drop-in webgl1|webgl2 FOLDER...".into());
    };
    for folder in folders {
        let shaders = read(folder.as_ref(), spec == "webgl2").map_err(|cause| format!("{folder}: {cause}"))?;
        println!("{folder}");
        time(&compare(&shaders));
    }
    Ok(())
}

fn read(folder: &Path, is_webgl2: bool) -> std::io::Result<Vec<Shader>> {
    let mut shaders = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let is_vertex = path.extension().is_some_and(|end| end == "vert");
        if is_vertex || path.extension().is_some_and(|end| end == "frag") {
            let text = String::from_utf8_lossy(&std::fs::read(&path)?).into_owned();
            shaders.push(Shader { path, text, is_vertex, is_webgl2 });
        }
    }
    shaders.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(shaders)
}

/// Prints how often the crates agree, and gives the shaders that both accept.
fn compare(shaders: &[Shader]) -> Vec<&Shader> {
    let mut tallies = ["verdicts", "name maps", "varying vectors", "first error's line"].map(|name| (name, 0, 0));
    let mut accepted = Vec::new();
    for shader in shaders {
        let (theirs, ours) = (angle::observe(shader), essl::observe(shader));
        let (both, neither) = (theirs.is_valid && ours.is_valid, !theirs.is_valid && !ours.is_valid);
        let errors = [&theirs, &ours].map(|seen| seen.log.lines().find(|line| line.starts_with("ERROR")).unwrap_or(""));
        let [their_place, our_place] = errors.map(|error| error.split(": ").nth(1).filter(|place| place.contains(':')));
        let outcomes = [
            Some(both || neither),
            both.then(|| theirs.names == ours.names),
            both.then_some(theirs.varying_vectors == ours.varying_vectors),
            (neither && their_place.is_some()).then_some(their_place == our_place),
        ];
        for ((name, same, compared), agrees) in tallies.iter_mut().zip(outcomes) {
            let Some(agrees) = agrees else { continue };
            (*same, *compared) = (*same + usize::from(agrees), *compared + 1);
            if !agrees {
                eprintln!("{}: {name}: ANGLE {:?}, essl {:?}", shader.path.display(), errors[0], errors[1]);
            }
        }
        accepted.extend(both.then_some(shader));
    }
    for (name, same, compared) in tallies {
        println!("  {name:<20}{same} of {compared} the same");
    }
    accepted
}

/// Sums each shader's fastest round. The crates take turns over the whole set.
fn time(shaders: &[&Shader]) {
    if shaders.is_empty() {
        return;
    }
    let mut best = [(); 2].map(|()| vec![Duration::MAX; shaders.len()]);
    for _ in 0..ROUNDS {
        for (translate, best) in [angle::translate, essl::translate].into_iter().zip(&mut best) {
            for (shader, best) in shaders.iter().zip(best) {
                let start = Instant::now();
                black_box(translate(shader));
                *best = start.elapsed().min(*best);
            }
        }
    }
    let [theirs, ours] = best.map(|times| times.iter().sum::<Duration>() / shaders.len() as u32);
    println!(
        "  a shader takes {theirs:.1?} with ANGLE, {ours:.1?} with essl: {:.1} times",
        theirs.div_duration_f64(ours)
    );
}
