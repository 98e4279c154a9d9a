//! The crate as an engine uses it.

use essl_mozangle::shaders::{BuiltInResources, CompileOptions, Output, ShaderSpec, ShaderValidator};
use std::ffi::c_char;

const FRAGMENT: u32 = 0x8B30;
const VERTEX: u32 = 0x8B31;

fn validator(stage: u32, resources: BuiltInResources) -> ShaderValidator {
    ShaderValidator::for_webgl2(stage, Output::Essl, &resources).unwrap()
}

/// The log of a fragment shader that must fail.
fn log(resources: BuiltInResources, options: CompileOptions, strings: &[&str]) -> String {
    let validator = validator(FRAGMENT, resources);
    assert_eq!(validator.compile(strings, options), Err("Couldn't compile shader"));
    assert_eq!(validator.object_code(), "");
    validator.info_log()
}

fn accepts(resources: BuiltInResources, source: &str) -> bool {
    validator(FRAGMENT, resources).compile_and_translate(&[source]).is_ok()
}

#[test]
fn a_validator_keeps_the_results_of_its_last_shader() {
    let validator = ShaderValidator::for_webgl(VERTEX, Output::Glsl330Core, &BuiltInResources::default()).unwrap();
    let source = "uniform vec4 at, spare; varying mat3 m; varying float idle; void main() { m = mat3(at.x); }";
    let code = validator.compile_and_translate(&[source]).unwrap();
    assert!(code.starts_with("#version 330") && code.contains("_uat"), "{code}");
    let names = [("at".into(), "_uat".into()), ("spare".into(), "_uspare".into())];
    assert_eq!((validator.uniform_name_map(), validator.get_num_unpacked_varying_vectors()), (names.into(), 3));

    assert_eq!(validator.compile_and_translate(&["// \0"]), Err("Found invalid characters"));
    assert!(validator.object_code().is_empty() && validator.uniform_name_map().is_empty());
}

