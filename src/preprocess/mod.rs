//! Text in, tokens out: directives are obeyed, macros expanded and keywords told from names.
//!
//! Nothing here recurses on the input, and macro expansion draws on a budget.

mod conditional;
mod directive;
mod expand;
mod expression;
mod macros;
mod splice;
mod token;
mod version;

pub use macros::MacroUse;
pub use token::{Kind, Literal, Token};
pub use version::Dialect;

use crate::diagnostic::{Report, Rule};
use crate::language::Names;
use crate::language::keyword::Meaning;
use crate::options::{Options, Version};
use crate::source::Span;
use logos::{Lexer, Logos};

pub struct Preprocessed {
    /// `None` if an error left nothing that is worth parsing.
    pub tokens: Option<Vec<Token>>,
    pub names: Names,
    pub dialect: Dialect,
    pub macro_uses: Vec<MacroUse>,
}

pub fn preprocess(source: &str, options: &Options, report: &mut Report) -> Preprocessed {
    let too_long = source.len() > options.limits.source_bytes as usize;
    if too_long {
        report.limit(Span::default(), "the shader is too long", "source_bytes", options.limits.source_bytes);
    }
    let (readable, cut_short) = up_to_nul(if too_long { "" } else { source }, report);
    let (text, splices) = splice::join_lines(readable);
    for span in splices.in_comments(&text) {
        report
            .warning(Rule::ContinuedComment, span, "this backslash makes the next line part of the comment")
            .help("if you see no backslash, the file is probably in Shift JIS: save it as UTF-8");
    }
    // As at a NUL, the text that Chromium leaves unread would run unchecked elsewhere.
    if let Some(span) = splices.backslash_after_continuation(readable) {
        report
            .error(Rule::InvalidCharacter, span, "Chromium stops reading at a backslash that starts a continued line")
            .help("put a space before it");
    }
    let mut preprocessor = Preprocessor {
        source,
        text: &text,
        splices: &splices,
        lexer: Kind::lexer(text.as_bytes()),
        at_line_start: true,
        lookahead: None,
        halted: false,
        options,
        report,
        names: Names::new(),
        dialect: Dialect::new(options, Version::Es100),
        macros: macros::Macros::default(),
        expander: expand::Expander::default(),
        conditionals: Vec::new(),
        numbering: directive::Numbering::default(),
        line: Vec::new(),
        expanded: Vec::new(),
        tokens: Vec::with_capacity(text.len() / 4),
    };
    if too_long || cut_short {
        preprocessor.halt();
    }
    preprocessor.run();
    let Preprocessor { tokens, halted, names, dialect, macros, .. } = preprocessor;
    Preprocessed { tokens: (!halted).then_some(tokens), names, dialect, macro_uses: macros.uses }
}

/// Chromium stops reading at a NUL. Other browsers go on, so text after one would run without having been checked.
fn up_to_nul<'a>(source: &'a str, report: &mut Report) -> (&'a str, bool) {
    let (text, rest) = source.split_at(memchr::memchr(0, source.as_bytes()).unwrap_or(source.len()));
    let cut_short = rest.bytes().any(|byte| byte != 0 && !byte.is_ascii_whitespace());
    if cut_short {
        report
            .error(Rule::InvalidCharacter, Span::new(text.len()..text.len() + 1), "the shader contains a NUL character")
            .help("if the file is in UTF-16, save it as UTF-8");
    }
    (text, cut_short)
}

struct Preprocessor<'a> {
    /// The text as written, which spans point into.
    source: &'a str,
    /// The text with its lines joined, which the lexer reads.
    text: &'a str,
    splices: &'a splice::Splices,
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
    expander: expand::Expander,
    conditionals: Vec<conditional::Conditional>,
    numbering: directive::Numbering,
    /// Buffers that are kept for their capacity.
    line: Vec<Token>,
    expanded: Vec<Token>,
    tokens: Vec<Token>,
}

impl Preprocessor<'_> {
    fn run(&mut self) {
        self.read_version();
        self.predefine_macros();
        loop {
            let token = self.next_in_text();
            match token.kind {
                Kind::End => break,
                Kind::Name if self.macros.find(token.name()).is_some() => self.emit_expansion(token),
                _ => self.emit(token),
            }
        }
        self.close_conditionals();
        self.check_line_overflow(self.source.len() as u32);
    }

    /// The next token that is no part of a directive, before macro expansion.
    #[inline(always)]
    fn next_in_text(&mut self) -> Token {
        loop {
            let token = self.lex();
            let at_line_start = std::mem::replace(&mut self.at_line_start, token.kind == Kind::Newline);
            match token.kind {
                Kind::Newline => {}
                Kind::Hash if at_line_start => self.directive(token),
                _ => return token,
            }
        }
    }

    #[inline(always)]
    fn lex(&mut self) -> Token {
        let mut kind = self.lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Stray));
        let range = self.lexer.span();
        let span = self.splices.original(Span::new(range.clone()));
        let mut value = 0;
        if range.len() > self.dialect.spec.max_token_length() && matches!(kind, Kind::Name | Kind::Literal(_)) {
            self.token_too_long(span);
        }
        match &mut kind {
            Kind::Name => value = self.names.intern_prefix(&self.text[range.start..], range.len()).0,
            Kind::Literal(literal) => (*literal, value) = token::read_number(*literal, &self.text[range]),
            Kind::OpenComment => {
                self.unterminated_comment(span.start);
                kind = Kind::End;
            }
            _ => {}
        }
        Token { kind, value, span }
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
            Kind::Name | Kind::Painted => match token.name().meaning(self.dialect.version) {
                Meaning::Name => token.kind = Kind::Name,
                Meaning::Type(_) => token.kind = Kind::Type,
                Meaning::Keyword(keyword) => token.kind = Kind::Keyword(keyword),
                Meaning::Qualifier(qualifier) => token.kind = Kind::Qualifier(qualifier),
                Meaning::Bool(value) => (token.kind, token.value) = (Kind::Literal(Literal::Bool), value.into()),
                Meaning::ExtensionQualifier(qualifier, extension) if self.dialect.enabled().contains(extension) => {
                    token.kind = Kind::Qualifier(qualifier);
                }
                Meaning::ExtensionQualifier(..) | Meaning::Reserved => token.kind = self.reserved_word(token),
            },
            Kind::Hash | Kind::Stray => return self.stray_character(token.span),
            _ => {}
        }
        self.tokens.push(token);
    }

    /// Reports a reserved word, and gives the kind that lets parsing go on best.
    #[cold]
    fn reserved_word(&mut self, token: Token) -> Kind {
        let word = self.names.text(token.name());
        let (rule, message) = match (self.dialect.version, token.name().meaning(Version::Es300), word) {
            (Version::Es300, Meaning::ExtensionQualifier(_, extension), _) => {
                self.dialect
                    .missing_extension(extension, word, token.span, self.report)
                    .help("without that extension the word is reserved: if it is meant as a name, choose another");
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

    #[cold]
    fn token_too_long(&mut self, span: Span) {
        let limit = self.dialect.spec.max_token_length();
        let message = format!("this token is longer than WebGL's limit of {limit} characters");
        self.report.error(Rule::LimitExceeded, span, message);
        self.halt();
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
