//! Text in, tokens out: directives are obeyed, macros expanded and keywords told from names.
//!
//! Nothing here recurses on the input, and macro expansion draws on a budget.

mod conditional;
mod directive;
mod expand;
mod expression;
mod glslify;
mod include;
mod input;
mod macros;
mod number;
mod scan;
mod splice;
mod token;
mod trace;
mod version;

pub use include::{Assembly, Include, IncludeStyle, Includes};
pub use macros::MacroUse;
#[cfg(all(feature = "lsp", not(target_family = "wasm")))]
pub use scan::lex;
pub use token::{Kind, Literal, Token};
pub use trace::{Definition, Trace};
pub use version::Dialect;

use crate::arena::room_for;
use crate::diagnostic::{Report, Rule};
use crate::language::Names;
use crate::language::keyword::Meaning;
use crate::options::{Options, Spec, Version};
use crate::source::{SourceMap, Span};
use include::Includer;
use input::{Input, Prepared, Written};
use logos::{Lexer, Logos};
use scan::Until;

pub struct Preprocessed {
    /// `None` if an error left nothing that is worth parsing.
    pub tokens: Option<Vec<Token>>,
    pub names: Names,
    pub dialect: Dialect,
    pub macro_uses: Vec<MacroUse>,
    pub trace: Option<Box<Trace>>,
}

pub fn preprocess(source: &str, options: &Options, report: &mut Report) -> Preprocessed {
    let (source, prepared) = prepare(source, options, report);
    let mut preprocessor = Preprocessor::new(source, &prepared, options, report);
    preprocessor.run();
    preprocessor.finish()
}

/// Also gives the map of the spans, and whether any token is from the shader or its includes.
pub fn preprocess_assembly(
    assembly: &Assembly,
    includes: &mut dyn Includes,
    options: &Options,
    report: &mut Report,
) -> (Preprocessed, SourceMap, bool) {
    let (texts, (source, prepared)) = (typed_arena::Arena::new(), prepare(assembly.shader.text(), options, report));
    let mut preprocessor = Preprocessor::new(source, &prepared, options, report);
    preprocessor.source.map = assembly.shader.clone().into();
    preprocessor.includer = Some(Box::new(Includer::new(assembly, includes, &texts)));
    preprocessor.trace = assembly.wants_index.then(Box::default);
    preprocessor.dialect = Dialect::new(options, assembly.version);
    preprocessor.run();
    preprocessor.link_modules();
    // WebGL 2 would refuse the line after the prelude's code.
    preprocessor.dialect.can_add_extension &= assembly.prelude.is_empty() || preprocessor.dialect.spec == Spec::WebGl1;
    let has_code = preprocessor.includer.as_ref().is_some_and(|includer| includer.has_code);
    let map = std::mem::replace(&mut preprocessor.source.map, SourceMap::EMPTY);
    (preprocessor.finish(), map, has_code)
}

fn prepare<'a>(mut source: &'a str, options: &Options, report: &mut Report) -> (&'a str, Prepared) {
    if source.len() > options.limits.source_bytes as usize {
        report.limit(Span::default(), "the shader is too long", "source_bytes", options.limits.source_bytes);
        source = "";
    }
    (source, Prepared::new(source))
}

struct Preprocessor<'a> {
    source: Written<'a>,
    input: Input<'a>,
    /// `None` for a browser's verdict.
    includer: Option<Box<Includer<'a>>>,
    lexer: Lexer<'a, Kind>,
    at_line_start: bool,
    /// A token of the text that was read in vain while looking for a macro's arguments.
    lookahead: Option<Token>,
    halted: bool,
    options: &'a Options,
    report: &'a mut Report,
    names: Names,
    dialect: Dialect,
    macros: macros::Macros,
    trace: Option<Box<Trace>>,
    expander: expand::Expander,
    conditionals: Vec<conditional::Conditional>,
    /// Buffers that are kept for their capacity.
    line: Vec<Token>,
    expanded: Vec<Token>,
    tokens: Vec<Token>,
}

impl<'a> Preprocessor<'a> {
    fn new(source: &'a str, prepared: &'a Prepared, options: &'a Options, report: &'a mut Report) -> Self {
        let input = Input::new(source, prepared, 0);
        Self {
            source: Written { shader: source, map: SourceMap::EMPTY },
            lexer: Kind::lexer(input.text.as_bytes()),
            tokens: Vec::with_capacity(room_for(input.text.len() / 4)),
            input,
            includer: None,
            at_line_start: true,
            lookahead: None,
            halted: false,
            options,
            report,
            names: Names::new(),
            dialect: Dialect::new(options, Version::Es100),
            macros: macros::Macros::new(),
            trace: None,
            expander: expand::Expander::default(),
            conditionals: Vec::new(),
            line: Vec::with_capacity(32),
            expanded: Vec::new(),
        }
    }

    fn finish(mut self) -> Preprocessed {
        self.finish_trace();
        let Self { tokens, halted, names, dialect, macros, trace, .. } = self;
        Preprocessed { tokens: (!halted).then_some(tokens), names, dialect, macro_uses: macros.uses, trace }
    }

    fn run(&mut self) {
        // The only earlier error is that the text is too long.
        if self.report.has_errors() || !self.input.check_readable(self.report) {
            self.halt();
        }
        self.read_version();
        self.predefine_macros();
        self.enter_prelude();
        loop {
            let token = self.scan(Until::Special);
            match token.kind {
                _ if !self.is_text(token) => {}
                Kind::End => break,
                Kind::Name if self.macros.find(token.name()).is_some() => self.emit_expansion(token),
                _ => self.emit(token),
            }
        }
        self.close_conditionals(0);
        self.input.warn_of_comments(usize::MAX, self.report);
        self.check_line_overflow(self.input.shift + self.input.written.len() as u32);
    }

