//! `#define` and `#undef`, and the macros that every shader has.

use super::{Kind, Literal, Preprocessor, Token};
use crate::arena::{Arena, Id, List};
use crate::diagnostic::Rule;
use crate::language::Name;
use crate::options::Extension;
use crate::source::Span;
use foldhash::HashMap;

pub const DEFINED: Name = Name::fixed("defined");
pub const LINE: Name = Name::fixed("__LINE__");
pub const FILE: Name = Name::fixed("__FILE__");
const VERSION: Name = Name::fixed("__VERSION__");
const GL_ES: Name = Name::fixed("GL_ES");
const PRECISION_HIGH: Name = Name::fixed("GL_FRAGMENT_PRECISION_HIGH");

#[derive(Clone, Copy)]
pub struct Macro {
    pub name: Name,
    /// `None` for a macro without parentheses.
    pub parameters: Option<List<Token>>,
    pub body: List<Token>,
    /// `None` for a predefined macro.
    pub definition: Option<Span>,
    /// Set while its expansion is read, so that it does not expand again.
    pub disabled: bool,
    /// Its expansions that have begun and not ended.
    pub open: u32,
}

/// One expansion of a macro, kept so that a diagnostic can show where a token came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MacroUse {
    pub name: Name,
    pub site: Span,
    pub definition: Span,
}

pub struct Macros {
    pub table: Arena<Macro>,
    pub tokens: Arena<Token>,
    pub uses: Vec<MacroUse>,
    by_name: Vec<Option<Id<Macro>>>,
}

impl Macros {
    pub fn new() -> Self {
        let (table, tokens) = (Arena::with_capacity(22), Arena::with_capacity(64));
        Self { table, tokens, uses: Vec::new(), by_name: vec![None; 512] }
    }

    #[inline]
    pub fn find(&self, name: Name) -> Option<Id<Macro>> {
        *self.by_name.get(name.index())?
    }

    #[inline(always)]
    fn insert(&mut self, name: Name, parameters: Option<List<Token>>, body: List<Token>, definition: Option<Span>) {
        if self.by_name.len() <= name.index() {
            self.by_name.resize(name.index() + 256, None);
        }
        let id = self.table.push(Macro { name, parameters, body, definition, disabled: false, open: 0 });
        self.by_name[name.index()] = Some(id);
    }
}

