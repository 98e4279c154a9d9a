//! Any bytes, as a shader of either stage.

#![no_main]

#[path = "../../tests/common/promises.rs"]
mod promises;

use essl::{Options, Spec, Stage};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The settings come from the length, so that every input is a file that the program can read too.
    let (source, variety) = (String::from_utf8_lossy(bytes), bytes.len());
    let spec = variety.is_multiple_of(5).then_some(Spec::WebGl2);
    for stage in [Stage::Vertex, Stage::Fragment] {
        promises::check(&source, &Options { spec, ..Options::new(stage) }, variety);
    }
});
