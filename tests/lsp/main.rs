//! The language server, driven through the real protocol.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/folder.rs"]
mod folder;

mod editor;

mod diagnostics;
mod half_typed;
mod names;
mod protocol;
mod rename;
