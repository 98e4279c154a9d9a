//! Syntax in, typed tree out: names, types, qualifiers and WebGL's own rules.
//!
//! Checking always runs to the end. A bad expression becomes a node of [`Type::Error`], which silences complaints
//! about whatever uses it. Where the specifications and Chromium differ, the verdict is Chromium's.

mod access;
mod appendix_a;
mod block;
mod builtin_variable;
mod call;
mod call_graph;
mod constructor;
mod declaration;
mod expression;
mod function;
mod layout;
mod loops;
mod operator;
mod outputs;
mod qualifier;
mod record;
mod scope;
mod statement;
mod switch;
mod types;

use crate::diagnostic::{Diagnostic, Report, Rule};
use crate::index::Recorder;
use crate::language::{Name, Names};
use crate::options::{Extension, Options, Version};
use crate::preprocess::Dialect;
use crate::source::Span;
use crate::syntax::Syntax;
use crate::tree::{ExprId, Scalar, Stmt, Tree, Type};
use foldhash::HashMap;

pub fn check(
    syntax: &Syntax,
    names: Names,
    dialect: &Dialect,
    options: &Options,
    report: &mut Report,
    recorder: Option<&mut Recorder>,
) -> Tree {
    let mut scopes = scope::Scopes::new(names.len(), dialect.stage);
    if dialect.is_library {
        scopes.assume_precisions();
    }
    let mut tree = Tree::new(options, dialect.spec, dialect.version, names, syntax.token_count);
    (tree.extensions, tree.all_invariant) = (dialect.ever_enabled(), dialect.all_invariant);
    tree.remarks.late_extensions.clone_from(&dialect.late_extensions);
    tree.is_library = dialect.is_library;
    let mut checker = Checker {
        syntax,
        dialect,
        options,
        report,
        recorder,
        tree,
        scopes,
        functions: function::Functions::default(),
        body: statement::Body::default(),
        outputs: outputs::Outputs::default(),
        private_bytes: 0,
        measured: HashMap::default(),
        row_major: false,
        in_struct: false,
        operands: Vec::with_capacity(32),
        statements: Vec::with_capacity(20),
        components: [Vec::with_capacity(32), Vec::with_capacity(32)],
    };
    for &declaration in &syntax.statement_lists[syntax.top_level] {
        checker.statement(declaration);
    }
    if !checker.report.is_full() {
        checker.check_outputs();
        checker.check_constant_loops();
        checker.check_call_graph();
    }
    checker.tree
}

struct Checker<'a> {
    syntax: &'a Syntax,
    dialect: &'a Dialect,
    options: &'a Options,
    report: &'a mut Report,
    recorder: Option<&'a mut Recorder>,
    tree: Tree,
    scopes: scope::Scopes,
    functions: function::Functions,
    body: statement::Body,
    outputs: outputs::Outputs,
    private_bytes: u64,
    /// The bytes of each array and struct that has been measured.
    measured: HashMap<Type, u64>,
    /// The default for uniform blocks.
    row_major: bool,
    in_struct: bool,
    /// The results of the nodes that have been read and not yet used.
    operands: Vec<ExprId>,
    /// The statements of the scopes that are still open, innermost last.
    statements: Vec<Stmt>,
    /// The operands and the result of a fold, kept for their capacity.
    components: [Vec<Scalar>; 2],
}

impl Checker<'_> {
    fn text(&self, name: Name) -> &str {
        self.tree.names.text(name)
    }

    fn is_es100(&self) -> bool {
        self.dialect.version == Version::Es100
    }

    #[cold]
    fn error(&mut self, rule: Rule, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.report.error(rule, span, message)
    }

    /// Reports `feature` if the shader is in GLSL ES 1.00, and says whether all is well.
    fn require_es300(&mut self, span: Span, feature: impl std::fmt::Display) -> bool {
        if self.is_es100() {
            self.error(Rule::WrongVersion, span, format!("{feature} needs `#version 300 es`"));
        }
        !self.is_es100()
    }

    fn require_extension(&mut self, extension: Extension, feature: &str, span: Span) {
        if !self.dialect.is_enabled_at(extension, span) {
            self.dialect.missing_extension(extension, feature, span, self.report);
        }
    }
}
