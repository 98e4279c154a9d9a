use essl::{File, Options, Source, SourceMap, Stage, Target, TranslateOptions, render};
use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    for (name, stage) in [("quad.vert", Stage::Vertex), ("quad.frag", Stage::Fragment)] {
        let path = format!("shaders/{name}");
        println!("cargo::rerun-if-changed={path}");
        let file = File::new(&path, None, fs::read_to_string(&path)?);
        let code = essl::validate(file.text(), &Options::new(stage))
            .into_tree()
            .and_then(|tree| essl::translate(tree, &TranslateOptions::new(Target::Glsl330)).map_err(|why| vec![why]));
        match code {
            Ok(translation) => fs::write(Path::new(&env::var("OUT_DIR")?).join(name), translation.code)?,
            Err(diagnostics) => {
                let map = SourceMap::from(Source::from(file));
                for diagnostic in diagnostics {
                    let text = render::human(&diagnostic.map(|&span| map.locate(span)), false);
                    text.lines().for_each(|line| println!("cargo::error={line}"));
                }
            }
        }
    }
    Ok(())
}
