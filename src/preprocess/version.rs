//! `#version` and `#extension`: which language the shader is in.

use super::scan::Until;
use super::{Kind, Literal, Preprocessor, Token};
use crate::diagnostic::suggest::did_you_mean;
use crate::diagnostic::{Diagnostic, Report, Rule};
use crate::options::{Extension, Extensions, Options, Spec, Stage, Version};
use crate::source::Span;

/// The language that a shader's directives select.
#[derive(Clone, Debug)]
pub struct Dialect {
    pub stage: Stage,
    pub spec: Spec,
    pub version: Version,
    /// The extensions that the shader may ask for.
    pub available: Extensions,
    /// The extensions in force from each `#extension` line on. WebGL 1 allows such lines anywhere.
    changes: Vec<(u32, Extensions)>,
    /// Each `#extension` line that follows code, with the start of that code.
    pub late_extensions: Vec<(Span, Span)>,
    /// Whether there is a `#pragma STDGL invariant(all)`.
    pub all_invariant: bool,
    /// The `#version` line, up to its line break.
    pub version_line: Option<Span>,
    /// Whether an `#extension` line at the top would be in force throughout.
    pub can_add_extension: bool,
    /// Whether the text is meant to be included in a shader that supplies what it lacks.
    pub is_library: bool,
    /// The `#line` directives that were obeyed.
    pub renumberings: Vec<Renumbering>,
}

/// `#line line file`, whose own line ends at the offset `end`.
#[derive(Clone, Copy, Debug)]
pub struct Renumbering {
    pub end: u32,
    pub line: i32,
    pub file: Option<i32>,
}

impl Dialect {
    pub(super) fn new(options: &Options, version: Version) -> Self {
        let spec = options.spec.unwrap_or(if version == Version::Es300 { Spec::WebGl2 } else { Spec::WebGl1 });
        let available = options.extensions.iter().filter(|extension| extension.exists_in(spec, version)).collect();
        Self {
            stage: options.stage,
            spec,
            version,
            available,
            changes: Vec::new(),
            renumberings: Vec::new(),
            late_extensions: Vec::new(),
            all_invariant: false,
            version_line: None,
            can_add_extension: true,
            is_library: false,
        }
    }

    /// `#extension` lines belong at the top of a shader, so a library may count on any.
    pub fn relax_for_library(&mut self) {
        (self.is_library, self.changes) = (true, vec![(0, self.available)]);
    }

    /// The extensions in force at the end of the text read so far.
    pub fn enabled(&self) -> Extensions {
        self.changes.last().map_or(Extensions::NONE, |&(_, enabled)| enabled)
    }

    /// Those that are enabled anywhere, even if a later line disables them.
    pub fn ever_enabled(&self) -> Extensions {
        self.changes.iter().flat_map(|(_, enabled)| enabled.iter()).collect()
    }

    pub fn is_enabled_at(&self, extension: Extension, span: Span) -> bool {
        let before = self.changes.partition_point(|&(offset, _)| offset <= span.start);
        before > 0 && self.changes[before - 1].1.contains(extension)
    }

    /// Reports that `feature` is used without its extension, and how to get it.
    #[cold]
    pub fn missing_extension<'r>(
        &self,
        extension: Extension,
        feature: &str,
        span: Span,
        report: &'r mut Report,
    ) -> &'r mut Diagnostic {
        let (glsl, webgl) = (extension.glsl_name(), extension.webgl_name());
        let diagnostic =
            report.error(Rule::MissingExtension, span, format!("`{feature}` needs the extension `{glsl}`"));
        if self.can_add_extension && self.available.contains(extension) {
            let line = format!("#extension {glsl} : enable");
            let (at, text) =
                self.version_line.map_or((0, format!("{line}\n")), |first| (first.end, format!("\n{line}")));
            diagnostic.fix(format!("add `{line}`"), [(Span { start: at, end: at }, text)]);
        }
        diagnostic.help(if self.available.contains(extension) {
            format!("add `#extension {glsl} : enable` at the top of the shader")
        } else if extension.exists_in(self.spec, self.version) {
            format!("call `getExtension(\"{webgl}\")`, and add `#extension {glsl} : enable` at the top of the shader")
        } else {
            "WebGL 2 does not have that extension: use `#version 300 es`, where the feature is built in".into()
        })
    }
}

