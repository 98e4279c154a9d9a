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
    // A page has to download WebAssembly, and the second parser would add to it.
    let ascended = if cfg!(target_family = "wasm") { None } else { by_ascent::<STACK>(tokens) };
    ascended.map_or_else(|| by_tables(tokens), Ok)
}

#[inline]
fn by_ascent<const STACK: usize>(tokens: &[Token]) -> Option<Syntax> {
    let (mut builder, lowest, mut next) = (Builder::new(tokens), stack_position().wrapping_sub(STACK), 0);
    let terminals = std::iter::from_fn(move || {
        let found = terminal(tokens, next)?;
        next += 1;
        Some(if stack_position().wrapping_sub(lowest) <= 2 * STACK { found } else { too_deep() })
    });
    let top_level = ascent::ShaderParser::new().parse(&mut builder, terminals).ok()?;
    Some(Syntax { top_level, ..builder.syntax })
}

fn by_tables(tokens: &[Token]) -> Result<Syntax, Error> {
    let (mut builder, terminals) = (Builder::new(tokens), (0..).map_while(|index| terminal(tokens, index)));
    let top_level = tables::ShaderParser::new().parse(&mut builder, terminals)?;
    Ok(Syntax { top_level, ..builder.syntax })
}

#[inline(always)]
fn terminal(tokens: &[Token], index: usize) -> Option<(Kind, TokenId)> {
    Some((tokens.get(index)?.kind, TokenId::new(index)))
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

/// Without optimisation the frames are so large that other tests seldom get far by ascent.
#[test]
fn both_parsers_build_the_same_syntax() {
    use crate::diagnostic::Report;
    use crate::options::{Options, Stage};
    let mut accepted = 0;
    for folder in ["valid", "errors", "chromium"] {
        for entry in std::fs::read_dir(format!("{}/shaders/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap() {
            let source = std::fs::read_to_string(entry.unwrap().path()).unwrap();
            let preprocessed =
                crate::preprocess::preprocess(&source, &Options::new(Stage::Vertex), &mut Report::new(1));
            let tokens = preprocessed.tokens.unwrap_or_default();
            let ascend = std::thread::Builder::new().stack_size(256 << 20);
            let ascended = std::thread::scope(|scope| {
                ascend.spawn_scoped(scope, || by_ascent::<{ 128 << 20 }>(&tokens)).unwrap().join()
            });
            let ascended = ascended.unwrap();
            assert_eq!(format!("{ascended:?}"), format!("{:?}", by_tables(&tokens).ok()), "{source}");
            accepted += usize::from(ascended.is_some());
        }
    }
    assert!(accepted > 40);
}
