//! Tells from the place where the parser stopped what the author did wrong, which is often somewhere before it.

use super::outline::Outline;
use crate::diagnostic::suggest::did_you_mean;
use crate::diagnostic::{Diagnostic, Report, Rule};
use crate::language::keyword::{Keyword, Meaning};
use crate::language::{BinaryOp, Name, Names};
use crate::options::Version;
use crate::preprocess::{Kind, Literal};
use std::ops::Range;

/// The keywords that start a statement or a declaration.
const FIRST_WORDS: [&str; 12] = [
    "attribute",
    "const",
    "else",
    "for",
    "if",
    "layout",
    "precision",
    "return",
    "struct",
    "uniform",
    "varying",
    "while",
];

/// A change to the tokens that lets the parser get further.
pub enum Mend {
    Insert(usize, Kind),
    Remove(usize),
    Skip(Range<usize>),
}

/// Where the parser stopped.
pub struct Stop<'a> {
    pub outline: Outline<'a>,
    /// The token that it could not take, or the number of tokens at the end of the shader.
    pub at: usize,
    /// The terminals that it could have taken, as lalrpop quotes them.
    pub expected: &'a [String],
    pub names: &'a Names,
    pub version: Version,
}

impl Stop<'_> {
    /// Reports the likeliest mistake. The more particular explanations are tried first.
    pub fn report(&self, report: &mut Report) -> Mend {
        self.foreign_word(report)
            .or_else(|| self.misused_word(report))
            .or_else(|| self.stray_semicolon(report))
            .or_else(|| self.missing_brace(report))
            .or_else(|| self.extra_brace(report))
            .or_else(|| self.missing_token(report))
            .unwrap_or_else(|| self.unexpected_token(report))
    }

    pub fn expects(&self, terminal: &str) -> bool {
        self.expected.iter().any(|quoted| quoted.trim_matches('"') == terminal)
    }

    pub fn skip_statement(&self) -> Mend {
        Mend::Skip(self.outline.statement_around(self.at))
    }

    /// The word that the parser stopped at, if it is a keyword.
    pub fn keyword(&self) -> Option<Name> {
        let is_keyword = matches!(self.found(), Kind::Type | Kind::Keyword(_) | Kind::Qualifier(_));
        is_keyword.then(|| self.outline.0[self.at].name())
    }

    /// The `in` of `float in = 1.0`.
    pub fn keyword_as_name(&self) -> Option<Name> {
        let ends_declarator = matches!(self.next(), Kind::Assign | Kind::Semicolon | Kind::Comma | Kind::CloseParen);
        self.keyword().filter(|_| self.before(1) == Kind::Type && ends_declarator)
    }

    fn found(&self) -> Kind {
        self.outline.kind(self.at)
    }

    fn next(&self) -> Kind {
        self.outline.kind(self.at + 1)
    }

    fn before(&self, steps: usize) -> Kind {
        self.outline.before(self.at, steps)
    }

    /// The text of the token at `index`, if it is a name.
    fn name(&self, index: usize) -> &str {
        if self.outline.kind(index) == Kind::Name { self.names.text(self.outline.0[index].name()) } else { "" }
    }

    fn is_global(&self) -> bool {
        self.outline.enclosing(self.at).next().is_none()
    }

    fn error<'r>(&self, report: &'r mut Report, index: usize, message: impl Into<String>) -> &'r mut Diagnostic {
        report.error(Rule::Syntax, self.outline.span(index), message)
    }

    /// A word just before the error that is a keyword in another version of the language.
    fn foreign_word(&self, report: &mut Report) -> Option<Mend> {
        let outline = self.outline;
        let switch = outline.enclosing(self.at).next().filter(|&open| {
            self.version == Version::Es100
                && outline.kind(outline.statement_start(open)) == Kind::Keyword(Keyword::Switch)
        });
        // The preprocessor has already reported `switch`, and any other reserved word.
        if let Some(open) = switch {
            return Some(Mend::Skip(outline.statement_around(open)));
        }
        let mut words = (outline.statement_start(self.at)..=self.at).filter(|&index| outline.kind(index) == Kind::Name);
        words.find_map(|index| {
            let (name, word, next) = (outline.0[index].name(), self.name(index), outline.kind(index + 1));
            let qualifies = matches!(next, Kind::Name | Kind::Type | Kind::Qualifier(_)) || word == "layout";
            let message = match (name.meaning(self.version), name.meaning(Version::Es300), word) {
                (Meaning::Reserved | Meaning::ExtensionQualifier(..), ..) => return Some(self.skip_statement()),
                _ if !qualifies || outline.before(index, 1) == Kind::Type => return None,
                (_, Meaning::Keyword(_) | Meaning::Qualifier(_), _) => format!("`{word}` needs `#version 300 es`"),
                (.., "buffer" | "shared" | "precise") => {
                    format!("`{word}` belongs to GLSL ES 3.10 or later, which WebGL does not have")
                }
                _ => return None,
            };
            report.error(Rule::WrongVersion, outline.span(index), message);
            Some(self.skip_statement())
        })
    }

    /// A keyword in place of a name, or a misspelt keyword.
    fn misused_word(&self, report: &mut Report) -> Option<Mend> {
        if let Some(word) = self.keyword_as_name() {
            self.error(report, self.at, format!("`{}` is a keyword, and cannot be a name", self.names.text(word)));
            return Some(self.skip_statement());
        }
        let start = self.outline.statement_start(self.at);
        let word = self.name(start);
        let stands_as_keyword = match self.outline.kind(start + 1) {
            Kind::OpenParen => self.found() == Kind::OpenBrace || self.at <= start + 3,
            Kind::Name | Kind::Type | Kind::Qualifier(_) | Kind::Literal(_) | Kind::OpenBrace => self.at <= start + 2,
            _ => false,
        };
        // A word that came earlier is more probably a struct or a function.
        if !stands_as_keyword || (0..start).any(|index| self.name(index) == word) {
            return None;
        }
        let help = match word {
            "elif" | "elsif" | "elseif" => "write `else if`".into(),
            _ => did_you_mean(word, FIRST_WORDS)?,
        };
        self.error(report, start, format!("`{word}` is not a keyword")).help(help);
        Some(self.skip_statement())
    }

    /// A `;` at the end of a macro's body, or between a function's head and its body.
    fn stray_semicolon(&self, report: &mut Report) -> Option<Mend> {
        // The tokens of one macro share a span.
        let ends_macro = |index: usize| {
            let span = self.outline.span(index);
            self.outline.kind(index) == Kind::Semicolon
                && index > 0
                && self.outline.span(index - 1) == span
                && self.outline.span(index + 1) != span
        };
        let continues = matches!(self.found(), Kind::Binary(_) | Kind::Logical(_) | Kind::Dot | Kind::Comma);
        let last = if continues { self.at.checked_sub(1)? } else { self.at };
        if ends_macro(last) {
            self.error(report, last, "this macro ends in `;`, in the middle of a statement")
                .help("remove the `;` from the `#define`");
            return Some(Mend::Remove(last));
        }
        if (self.before(2), self.before(1), self.found()) == (Kind::CloseParen, Kind::Semicolon, Kind::OpenBrace) {
            self.error(report, self.at - 1, "this `;` separates the function from its body").help("remove it");
            return Some(Mend::Remove(self.at - 1));
        }
        None
    }

    /// A `{` or `}` that the count of braces shows to be missing, where the text shows its place.
    fn missing_brace(&self, report: &mut Report) -> Option<Mend> {
        let (outline, unclosed) = (self.outline, self.outline.unclosed_braces());
        if unclosed < 0 && self.expects("{") && !self.expects("return") && self.starts_statement() {
            self.error(report, self.at - 1, "expected `{` after this");
            return Some(Mend::Insert(self.at, Kind::OpenBrace));
        }
        let open = outline.enclosing(self.at).next()?;
        let start = outline.statement_start(self.at);
        let parameters = (start..self.at).find(|&index| outline.kind(index) == Kind::OpenParen);
        let is_function = (self.before(1), self.found()) == (Kind::CloseParen, Kind::OpenBrace)
            && outline.kind(open) == Kind::OpenBrace
            && parameters.is_some_and(|open| {
                matches!((outline.before(open, 2), outline.before(open, 1)), (Kind::Type | Kind::Name, Kind::Name))
            });
        let (place, message) = match self.found() {
            _ if is_function && unclosed > 0 => (start, "expected `}` before this function"),
            _ if is_function => {
                self.error(report, start, "a function cannot be defined inside another");
                return Some(self.skip_statement());
            }
            Kind::Keyword(Keyword::Else) if unclosed > 0 && self.expects("}") => {
                (self.at, "expected `}` before `else`")
            }
            _ => return None,
        };
        self.error(report, place, message).label(outline.span(open), "this is still open");
        Some(Mend::Insert(place, Kind::CloseBrace))
    }

    /// Statements outside any function, up to a `}` that closes nothing.
    fn extra_brace(&self, report: &mut Report) -> Option<Mend> {
        const HELP: &str = "there is a `}` too many before this, or a `{` is missing";
        let outline = self.outline;
        let extra = outline.closing_brace(self.at).filter(|_| self.is_global())?;
        if extra == self.at && self.expects("precision") {
            self.error(report, extra, "this `}` closes nothing");
            return Some(Mend::Skip(extra..extra + 1));
        }
        // Another function in between would mean that the `}` is a mistake of its own.
        let starts_function =
            |index| [0, 1, 2].map(|step| outline.kind(index + step)) == [Kind::Type, Kind::Name, Kind::OpenParen];
        let start = outline.statement_start(self.at);
        let end = (0..start).rfind(|&index| outline.kind(index) == Kind::CloseBrace)?;
        if (start..extra).any(starts_function) || outline.kind(end + 1) == Kind::Semicolon {
            return None;
        }
        self.error(report, start, "this statement is outside any function")
            .label(outline.span(end), "the function ends here")
            .help(HELP);
        Some(Mend::Skip(outline.declaration_around(end).start..extra + 1))
    }

    fn starts_statement(&self) -> bool {
        match self.found() {
            Kind::Name => matches!(
                self.next(),
                Kind::Name
                    | Kind::Assign
                    | Kind::Compound(_)
                    | Kind::Step(_)
                    | Kind::Dot
                    | Kind::OpenParen
                    | Kind::OpenBracket
            ),
            kind => matches!(kind, Kind::Type | Kind::Keyword(_) | Kind::Qualifier(_) | Kind::CloseBrace | Kind::End),
        }
    }

    /// A `;` or closing bracket whose absence explains the error.
    fn missing_token(&self, report: &mut Report) -> Option<Mend> {
        let (outline, found) = (self.outline, self.found());
        let ends_operand = matches!(found, Kind::Semicolon | Kind::OpenBrace | Kind::CloseParen | Kind::CloseBracket);
        let is_unclosed = (ends_operand || self.starts_statement()) && outline.all_closed(self.at).is_none();
        let ends_statement = match outline.in_for_head(self.at) {
            true => self.starts_statement() || found == Kind::Name,
            false => self.starts_statement() && outline.stands_alone(self.at),
        };
        let candidates = [
            (Kind::Semicolon, ";", ends_statement && !self.expects("return")),
            (Kind::CloseParen, ")", is_unclosed),
            (Kind::CloseBracket, "]", is_unclosed),
            (Kind::CloseBrace, "}", found == Kind::End),
        ];
        let (kind, text, _) = candidates.into_iter().find(|&(_, text, plausible)| plausible && self.expects(text))?;
        let diagnostic = self.error(report, self.at - 1, format!("expected `{text}` after this"));
        if let Some(open) = outline.enclosing(self.at).next().filter(|_| kind != Kind::Semicolon) {
            diagnostic.label(outline.span(open), "to close this");
        }
        // A bracket in an expression may belong anywhere since the one that it closes.
        let is_guess = matches!(kind, Kind::CloseParen | Kind::CloseBracket);
        Some(if is_guess { self.skip_statement() } else { Mend::Insert(self.at, kind) })
    }

    fn unexpected_token(&self, report: &mut Report) -> Mend {
        if (self.before(2), self.before(1), self.found()) == (Kind::OpenParen, Kind::Type, Kind::CloseParen) {
            let ty = self.outline.0[self.at - 1].text(self.names);
            let span = self.outline.span(self.at - 2).to(self.outline.span(self.at));
            report.error(Rule::Syntax, span, format!("GLSL ES has no casts: write `{ty}(…)`"));
            return self.skip_statement();
        }
        let found = match self.outline.0.get(self.at) {
            None => "the end of the shader".into(),
            Some(token) if token.kind == Kind::Literal(Literal::Malformed) => "a word that starts with a digit".into(),
            Some(token) => format!("`{}`", token.text(self.names)),
        };
        self.error(report, self.at, format!("expected {}, found {found}", self.wanted())).help_if(self.advice());
        self.skip_statement()
    }

    /// What the parser expected, as a person would put it.
    fn wanted(&self) -> &'static str {
        let expects = |terminal| self.expects(terminal);
        let wanted = [
            (expects("return"), "a statement"),
            (expects("precision") && !expects("literal"), "a declaration"),
            (expects("literal"), "an expression"),
            (expects("type"), "a type"),
            (expects("name") && !expects("step"), "a name"),
            (expects("while"), "`while`"),
            (expects(":"), "`:`"),
            (expects("]"), "`]`"),
            (expects(")") && expects(",") && self.in_list(), "`,` or `)`"),
            (expects(")"), "`)`"),
            (expects(";") && expects("{"), "`{` or `;`"),
            (expects("(") && self.found() == Kind::OpenBrace && self.is_global(), "`(`"),
            (expects(";") && expects("step"), "an operator or `;`"),
            (expects(";"), "`;`"),
            (expects("("), "`(`"),
            (expects("{"), "`{`"),
            (expects("qualifier"), "`lowp`, `mediump` or `highp`"),
        ];
        wanted.iter().find(|(applies, _)| *applies).map_or("`=`", |(_, text)| text)
    }

    /// Whether the nearest parentheses hold arguments or parameters.
    fn in_list(&self) -> bool {
        self.outline.enclosing(self.at).next().is_some_and(|open| {
            matches!(
                self.outline.before(open, 1),
                Kind::Name | Kind::Type | Kind::CloseBracket | Kind::Keyword(Keyword::Layout)
            )
        })
    }

    /// Habits from other languages, and slips that the bare expectation would not make plain.
    fn advice(&self) -> Option<&'static str> {
        use BinaryOp::{BitAnd, Equal, Greater, Multiply, NotEqual, Subtract};
        let start = self.outline.statement_start(self.at);
        let is_second = self.at == start + 1 && self.before(1) == Kind::Name && self.is_global();
        let in_parameters = self.in_list() && !self.expects("step") && !self.expects("literal");
        Some(match (self.before(1), self.found()) {
            (Kind::CloseBracket, Kind::OpenBracket) => {
                "arrays of arrays belong to GLSL ES 3.10, which WebGL does not have"
            }
            (Kind::Assign, Kind::OpenBrace | Kind::OpenBracket) => {
                "GLSL ES has no initialiser lists: use a constructor, such as `float[2](1.0, 2.0)`"
            }
            (Kind::CloseBrace | Kind::Semicolon, Kind::Semicolon) if self.is_global() => {
                "remove this `;`: browsers reject it outside a function"
            }
            (_, Kind::Keyword(Keyword::Else)) => {
                "this `else` follows no `if`: check the braces and semicolons before it"
            }
            (Kind::Binary(Multiply), Kind::Binary(Multiply)) => "for a power, write `pow(x, y)`",
            (Kind::Binary(Equal | NotEqual), Kind::Assign) => "GLSL ES compares with `==` and `!=`",
            (Kind::Sign(Subtract), Kind::Binary(Greater)) => "GLSL ES has no pointers: select a field with `.`",
            (Kind::Comma, Kind::CloseParen) => "remove the last `,`",
            (Kind::Comma, Kind::Type) if self.expects("name") => "end a declaration with `;` before another type",
            (Kind::Literal(_), Kind::Name | Kind::OpenParen) if self.expects(";") => "to multiply, write `*`",
            (_, Kind::Binary(BitAnd | Multiply)) if in_parameters => "to pass a variable back, declare it `inout`",
            (_, Kind::Assign) if in_parameters => "a parameter cannot have a default value: write an overload",
            (_, Kind::OpenParen) if is_second => {
                "a function starts with its result's type, and a call belongs inside one"
            }
            (_, Kind::Assign | Kind::Compound(_) | Kind::Dot) if is_second => "a statement belongs inside a function",
            (Kind::Name, Kind::Assign) if matches!(self.before(2), Kind::Qualifier(_)) => {
                "a declaration needs both a type and a name"
            }
            (Kind::CloseParen, Kind::OpenBrace) if self.outline.kind(start) == Kind::Keyword(Keyword::Else) => {
                "`else` takes no condition: write `else if`"
            }
            _ if matches!(self.name(self.at), "and" | "or" | "xor") => "the logical operators are `&&`, `||` and `^^`",
            _ if self.expects(";") && self.outline.in_for_head(self.at) => {
                "the three parts of a `for` are separated by `;`"
            }
            _ => return None,
        })
    }
}
