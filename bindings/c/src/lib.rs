//! The C interface of [`essl`]. `include/essl.h` is made from this crate, and opens with the rules of every call.
//!
//! Handles cross the boundary as references and boxes, which have the ABI of pointers. So only strings need `unsafe`.

mod boundary;
mod items;
mod options;
mod program;
mod shader;

pub use boundary::essl_last_error;
pub use items::*;
pub use options::*;
pub use program::*;
pub use shader::*;
