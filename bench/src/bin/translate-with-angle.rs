//! The least program that translates with ANGLE. Its size is what is measured.

use mozangle::shaders;

#[path = "../engine.rs"]
mod engine;

include!("../translate.rs");
