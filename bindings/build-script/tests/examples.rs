//! What the build script made, and that the manual shows the examples that are run.

use essl_build_script::{FRAGMENT, VERTEX};

#[test]
fn the_shaders_are_translated() {
    assert!(VERTEX.starts_with("#version 330") && VERTEX.contains("out vec2 _uuv;"), "{VERTEX}");
    assert!(FRAGMENT.contains("texture(_uimage, _uuv)"), "{FRAGMENT}");
}

#[test]
fn the_manual_quotes_whole_files() {
    let manual = include_str!("../../../docs/embedding.md");
    assert!(manual.contains(include_str!("../build.rs")));
    assert!(manual.contains(include_str!("../../c/example/translate.c")));
    // This crate has the same dependencies, from its own place in the repository.
    let manifest =
        include_str!("../Cargo.toml").replace("path = \"../..\"", "version = \"0.1\"").replace("../", "essl/bindings/");
    let blocks = manual.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next());
    assert_eq!(blocks.map(|block| manifest.contains(block)).collect::<Vec<_>>(), [true, true]);
}
