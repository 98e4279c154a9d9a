use crate::lint::{Pass, lint};
use crate::options::{Spec, Stage};
use crate::reflect::Interface;
use crate::tree::{Storage, Type};

lint! {
    /// A program that needs more vectors than a device has fails to link there. WebGL 1 guarantees 8 for varyings, 128 for
    /// vertex uniforms and 16 for fragment uniforms; WebGL 2 guarantees 15, 256 and 224. The lint packs what the shader
    /// mentions, as a browser does.
    ///
    /// ```glsl
    /// uniform mediump vec4 palette[32];
    /// void main() { gl_FragColor = palette[0] + palette[31]; }
    /// ```
    ///
    /// Move the data to a texture or a uniform block, or ask `getParameter` before choosing the shader:
    ///
    /// ```glsl
    /// uniform sampler2D palette;
    /// void main() { gl_FragColor = texture2D(palette, vec2(0.0)) + texture2D(palette, vec2(1.0)); }
    /// ```
    ExceedsMinimumLimits, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    let (webgl, varyings, uniforms) = match (tree.spec, tree.stage) {
        (Spec::WebGl1, Stage::Vertex) => (1, 8, 128),
        (Spec::WebGl1, Stage::Fragment) => (1, 8, 16),
        (Spec::WebGl2, Stage::Vertex) => (2, 15, 256),
        (Spec::WebGl2, Stage::Fragment) => (2, 15, 224),
    };
    let varying = if tree.stage == Stage::Vertex { Storage::Output } else { Storage::Input };
    let may_exceed = |storage, limit| {
        let used =
            tree.globals.iter().map(|&id| &tree[id]).filter(|global| global.storage == storage && global.is_used);
        used.map(|global| rows_at_most(tree, global.ty)).fold(0, u64::saturating_add) > limit
    };
    if tree.is_library || !(may_exceed(varying, varyings) || may_exceed(Storage::Uniform, uniforms)) {
        return;
    }
    let interface = Interface::new(tree);
    for (kind, packing, limit) in
        [("varyings", interface.varying_packing(), varyings), ("uniforms", interface.uniform_packing(), uniforms)]
    {
        if let Some(first) = packing.overflow(limit) {
            let rows = packing.rows();
            pass.warn(
                first.span,
                format!(
                    "the {kind} need {rows} vectors, and WebGL {webgl} guarantees {limit}: `{}` may not fit",
                    first.name
                ),
            );
        }
    }
}

/// A bound that saves most shaders the packing.
fn rows_at_most(tree: &crate::tree::Tree, ty: Type) -> u64 {
    match tree.element(ty) {
        Type::Basic(shape) => {
            u64::from(tree.length(ty)) * u64::from(if shape.is_matrix() { shape.columns.max(shape.rows) } else { 1 })
        }
        Type::Struct(id) if !tree[id].is_block => tree.components(ty),
        _ => 0,
    }
}