#[test]
fn the_log_numbers_lines_as_the_shader_asks() {
    let places = |strings: &[&str]| {
        let log = log(BuiltInResources::default(), CompileOptions::mozangle(), strings);
        log.lines().map(|line| line.split(" : ").next().unwrap()).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(places(&["void main() {\r\n a;\r\n}"]), "ERROR: 0:2: 'a'");
    assert_eq!(places(&["\nint i = a;"]), "ERROR: 0:2: 'a', ERROR: 0:1: ''");
    assert_eq!(
        places(&["#define N 7\nvoid main() { a;\n#line N 3\n\nb;\n#if 0\n#line 90\n#endif\nc;\n#line 1\nd; }"]),
        "ERROR: 0:2: 'a', ERROR: 3:8: 'b', ERROR: 3:12: 'c', ERROR: 3:1: 'd'"
    );
    assert_eq!(places(&["\n\nvoid main() {\n", "\na;\n", "b; }"]), "ERROR: 1:2: 'a', ERROR: 2:1: 'b'");
}

#[test]
fn a_shader_cannot_forge_a_line_of_the_log() {
    let log = log(BuiltInResources::default(), CompileOptions::mozangle(), &["#error a /*\nERROR: 0:9: */ b\n"]);
    assert!(!log.contains("\nERROR: 0:9"), "{log}");
}

#[test]
fn what_is_not_implemented_is_an_error() {
    let (resources, mut options, source) = (BuiltInResources::default(), CompileOptions::mozangle(), "void main() {}");
    let external = BuiltInResources { OES_EGL_image_external: 1, ..resources };
    assert!(log(external, options, &[source]).contains("`OES_EGL_image_external` is set"));
    options.set_validatePerStageMaxUniformBlocks(1);
    assert!(log(resources, options, &[source]).contains("`validatePerStageMaxUniformBlocks` is set"));
    options.set_validatePerStageMaxUniformBlocks(0);
    assert_eq!(options, CompileOptions::mozangle());

    let native = ShaderValidator::new(VERTEX, ShaderSpec::Gles3, Output::Essl, &resources).unwrap();
    assert!(native.compile(&[source], options).is_err() && native.info_log().contains("Gles3"));
    assert!(ShaderValidator::for_webgl(0x91B9, Output::Essl, &resources).is_none());
    assert!(ShaderValidator::for_webgl(VERTEX, Output::Essl, &BuiltInResources::empty()).is_none());
}

#[test]
fn each_rewrite_changes_the_code() {
    let source = "#version 300 es
        uniform vec4 u[2]; uniform int i; uniform highp sampler2D t; centroid out vec4 v;
        void main() {
            struct S { float x; }; S s;
            for (int n = 0; n < abs(i); n++) if (isnan(s.x) && n > 1) v = u[n] * atan(s.x, u[0].y);
            v += texelFetchOffset(t, ivec2(i), 0, ivec2(1));
        }";
    let code = |set: fn(&mut CompileOptions, u64), value| {
        // SAFETY: there is nothing to uphold.
        let mut options = unsafe { CompileOptions::new() };
        options.set_objectCode(1);
        set(&mut options, value);
        let validator = ShaderValidator::for_webgl2(VERTEX, Output::Glsl410Core, &BuiltInResources::default()).unwrap();
        assert_eq!(validator.compile(&[source], options), Ok(()), "{}", validator.info_log());
        validator.object_code()
    };
    let switches = [
        CompileOptions::set_clampIndirectArrayBounds,
        CompileOptions::set_initGLPosition,
        CompileOptions::set_initGLPointSize,
        CompileOptions::set_initOutputVariables,
        CompileOptions::set_initializeUninitializedLocals,
        CompileOptions::set_emulateAbsIntFunction,
        CompileOptions::set_emulateIsnanFloatFunction,
        CompileOptions::set_emulateAtan2FloatFunction,
        CompileOptions::set_unfoldShortCircuit,
        CompileOptions::set_addAndTrueToLoopCondition,
        CompileOptions::set_regenerateStructNames,
        CompileOptions::set_removeInvariantAndCentroidForESSL3,
    ];
    for (index, set) in switches.into_iter().enumerate() {
        assert_ne!(code(set, 0), code(set, 1), "switch {index}");
    }
    assert!(!code(CompileOptions::set_rewriteTexelFetchOffsetToTexelFetch, 1).contains("texelFetchOffset"));
}

#[test]
fn the_timing_restriction_follows_user_functions() {
    let source = "precision mediump float; uniform sampler2D photo;
        bool bright() { return texture2D(photo, vec2(0)).r > 0.5; }
        void main() { if (bright()) discard; }";
    let (resources, mut options) = (BuiltInResources::default(), CompileOptions::mozangle());
    assert!(accepts(resources, source));
    options.set_timingRestrictions(1);
    assert!(log(resources, options, &[source]).starts_with("ERROR: 0:3: 'bright()' : "));
}

#[test]
fn the_resources_decide_what_compiles() {
    let least = BuiltInResources::default();
    let cases = [
        ("uniform lowp vec4 u[17]; void main() { u[0]; }", BuiltInResources { MaxFragmentUniformVectors: 17, ..least }),
        ("precision highp float; void main() {}", BuiltInResources { FragmentPrecisionHigh: 1, ..least }),
        (
            "#ifdef GL_FRAGMENT_PRECISION_HIGH\nvoid main() {}\n#endif",
            BuiltInResources { FragmentPrecisionHigh: 1, ..least },
        ),
        (
            "#version 300 es\n#extension GL_OVR_multiview2 : require\nvoid main() {}",
            BuiltInResources { OVR_multiview2: 1, ..least },
        ),
    ];
    for (source, more) in cases {
        assert_eq!((accepts(least, source), accepts(more, source)), (false, true), "{source}");
    }
    assert!(!accepts(BuiltInResources { MaxCallStackDepth: 1, ..least }, "void f() {} void main() { f(); }"));
}

#[test]
fn names_go_through_the_embedders_hash() {
    extern "C" fn hash(_name: *const c_char, length: usize) -> u64 {
        0xab00 + length as u64
    }
    let validator = validator(VERTEX, BuiltInResources { HashFunction: Some(hash), ..BuiltInResources::default() });
    let code = validator.compile_and_translate(&["uniform vec4 at; void main() { gl_Position = at; }"]).unwrap();
    assert_eq!(validator.uniform_name_map()["at"], "webgl_ab02");
    assert!(code.contains("webgl_ab02"), "{code}");
}
