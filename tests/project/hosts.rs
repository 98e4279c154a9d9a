//! Shaders inside JavaScript, TypeScript and HTML.

use crate::Folder;
use pretty_assertions::assert_eq;

const BAD: &str = "void main() { gl_FragColor = nope; }";

#[test]
fn marked_templates_are_checked_at_their_places_in_the_file() {
    let script = r"// glsl`not a template`
const pattern = /`glsl`/, other = `float a = 1;`;
const a = glsl`float é = 1.0;`, b = /* glsl */ `\n\tfloat b = 1;`;
export const View = (props: { id?: number }) => <p title='`'>Don't {x.glsl`float c = 1;`}</p>;";
    Folder::with(&[("a.tsx", script)]).assert_finds(
        ".",
        &[
            ("a.tsx:3:22: error[invalid-character]", ""),
            ("a.tsx:3:63: error[type-mismatch]", ""),
            ("a.tsx:4:86: error[type-mismatch]", ""),
        ],
    );
}

#[test]
fn constants_are_put_in_as_javascript_would() {
    let script = "import noise from './noise.glsl?raw';
const COUNT = 2 * 2, ONE = 1.0, NAME = 'size';
const part = glsl`float ${NAME} = ${COUNT}.0 + base + noise;`;
const vs = glsl`${noise} const float base = ${ONE.toFixed(1)}; ${part}` + `
void main() { gl_PointSize = ${ONE}; }`;";
    let folder = Folder::with(&[("a.js", script), ("noise.glsl", "const float noise = 0.5;")]);
    folder.assert_finds("a.js", &[("a.js:5:32: error[type-mismatch]", "")]);
    assert_eq!(folder.run("check --format json a.js").objects()[0]["line"], 4);
}

#[test]
fn what_only_running_would_show_is_skipped_aloud() {
    let folder = Folder::with(&[]);
    for (script, place, reason) in [
        ("let n = 1; glsl`int a[${n}];`", "1:25", "until the program runs"),
        ("const n = 1; (n) => glsl`int a[${n}];`", "1:34", "until the program runs"),
        ("glsl`int a;` + more()", "1:16", "until the program runs"),
        ("const a = glsl`${a}`", "1:18", "until the program runs"),
        ("glsl`int N;`.replace('N', 'n')", "1:1", "`replace`"),
        ("code += glsl`}`", "1:9", "`+=`"),
        ("x = { defines, vertexShader: `int a[N]; void main() {}` }", "1:30", "needs `N`"),
        ("glsl`int a;` )", "1:13", "does not parse"),
    ] {
        folder.write("a.js", script);
        folder.assert_finds("a.js", &[(&format!("a.js:{place}: warning[not-checked]"), reason)]);
        assert!(folder.last_line("a.js").contains("skipped 1"));
        assert_eq!(folder.run("check --deny not-checked a.js").status, 1);
    }
}

#[test]
fn a_script_is_bounded_in_depth_and_in_what_it_expands_to() {
    let folder = Folder::with(&[("essl.toml", "limits = { script_depth = 20, included_bytes = 100_000 }")]);
    let nested = |depth| format!("{}glsl`int a;`{}", "(".repeat(depth), ")".repeat(depth));
    folder.write("a.js", nested(20));
    folder.assert_finds("a.js", &[]);
    let doubled: String = (0..40).map(|n| format!("const a{} = `${{a{n}}}${{a{n}}}`;", n + 1)).collect();
    for (script, limit) in [
        (nested(21), "script_depth"),
        (format!("x = {}glsl`int a;`", "!".repeat(100_000)), "script_depth"),
        (format!("glsl`int a;`{}", " + ''".repeat(5000)), "script_depth"),
        (format!("const a0 = ' '; {doubled} glsl`${{a40}}`"), "included_bytes"),
    ] {
        folder.write("a.js", script);
        folder.assert_finds("a.js", &[("a.js:1:", limit)]);
    }
}

