//! The stable name of each kind of diagnostic.

macro_rules! rules {
    ($($(#[doc = $summary:literal])+ $variant:ident = $name:literal,)*) => {
        /// The rule that a [`Diagnostic`](super::Diagnostic) reports. Names never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = $summary])+ $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name that messages show, such as `type-mismatch`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// What the rule reports.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!($($summary),+).trim_start(),)*
                }
            }
        }
    };
}

rules! {
    /// A character outside GLSL ES's set, other than in a comment or in text that `#if` skips.
    InvalidCharacter = "invalid-character",
    /// A malformed number, or one that does not fit in 32 bits.
    InvalidNumber = "invalid-number",
    /// A `/*` comment that does not end.
    UnterminatedComment = "unterminated-comment",
    /// A `//` comment that ends in a backslash, and so takes in the next line.
    ContinuedComment = "continued-comment",
    /// An unknown or malformed preprocessor directive.
    InvalidDirective = "invalid-directive",
    /// An `#include` or a glslify pragma that is malformed, finds no file, or goes round in a cycle.
    InvalidInclude = "invalid-include",
    /// A `#version` that is misplaced, or that the context does not have.
    InvalidVersion = "invalid-version",
    /// An `#extension` that is misplaced, or that the context does not have.
    InvalidExtension = "invalid-extension",
    /// An `#if`, `#elif`, `#else` or `#endif` without its partner.
    UnbalancedConditional = "unbalanced-conditional",
    /// An `#if` or `#line` expression that has no value.
    PreprocessorExpression = "preprocessor-expression",
    /// A macro that may not be defined, redefined or undefined.
    MacroDefinition = "macro-definition",
    /// A macro used with the wrong number of arguments, or without its closing parenthesis.
    MacroArguments = "macro-arguments",
    /// An `#error` directive.
    ErrorDirective = "error-directive",
    /// Input past one of the limits on size and depth.
    LimitExceeded = "limit-exceeded",
    /// Text that does not follow the grammar.
    Syntax = "syntax",
    /// A word or name that GLSL ES or WebGL keeps for itself.
    ReservedName = "reserved-name",
    /// A feature of another version of the language.
    WrongVersion = "wrong-version",
    /// A feature of the other shader stage.
    WrongStage = "wrong-stage",
    /// A feature whose extension is not enabled.
    MissingExtension = "missing-extension",
    /// A name that is not declared.
    UndeclaredName = "undeclared-name",
    /// A variable, function or type used as one of the others.
    MisusedName = "misused-name",
    /// A name declared twice in one scope, or a built-in declared again.
    Redefinition = "redefinition",
    /// A value of another type than its place demands.
    TypeMismatch = "type-mismatch",
    /// An operator applied to types that it does not take.
    InvalidOperands = "invalid-operands",
    /// A write to something that cannot be written.
    NotAssignable = "not-assignable",
    /// A value that must be known at compile time and is not.
    NotConstant = "not-constant",
    /// A call whose arguments fit no overload of the function.
    NoMatchingOverload = "no-matching-overload",
    /// A built-in function's argument that has the right type but is not allowed.
    InvalidArgument = "invalid-argument",
    /// A constructor with the wrong arguments.
    InvalidConstructor = "invalid-constructor",
    /// A field, swizzle or method that the value does not have.
    InvalidField = "invalid-field",
    /// An index that is out of range, or that is applied to something without elements.
    InvalidIndex = "invalid-index",
    /// An array without a positive size, or where arrays are not allowed.
    InvalidArray = "invalid-array",
    /// A type that is not allowed in its place.
    InvalidType = "invalid-type",
    /// A qualifier that is repeated, out of order or out of place.
    InvalidQualifier = "invalid-qualifier",
    /// A `layout` that is unknown, out of place or out of range.
    InvalidLayout = "invalid-layout",
    /// A declaration whose type has no default precision.
    MissingPrecision = "missing-precision",
    /// An initialiser that is missing or not allowed.
    InvalidInitializer = "invalid-initializer",
    /// A function declaration that is misplaced or disagrees with an earlier one.
    InvalidFunction = "invalid-function",
    /// A function that is called but has no body.
    UndefinedFunction = "undefined-function",
    /// A shader without `void main()`.
    MissingMain = "missing-main",
    /// A function that calls itself, directly or not.
    Recursion = "recursion",
    /// A `return` that does not fit its function, or a function that never returns its value.
    InvalidReturn = "invalid-return",
    /// A `break` or `continue` with nothing to leave.
    InvalidJump = "invalid-jump",
    /// A `switch` whose labels are misplaced or repeated.
    InvalidSwitch = "invalid-switch",
    /// Outputs of a shader that conflict or exceed the device's limits.
    InvalidOutputs = "invalid-outputs",
    /// A loop outside the form that WebGL allows in GLSL ES 1.00 (Appendix A, section 4).
    RestrictedLoop = "restricted-loop",
    /// An index outside the form that WebGL allows in GLSL ES 1.00 (Appendix A, section 5).
    RestrictedIndex = "restricted-index",
    /// A loop that plainly never ends.
    InfiniteLoop = "infinite-loop",
    /// Two stages in different versions of the language.
    LinkVersion = "link-version",
    /// Two attributes at one location.
    LinkAttributeOverlap = "link-attribute-overlap",
    /// An attribute past the device's last location.
    LinkAttributeLimit = "link-attribute-limit",
    /// A varying that the fragment shader uses and the vertex shader does not declare.
    LinkVaryingMissing = "link-varying-missing",
    /// A varying whose type, interpolation or invariance differs between the stages.
    LinkVaryingMismatch = "link-varying-mismatch",
    /// Varyings that cannot be packed into the device's vectors.
    LinkVaryingLimit = "link-varying-limit",
    /// A uniform whose type or precision differs between the stages.
    LinkUniformMismatch = "link-uniform-mismatch",
    /// Uniforms that need more vectors than the device has.
    LinkUniformLimit = "link-uniform-limit",
    /// More samplers than the device has texture units.
    LinkSamplerLimit = "link-sampler-limit",
    /// A uniform block whose members or layout differ between the stages.
    LinkBlockMismatch = "link-block-mismatch",
    /// A uniform block that is too large for the device, or too many of them.
    LinkBlockLimit = "link-block-limit",
    /// A member of a block whose name means another uniform in the other stage.
    LinkNameConflict = "link-name-conflict",
    /// A value for a uniform that does not fit it.
    InvalidSpecialization = "invalid-specialization",
    /// A valid shader that the target of a translation cannot express.
    Untranslatable = "untranslatable",
    /// A shader that could not be checked, such as a template with a `${…}` whose value is not known.
    NotChecked = "not-checked",
    /// An `essl-disable` comment that silences nothing.
    UnusedSuppression = "unused-suppression",
    /// A component of a local variable or an `out` parameter that is read while it may be unwritten.
    UninitializedRead = "uninitialized-read",
    /// A function or a division with a known argument outside its domain.
    UndefinedResult = "undefined-result",
    /// A derivative, or a lookup that needs one, in code that only some pixels run.
    NonUniformDerivative = "non-uniform-derivative",
    /// A known value that is too large for the precision of its operation.
    MediumpOverflow = "mediump-overflow",
    /// A known value that is too small for the precision of its operation.
    MediumpUnderflow = "mediump-underflow",
    /// The `fract` of a large multiple of `sin` or `cos`, at `mediump`.
    MediumpSinHash = "mediump-sin-hash",
    /// Data read through a sampler that is `lowp` only by default.
    DefaultSamplerPrecision = "default-sampler-precision",
    /// A function with a path that returns no value.
    MissingReturn = "missing-return",
    /// An output that some path leaves unwritten.
    UnwrittenOutput = "unwritten-output",
    /// More varyings or uniforms than WebGL guarantees.
    ExceedsMinimumLimits = "exceeds-minimum-limits",
    /// A global whose initialiser is not a constant expression.
    NonConstantGlobalInitializer = "non-constant-global-initializer",
    /// An `#extension` line that follows code.
    LateExtension = "late-extension",
    /// A condition that always has the same value.
    ConstantCondition = "constant-condition",
    /// Code that no input can reach.
    UnreachableCode = "unreachable-code",
    /// A variable that nothing reads.
    UnusedVariable = "unused-variable",
    /// A function that `main` never calls.
    UnusedFunction = "unused-function",
    /// A texel reaches the condition of `if`, `?:` or `switch`.
    TimingBranch = "timing-branch",
    /// A texel reaches the condition of a loop.
    TimingLoop = "timing-loop",
    /// A texel reaches the left operand of `&&` or `||`.
    TimingShortCircuit = "timing-short-circuit",
    /// A texel reaches an argument of a texture function.
    TimingSampleArgument = "timing-sample-argument",
    /// A texel reaches an index.
    TimingIndex = "timing-index",
    /// A texel reaches the fragment's depth.
    TimingDepth = "timing-depth",
    /// A texel reaches the fragment's sample mask.
    TimingCoverage = "timing-coverage",
    /// A vertex shader uses a secret sampler.
    TimingVertexSampler = "timing-vertex-sampler",
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
