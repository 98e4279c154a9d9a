use crate::lint::{Pass, lint};
use crate::tree::{ExprKind, Storage};
use slotmap::SecondaryMap;

lint! {
    /// Nothing reads this variable. It may be left over, or another name may have been used in its place. Parameters,
    /// outputs and the members of blocks are exempt, as is anything in an included file or a library.
    ///
    /// ```glsl
    /// uniform mediump float gain;
    /// void main() { gl_FragColor = vec4(0.5); }
    /// ```
    ///
    /// Use it, or remove it:
    ///
    /// ```glsl
    /// uniform mediump float gain;
    /// void main() { gl_FragColor = vec4(0.5 * gain); }
    /// ```
    UnusedVariable, default: false
}

fn run(pass: &mut Pass) {
    let tree = pass.tree;
    // The target of `=` is mentioned, but not read.
    let mut reads: SecondaryMap<_, i32> = tree.variables.keys().map(|id| (id, 0)).collect();
    for (_, expr) in tree.exprs.iter() {
        match expr.kind {
            ExprKind::Variable(id) => reads[id] += 1,
            ExprKind::Assign(None, target, _) => tree.root_variable(target).into_iter().for_each(|id| reads[id] -= 1),
            _ => {}
        }
    }
    for (id, variable) in tree.variables.iter().filter(|(_, variable)| variable.builtin.is_none()) {
        let fault = match variable.storage {
            Storage::Parameter(_) | Storage::Output | Storage::BlockMember => continue,
            _ if !variable.is_used && !tree.is_block(variable.ty) => "is never used",
            Storage::Local | Storage::Global if reads[id] == 0 => "is written, but never read",
            _ => continue,
        };
        pass.warn(variable.span, ["`", tree.variable_name(id), "` ", fault].concat());
    }
}
