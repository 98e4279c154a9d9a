//! The two parsers that lalrpop makes of the grammar.
//!
//! The one that ascends through functions is the faster, but it uses the call stack. The one that reads tables takes
//! over where the other finds an error or runs short of stack.

use super::Syntax;
use super::builder::Builder;
use crate::preprocess::{Kind, Token};
use crate::source::Span;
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

/// A syntax error.
pub struct Stuck {
    /// The position among the tokens.
    pub at: usize,
    pub expected: Vec<String>,
}

/// The bytes of stack that ascent may use: several dozen levels of nesting.
const STACK: usize = 64 << 10;

pub fn parse(tokens: &[Token]) -> Result<Syntax, Stuck> {
    // A page has to download WebAssembly, and the second parser would add to it.
    let ascended = if cfg!(target_family = "wasm") { None } else { by_ascent::<STACK>(tokens) };
    ascended.map_or_else(|| by_tables(tokens), Ok)
}

#[inline]
fn by_ascent<const STACK: usize>(tokens: &[Token]) -> Option<Syntax> {
    let (mut builder, lowest) = (Builder::new(tokens), stack_position().wrapping_sub(STACK));
    let guard = move |token| if stack_position().wrapping_sub(lowest) <= 2 * STACK { token } else { too_deep() };
    let top_level = ascent::ShaderParser::new().parse(&mut builder, tokens.iter().map(guard)).ok()?;
    Some(Syntax { top_level, ..builder.syntax })
}

fn by_tables(tokens: &[Token]) -> Result<Syntax, Stuck> {
    let mut builder = Builder::new(tokens);
    match tables::ShaderParser::new().parse(&mut builder, tokens) {
        Ok(top_level) => Ok(Syntax { top_level, ..builder.syntax }),
        Err(ParseError::UnrecognizedToken { token: (_, token, _), expected }) => {
            Err(Stuck { at: builder.position(token), expected })
        }
        Err(ParseError::UnrecognizedEof { expected, .. }) => Err(Stuck { at: tokens.len(), expected }),
        Err(_) => Err(Stuck { at: 0, expected: Vec::new() }),
    }
}

/// A token that no rule has, so the parser stops at it. It is opaque, so that the test for it stays a branch.
#[cold]
fn too_deep() -> &'static Token {
    std::hint::black_box(&Token { kind: Kind::End, value: 0, span: Span { start: 0, end: 0 } })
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
