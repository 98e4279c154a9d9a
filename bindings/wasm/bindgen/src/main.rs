//! `essl-bindgen MODULE FOLDER NAME` writes a module and its JavaScript glue to a folder.
//!
//! It is the one call that we need of `wasm-bindgen-cli`, which takes far longer to compile.

use std::error::Error;
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder, name] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: essl-bindgen MODULE FOLDER NAME".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(name).web(true)?.typescript(true).reset_state_function(true);
    Ok(bindgen
        .omit_default_module_path(false)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)?)
}
