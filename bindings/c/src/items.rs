//! The plain structs that the accessors of shaders and programs point to.

use crate::boundary::c_string;
use essl::reflect::{Leaf, Variable};
use essl::tree::{Interpolation, Precision, Sampling};
use essl::{Diagnostic, Label, Lines, Naming, Severity, Span, Stage};
use std::ffi::{CString, c_char};
use std::ptr::null;

/// `GL_VERTEX_SHADER`
pub const ESSL_VERTEX_SHADER: u32 = 0x8B31;
/// `GL_FRAGMENT_SHADER`
pub const ESSL_FRAGMENT_SHADER: u32 = 0x8B30;

/// A place in a shader. Lines and columns count from 1, and `#line` has no effect on them.
#[repr(C)]
#[derive(Default)]
pub struct EsslPlace {
    /// `ESSL_VERTEX_SHADER` or `ESSL_FRAGMENT_SHADER`.
    pub stage: u32,
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// An error or a warning.
#[repr(C)]
pub struct EsslDiagnostic {
    /// The stable name of the rule, such as `type-mismatch`.
    pub rule: *const c_char,
    /// What is wrong.
    pub message: *const c_char,
    /// Advice, a line for each piece. It may be empty.
    pub help: *const c_char,
    /// False for a warning.
    pub is_error: bool,
    /// Where it is wrong.
    pub place: EsslPlace,
    /// What happens at the first other place that explains it, such as the other declaration, or NULL.
    pub other_message: *const c_char,
    /// That place.
    pub other_place: EsslPlace,
}

/// What a variable is to its shader.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum EsslKind {
    /// An input of the vertex shader.
    Attribute,
    /// A uniform, in a block or not.
    Uniform,
    /// An output of the vertex shader, or an input of the fragment shader.
    Varying,
    /// An output of the fragment shader.
    Output,
}

/// How a varying is interpolated.
#[repr(C)]
pub enum EsslInterpolation {
    /// `smooth`, and any variable that is no varying.
    Smooth,
    /// `flat`
    Flat,
    /// `noperspective`
    Noperspective,
}

/// A variable as `getActiveUniform` lists it: structs are taken apart, and the name of an array ends in `[0]`.
#[repr(C)]
pub struct EsslVariable {
    /// What it is to its shader.
    pub kind: EsslKind,
    /// Its name for the page.
    pub name: *const c_char,
    /// Its name for the driver.
    pub mapped_name: *const c_char,
    /// A constant such as `GL_FLOAT_VEC3`.
    pub gl_type: u32,
    /// `GL_LOW_FLOAT`, `GL_MEDIUM_FLOAT` or `GL_HIGH_FLOAT`, for integers and samplers too, or 0 for none.
    pub precision: u32,
    /// The length of an array, or else 1.
    pub size: u32,
    /// Its location, or -1.
    pub location: i64,
    /// Whether any code mentions it. In a block it is that of the block, and in a program it is true.
    pub static_use: bool,
    /// Whether such code is left once plainly dead code is dropped. Likewise.
    pub active: bool,
    /// `invariant`
    pub invariant: bool,
    /// `centroid`
    pub centroid: bool,
    /// How a varying is interpolated.
    pub interpolation: EsslInterpolation,
    /// The index of its block, or -1. For an array of blocks it is the first. The rest is 0 outside a block.
    pub block: i64,
    /// Its std140 offset in bytes.
    pub offset: u64,
    /// The bytes between the elements of an array.
    pub array_stride: u64,
    /// The bytes between the columns or rows of a matrix.
    pub matrix_stride: u64,
    /// Whether it is a matrix that is stored row by row.
    pub row_major: bool,
}

/// A uniform block.
#[repr(C)]
pub struct EsslBlock {
    /// Its name for the page.
    pub name: *const c_char,
    /// Its name for the driver.
    pub mapped_name: *const c_char,
    /// The end of its last member, in bytes. It is not rounded up to 16.
    pub size: u64,
    /// In a shader, the length of an array of blocks, or 0. A program lists each element, as `name[1]`.
    pub array_size: u32,
}

