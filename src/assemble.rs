//! The front end for a shader that is not finished yet: it has includes, lacks its prelude, or is a library.

use crate::diagnostic::{Diagnostic, Report};
use crate::language::Name;
use crate::language::keyword::{Keyword, Qualifier};
use crate::options::{Options, Stage};
use crate::preprocess::{Assembly, Includes, Kind, Token, preprocess_assembly};
use crate::source::{Origin, SourceMap, Span};
use crate::validate::{Checked, check_tokens, spell_tokens};

/// The outcome of [`assemble`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Assembled {
    /// The verdict, the tree and the diagnostics.
    pub checked: Checked,
    /// Where their spans are.
    pub map: SourceMap,
    /// Whether it was checked as a library.
    pub is_library: bool,
    /// Whether preprocessing left no code but the prelude's and the epilogue's.
    pub is_empty: bool,
    /// Whether a `#version` line settled the version.
    pub has_version_line: bool,
    /// The stage whose built-ins or keywords the code uses, whichever it was checked as.
    pub evident_stage: Option<Stage>,
}

/// Puts a shader together from its parts, and validates the result as [`validate`](crate::validate) would.
///
/// ```
/// use essl::{Assembly, File, Include, Options, Source, Stage};
///
/// let shader = File::new("a.vert", None, "#include <size>\nvoid main() { gl_PointSize = SIZE; }");
/// let mut find = |include: Include| Ok(Source::from(File::new(include.path, None, "const float SIZE = 1;")));
/// let assembled = essl::assemble(&Assembly::new(shader.into()), &mut find, &Options::new(Stage::Vertex));
/// let place = assembled.map.locate(assembled.checked.diagnostics()[0].span);
/// assert_eq!((&*place.file.name, place.start().column), ("size", 20));
/// ```
pub fn assemble(assembly: &Assembly, includes: &mut dyn Includes, options: &Options) -> Assembled {
    let mut report = Report::new(options.limits.diagnostics as usize);
    let (mut preprocessed, map, has_code) = preprocess_assembly(assembly, includes, options, &mut report);
    let tokens = preprocessed.tokens.as_deref();
    let is_empty = !has_code && !report.has_errors();
    let evident_stage = evident_stage(tokens.unwrap_or_default(), &map);
    let lacks_main = || tokens.map_or_else(|| !assembly.shader.text().contains("main"), |tokens| !has_main(tokens));
    let is_library = assembly.is_library.unwrap_or_else(lacks_main);
    if is_library {
        preprocessed.dialect.relax_for_library();
    }
    let has_version_line = preprocessed.dialect.version_line.is_some();
    let checked = check_tokens(preprocessed, || map.joined().into(), options, report, || {});
    Assembled { checked, map, is_library, is_empty, has_version_line, evident_stage }
}

/// [`tokens`](crate::tokens) for a shader in parts. The map from [`assemble`] fits their spans.
pub fn assemble_tokens(
    assembly: &Assembly,
    includes: &mut dyn Includes,
    options: &Options,
) -> Result<Vec<(Span, String)>, Vec<Diagnostic>> {
    let mut report = Report::new(options.limits.diagnostics as usize);
    spell_tokens(preprocess_assembly(assembly, includes, options, &mut report).0, report)
}

fn has_main(tokens: &[Token]) -> bool {
    tokens
        .windows(2)
        .any(|pair| pair[0].kind == Kind::Name && pair[0].name() == Name::MAIN && pair[1].kind == Kind::OpenParen)
}

fn evident_stage(tokens: &[Token], map: &SourceMap) -> Option<Stage> {
    let evidence = tokens.iter().filter_map(|token| {
        let stage = match token.kind {
            Kind::Qualifier(Qualifier::Attribute) => Stage::Vertex,
            Kind::Keyword(Keyword::Discard) => Stage::Fragment,
            Kind::Name => match token.name().builtin_variable()?.name() {
                "gl_Position" | "gl_PointSize" | "gl_VertexID" | "gl_InstanceID" => Stage::Vertex,
                name => name.starts_with("gl_Frag").then_some(Stage::Fragment)?,
            },
            _ => return None,
        };
        (map.piece(token.span).origin != Origin::Preset).then_some(stage)
    });
    // A shared file may have a function for fragments that a vertex shader does not call, but seldom the reverse.
    evidence.min_by_key(|&stage| stage != Stage::Vertex)
}
