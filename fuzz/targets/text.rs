//! Any bytes, as a shader of either stage.

#![no_main]

mod edits;
#[path = "../../tests/common/promises.rs"]
mod promises;
#[path = "../../tests/common/random.rs"]
mod random;

use essl::{Options, Spec, Stage};

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    edits::mutate(buffer, length, most, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The settings come from the length, so that every input is a file that the program can read too.
    let (source, variety) = (String::from_utf8_lossy(bytes), bytes.len());
    let spec = variety.is_multiple_of(5).then_some(Spec::WebGl2);
    for stage in [Stage::Vertex, Stage::Fragment] {
        promises::check(&source, &Options { spec, ..Options::new(stage) }, variety);
    }
});
