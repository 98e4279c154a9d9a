//! `essl.toml`, presets and variants.

use crate::{Folder, MAIN};
use pretty_assertions::assert_eq;

#[test]
fn every_key_has_its_effect() {
    let shader = "#include <once>
#include <once>
@thing
#if defined(OFF) || !ON || STAGE != 1 || MODE != 1 || defined(GL_OVR_multiview2) || !defined(GL_ANGLE_multi_draw)
#error
#endif
int sized[WHOLE == 2 && third == 3 && thing_id == 7 && gl_MaxDrawBuffers == 4 ? 1 : 0];
void entry() { vec2 v = TEXT * REAL; uint u = uint(QUALITY + once); }";
    let folder = Folder::with(&[
        ("essl.toml", include_str!("every-key.toml")),
        ("lib/prelude.inc", "const int second = first + 1;"),
        ("lib/epilogue.inc", "void main() { last(); }"),
        ("lib/once.inc", "int once;"),
        ("a.fx", shader),
        ("special/deep/b.fx", shader),
        ("vendor/c.vert", "wrong"),
    ]);
    folder.assert_finds(".", &[("special/deep/b.fx:7:11: error[invalid-array]", "")]);
    folder.run("dump tree a.fx").assert_failed("`low !FOG`, `low FOG=1`, `QUALITY=1 !FOG`, `QUALITY=1 FOG=1`");
    assert_eq!(folder.run("dump tree -D FOG --variant low a.fx").status, 0);
}

#[test]
fn a_mistake_in_the_configuration_is_named_once() {
    let folder = Folder::with(&[("a.vert", MAIN), ("b/b.vert", MAIN)]);
    for (config, cause) in [
        ("\npreludes = ''", "essl.toml:2:1: unknown key `preludes`: did you mean `prelude`?"),
        ("[[override]]\nfiles = ['*']\nvertex.define = {}", "essl.toml:3:8: unknown key `define`"),
        ("[[override]]\nstage = 'vertex'", "needs `files`"),
        ("[[override]]\nfiles = ['*']\nexclude = ['a']", "`exclude` cannot be in"),
        ("version = 300", "essl.toml:1:11: expected \"100\" or \"300 es\""),
        ("rules.not-checkd = 'deny'", "did you mean `not-checked`?"),
        ("rules.all = 'error'", "`allow`, `warn`, `deny`"),
        ("preset = 'tree'", "did you mean `three`?"),
        ("preset = 'essl.toml'", "cycle"),
        ("prelude-files = ['gone.glsl']", "cannot read gone.glsl"),
        ("exclude = ['{a']", "essl.toml: "),
        ("replace = [{ pattern = '(', with = '' }]", "unclosed group"),
        ("matrix.A = []", "no values"),
        ("limits.variants = 3\nmatrix = { A = [1, 2], B = [1, 2] }", "limit `variants`: 3"),
        ("stage =", "essl.toml:1:8"),
    ] {
        folder.write("essl.toml", config);
        let run = folder.run("check a.vert b/b.vert");
        run.assert_failed(cause);
        assert_eq!((&*run.out, run.err.matches("error: essl.toml").count().max(1)), ("", 1), "{config}");
    }
    assert_eq!(folder.run("check --strict a.vert").status, 0);
    folder.write("essl.toml", "limits.variants = 4\nmatrix = { A = [1, 2], B = [1, 2] }");
    folder.assert_finds(".", &[]);
}

#[test]
fn the_nearest_configuration_holds_and_options_win() {
    let shader = "int a[SIZE]; void main() {}";
    let folder = Folder::with(&[
        ("essl.toml", "defines.SIZE = 1"),
        ("one/deep/a.vert", shader),
        ("two/essl.toml", "\u{feff}[defines]\r\nSIZE = 0\r\n"),
        ("two/a.vert", shader),
    ]);
    folder.assert_finds(".", &[("two/a.vert:1:7: error[invalid-array]", "")]);
    folder.assert_finds("-D SIZE=2 .", &[]);
    folder.assert_finds("--config essl.toml .", &[]);
}