impl Preprocessor<'_> {
    pub(super) fn predefine_macros(&mut self) {
        // A prelude can change the version, and with it the extensions.
        for &extension in Extension::ALL {
            if let Some(id) = self.macros.by_name.get_mut(Name::of_extension(extension).index()) {
                *id = None;
            }
        }
        let fixed = [(LINE, 0), (FILE, 0), (VERSION, self.dialect.version.number()), (GL_ES, 1), (PRECISION_HIGH, 1)];
        let extensions = self.dialect.available.iter().map(|extension| (Name::of_extension(extension), 1));
        let has_high = self.options.device.fragment_precision_high != 0 || self.dialect.version.number() >= 300;
        for (name, value) in fixed.into_iter().filter(|&(name, _)| has_high || name != PRECISION_HIGH).chain(extensions)
        {
            let body =
                self.macros.tokens.extend([Token { kind: Kind::Literal(Literal::Int), value, span: Span::default() }]);
            self.macros.insert(name, None, body, None);
        }
    }

    pub(super) fn macro_name<'t>(&mut self, directive: Span, line: &'t [Token]) -> Option<(Token, &'t [Token])> {
        if let [name @ Token { kind: Kind::Name, .. }, rest @ ..] = line {
            self.trace(|trace| trace.mention(*name));
            return Some((*name, rest));
        }
        let span = line.first().map_or(directive, |token| token.span);
        self.report.error(Rule::InvalidDirective, span, "expected the name of a macro");
        None
    }

    pub(super) fn define(&mut self, directive: Span, line: &[Token]) {
        let Some((name, mut body)) = self.macro_name(directive, line) else { return };
        let (text, earlier) =
            (self.names.text(name.name()), self.macros.find(name.name()).map(|id| self.macros.table[id]));
        if text.starts_with("GL_") || name.name() == DEFINED || earlier.is_some_and(|known| known.definition.is_none())
        {
            self.report.error(Rule::MacroDefinition, name.span, format!("`{text}` is reserved and cannot be defined"));
            return;
        }
        let (mut parameters, mut indices) = (None, None);
        if let [Token { kind: Kind::OpenParen, span, .. }, rest @ ..] = body
            && span.start == name.span.end
        {
            let start = self.macros.tokens.next_id();
            let Some(rest) = self.parameters(*span, rest, indices.insert(HashMap::default())) else { return };
            (parameters, body) = (Some(self.macros.tokens.since(start)), rest);
        }
        let body = self.macros.tokens.extend(body.iter().map(|&token| {
            let index =
                indices.as_ref().filter(|_| token.kind == Kind::Name).and_then(|known| known.get(&token.name()));
            index.map_or(token, |&value| Token { kind: Kind::Parameter, value, ..token })
        }));
        self.trace_definition(name, parameters, body);
        match earlier {
            None => self.macros.insert(name.name(), parameters, body, Some(name.span)),
            Some(earlier) if self.same_definition(earlier, parameters, body) => {}
            Some(earlier) => {
                let message = format!("the macro `{}` is already defined differently", self.names.text(name.name()));
                self.report
                    .error(Rule::MacroDefinition, name.span, message)
                    .label(earlier.definition.unwrap_or_default(), "first defined here")
                    .help("`#undef` it first");
            }
        }
    }

    /// Stores a macro's parameters, and gives the tokens after them.
    fn parameters<'t>(
        &mut self,
        open: Span,
        mut rest: &'t [Token],
        indices: &mut HashMap<Name, u32>,
    ) -> Option<&'t [Token]> {
        while let [name @ Token { kind: Kind::Name, .. }, after @ ..] = rest {
            if indices.insert(name.name(), indices.len() as u32).is_some() {
                self.report.error(Rule::MacroDefinition, name.span, "two parameters of this macro have the same name");
                return None;
            }
            self.macros.tokens.push(*name);
            rest = after;
            let [Token { kind: Kind::Comma, .. }, after @ ..] = rest else { break };
            rest = after;
        }
        if let [Token { kind: Kind::CloseParen, .. }, body @ ..] = rest {
            return Some(body);
        }
        let span = rest.first().map_or(open, |token| token.span);
        self.report.error(Rule::MacroDefinition, span, "expected the name of a parameter, or `)`");
        None
    }

    /// Two definitions are the same if they differ at most in the amount of space, where both have some.
    fn same_definition(&self, earlier: Macro, parameters: Option<List<Token>>, body: List<Token>) -> bool {
        let tokens = &self.macros.tokens;
        let names = |list: Option<List<Token>>| {
            list.map(|list| tokens[list].iter().map(|token| token.value).collect::<Vec<_>>())
        };
        let words = |list: List<Token>| {
            tokens[list].iter().map(|token| self.source[token.span.range()].trim_end_matches(['\\', '\r', '\n']))
        };
        let gaps = |list: List<Token>| tokens[list].windows(2).map(|pair| pair[0].span.end != pair[1].span.start);
        names(earlier.parameters) == names(parameters)
            && words(earlier.body).eq(words(body))
            && gaps(earlier.body).eq(gaps(body))
    }

    pub(super) fn undefine(&mut self, directive: Span, line: &[Token]) {
        let Some((name, rest)) = self.macro_name(directive, line) else { return };
        self.expect_end(directive, rest);
        self.trace(|trace| trace.undefine(name));
        let problem = match self.macros.find(name.name()).map(|id| self.macros.table[id]) {
            None => return,
            Some(Macro { definition: None, .. }) => "it is predefined",
            Some(Macro { open: 1.., .. }) => "it is being expanded",
            Some(_) => return self.macros.by_name[name.name().index()] = None,
        };
        let message = format!("`{}` cannot be undefined: {problem}", self.names.text(name.name()));
        self.report.error(Rule::MacroDefinition, name.span, message);
    }
}