#[test]
fn an_object_gives_its_shaders_their_stages_and_defines_and_links_them() {
    let script = "const vertexShader = glsl`varying vec2 v[COUNT]; void main() {}`;
export default {
    defines: { COUNT: 2, 'SCALE': '1.0', OFF: false },
    vertexShader,
    fragmentShader: /* glsl */ `
        #ifdef OFF
        #error
        #endif
        varying lowp vec3 v[COUNT]; void main() { gl_FragColor.rgb = v[0] * SCALE; }`,
};";
    Folder::with(&[("a.mjs", script)]).assert_finds(".", &[("a.mjs:9:27: error[link-varying-mismatch]", "")]);
}

#[test]
fn a_version_must_follow_the_backtick_unless_the_text_is_trimmed() {
    let script = "const vs = glsl`\n#version 300 es\nvoid main() {}`";
    Folder::with(&[("a.js", script), ("b.js", &format!("{script}.trim()"))])
        .assert_finds(".", &[("a.js:2:1: error[invalid-version]", "")]);
}

#[test]
fn a_page_has_shaders_in_its_scripts() {
    let page = "<!-- <script type='x-shader/x-vertex'>wrong</script> -->\r
<SCRIPT id=a TYPE=\"x-shader/x-vertex\">\r
  #version 300 es\r
  void main() { bool b = 1 <a && true; }\r
</script><p>é</p><script type='x-shader/x-fragment'>void main() { float f; }</script>\r
<script type=module>const part = glsl`float a = 1;`</script>";
    Folder::with(&[("a.html", page)]).assert_finds(
        ".",
        &[
            ("a.html:4:29: error[undeclared-name]", ""),
            ("a.html:5:67: error[missing-precision]", ""),
            ("a.html:6:49: error[type-mismatch]", ""),
        ],
    );
}

#[test]
fn a_folder_of_scripts_without_shaders_fails_but_a_named_script_does_not() {
    let folder = Folder::with(&[("src/a.js", "const a = `b`;")]);
    folder.run("check src").assert_failed("found no shader in src");
    folder.assert_finds("src/a.js", &[]);
}

#[test]
fn the_shader_of_a_material_is_checked_or_skipped_aloud_however_it_is_made() {
    let folder = Folder::with(&[]);
    let wrong = "`void main() { gl_PointSize = 1; }`";
    for (script, finding) in [
        ("const head = 'int a;'; x = { vertexShader: head + WRONG }", "error[type-mismatch]"),
        ("x = { vertexShader: 'void main() { gl_PointSize = 1; }' }", "error[type-mismatch]"),
        ("const a = 'void main() {'; x = { vertexShader: a + 'gl_PointSize = 1; }' }", "error[type-mismatch]"),
        ("x = { vertexShader: WRONG.trim() }", "error[type-mismatch]"),
        ("const code = WRONG; x = { vertexShader: code.trim() }", "error[type-mismatch]"),
        ("x = { vertexShader: WRONG.replace('a', 'b') }", "warning[not-checked]"),
        ("let code = WRONG; x = { vertexShader: code }", "warning[not-checked]"),
        ("const code = WRONG; x = { vertexShader: patch(code) }", "warning[not-checked]"),
    ] {
        folder.write("a.js", script.replace("WRONG", wrong));
        folder.assert_finds("a.js", &[("a.js:1:", finding)]);
    }
    folder.write("a.js", "x = { vertexShader: load(`${folder}/a.vert`, `data:text/plain;base64,${more}`) }");
    folder.assert_finds("a.js", &[]);
}

