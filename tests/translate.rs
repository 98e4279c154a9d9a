//! Hardening and translation. What the output draws on a real driver is tested in `tests/mesa/`.

mod common;

use common::{all_shaders, stage_of};
use essl::timing::{self, Secrets};
use essl::tree::{ExprKind, Scalar, Tree};
use essl::{Hardening, Naming, Options, Rule, Stage, Target, TranslateOptions, Translation, Workarounds};
use pretty_assertions::assert_eq;

const ES300: &str = "#version 300 es\nprecision highp float;\nprecision highp int;\n";

fn tree(stage: Stage, source: &str) -> Tree {
    essl::validate(source, &Options::new(stage)).into_tree().unwrap_or_else(|errors| panic!("{errors:?}\n{source}"))
}

fn translate(stage: Stage, source: &str, options: &TranslateOptions) -> Translation {
    essl::translate(tree(stage, source), options).unwrap_or_else(|error| panic!("{error:?}\n{source}"))
}

fn code(target: Target, stage: Stage, source: &str) -> String {
    let translation = translate(stage, source, &TranslateOptions::new(target));
    assert!(translation.is_hardened);
    translation.code
}

/// A vertex shader as the emitter alone writes it, on one line.
fn reprinted(source: &str) -> String {
    let options = TranslateOptions { hardening: Hardening::NONE, ..TranslateOptions::new(Target::WebGl) };
    let code = translate(Stage::Vertex, &format!("#version 300 es\n{source}"), &options).code;
    code.split_whitespace().skip(3).collect::<Vec<_>>().join(" ")
}

fn with_workarounds(target: Target) -> TranslateOptions {
    TranslateOptions { workarounds: Workarounds::ALL, ..TranslateOptions::new(target) }
}

/// The valid ones of the project's shaders and of the cases for Mesa.
fn valid_shaders() -> Vec<(Stage, String)> {
    let cases = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/mesa/cases")).unwrap();
    let cases =
        cases.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()));
    let all = all_shaders().into_iter().chain(cases).map(|(path, source)| (stage_of(&path), source));
    all.filter(|(stage, source)| essl::validate(source, &Options::new(*stage)).is_valid()).collect()
}

#[test]
fn a_driver_gets_prefixed_names_and_zeroed_clamped_code() {
    let source = "attribute float at; uniform vec4 rows[3]; varying vec2 uv; float scale = rows[0].w;
        float unused() { return 1.0; }
        void main() { float extra; gl_Position = rows[int(at)] * (scale + extra); }";
    let expected = "#version 100
attribute float _uat;
uniform vec4 _urows[3];
varying vec2 _uuv;
float _uscale;
void main() {
  _uuv = vec2(0.0);
  gl_Position = vec4(0.0);
  _uscale = _urows[0].w;
  float _uextra = 0.0;
  gl_Position = _urows[int(clamp(float(int(_uat)), 0.0, 2.0))] * (_uscale + _uextra);
}
";
    assert_eq!(code(Target::Essl, Stage::Vertex, source), expected);
}

#[test]
fn each_desktop_version_gets_its_own_words() {
    let source = "#extension GL_EXT_shader_texture_lod : enable\nvarying mediump vec2 uv; uniform sampler2D t;
        void main() { gl_FragColor = texture2DGradEXT(t, uv, uv, uv); }";
    for (target, wanted) in [
        (Target::Glsl120, ["#extension GL_ARB_shader_texture_lod", "varying vec2", "gl_FragColor = texture2DGradARB("]),
        (Target::Glsl150, ["\nout vec4 webgl_FragColor;", "\nin vec2", "webgl_FragColor = textureGrad("]),
        (Target::Glsl330, ["#version 330\nin", "layout(location = 0) out vec4 webgl_FragColor;", "textureGrad("]),
    ] {
        let code = code(target, Stage::Fragment, source);
        assert!(wanted.iter().all(|words| code.contains(words)), "{code}");
    }
}

