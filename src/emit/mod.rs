//! A tree in, text out, in the dialect of a target.
//!
//! Any well-typed tree will do. Its globals and the functions of its `call_order` are written first. What they turn out
//! to need is then put before them: extensions, structs, constants and the built-ins that the target lacks. No name in
//! the output hides another, so none is captured, wherever a rewrite has moved a declaration.

mod builtin;
mod constant;
mod emulate;
mod expressible;
mod expression;
mod interface;
mod naming;
mod options;
mod statement;
mod symbols;
mod types;

pub use naming::{NameMap, Naming};
pub use options::{Hardening, Target, TranslateOptions, Workarounds};

use crate::diagnostic::Diagnostic;
use crate::tree::Tree;

pub fn emit(tree: &Tree, options: &TranslateOptions) -> Result<(String, NameMap), Diagnostic> {
    expressible::check(tree, options.target)?;
    let mut emitter = Emitter {
        tree,
        options,
        target: options.target,
        out: String::with_capacity(8 * tree.exprs.len() + 512),
        indent: 0,
        symbols: symbols::Symbols::new(tree, options.naming.for_target(options.target)),
        types: types::Types::new(tree, options.target),
        constants: constant::Pool::default(),
        emulated: emulate::Emulated::default(),
        extensions: Vec::new(),
        open_calls: Vec::new(),
    };
    let names = emitter.name_interface()?;
    emitter.globals();
    tree.call_order.iter().for_each(|&function| emitter.function(function));
    Ok((emitter.finish(), names))
}

struct Emitter<'a> {
    tree: &'a Tree,
    options: &'a TranslateOptions,
    target: Target,
    out: String,
    indent: usize,
    symbols: symbols::Symbols<'a>,
    types: types::Types,
    constants: constant::Pool,
    emulated: emulate::Emulated,
    /// The extensions of desktop GLSL that the text so far needs.
    extensions: Vec<&'static str>,
    open_calls: Vec<expression::OpenCall>,
}

impl Emitter<'_> {
    fn finish(mut self) -> String {
        let mut code = std::mem::take(&mut self.out);
        // Each part can add to the needs of those before it.
        for part in [Self::pooled_constants, Self::structs, Self::emulated_functions, Self::header] {
            part(&mut self);
            code.insert_str(0, &self.out);
            self.out.clear();
        }
        code
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn is_desktop(&self) -> bool {
        self.target.desktop_version().is_some()
    }

    /// Notes a feature that desktop GLSL has had since `version`, and before that in `extension`.
    fn require(&mut self, version: u32, extension: &'static str) {
        if self.target.is_before(version) && !self.extensions.contains(&extension) {
            self.extensions.push(extension);
        }
    }

    /// Writes each item, with commas between them.
    #[inline]
    fn separated<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.put(", ");
            }
            write(self, item);
        }
    }
}

fn push_number(out: &mut String, number: u32) {
    if number >= 10 {
        push_number(out, number / 10);
    }
    out.push(char::from(b'0' + (number % 10) as u8));
}
