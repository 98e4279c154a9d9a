use crate::lint::{Pass, lint};
use crate::tree::{Builtin, ExprId, ExprKind, Precision, Storage, Tree, Type, VariableId};

lint! {
    /// `sampler2D` and `samplerCube` are `lowp` unless they say otherwise, whatever the default for `float` is. On phones,
    /// data in a float or depth texture is then rounded as it is read. The lint fires on `texelFetch`, and where a texel
    /// goes into a variable that is declared `highp`.
    ///
    /// ```glsl
    /// uniform sampler2D depths;
    /// void main() { highp float z = texture2D(depths, vec2(0.5)).r; gl_FragColor = vec4(z); }
    /// ```
    ///
    /// Give the sampler a precision:
    ///
    /// ```glsl
    /// uniform highp sampler2D depths;
    /// void main() { highp float z = texture2D(depths, vec2(0.5)).r; gl_FragColor = vec4(z); }
    /// ```
    DefaultSamplerPrecision, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    if !tree.variables.keys().any(|id| is_low_by_default(tree, id)) {
        return;
    }
    let is_explicit = |id: VariableId| {
        // An engine's prelude declares the colour output `highp` for every shader.
        tree[id].has_own_precision && tree[id].precision == Some(Precision::High) && tree[id].storage != Storage::Output
    };
    let initializers =
        tree.variables.iter().filter(|&(id, _)| is_explicit(id)).filter_map(|(_, variable)| variable.initializer);
    let others = tree.exprs.iter().filter_map(|(id, expr)| match expr.kind {
        ExprKind::Builtin(Builtin::TexelFetch | Builtin::TexelFetchOffset, _) => Some(id),
        ExprKind::Assign(None, target, value) => tree.root_variable(target).is_some_and(is_explicit).then_some(value),
        _ => None,
    });
    for call in initializers.chain(others).filter_map(|value| lookup(tree, value)) {
        let Some(sampler) = tree.root_variable(tree.arguments(call)[0]).filter(|&id| is_low_by_default(tree, id))
        else {
            continue;
        };
        pass.warn(tree[call].span, format!("this reads `{}` at `lowp`", tree.variable_name(sampler)))
            .label(tree[sampler].span, "a sampler is `lowp` unless it says otherwise")
            .help(format!("declare it as `highp {}`", tree.type_name(tree.element(tree[sampler].ty))));
    }
}

fn is_low_by_default(tree: &Tree, id: VariableId) -> bool {
    let variable = &tree[id];
    let is_set = |&(sampler, at): &(_, _)| Type::Sampler(sampler) == tree.element(variable.ty) && at < variable.span;
    variable.precision == Some(Precision::Low)
        && !variable.has_own_precision
        && matches!(tree.element(variable.ty), Type::Sampler(_))
        && !tree.remarks.sampler_precisions.iter().any(is_set)
}

/// The first lookup that an expression is computed from by plain arithmetic.
fn lookup(tree: &Tree, id: ExprId) -> Option<ExprId> {
    match tree[id].kind {
        ExprKind::Swizzle(base, _) | ExprKind::Index(base, _) | ExprKind::Unary(_, base) => lookup(tree, base),
        ExprKind::Binary(_, left, right) => lookup(tree, left).or_else(|| lookup(tree, right)),
        ExprKind::Construct(arguments) => tree[arguments].iter().find_map(|&argument| lookup(tree, argument)),
        ExprKind::Builtin(function, _) if function.is_lookup() => Some(id),
        _ => None,
    }
}