    /// The next token that is no part of a directive, before macro expansion.
    fn next_in_text(&mut self) -> Token {
        loop {
            let token = self.scan(Until::NextToken);
            if self.is_text(token) {
                return token;
            }
        }
    }

    /// Deals with a token that is not: a line break, the start of a directive or the end of an included file.
    #[inline(always)]
    fn is_text(&mut self, token: Token) -> bool {
        let at_line_start = std::mem::replace(&mut self.at_line_start, token.kind == Kind::Newline);
        match token.kind {
            Kind::Newline => {}
            Kind::Hash if at_line_start => self.directive(token),
            Kind::End if self.next_text() => {}
            _ => return true,
        }
        false
    }

    fn emit_expansion(&mut self, name: Token) {
        let mut expanded = std::mem::take(&mut self.expanded);
        self.lookahead = Some(name);
        while let Some(first) = self.lookahead.take() {
            self.expand_text(first, &mut expanded);
        }
        for token in expanded.drain(..) {
            self.emit(token);
        }
        self.expanded = expanded;
    }

    /// Hands a token to the parser, in the parser's terms.
    #[inline(always)]
    fn emit(&mut self, mut token: Token) {
        match token.kind {
            Kind::Name | Kind::Painted => match scan::kind_of(token.name(), self.dialect.version) {
                Some(kind) => token.kind = kind,
                None => token = self.special_word(token),
            },
            Kind::Hash | Kind::Stray => return self.stray_character(token.span),
            _ => {}
        }
        self.tokens.push(token);
    }

    fn special_word(&mut self, token: Token) -> Token {
        match token.name().meaning(self.dialect.version) {
            Meaning::Bool(value) => Token { kind: Kind::Literal(Literal::Bool), value: value.into(), ..token },
            Meaning::ExtensionQualifier(qualifier, extension) if self.dialect.enabled().contains(extension) => {
                Token { kind: Kind::Qualifier(qualifier), ..token }
            }
            _ => Token { kind: self.reserved_word(token), ..token },
        }
    }

    /// Reports a reserved word, and gives the kind that lets parsing go on best.
    #[cold]
    fn reserved_word(&mut self, token: Token) -> Kind {
        let word = self.names.text(token.name());
        let (rule, message) = match (self.dialect.version, token.name().meaning(Version::Es300), word) {
            (Version::Es300, Meaning::ExtensionQualifier(_, extension), _) => {
                self.dialect
                    .missing_extension(extension, word, token.span, self.report)
                    .help("without that extension the word is reserved: if it is meant as a name, choose another")
                    .fix = None;
                return Kind::Name;
            }
            (Version::Es300, _, "attribute") => {
                (Rule::WrongVersion, "GLSL ES 3.00 has `in` in place of `attribute`".into())
            }
            (Version::Es300, _, "varying") => {
                (Rule::WrongVersion, "GLSL ES 3.00 has `out` and `in` in place of `varying`".into())
            }
            (Version::Es100, Meaning::Keyword(_) | Meaning::Qualifier(_) | Meaning::Type(_), _) => {
                (Rule::WrongVersion, format!("`{word}` needs `#version 300 es`"))
            }
            (.., "double" | "dvec2" | "dvec3" | "dvec4" | "sampler1D" | "sampler2DRect" | "samplerBuffer") => {
                (Rule::ReservedName, format!("`{word}` is desktop GLSL: WebGL does not have it"))
            }
            _ => (Rule::ReservedName, format!("`{word}` is a reserved word")),
        };
        self.report.error(rule, token.span, message);
        match Version::ALL.map(|version| token.name().meaning(version)) {
            [Meaning::Qualifier(qualifier), _] | [_, Meaning::Qualifier(qualifier)] => Kind::Qualifier(qualifier),
            [_, Meaning::Keyword(keyword)] => Kind::Keyword(keyword),
            _ => Kind::Name,
        }
    }

    #[cold]
    fn stray_character(&mut self, span: Span) {
        let character = self.source[span.range()].chars().next().unwrap_or_default();
        // A token from a macro has the span of the macro's name, which is no stray character.
        let message = match character {
            '#' => "`#` starts a directive, and must come first on its line".into(),
            '\u{feff}' => "the shader contains a byte order mark".into(),
            '\u{fffd}' => "the shader contains bytes that are not UTF-8, outside a comment".into(),
            '_' | 'a'..='z' | 'A'..='Z' => "this macro holds a character that GLSL ES does not allow".into(),
            '!'..='~' => format!("GLSL ES does not allow the character `{character}`"),
            _ => format!("GLSL ES does not allow the character U+{:04X}", u32::from(character)),
        };
        self.report.error(Rule::InvalidCharacter, span, message);
        if self.report.is_full() {
            self.halt();
        }
    }

    #[inline]
    fn check_length(&mut self, length: usize, span: Span) {
        let limit = self.dialect.spec.max_token_length();
        if length > limit {
            let message = format!("this token is longer than WebGL's limit of {limit} characters");
            self.report.error(Rule::LimitExceeded, span, message);
            self.halt();
        }
    }

    #[cold]
    fn unterminated_comment(&mut self, start: u32) {
        self.report.error(
            Rule::UnterminatedComment,
            Span { start, end: start + 2 },
            "this comment has no closing `*/`",
        );
        self.halt();
    }

    /// Gives up after an error that would make all later ones noise.
    fn halt(&mut self) {
        self.halted = true;
        self.lexer.bump(self.lexer.remainder().len());
    }
}