impl Preprocessor<'_> {
    /// Reads the `#version` line, if the shader starts with one.
    pub(super) fn read_version(&mut self) {
        let start = self.lexer.clone();
        let mut first = self.scan(Until::NextToken);
        while first.kind == Kind::Newline {
            first = self.scan(Until::NextToken);
        }
        if !(first.kind == Kind::Hash
            && self.scan(Until::NextToken).kind == Kind::Name
            && self.lexer.slice() == b"version")
        {
            if !self.halted {
                self.lexer = start;
            }
            return;
        }
        self.with_line(|this, line, end| this.version(first.span, line, end));
    }

    fn version(&mut self, hash: Span, line: &[Token], end: Span) {
        let span = line.last().map_or(hash, |last| hash.to(last.span));
        let is_es = |token: &Token| token.kind == Kind::Name && self.names.text(token.name()) == "es";
        let number = line.first().filter(|token| matches!(token.kind, Kind::Literal(Literal::Int | Literal::Uint)));
        let number = number.map(|token| token.value);
        let version = match (number, line.get(1..).unwrap_or_default()) {
            (Some(100), []) => Ok(Version::Es100),
            (Some(300), [es]) if is_es(es) && self.options.spec != Some(Spec::WebGl1) => Ok(Version::Es300),
            (Some(300), [es]) if is_es(es) => Err("`#version 300 es` needs a WebGL 2 context".into()),
            (Some(300), []) => Err("`#version 300` lacks `es`".into()),
            (Some(number @ (310 | 320)), _) => {
                Err(format!("WebGL has no GLSL ES 3.{}: it stops at 3.00", number % 100))
            }
            (Some(number @ (110..=150 | 330..=460)), _) => {
                Err(format!("`#version {number}` is desktop GLSL, not GLSL ES"))
            }
            _ => Err(String::from("this is not a version of GLSL ES")),
        };
        match version {
            Ok(version) => self.dialect = Dialect::new(self.options, version),
            Err(message) => {
                let help = "WebGL takes `#version 100`, which is the default, and WebGL 2 also `#version 300 es`";
                self.report.error(Rule::InvalidVersion, span, message).help(help);
                self.halt();
            }
        }
        self.dialect.version_line = Some(Span { start: hash.start, end: end.start });
        let before = &self.input.written[..self.input.offset(end.start)];
        if self.dialect.version == Version::Es300 && before.contains(['\n', '\r']) {
            self.report
                .error(Rule::InvalidVersion, span, "`#version 300 es` must be on the first line")
                .help("in a JavaScript template, start it right after the backtick");
        } else if self.dialect.version == Version::Es300
            && let [b'\r', b'\n', b'\\', b'\r' | b'\n', ..] | [_, b'\\', b'\r' | b'\n', ..] =
                self.input.written.as_bytes()[self.input.offset(end.start)..]
        {
            self.report
                .error(Rule::InvalidVersion, span, "Chromium counts this as line 2, because line 2 is only a backslash")
                .help("remove the backslash");
        }
    }

    pub(super) fn extension(&mut self, directive: Span, line: &[Token]) {
        let [name @ Token { kind: Kind::Name, .. }, Token { kind: Kind::Colon, .. }, behavior] = line else {
            self.report.error(Rule::InvalidDirective, directive, "expected `#extension NAME : enable`");
            return;
        };
        let word = if behavior.kind == Kind::Name { self.names.text(behavior.name()) } else { "" };
        if !matches!(word, "require" | "enable" | "warn" | "disable") {
            self.report.error(
                Rule::InvalidDirective,
                behavior.span,
                "expected `require`, `enable`, `warn` or `disable`",
            );
            return;
        }
        // WebGL 1.0 ("GLSL ES #extension directive location") tolerates a late directive, because old content has them.
        if !self.tokens.is_empty() && (self.dialect.spec == Spec::WebGl2 || word == "disable") {
            self.report
                .error(Rule::InvalidExtension, directive, "`#extension` must come before any code")
                .label(self.tokens[0].span, "code starts here");
        }
        self.dialect.late_extensions.extend(self.tokens.first().map(|first| (directive, first.span)));
        let (text, before) = (self.names.text(name.name()), self.dialect.enabled());
        let extension = Extension::from_glsl_name(text);
        let enabled = match (extension.filter(|&known| self.dialect.available.contains(known)), text, word) {
            (Some(extension), _, "disable") => before.without(extension),
            (Some(extension), ..) => before.with(extension),
            (None, "all", "disable") => Extensions::NONE,
            (None, "all", "warn") => self.dialect.available,
            (None, "all", _) => {
                self.report.error(Rule::InvalidExtension, behavior.span, "`all` takes only `warn` or `disable`");
                before
            }
            (None, ..) => {
                let report = if word == "require" { Report::error } else { Report::warning };
                report(
                    self.report,
                    Rule::InvalidExtension,
                    name.span,
                    format!("the extension `{text}` is not available"),
                )
                .help_if(why_unavailable(text, extension, &self.dialect));
                before
            }
        };
        self.dialect.can_add_extension &= word != "disable";
        self.dialect.changes.push((directive.start, enabled));
    }
}

fn why_unavailable(name: &str, extension: Option<Extension>, dialect: &Dialect) -> Option<String> {
    let Some(extension) = extension else {
        let by_webgl_name = Extension::from_webgl_name(name.trim_start_matches("GL_"));
        return by_webgl_name
            .map(|extension| format!("in a shader it is called `{}`", extension.glsl_name()))
            .or_else(|| did_you_mean(name, Extension::ALL.iter().map(|extension| extension.glsl_name())));
    };
    Some(if extension.exists_in(dialect.spec, dialect.version) {
        format!("the context must call `getExtension(\"{}\")` first", extension.webgl_name())
    } else if extension.exists_in(Spec::WebGl2, Version::Es300) {
        "it needs `#version 300 es`".into()
    } else {
        "it is for WebGL 1: `#version 300 es` has its features built in".into()
    })
}