/// The items of one handle, and the strings that they point to.
#[derive(Default)]
pub(crate) struct Items {
    pub diagnostics: Vec<EsslDiagnostic>,
    pub variables: Vec<EsslVariable>,
    pub blocks: Vec<EsslBlock>,
    strings: Vec<CString>,
}

impl Items {
    /// The bytes of a `CString` stay where they are when it moves.
    fn keep(&mut self, text: impl Into<String>) -> *const c_char {
        self.strings.push(c_string(text.into()));
        self.strings[self.strings.len() - 1].as_ptr()
    }

    /// The diagnostic and its other place each come with the stage and the lines that they point into.
    pub fn add_diagnostic(&mut self, (stage, lines, found): Located<Diagnostic>, other: Option<Located<Label>>) {
        let diagnostic = EsslDiagnostic {
            rule: self.keep(found.rule.name()),
            message: self.keep(&found.message),
            help: self.keep(found.help.join("\n")),
            is_error: found.severity == Severity::Error,
            place: place(stage, lines, found.span),
            other_message: other.map_or(null(), |(.., label)| self.keep(&label.message)),
            other_place: other.map(|(stage, lines, label)| place(stage, lines, label.span)).unwrap_or_default(),
        };
        self.diagnostics.push(diagnostic);
    }

    /// Gives the new item, for the caller to add what the leaf does not know.
    pub fn add_leaf(&mut self, kind: EsslKind, leaf: &Leaf, naming: &Naming) -> &mut EsslVariable {
        let variable = EsslVariable {
            kind,
            name: self.keep(&leaf.name),
            mapped_name: self.keep(leaf.mapped_name(naming)),
            gl_type: leaf.ty.gl_enum(),
            precision: match leaf.precision {
                None => 0,
                Some(Precision::Low) => 0x8DF0,
                Some(Precision::Medium) => 0x8DF1,
                Some(Precision::High) => 0x8DF2,
            },
            size: leaf.size,
            location: -1,
            static_use: true,
            active: true,
            invariant: false,
            centroid: false,
            interpolation: EsslInterpolation::Smooth,
            block: -1,
            offset: leaf.layout.map_or(0, |layout| layout.offset),
            array_stride: leaf.layout.map_or(0, |layout| layout.array_stride),
            matrix_stride: leaf.layout.map_or(0, |layout| layout.matrix_stride),
            row_major: leaf.layout.is_some_and(|layout| layout.row_major),
        };
        let index = self.variables.len();
        self.variables.push(variable);
        &mut self.variables[index]
    }

    pub fn add_variable(&mut self, kind: EsslKind, variable: &Variable, naming: &Naming) {
        for leaf in variable.leaves() {
            let item = self.add_leaf(kind, &leaf, naming);
            item.location = variable.location.map_or(-1, i64::from);
            (item.static_use, item.active) = (variable.static_use, variable.active);
            (item.invariant, item.centroid) = (variable.invariant, variable.sampling == Sampling::Centroid);
            item.interpolation = match variable.interpolation {
                Interpolation::Smooth => EsslInterpolation::Smooth,
                Interpolation::Flat => EsslInterpolation::Flat,
                Interpolation::Noperspective => EsslInterpolation::Noperspective,
            };
        }
    }

    pub fn add_block(&mut self, name: &str, mapped_name: String, size: u64, array_size: u32) {
        let block = EsslBlock { name: self.keep(name), mapped_name: self.keep(mapped_name), size, array_size };
        self.blocks.push(block);
    }
}

type Located<'a, T> = (Stage, &'a Lines<'a>, &'a T);

fn place(stage: Stage, lines: &Lines, span: Span) -> EsslPlace {
    let position = lines.position(span.start);
    let stage = if stage == Stage::Vertex { ESSL_VERTEX_SHADER } else { ESSL_FRAGMENT_SHADER };
    EsslPlace { stage, line: position.line, column: position.column }
}
