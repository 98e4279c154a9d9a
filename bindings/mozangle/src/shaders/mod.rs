//! Validates and translates WebGL shaders.

pub mod ffi;
mod settings;

use essl::reflect::{Interface, Type, Variable};
use essl::timing::{self, Finding, Secrets};
use essl::{Diagnostic, Options, Stage, TranslateOptions};
use ffi::{ShBuiltInResources, ShCompileOptions, ShShaderOutput, ShShaderSpec};
use std::cell::RefCell;
use std::collections::HashMap;

const FRAGMENT_SHADER: u32 = 0x8B30;
const VERTEX_SHADER: u32 = 0x8B31;

/// The device's limits and extensions.
pub type BuiltInResources = ShBuiltInResources;
/// The checks and rewrites to make.
pub type CompileOptions = ShCompileOptions;

/// Does nothing: there is no global state.
pub fn initialize() -> Result<(), &'static str> {
    Ok(())
}

/// Does nothing: there is no global state.
pub fn finalize() -> Result<(), &'static str> {
    Ok(())
}

/// A value that has a number in ANGLE.
pub trait AsAngleEnum {
    /// That number.
    fn as_angle_enum(&self) -> u32;
}

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident as $numbers:ident { $($variant:ident = $number:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs)]
        pub enum $name {
            $($variant,)*
        }

        impl AsAngleEnum for $name {
            fn as_angle_enum(&self) -> u32 {
                match self {
                    $(Self::$variant => $numbers::$number as u32,)*
                }
            }
        }
    };
}

numbered! {
    /// The rules to hold a shader to. Only `WebGL` and `WebGL2` are implemented.
    ShaderSpec as ShShaderSpec {
        Gles2 = SH_GLES2_SPEC,
        WebGL = SH_WEBGL_SPEC,
        Gles3 = SH_GLES3_SPEC,
        WebGL2 = SH_WEBGL2_SPEC,
        WebGL3 = SH_WEBGL3_SPEC,
    }
}

numbered! {
    /// The dialect to write. `Glsl` and `GlslCompat` are GLSL 1.20, and `GlslCore` is 1.30.
    Output as ShShaderOutput {
        Essl = SH_ESSL_OUTPUT,
        Glsl = SH_GLSL_COMPATIBILITY_OUTPUT,
        GlslCompat = SH_GLSL_COMPATIBILITY_OUTPUT,
        GlslCore = SH_GLSL_130_OUTPUT,
        Glsl130 = SH_GLSL_130_OUTPUT,
        Glsl140 = SH_GLSL_140_OUTPUT,
        Glsl150Core = SH_GLSL_150_CORE_OUTPUT,
        Glsl330Core = SH_GLSL_330_CORE_OUTPUT,
        Glsl400Core = SH_GLSL_400_CORE_OUTPUT,
        Glsl410Core = SH_GLSL_410_CORE_OUTPUT,
        Glsl420Core = SH_GLSL_420_CORE_OUTPUT,
        Glsl430Core = SH_GLSL_430_CORE_OUTPUT,
        Glsl440Core = SH_GLSL_440_CORE_OUTPUT,
        Glsl450Core = SH_GLSL_450_CORE_OUTPUT,
    }
}

/// Compiles shaders of one stage, and keeps the results of the last.
#[derive(Debug)]
pub struct ShaderValidator {
    stage: Stage,
    spec: ShaderSpec,
    output: Output,
    resources: BuiltInResources,
    last: RefCell<Results>,
}

#[derive(Debug, Default)]
struct Results {
    code: String,
    log: String,
    interface: Option<Interface>,
}

impl ShaderValidator {
    /// Copies its arguments and does no more. Gives `None` for a stage that WebGL lacks, or for resources without a
    /// draw buffer.
    pub fn new(shader_type: u32, spec: ShaderSpec, output: Output, resources: &BuiltInResources) -> Option<Self> {
        let stage = match shader_type {
            VERTEX_SHADER => Stage::Vertex,
            FRAGMENT_SHADER => Stage::Fragment,
            _ => return None,
        };
        let lacks_second_source = resources.EXT_blend_func_extended != 0 && resources.MaxDualSourceDrawBuffers < 1;
        (resources.MaxDrawBuffers >= 1 && !lacks_second_source).then(|| Self {
            stage,
            spec,
            output,
            resources: *resources,
            last: RefCell::default(),
        })
    }

    /// A validator for WebGL 1.
    pub fn for_webgl(shader_type: u32, output: Output, resources: &BuiltInResources) -> Option<Self> {
        Self::new(shader_type, ShaderSpec::WebGL, output, resources)
    }