#[test]
fn a_target_that_cannot_express_a_shader_names_the_first_that_can() {
    for (declaration, too_old, first) in [
        ("", Target::Glsl120, Target::Glsl130),
        ("uniform B { float x; } b;", Target::Glsl140, Target::Glsl150),
        ("struct S { float x; }; out S s;", Target::Glsl140, Target::Glsl150),
    ] {
        let shader = tree(Stage::Vertex, &format!("{ES300}{declaration} void main() {{}}"));
        let error = essl::translate(shader.clone(), &TranslateOptions::new(too_old)).unwrap_err();
        assert!(error.rule == Rule::Untranslatable && error.help[0].contains(first.name()), "{error:?}");
        essl::translate(shader, &TranslateOptions::new(first)).unwrap();
    }
}

#[test]
fn a_driver_never_sees_a_uniform_or_an_input_varying_that_is_not_used() {
    let source = "varying lowp vec4 spare; uniform lowp vec4 spare_too; void main() {}";
    let translation = translate(Stage::Fragment, source, &TranslateOptions::default());
    assert_eq!((translation.code.matches("spare").count(), translation.names.iter().count()), (0, 2));
    assert_eq!(code(Target::WebGl, Stage::Fragment, source).matches("spare").count(), 2);
}

#[test]
fn every_shader_goes_to_every_recent_target_in_ascii() {
    for (stage, source) in valid_shaders() {
        for &target in Target::ALL.iter().filter(|target| target.desktop_version().is_none_or(|version| version >= 150))
        {
            assert!(translate(stage, &source, &with_workarounds(target)).code.is_ascii());
        }
    }
}

#[test]
fn webgl_output_is_valid_and_can_be_translated_again() {
    let (options, shaders) = (TranslateOptions::new(Target::WebGl), valid_shaders());
    for (stage, source) in &shaders {
        let once = translate(*stage, source, &options);
        tree(*stage, &translate(*stage, &once.code, &options).code);
        assert!(once.is_hardened, "{source}");
    }
}

