//! The two WebAssembly modules of the npm package. `lib/` has the JavaScript around them.
//!
//! Options come in and results go out as JSON, which is quicker than building objects across the boundary.

#[cfg(feature = "node")]
pub mod node;
#[cfg(not(feature = "node"))]
pub mod portable;

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}
