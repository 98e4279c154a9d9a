//! Options are set by name, so that a new one changes neither the header nor the ABI.

use crate::boundary::{borrow_str, guard, required};
use essl::optimize::Specialization;
use essl::{Naming, Options, Spec, Stage, Target, TranslateOptions};
use std::ffi::{c_char, c_void};
use std::str::FromStr;

/// A WebGL context, and what to do with its shaders.
pub struct EsslOptions {
    pub(crate) context: Options,
    pub(crate) translation: TranslateOptions,
    pub(crate) translate: bool,
    pub(crate) reflect: bool,
    pub(crate) packing: bool,
    pub(crate) timing: bool,
    /// With none, every sampler is secret.
    pub(crate) secrets: Vec<String>,
    pub(crate) specializations: Vec<Specialization>,
}

/// Makes the default options: Chromium's verdicts, with reflection and a hardened translation for a GLES driver.
#[unsafe(no_mangle)]
pub extern "C" fn essl_options_new() -> Box<EsslOptions> {
    Box::new(EsslOptions {
        context: Options::new(Stage::Vertex),
        translation: TranslateOptions::default(),
        translate: true,
        reflect: true,
        packing: false,
        timing: false,
        secrets: Vec::new(),
        specializations: Vec::new(),
    })
}

/// Sets one option. It fails, and changes nothing, for a name or a value that is not known.
///
/// - `spec`: `webgl1` or `webgl2`. The default is `webgl2` for `#version 300 es`, and otherwise `webgl1`.
/// - `extensions`: `all` (the default), `none`, or names as `getExtension` takes them, with commas between.
/// - `target`: `essl` (the default), `webgl`, or one of `glsl120` to `glsl450`.
/// - `translate`, `reflect`: `true` (the default) or `false`.
/// - `packing`: `true` rejects a shader whose uniforms do not pack, as Firefox does.
/// - `timing`: `true` rejects a shader whose control flow or memory accesses depend on secret texels.
/// - `secret`: adds the name of a secret sampler, and turns `timing` on. With none, every sampler is secret. A
///   shader that lacks the sampler is a wrong call, so that a misspelt name cannot pass a leak.
/// - `optimize`: `true` replaces known values by constants, and removes what cannot run or is never used.
/// - `specialize`: adds `NAME=VALUE`, which makes a uniform a constant, and turns `optimize` on. A shader that lacks
///   the uniform does not compile.
/// - `split_loops`: the number of live scalars above which a loop is split.
/// - A limit of the device, such as `MAX_VERTEX_ATTRIBS`, or of validation, such as `call_depth`: a number.
/// - A hardening or a workaround, such as `clamp_indices` or `unfold_short_circuit`: `true` or `false`.
///
/// # Safety
///
/// No other thread is using the options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn essl_options_set(
    options: Option<&mut EsslOptions>,
    name: *const c_char,
    value: *const c_char,
) -> bool {
    guard(|| {
        // SAFETY: the header asks for strings that end in a NUL.
        let (name, value) = unsafe { (borrow_str(name, "name")?, borrow_str(value, "value")?) };
        required(options, "options")?.set(name, value)
    })
    .is_some()
}

/// Maps each name to `webgl_` and its hash, in place of the prefix `_u`. NULL brings the prefix back.
///
/// # Safety
///
/// `hash` gets a name, which need not end in a NUL, and `data`. It runs on the threads that compile and link with
/// these options, and must not throw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn essl_options_set_hash(
    options: Option<&mut EsslOptions>,
    hash: Option<unsafe extern "C" fn(name: *const c_char, length: usize, data: *mut c_void) -> u64>,
    data: *mut c_void,
) -> bool {
    // As a number it may cross threads.
    let data = data.expose_provenance();
    guard(|| {
        required(options, "options")?.translation.naming = hash.map_or_else(Naming::default, |hash| {
            // SAFETY: the caller's promise.
            Naming::hashed(move |name| unsafe {
                hash(name.as_ptr().cast(), name.len(), std::ptr::with_exposed_provenance_mut(data))
            })
        });
        Ok(())
    })
    .is_some()
}

/// Frees options. Shaders and programs do not need them once they are made.
#[unsafe(no_mangle)]
pub extern "C" fn essl_options_free(options: Option<Box<EsslOptions>>) {
    drop(options);
}

impl EsslOptions {
    pub(crate) fn naming(&self) -> Naming {
        self.translation.naming.for_target(self.translation.target)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        let wrong = || format!("`{name}` cannot be `{value}`");
        match name {
            "spec" => {
                let specs = [("webgl1", Spec::WebGl1), ("webgl2", Spec::WebGl2)];
                self.context.spec = Some(find(specs, value).ok_or_else(wrong)?);
            }
            "extensions" => self.context.extensions = value.parse()?,
            "target" => {
                let targets = Target::ALL.iter().map(|&target| (target.name(), target));
                self.translation.target = find(targets, value).ok_or_else(wrong)?;
            }
            "specialize" => {
                self.specializations.push(value.parse()?);
                self.translation.optimization.simplify = true;
            }
            "split_loops" => self.translation.optimization.split_loops = Some(value.parse().map_err(|_| wrong())?),
            "secret" => {
                self.secrets.push(value.into());
                self.timing = true;
            }
            _ => {
                let jobs = [
                    ("translate", &mut self.translate),
                    ("reflect", &mut self.reflect),
                    ("packing", &mut self.packing),
                    ("timing", &mut self.timing),
                    ("optimize", &mut self.translation.optimization.simplify),
                ];
                let rewrites = self.translation.hardening.entries().chain(self.translation.workarounds.entries());
                let parsed = parse_into(jobs.into_iter().chain(rewrites), name, value)
                    .or_else(|| parse_into(self.context.device.entries(), name, value))
                    .or_else(|| parse_into(self.context.limits.entries(), name, value));
                parsed.ok_or_else(|| format!("there is no option `{name}`"))?.map_err(|()| wrong())?;
            }
        }
        Ok(())
    }
}

fn find<T>(entries: impl IntoIterator<Item = (&'static str, T)>, name: &str) -> Option<T> {
    entries.into_iter().find_map(|(key, entry)| (key == name).then_some(entry))
}

/// Gives `None` if no entry has the name.
fn parse_into<'a, T: FromStr + 'a>(
    entries: impl Iterator<Item = (&'static str, &'a mut T)>,
    name: &str,
    value: &str,
) -> Option<Result<(), ()>> {
    find(entries, name).map(|field| value.parse().map(|parsed| *field = parsed).map_err(drop))
}
