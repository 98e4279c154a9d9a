//! Valid shaders, with the input as the generator's choices. The interpreter of the property tests runs them too.

#![no_main]

#[path = "../../tests/properties/arithmetic.rs"]
mod arithmetic;
#[path = "../../tests/properties/generator.rs"]
mod generator;
#[path = "../../tests/properties/interpreter.rs"]
mod interpreter;
#[path = "../../tests/properties/optimizer.rs"]
mod optimizer;
#[path = "../../tests/common/promises.rs"]
mod promises;
#[path = "../../tests/common/random.rs"]
mod random;
#[path = "../../tests/properties/soundness.rs"]
mod soundness;

use essl::{Options, Stage};
use libfuzzer_sys::arbitrary::{self, Arbitrary, Unstructured};
use std::fmt;

libfuzzer_sys::fuzz_target!(|shader: Shader| {
    let Shader { seed, source } = shader;
    let checked = promises::check(&source, &Options::new(Stage::Fragment), seed.into());
    let tree = checked.into_tree().expect("the generator makes valid shaders");
    soundness::check(seed.into(), &source, &tree).unwrap();
    optimizer::check(seed.into(), &source, &tree).unwrap();
});

struct Shader {
    seed: u8,
    source: String,
}

impl Arbitrary<'_> for Shader {
    fn arbitrary(input: &mut Unstructured) -> arbitrary::Result<Self> {
        let seed: u8 = input.arbitrary()?;
        let random = random::Random::new(seed.into()).after(input.bytes(input.len())?);
        Ok(Self { seed, source: generator::shader(random) })
    }
}

/// What `cargo fuzz` prints of an input that fails.
impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "// seed {}\n{}", self.seed, self.source)
    }
}