    /// A validator for WebGL 2.
    pub fn for_webgl2(shader_type: u32, output: Output, resources: &BuiltInResources) -> Option<Self> {
        Self::new(shader_type, ShaderSpec::WebGL2, output, resources)
    }

    /// Compiles the strings as one shader.
    ///
    /// # Errors
    ///
    /// If the shader is rejected, or if an option, an extension or a specification is set that is not implemented.
    /// [`info_log`](Self::info_log) says which.
    pub fn compile(&self, strings: &[&str], options: CompileOptions) -> Result<(), &'static str> {
        const FAILED: &str = "Couldn't compile shader";
        let results = &mut *self.last.borrow_mut();
        *results = Results::default();
        if strings.iter().any(|string| string.contains('\0')) {
            return Err("Found invalid characters");
        }
        let (context, translation) = settings::convert(self, options).map_err(|name| {
            results.log = format!("ERROR: `{name}` is set, and essl does not implement it\n");
            FAILED
        })?;
        let source = match strings {
            [only] => *only,
            _ => &strings.concat(),
        };
        let mut diagnostics = Vec::new();
        let compiled = run(source, &context, &translation, options, &mut diagnostics);
        let verdict = compiled.as_ref().map(drop).ok_or(FAILED);
        *results = Results { log: essl::info_log(strings, &context, &diagnostics), ..compiled.unwrap_or_default() };
        verdict
    }

    /// Compiles with [`CompileOptions::mozangle`], and gives the code.
    ///
    /// # Errors
    ///
    /// As for [`compile`](Self::compile).
    pub fn compile_and_translate(&self, strings: &[&str]) -> Result<String, &'static str> {
        self.compile(strings, CompileOptions::mozangle()).map(|()| self.object_code())
    }

    /// The translation. It is empty without the option `objectCode`.
    pub fn object_code(&self) -> String {
        self.last.borrow().code.clone()
    }

    /// A line of the form `ERROR: 0:LINE: 'text' : message` for each error, and likewise for each warning.
    pub fn info_log(&self) -> String {
        self.last.borrow().log.clone()
    }

    /// The name in the translation of each uniform outside a block. It is empty without the option `variables`.
    pub fn uniform_name_map(&self) -> HashMap<String, String> {
        let (last, naming) = (self.last.borrow(), settings::naming(&self.resources));
        let uniforms = last.interface.iter().flat_map(|interface| &interface.uniforms);
        let listed = uniforms.filter(|uniform| uniform.builtin.is_none() || uniform.active);
        listed.map(|uniform| (uniform.name.clone(), uniform.mapped_name(&naming))).collect()
    }

    /// The vectors that the active varyings take if no two share one, built-in ones included. As in mozangle, a
    /// matrix counts its rows and a struct counts nothing.
    pub fn get_num_unpacked_varying_vectors(&self) -> i32 {
        let vectors = |varying: &Variable| match varying.ty {
            Type::Basic(shape) => {
                u64::from(varying.length()) * u64::from(if shape.is_matrix() { shape.rows } else { 1 })
            }
            _ => 0,
        };
        let last = self.last.borrow();
        let varyings = last.interface.iter().flat_map(|interface| &interface.varyings);
        varyings.filter(|varying| varying.active).map(vectors).sum::<u64>().try_into().unwrap_or(i32::MAX)
    }
}

/// Gives `None` if the shader is rejected.
fn run(
    source: &str,
    context: &Options,
    translation: &TranslateOptions,
    options: CompileOptions,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Results> {
    let checked = essl::validate(source, context);
    diagnostics.extend_from_slice(checked.diagnostics());
    let (tree, warnings) = (checked.into_tree().ok()?, diagnostics.len());
    let (reflects, packs) = (options.variables() != 0, options.enforcePackingRestrictions() != 0);
    let interface = (reflects || packs).then(|| Interface::new(&tree));
    if let Some(interface) = interface.as_ref().filter(|_| packs) {
        diagnostics.extend(interface.check_packing(&context.device).err());
    }
    if options.timingRestrictions() != 0 {
        diagnostics.extend(timing::check(&tree, &Secrets::all(&tree)).iter().map(Finding::diagnostic));
    }
    if diagnostics.len() > warnings {
        return None;
    }
    let code = match options.objectCode() {
        0 => String::new(),
        _ => essl::translate(tree, translation).map_err(|error| diagnostics.push(error)).ok()?.code,
    };
    Some(Results { code, log: String::new(), interface: interface.filter(|_| reflects) })
}
