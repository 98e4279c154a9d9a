//! The API of `mozangle::shaders` 0.7 on top of [`essl`]. An engine changes one line of its `Cargo.toml`:
//!
//! ```toml
//! mozangle = { package = "essl-mozangle", version = "0.1" }
//! ```
//!
//! ```
//! # use essl_mozangle as mozangle;
//! use mozangle::shaders::{BuiltInResources, Output, ShaderValidator};
//!
//! const VERTEX_SHADER: u32 = 0x8B31;
//! let validator = ShaderValidator::for_webgl(VERTEX_SHADER, Output::Essl, &BuiltInResources::default()).unwrap();
//! let code = validator.compile_and_translate(&["uniform vec4 at; void main() { gl_Position = at; }"]).unwrap();
//! assert!(code.contains("_uat"));
//! ```

pub mod shaders;
