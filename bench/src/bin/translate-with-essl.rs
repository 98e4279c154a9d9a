//! The least program that translates with essl. Its size is what is measured.

use essl_mozangle::shaders;

#[path = "../engine.rs"]
mod engine;

include!("../translate.rs");
