//! The two parsers that lalrpop makes of the grammar.
//!
//! The one that ascends through functions is the faster, but it uses the call stack. The one that reads tables takes
//! over where the other finds an error or runs short of stack.

use super::builder::Builder;
use super::{Syntax, TokenId};
use crate::preprocess::{Kind, Token};
use lalrpop_util::{ParseError, lalrpop_mod};

macro_rules! unlisted {
    ($($expected:tt)*) => {
        Vec::new()
    };
}

lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    ascent
);
lalrpop_mod!(
    #[allow(clippy::all, unused_imports)]
    tables
);

pub type Error = ParseError<(), (Kind, TokenId), &'static str>;

/// The bytes of stack that ascent may use: several dozen levels of nesting.
const STACK: usize = 64 << 10;

/// The result lacks its tokens.
pub fn parse(tokens: &[Token]) -> Result<Syntax, Error> {
    let terminal = move |index: usize| Some((tokens.get(index)?.kind, TokenId::new(index)));
    // A page has to download WebAssembly, and the second parser would add to it.
    if !cfg!(target_family = "wasm") {
        let (mut builder, lowest, mut next) = (Builder::new(tokens), stack_position().wrapping_sub(STACK), 0);
        let terminals = std::iter::from_fn(move || {
            let found = terminal(next)?;
            next += 1;
            Some(if stack_position().wrapping_sub(lowest) <= 2 * STACK { found } else { too_deep() })
        });
        if let Ok(top_level) = ascent::ShaderParser::new().parse(&mut builder, terminals) {
            return Ok(Syntax { top_level, ..builder.syntax });
        }
    }
    let mut builder = Builder::new(tokens);
    let top_level = tables::ShaderParser::new().parse(&mut builder, (0..).map_while(terminal))?;
    Ok(Syntax { top_level, ..builder.syntax })
}

/// A token that no rule has, so the parser stops at it. It is opaque, so that the test for it stays a branch.
#[cold]
fn too_deep() -> (Kind, TokenId) {
    std::hint::black_box((Kind::End, TokenId::new(0)))
}

#[inline(always)]
fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}