#[test]
fn an_element_that_closes_itself_hides_no_script() {
    let (template, shader) = (
        format!("<script>const fs = glsl`{BAD}`</script>"),
        format!("<script type=x-shader/x-fragment>{BAD}</script>"),
    );
    for (name, page) in [
        ("a.vue", format!("<template><textarea v-model='x' /><Title /><iframe /></template>{template}")),
        ("a.html", format!("<svg><title/><style/><script href='a.js'/></svg>{shader}")),
        ("a.html", format!("<textarea>{shader}<!--</textarea>{shader}")),
        ("a.html", format!("<script type='x-shader/x-fragment'/>{BAD}</script>")),
    ] {
        Folder::with(&[(name, &page)]).assert_finds(name, &[(name, "error[undeclared-name]")]);
    }
}

#[test]
fn text_that_declares_main_is_reported_unless_a_shader_took_it_in() {
    let folder = Folder::with(&[]);
    for script in [
        "function fs() { return `BAD` } x = { fragmentShader: fs() }",
        "const fs = () => `BAD`; x = { fragmentShader: fs() }",
        "const base = `BAD`; let fs = base; x = { fragmentShader: fs }",
        "const base = `BAD`, p = base.replace('a', 'b'); x = { fragmentShader: p + 'x' }",
        "const S = { frag: `BAD` }; x = { fragmentShader: S.frag }",
        "class A { fs = `BAD`; f() { return { fragmentShader: this.fs } } }",
        "x = { fragmentShader: ['void main() {', '}'].join('\\n') }",
        "m.fragmentShader = `BAD`",
        "m.fragmentShader = head.replace('MAIN', 'BAD')",
        "const fs = `BAD`; x = <shaderMaterial fragmentShader={fs} />",
        "lines.push('void main() {'); gl.createShader(gl.VERTEX_SHADER)",
        "const a = `void main() {}`; x = { vertexShader: a }; y = { vertexShader: patch(a) }",
    ] {
        folder.write("a.js", script.replace("BAD", BAD));
        folder.assert_finds("a.js", &[("a.js:1:", "warning[not-checked]")]);
    }
    for script in [
        "s.fragmentShader = s.fragmentShader.replace('void main() {', head + `float f() {} void main() { ${more}`)",
        "const java = `public static void main(String[] words) {}`",
        "x = { fragmentShader: 'a.frag' } // void main() {}",
    ] {
        folder.write("a.js", script);
        folder.assert_finds("a.js", &[]);
    }
}

#[test]
fn a_mark_holds_across_a_tag_and_parentheses() {
    let folder = Folder::with(&[]);
    for (script, finding) in [
        ("x = /* glsl */ String.raw`float a = 1;`", "error[type-mismatch]"),
        ("x = /* glsl */ ( (`float a = 1;`) )", "error[type-mismatch]"),
        ("x = /* glsl */ String.raw`float a;\\n`", "warning[not-checked]"),
        ("x = /* glsl */ dedent`float a = 1;`", "warning[not-checked]"),
    ] {
        folder.write("a.js", script);
        folder.assert_finds("a.js", &[("a.js:1:", finding)]);
    }
}

#[test]
fn the_type_of_a_script_hides_no_shader() {
    for (page, finding) in [
        (format!("<script type='text/typescript'>const fs: string = glsl`{BAD}`</script>"), "error[undeclared-name]"),
        (format!("<script type=notjs>{BAD}</script><script type=importmap>{{}}</script>"), "warning[not-checked]"),
    ] {
        Folder::with(&[("a.html", &page)]).assert_finds(".", &[("a.html:1:", finding)]);
    }
}

#[test]
fn shaders_in_utf16_are_skipped_aloud() {
    let folder = Folder::with(&[]);
    let wide = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    for (name, text) in [("a.js", "glsl`int a;`"), ("a.html", "<script type=x-shader/x-vertex>int a;</script>")] {
        folder.write(name, wide(text));
        folder.assert_finds(name, &[(&format!("{name}:1:1: warning[not-checked]"), "UTF-16")]);
    }
    for script in [wide("x = `a`"), "x = '\0', glsl`int a;`".into()] {
        folder.write("a.js", script);
        folder.assert_finds("a.js", &[]);
    }
}
