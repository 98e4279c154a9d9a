//! Reflection: what is listed, what is active, where it lies in a block, and how many rows it takes.

use essl::reflect::{Interface, Packing, check_packing};
use essl::tree::{Interpolation, Precision, Sampling};
use essl::{Device, Limits, Naming, Options, Rule, Stage, TranslateOptions};
use pretty_assertions::assert_eq;

fn reflect(stage: Stage, source: &str) -> Interface {
    let checked = essl::validate(source, &Options::new(stage));
    Interface::new(checked.valid().unwrap_or_else(|| panic!("{source}: {:?}", checked.diagnostics())))
}

fn vertex(declarations: &str, body: &str) -> Interface {
    reflect(Stage::Vertex, &format!("#version 300 es\n{declarations}\nvoid main() {{ {body} }}"))
}

/// Four structs, each of `width` fields of the one before, and a uniform of the last.
fn nest(width: usize) -> String {
    let fields = |ty: &str| (0..width).map(|index| format!("{ty} f{index};")).collect::<String>();
    let [a, b, c, d] = ["float", "A", "B", "C"].map(fields);
    format!("struct A {{ {a} }}; struct B {{ {b} }}; struct C {{ {c} }}; struct D {{ {d} }}; uniform D u;")
}

#[test]
fn variables_keep_their_declarations() {
    let source = "#version 300 es
        layout(location = 3) in mediump mat3x2 bones;
        uniform lowp sampler2DArray layers[2];
        invariant flat centroid out uvec2 id;
        void main() { id = uvec2(bones[0]); gl_PointSize = 1.0; }";
    let interface = reflect(Stage::Vertex, source);
    let ([bones], [layers], [id, size]) = (&interface.attributes[..], &interface.uniforms[..], &interface.varyings[..])
    else {
        panic!("{interface:?}")
    };
    assert_eq!(&source[bones.span.range()], "bones");
    assert_eq!((bones.ty.gl_enum(), bones.precision, bones.location), (0x8B67, Some(Precision::Medium), Some(3)));
    assert_eq!((layers.type_name().as_str(), layers.ty.gl_enum()), ("sampler2DArray[2]", 0x8DC1));
    assert_eq!((layers.static_use, id.static_use), (false, true));
    assert_eq!((id.interpolation, id.sampling, id.invariant), (Interpolation::Flat, Sampling::Centroid, true));
    assert_eq!((size.name.as_str(), size.builtin.is_some(), size.invariant), ("gl_PointSize", true, false));
}

#[test]
fn a_fragment_shader_has_varyings_and_outputs() {
    let source = "#version 300 es
        precision mediump float; in vec2 uv; layout(location = 1) out vec4 colors[2]; void main() {}";
    let interface = reflect(Stage::Fragment, source);
    assert_eq!((interface.attributes.len(), interface.varyings[0].name.as_str()), (0, "uv"));
    assert_eq!((interface.outputs[0].location, interface.outputs[0].array_size), (Some(1), Some(2)));
}