#[test]
fn a_finding_says_which_variants_have_it() {
    let folder = Folder::with(&[
        ("essl.toml", "[matrix]\nFOG = [false, true]\nN = [1, 2]"),
        ("a.vert", "#if defined(FOG) && N == 2\nfloat a = 1;\n#endif\nvoid main() { b; }"),
    ]);
    folder.assert_finds(
        "a.vert",
        &[("a.vert:4:15: error[undeclared", "`b`"), ("a.vert:2:11: error", "(with `FOG=1 N=2`)")],
    );
    assert_eq!(folder.run("check --format json a.vert").objects().len(), 1);
}

#[test]
fn a_preset_supplies_what_its_engine_does() {
    let folder = Folder::with(&[
        (
            "toy.glsl",
            "void mainImage(out vec4 color, vec2 at) { color = texture(iChannel0, at / iResolution.xy) * iTime; }",
        ),
        ("fade.glsl", "vec4 transition(vec2 uv) { return mix(getFromColor(uv), getToColor(uv), progress * ratio); }"),
    ]);
    folder.assert_finds("--preset shadertoy toy.glsl", &[]);
    folder.assert_finds("--preset gl-transitions fade.glsl", &[]);
    assert!(folder.run("check toy.glsl").out.contains("`--preset shadertoy` declares it"));
    folder.write("fade.glsl", "\nvec4 transitio(vec2 uv) { return vec4(0); }");
    folder.assert_finds(
        "--preset gl-transitions fade.glsl",
        &[("fade.glsl:1:1: error[undeclared-name]", "`transition`")],
    );
}

#[test]
fn a_preset_of_ones_own_can_build_on_another() {
    let folder = Folder::with(&[
        ("engine/preset.toml", "preset = 'shadertoy'\nprelude-files = ['extra.glsl']"),
        ("engine/extra.glsl", "uniform float iBeat;"),
        ("a.frag", "#version 300 es\nvoid mainImage(out vec4 color, vec2 at) { color = vec4(iBeat, iTime, at); }"),
    ]);
    folder.assert_finds("--preset engine/preset.toml a.frag", &[]);
}

#[test]
fn three_reads_its_chunks_from_the_installed_package() {
    let folder = Folder::with(&[
        (
            "node_modules/three/src/renderers/shaders/ShaderChunk/half.glsl.js",
            "export default /* glsl */`\n#define HALF 0.5\n`;",
        ),
        ("src/a.vert", "#include <half>\nvoid main() { gl_Position = projectionMatrix * vec4(position, HALF); }"),
        (
            "src/loop.frag",
            "uniform sampler2D maps[2];\nvoid main() {\n#pragma unroll_loop_start\nfor (int i = 0; i < 2; i ++) {
gl_FragColor += texture2D(maps[ i ], vec2(0)); }\n#pragma unroll_loop_end\nwrong; }",
        ),
        ("src/raw.vert", "attribute vec3 position; void main() { gl_Position = position.xyzz; }"),
        ("src/raw.frag", "void main() { gl_FragColor = vec4(1); }"),
    ]);
    folder.assert_finds(
        "--preset three src",
        &[("src/loop.frag:7:1: error[undeclared-name]", "`wrong`"), ("src/raw.vert:1:1: note", "RawShaderMaterial")],
    );
    folder.write("b.js", "new THREE.ShaderMaterial({ vertexShader: `attribute vec3 position; void main() {}` })");
    folder.assert_finds("--preset three b.js", &[("b.js:1:58: error[redefinition]", "")]);
    Folder::with(&[("a.vert", "#include <common>")])
        .assert_finds("--preset three a.vert", &[("a.vert:1:10: error[invalid-include]", "(not installed)")]);
}

#[test]
fn init_writes_settings_that_all_work_and_never_overwrites() {
    let folder = Folder::with(&[("a.vert", MAIN)]);
    assert_eq!(folder.run("init --preset shadertoy").status, 0);
    let text = String::from_utf8(folder.read("essl.toml")).unwrap();
    assert!(text.contains("\npreset = \"shadertoy\""));
    let lines = text.lines().filter(|line| !line.starts_with("# ")).map(|line| line.trim_start_matches('#'));
    let enabled = lines.collect::<Vec<_>>().join("\n");
    folder.write("essl.toml", &enabled);
    folder.assert_finds(".", &[]);
    folder.run("init").assert_failed("exists");
    assert_eq!(folder.read("essl.toml"), enabled.as_bytes());
}