#[test]
fn the_deepest_shader_is_hardened_for_a_driver_and_stays_valid_for_webgl() {
    let nested = format!("{}0{}", "a[".repeat(250), "]".repeat(250));
    let blocks = format!("{}x = 1.0;{}", "{ float x; ".repeat(245), "}".repeat(245));
    let source = format!("uniform lowp int a[2]; void main() {{ gl_PointSize = float({nested}); {blocks} }}");
    let work = move || {
        assert_eq!(code(Target::Essl, Stage::Vertex, &source).matches("clamp").count(), 249);
        let for_webgl = translate(Stage::Vertex, &source, &TranslateOptions::new(Target::WebGl));
        assert!(!for_webgl.is_hardened);
        tree(Stage::Vertex, &for_webgl.code);
    };
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn each_switch_changes_some_shader() {
    let shaders = valid_shaders();
    let mut plain = TranslateOptions::default();
    // Guarding a fetch rewrites its offset too.
    plain.hardening.guard_texel_fetch = false;
    let matters = |options: &TranslateOptions| {
        let differs = |(stage, source): &(Stage, String)| {
            translate(*stage, source, options).code != translate(*stage, source, &plain).code
        };
        shaders.iter().any(differs)
    };
    for position in 0.. {
        let mut options = plain.clone();
        let switch = options.hardening.entries().chain(options.workarounds.entries()).nth(position);
        let Some((name, is_on)) = switch else { break };
        *is_on = !*is_on;
        assert!(matters(&options), "{name}");
    }
}

#[test]
fn no_rewrite_adds_a_timing_finding() {
    let passing = [
        "color = texelFetch(secret, ivec2(gl_FragCoord), level) + texelFetchOffset(secret, ivec2(1), 0, ivec2(1));",
        "color = texelFetch(secret, ivec2(0), 0); if (texelFetch(open, ivec2(0), 0).x > 0.5) discard;",
        "vec4 t = texture(secret, vec2(0)); color = atan(t, t.yxzw) + vec4(abs(ivec4(t))) + vec4(isnan(t));",
        "color.x = atan(texture(secret, vec2(0)).x, 2.0); if (atan(gl_FragCoord.x, 2.0) > 1.0) discard;",
        "vec4 all[40]; all[level] = texture(secret, vec2(0)); color = all[level + 1];",
        "color.x = float(level > 0 && texture(secret, vec2(0)).x > 0.5);",
    ];
    let head = "uniform sampler2D secret, open; uniform int level; out vec4 color;";
    let sinks = |tree: &Tree, secrets| timing::check(tree, &secrets).iter().map(|found| found.sink).collect::<Vec<_>>();
    for body in passing {
        let source = format!("{ES300}{head} void main() {{ {body} }}");
        let output = translate(Stage::Fragment, &source, &with_workarounds(Target::WebGl));
        assert!(output.is_hardened);
        for shader in [&source, &output.code].map(|text| tree(Stage::Fragment, text)) {
            assert_eq!(sinks(&shader, Secrets::named(&shader, ["secret"]).unwrap()), [], "{}", output.code);
        }
    }
    for (stage, source) in valid_shaders() {
        let output = translate(stage, &source, &TranslateOptions::new(Target::WebGl)).code;
        let [before, after] =
            [&source, &output].map(|text| tree(stage, text)).map(|tree| sinks(&tree, Secrets::all(&tree)));
        assert!(after.iter().all(|sink| before.contains(sink)), "{before:?} became {after:?} in\n{output}");
    }
}

#[test]
fn effects_are_written_once_and_in_order() {
    let source = format!(
        "{ES300}uniform sampler2D t; out vec4 color; int n;
        int e(int id) {{ return n += id; }} int[2] pair(int id) {{ return int[2](e(id), 0); }}
        void main() {{
            vec4 a[40];
            a[e(101)][e(102)] += texelFetchOffset(t, ivec2(e(103)), e(104), ivec2(1))[abs(e(105))];
            while (e(106) > 0 && e(107) > pair(108).length() || isnan(atan(float(e(109)), float(e(110))))) break;
            switch (e(111)) {{ case 0: int x = e(112); default: x = e(113); }}
        }}"
    );
    for options in [TranslateOptions::default(), with_workarounds(Target::Glsl130), with_workarounds(Target::WebGl)] {
        let code = translate(Stage::Fragment, &source, &options).code;
        let numbers = code.split(['(', ')']).filter_map(|word| word.parse().ok()).filter(|&number| number > 100);
        assert_eq!(numbers.collect::<Vec<u32>>(), (101..=113).collect::<Vec<_>>(), "{code}");
    }
}

#[test]
fn only_needed_parentheses_are_written() {
    for (written, printed) in [
        ("((a + (b * a)))", "a + b * a"),
        ("(a - b) - (a - b)", "a - b - (a - b)"),
        ("-(-a) - (-1.0) + -(--b)", "- -a - -1.0 + - --b"),
        ("(a > b ? a : b) > a ? (a = b) : (b++, a)", "(a > b ? a : b) > a ? a = b : (b++, a)"),
        ("(vec2(a) + b).x * max((b++, a), (b))", "(vec2(a) + b).x * max((b++, a), b)"),
    ] {
        let shader = |value| format!("float a; float b; void main() {{ a = b; a = {value}; }}");
        assert_eq!(reprinted(&shader(written)), shader(printed));
    }
}

#[test]
fn a_constant_keeps_the_precision_of_its_operation_only_where_it_decides_it() {
    let source = "const highp float k = 1e3; const lowp float small = 0.5; in mediump float m; in highp float h;
        void main() { gl_Position = vec4(m * k, h * k, m * small, max(m, k)); gl_PointSize = k; }";
    assert_eq!(
        reprinted(source),
        "const float _1 = 1000.0; in mediump float m; in float h; \
        void main() { gl_Position = vec4(m * _1, h * 1000.0, m * 0.5, max(m, _1)); gl_PointSize = 1000.0; }"
    );
}

#[test]
fn the_default_precision_is_as_high_as_the_shader_s_own_and_as_any_value() {
    let head = |source| code(Target::Essl, Stage::Fragment, source).split("uniform").next().unwrap().to_owned();
    let unqualified = "precision highp float; precision highp int; uniform bool p;
        void main() { gl_FragColor = vec4(int(p) * 70000 > 40000); }";
    assert_eq!(head(unqualified), "#version 100\nprecision highp float;\nprecision highp int;\n");
    let texel = "uniform highp sampler2D t; void main() { gl_FragColor = texture2D(t, vec2(0)); }";
    assert_eq!(head(texel), "#version 100\nprecision highp float;\n");
    assert_eq!(head(&texel.replace("highp ", "")), "#version 100\nprecision mediump float;\n");
}

#[test]
fn a_constant_that_a_loop_s_condition_declares_has_its_effects_on_every_trip() {
    let source = "int n; float[1] f() { n++; return float[1](1.0); }
        void main() { while (const bool b = f().length() > 0) if (b && n > 2) break; }";
    let code = reprinted(source);
    assert!(code.contains("for (bool b = true; f().length() > 0;)"), "{code}");
}

#[test]
fn floats_keep_their_bits() {
    let special = [0.0, -0.0, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN_POSITIVE, 1e-45, 7.038531e-26];
    let decimals = (0..3000).map(|step| step as f32 * 7.3 / 1000.0).chain((0..3000).map(|step| step as f32 / 100.0));
    let scattered = (1..6000_u32).map(|step| f32::from_bits(step.wrapping_mul(0x9e37_79b9)));
    let bits: Vec<_> = special.into_iter().chain(decimals).chain(scattered).map(f32::to_bits).collect();
    let body: String = bits.iter().map(|bits| format!("gl_PointSize = uintBitsToFloat({bits}u);")).collect();
    let output = tree(Stage::Vertex, &format!("#version 300 es\n{}", reprinted(&format!("void main() {{ {body} }}"))));
    let read = output[output[output.main().unwrap()].body.unwrap()].iter().map(|statement| match statement.kind {
        essl::tree::StmtKind::Expr(id) => match output[id].kind {
            ExprKind::Assign(_, _, value) => output.value(value).map(|value| Scalar::bits(value[0])),
            _ => None,
        },
        _ => None,
    });
    assert_eq!(read.collect::<Option<Vec<_>>>(), Some(bits));
}

#[test]
fn constants_without_a_literal_are_written_in_the_oldest_dialect() {
    let source = "void main() { gl_Position = vec4(1e39, -1e39, -0.0, 0.0 / 0.0); int least = -2147483647 - 1; }";
    let code = code(Target::Glsl120, Stage::Vertex, source);
    assert!(code.contains("vec4((1.0 / 0.0), (-1.0 / 0.0), -0.0, (0.0 / 0.0))"), "{code}");
    assert!(code.contains("= (-2147483647 - 1);"), "{code}");
}

#[test]
fn the_choices_among_samplers_are_bounded_in_all() {
    let calls = "f(s[i], s[i]);".repeat(257);
    let source = format!(
        "uniform sampler2D s[16]; void f(sampler2D a, sampler2D b) {{}} void main() {{ for (int i = 0; i < 16; i++) {{ {calls} }} }}"
    );
    let tree = essl::validate(&source, &Options::new(Stage::Fragment)).into_tree().unwrap();
    let error = essl::translate(tree, &TranslateOptions::new(Target::Glsl330)).unwrap_err();
    assert_eq!(error.message, "this shader chooses among more than 65536 combinations of samplers");
}

#[test]
fn no_name_hides_another() {
    let source = "uniform float x; float _1x;
        void main() { float y = x; { float x = x + _1x; struct y { float z; }; y(x); } { float x; } }";
    assert_eq!(
        reprinted(source),
        "struct _3y { float z; }; uniform float x; float _1x; \
        void main() { float y = x; { float _2x = x + _1x; _3y(_2x); } { float _4x; } }"
    );
}

#[test]
fn only_what_main_needs_is_written() {
    let source = "struct A { int a; }; struct B { A a; }; struct C { int c; }; const C c = C(1);
        int f(C c) { return c.c; } void main() { B b; { b.a.a = c.c; } }";
    assert_eq!(reprinted(source), "struct A { int a; }; struct B { A a; }; void main() { B b; b.a.a = 1; }");
}

#[test]
fn a_uniform_of_a_nameless_struct_keeps_it_nameless() {
    let source = "uniform struct { float x; } a, b[2]; void main() { gl_PointSize = a.x; }";
    assert_eq!(reprinted(source), source);
}

#[test]
fn output_does_not_grow_with_the_size_of_arrays() {
    let table = format!("float[](1.0{})", ", 2.0".repeat(999));
    let source = format!(
        "#version 300 es\nstruct S {{ float t[1000]; }}; const S s = S({table});
        void main() {{ vec4 big[4000]; {} }}",
        "gl_PointSize += s.t[gl_VertexID];".repeat(100)
    );
    assert!(code(Target::Essl, Stage::Vertex, &source).len() < 2 * source.len());
}

#[test]
fn output_does_not_grow_with_the_size_of_structs() {
    let fields = |ty| (0..100).map(|number| format!("{ty} f{number};")).collect::<String>();
    let source = format!(
        "struct Row {{ {} }}; struct Table {{ {} }}; void main() {{ {} }}",
        fields("float"),
        fields("Row"),
        fields("Table")
    );
    let code = code(Target::WebGl, Stage::Vertex, &source);
    assert!(code.len() < 4 * source.len() && code.contains(".f99 = 0.0;"), "{code}");
}

#[test]
fn the_name_map_lists_the_interface_as_naming_maps_it() {
    let source = "#version 300 es\n#extension GL_ANGLE_multi_draw : require
        struct Light { vec3 tint; }; uniform Light sun; uniform Scene { mat4 view; }; in vec4 at; out vec3 tint;
        float own; void main() { gl_Position = view * at * own * float(gl_DrawID); tint = sun.tint; }";
    let hash = |name: &str| name.bytes().fold(0, |sum, byte| 31 * sum + u64::from(byte));
    for naming in [Naming::default(), Naming::hashed(hash)] {
        let options = TranslateOptions { naming: naming.clone(), ..TranslateOptions::default() };
        let Translation { code, names, .. } = translate(Stage::Vertex, source, &options);
        let listed: Vec<_> = names.iter().map(|(name, _)| name).collect();
        assert_eq!(listed, ["Scene", "view", "sun", "Light", "tint", "at", "gl_DrawID"]);
        assert!(names.iter().all(|(name, mapped)| naming.map(name) == mapped && code.contains(mapped)), "{code}");
    }
}

#[test]
fn names_with_one_hash_are_an_error() {
    let options = TranslateOptions { naming: Naming::hashed(|_| 1), ..TranslateOptions::default() };
    let error = essl::translate(tree(Stage::Vertex, "uniform float a, b; void main() {}"), &options).unwrap_err();
    assert_eq!(error.message, "the names `a` and `b` have the same hash");
}

#[test]
fn a_name_at_the_limit_of_length_goes_without_the_prefix() {
    let lengths = [1022, 1023].map(|length| Naming::default().map(&"a".repeat(length)).len());
    assert_eq!(lengths, [1024, 1023]);
}

#[test]
fn a_depth_or_a_mask_that_only_dead_code_sets_stays_the_usual_one() {
    let head = "#version 300 es\n#extension GL_OES_sample_variables : require\n";
    let statements = "gl_FragDepth = 0.5; gl_SampleMask[0] = 1;";
    for rest in ["void unused() { SET } void main() {}", "void main() { if (false) { SET } }"] {
        let code = code(Target::Essl, Stage::Fragment, &format!("{head}{}", rest.replace("SET", statements)));
        assert!(!code.contains("gl_"), "{code}");
    }
    let live = format!("{head}uniform bool b; void main() {{ if (b) {{ {statements} }} }}");
    assert!(code(Target::Essl, Stage::Fragment, &live).contains("gl_FragDepth = 0.0;"));
}

#[test]
fn a_broadcast_colour_stays_invariant() {
    let source =
        "#extension GL_EXT_draw_buffers : require\ninvariant gl_FragColor; void main() { gl_FragColor.r = 1.0; }";
    assert!(code(Target::Essl, Stage::Fragment, source).contains("invariant gl_FragData;"));
}

#[test]
fn a_shader_that_cannot_be_hardened_for_webgl_is_still_optimised() {
    let source = "uniform float clamp, rows[2]; uniform int at;
        void main() { float size = 1.0; if (size > 2.0) size = clamp; gl_PointSize = size + clamp * rows[at]; }";
    let mut options = TranslateOptions::new(Target::WebGl);
    options.optimization.simplify = true;
    let translation = translate(Stage::Vertex, source, &options);
    assert!(!translation.is_hardened && !translation.code.contains("if ("), "{}", translation.code);
}
