//! `compileShader`

use crate::boundary::{c_string, guard, required};
use crate::items::{
    ESSL_FRAGMENT_SHADER, ESSL_VERTEX_SHADER, EsslBlock, EsslDiagnostic, EsslKind, EsslVariable, Items,
};
use crate::options::EsslOptions;
use essl::reflect::Interface;
use essl::timing::{self, Finding, Secrets};
use essl::{Diagnostic, Lines, Options, Stage};
use std::ffi::{CString, c_char};
use std::ptr::null;

/// The results of compiling a shader.
#[derive(Default)]
pub struct EsslShader {
    /// Only a shader that compiled has one.
    pub(crate) interface: Option<Interface>,
    /// The errors of linking point into it.
    pub(crate) source: String,
    code: Option<CString>,
    log: CString,
    items: Items,
}

/// Validates a shader and, as the options say, checks its packing and timing, reflects it and translates it. `stage` is
/// `ESSL_VERTEX_SHADER` or `ESSL_FRAGMENT_SHADER`.
///
/// # Safety
///
/// `source` points to `length` bytes. Those that are not UTF-8 are fine in comments, as in a browser.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn essl_compile(
    options: Option<&EsslOptions>,
    stage: u32,
    source: *const c_char,
    length: usize,
) -> Option<Box<EsslShader>> {
    guard(|| {
        let stage = match stage {
            ESSL_VERTEX_SHADER => Stage::Vertex,
            ESSL_FRAGMENT_SHADER => Stage::Fragment,
            _ => return Err(format!("{stage:#x} is no stage of WebGL")),
        };
        let bytes = match length {
            0 => &[],
            // SAFETY: the caller's promise.
            _ => unsafe {
                std::slice::from_raw_parts(required((!source.is_null()).then_some(source), "source")?.cast(), length)
            },
        };
        EsslShader::new(required(options, "options")?, stage, String::from_utf8_lossy(bytes).into_owned()).map(Box::new)
    })
}

/// Whether the shader passed every check, and could be translated.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_ok(shader: Option<&EsslShader>) -> bool {
    shader.is_some_and(|shader| shader.interface.is_some())
}

/// The code for the driver, or NULL if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_code(shader: Option<&EsslShader>) -> *const c_char {
    shader.and_then(|shader| shader.code.as_ref()).map_or(null(), |code| code.as_ptr())
}

/// The text for `getShaderInfoLog`, in lines of the form `ERROR: 0:LINE: 'text' : message`.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_log(shader: Option<&EsslShader>) -> *const c_char {
    shader.map_or(c"", |shader| &shader.log).as_ptr()
}

/// An error or a warning.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_diagnostic(shader: Option<&EsslShader>, index: usize) -> Option<&EsslDiagnostic> {
    shader?.items.diagnostics.get(index)
}

/// A variable that the shader declares, or a built-in one that it mentions.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_variable(shader: Option<&EsslShader>, index: usize) -> Option<&EsslVariable> {
    shader?.items.variables.get(index)
}

/// A uniform block that the shader declares.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_block(shader: Option<&EsslShader>, index: usize) -> Option<&EsslBlock> {
    shader?.items.blocks.get(index)
}

/// Frees a shader. A program does not need it once it is linked.
#[unsafe(no_mangle)]
pub extern "C" fn essl_shader_free(shader: Option<Box<EsslShader>>) {
    drop(shader);
}

impl EsslShader {
    fn new(options: &EsslOptions, stage: Stage, source: String) -> Result<Self, String> {
        let context = Options { stage, ..options.context.clone() };
        let mut shader = Self { source, ..Self::default() };
        let diagnostics = shader.compile(options, &context)?;
        if !diagnostics.is_empty() {
            shader.log = c_string(essl::info_log(&[&shader.source], &context, &diagnostics));
            let lines = Lines::new(&shader.source);
            for diagnostic in &diagnostics {
                let other = diagnostic.related.first().map(|label| (stage, &lines, label));
                shader.items.add_diagnostic((stage, &lines, diagnostic), other);
            }
        }
        Ok(shader)
    }

    fn compile(&mut self, options: &EsslOptions, context: &Options) -> Result<Vec<Diagnostic>, String> {
        let checked = essl::validate(&self.source, context);
        let warnings = checked.diagnostics().to_vec();
        let mut tree = match checked.into_tree() {
            Ok(tree) => tree,
            Err(diagnostics) => return Ok(diagnostics),
        };
        let mut errors: Vec<_> =
            options.specializations.iter().filter_map(|given| given.apply(&mut tree).err()).collect();
        let interface = Interface::new(&tree);
        if options.reflect {
            errors.extend(interface.check_leaves(&context.limits).err());
        }
        if options.packing {
            errors.extend(interface.check_packing(&context.device).err());
        }
        if options.timing {
            let secrets = Secrets::chosen(&tree, &options.secrets).map_err(|unknown| format!("`secret`: {unknown}"))?;
            errors.extend(timing::check(&tree, &secrets).iter().map(Finding::diagnostic));
        }
        if options.translate && errors.is_empty() {
            let translated = essl::translate(tree, &options.translation).map_err(|error| errors.push(error));
            self.code = translated.ok().map(|translation| c_string(translation.code));
        }
        if errors.is_empty() {
            if options.reflect {
                self.list(&interface, options);
            }
            self.interface = Some(interface);
        }
        Ok([warnings, errors].concat())
    }

    fn list(&mut self, interface: &Interface, options: &EsslOptions) {
        let naming = options.naming();
        for (kind, variables) in [
            (EsslKind::Attribute, &interface.attributes),
            (EsslKind::Uniform, &interface.uniforms),
            (EsslKind::Varying, &interface.varyings),
            (EsslKind::Output, &interface.outputs),
        ] {
            variables.iter().for_each(|variable| self.items.add_variable(kind, variable, &naming));
        }
        for (index, block) in (0..).zip(&interface.blocks) {
            self.items.add_block(&block.name, block.mapped_name(&naming), block.size, block.array_size.unwrap_or(0));
            for leaf in block.leaves() {
                let item = self.items.add_leaf(EsslKind::Uniform, &leaf, &naming);
                (item.block, item.static_use, item.active) = (index, block.static_use, block.active);
            }
        }
    }
}