#[test]
fn a_uniform_is_active_unless_its_uses_are_plainly_dead() {
    let is_active = |body: &str| {
        let functions = "vec4 get() { return u; } vec4 drop(vec4 x) { return vec4(0); }";
        let interface = vertex(&format!("uniform vec4 u; uniform int k; vec4 o; {functions}"), body);
        assert!(interface.uniforms[0].static_use);
        interface.uniforms[0].active
    };
    let dead = [
        "",
        "u;",
        "if (false) get();",
        "if (true) return; o = u;",
        "vec4 a = u; vec4 b = a;",
        "o = true ? vec4(1) : u;",
        "o = (u + float(k > 0 && k < 2), vec4(1));",
        "o = vec4[](vec4(1), u)[0];",
        "while (k > 0) { break; o = u; }",
        "switch (1) { case 0: o = u; case 1: break; default: o = u; }",
        "switch (int(u.x)) { case 0: k; break; }",
    ];
    let live = [
        "get();",
        "drop(u);",
        "vec4 a = u; vec4 b = a; o = b;",
        "vec4 a = drop(u);",
        "if (u.x > 0.0) {}",
        "if (k > 0) return; else return; o = u;",
        "while (false) o = u;",
        "o = u * 0.0;",
        "switch (1) { case 1: case 2: o = u; }",
        "switch (int(u.x)) { case 0: return; }",
    ];
    assert_eq!(dead.into_iter().filter(|body| is_active(body)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(live.into_iter().filter(|body| !is_active(body)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_long_chain_of_initialisers_needs_no_stack() {
    let chain: String = (0..50_000).map(|index| format!("float a{} = a{index};", index + 1)).collect();
    let work = move || vertex("uniform float a0;", &format!("{chain} gl_PointSize = a50000;")).uniforms[0].active;
    assert!(std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap());
}

#[test]
fn blocks_follow_std140() {
    let declarations = "struct Light { vec3 color; mat2x3 turn; float range; };
        uniform Scene {
            float a; vec2 b; vec3 c; bool d; float e[2]; mat2x3 f;
            layout(row_major) Light lights[2]; int last;
        } scenes[3];";
    let block = &vertex(declarations, "").blocks[0];
    let rows = block.leaves().map(|leaf| {
        let at = leaf.layout.unwrap();
        format!("{} {} {} {} {}", leaf.name, at.offset, at.array_stride, at.matrix_stride, at.row_major)
    });
    let expected = [
        "Scene.a 0 0 0 false",
        "Scene.b 8 0 0 false",
        "Scene.c 16 0 0 false",
        "Scene.d 28 0 0 false",
        "Scene.e[0] 32 16 0 false",
        "Scene.f 64 0 16 false",
        "Scene.lights[0].color 96 0 0 false",
        "Scene.lights[0].turn 112 0 16 true",
        "Scene.lights[0].range 160 0 0 false",
        "Scene.lights[1].color 176 0 0 false",
        "Scene.lights[1].turn 192 0 16 true",
        "Scene.lights[1].range 240 0 0 false",
        "Scene.last 256 0 0 false",
    ];
    assert_eq!(rows.collect::<Vec<_>>(), expected);
    assert_eq!(
        (block.size, block.instance.as_deref(), block.element_name(2)),
        (260, Some("scenes"), "Scene[2]".into())
    );
}

#[test]
fn mapped_names_are_those_of_the_translation() {
    let source = "#version 300 es
        #extension GL_ANGLE_multi_draw : enable
        struct Light { vec4 color; }; uniform Light lights[2]; uniform Scene { float fog; } scene;
        void main() { gl_Position = lights[gl_DrawID].color * scene.fog; }";
    let tree = essl::validate(source, &Options::new(Stage::Vertex)).into_tree().unwrap();
    let interface = Interface::new(&tree);
    let options = TranslateOptions {
        naming: Naming::hashed(|name| name.bytes().map(u64::from).sum()),
        ..TranslateOptions::default()
    };
    let leaves = interface.uniforms.iter().flat_map(|uniform| uniform.leaves()).chain(interface.blocks[0].leaves());
    let names: Vec<_> = leaves.map(|leaf| leaf.mapped_name(&Naming::default())).collect();
    assert_eq!(names, ["_ulights[0]._ucolor", "_ulights[1]._ucolor", "angle_DrawID", "_uScene._ufog"]);

    let translation = essl::translate(tree, &options).unwrap();
    assert_eq!(translation.names.get("lights"), Some(&*interface.uniforms[0].mapped_name(&options.naming)));
    assert_eq!(translation.names.get("Scene"), Some(&*interface.blocks[0].mapped_name(&options.naming)));
}

#[test]
fn huge_structs_are_never_spelled_out() {
    let interface = vertex(&nest(100), "gl_PointSize = u.f0.f0.f0.f0;");
    assert_eq!(interface.uniforms[0].leaves().nth(101).unwrap().name, "u.f0.f0.f1.f1");
    assert_eq!(interface.uniform_packing().rows(), 25_000_000);
    assert_eq!(interface.check_leaves(&Limits::DEFAULT).unwrap_err().rule, Rule::LimitExceeded);
}

#[test]
fn uniforms_are_packed_as_appendix_a_says() {
    let rows = |declarations: &str| Packing::new(&vertex(declarations, "").uniforms).rows();
    assert_eq!(rows(""), 0);
    assert_eq!(rows("uniform float a, b, c, d; uniform sampler2D s[4];"), 1);
    assert_eq!(rows("uniform float a, b, c, d, e;"), 2);
    assert_eq!(rows("uniform vec3 a[4]; uniform float b[4];"), 4);
    assert_eq!(rows("uniform vec2 a[3], b[2], c;"), 3);
    // An array is never split over columns.
    assert_eq!(rows("uniform float a[8];"), 8);
    assert_eq!(rows("uniform mat2 a, b;"), 4);
    assert_eq!(rows("uniform mat2x4 a; uniform mat3x2 b; uniform int c[3];"), 7);
    assert_eq!(rows("struct S { vec3 a; float b; vec2 c; }; uniform S s[4];"), 6);
}

#[test]
fn a_stage_needs_rows_for_what_it_mentions() {
    let declarations = "out vec3 a[2], unused; uniform mat4 m, spare;";
    let interface = vertex(declarations, "a[0] = vec3(0); gl_Position = m[0]; gl_PointSize = 1.0;");
    assert_eq!((interface.uniform_packing().rows(), interface.varying_packing().rows()), (4, 2));
    assert_eq!(interface.varying_packing().unpacked_rows(), 3);
}

#[test]
fn packing_can_be_checked_at_compile_time() {
    let source = "precision mediump float; uniform vec3 a[16]; uniform vec2 b; void main() { a[0]; b; }";
    let checked = essl::validate(source, &Options::new(Stage::Fragment));
    let check = |vectors| {
        let mut device = Device::DEFAULT;
        device.max_fragment_uniform_vectors = vectors;
        check_packing(checked.valid().unwrap(), &device).map_err(|error| error.message)
    };
    assert_eq!(check(17), Ok(()));
    let message = "`b` does not fit: the uniforms need 17 vectors, and `MAX_FRAGMENT_UNIFORM_VECTORS` is 16";
    assert_eq!(check(16), Err(message.into()));
}

#[cfg(feature = "cli")]
#[path = "common/folder.rs"]
mod folder;

#[cfg(feature = "cli")]
#[test]
fn the_command_prints_a_table_or_json() {
    let source = "#version 300 es
        layout(location = 1) in vec3 corner; flat out int id;
        uniform Camera { float zoom[2]; layout(row_major) mat4 view; };
        void main() { id = int(corner.x * zoom[0]); }";
    let huge = format!("{} void main() {{}}", nest(100));
    let folder = folder::Folder::with(&[("a.vert", source), ("huge.vert", &huge)]);
    let table = "\
attributes
  corner  vec3  highp  _ucorner  location 1
varyings
  id  int  highp  _uid  flat
block Camera, 96 bytes
  zoom[0]  float[2]  highp  _uzoom[0]  offset 0, array stride 16
  view     mat4      highp  _uview     offset 32, matrix stride 16, row_major
";
    assert_eq!(folder.run("reflect a.vert"), folder::Run::new(0, table));

    let report = &folder.run("reflect --format json a.vert").objects()[0];
    assert!(report["attributes"][0]["type"] == 0x8B51 && report["varyings"][0]["static_use"] == true, "{report}");
    assert_eq!(report["blocks"][0]["members"][1]["offset"], 32);

    let run = folder.run("reflect huge.vert");
    assert!(run.status == 1 && run.out.is_empty() && run.err.contains("`reflected_variables`"), "{run:?}");
}
