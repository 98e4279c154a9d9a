//! `linkProgram`

use crate::boundary::{guard, required};
use crate::items::{EsslBlock, EsslDiagnostic, EsslKind, EsslVariable, Items};
use crate::options::EsslOptions;
use crate::shader::EsslShader;
use essl::{Lines, Stage};

/// The results of linking two shaders.
pub struct EsslProgram(Items);

/// Checks WebGL's rules across two shaders, both of which must have compiled.
#[unsafe(no_mangle)]
pub extern "C" fn essl_link(
    options: Option<&EsslOptions>,
    vertex: Option<&EsslShader>,
    fragment: Option<&EsslShader>,
) -> Option<Box<EsslProgram>> {
    guard(|| {
        let (options, vertex, fragment) =
            (required(options, "options")?, required(vertex, "vertex")?, required(fragment, "fragment")?);
        let program = essl::link::link(
            vertex.interface.as_ref().ok_or("the vertex shader did not compile")?,
            fragment.interface.as_ref().ok_or("the fragment shader did not compile")?,
            &options.context.device,
        );
        let (mut items, naming) = (Items::default(), options.naming());
        if !program.links() {
            let [vertex, fragment] = [vertex, fragment].map(|shader| Lines::new(&shader.source));
            let lines = |stage| if stage == Stage::Vertex { &vertex } else { &fragment };
            for error in &program.errors {
                let other = error.other.as_ref().map(|(stage, label)| (*stage, lines(*stage), label));
                items.add_diagnostic((error.stage, lines(error.stage), &error.diagnostic), other);
            }
        }
        for attribute in &program.attributes {
            items.add_leaf(EsslKind::Attribute, &attribute.leaf, &naming).location =
                attribute.location.map_or(-1, i64::from);
        }
        for uniform in &program.uniforms {
            items.add_leaf(EsslKind::Uniform, &uniform.leaf, &naming).block =
                uniform.block.map_or(-1, |index| index as i64);
        }
        program.blocks.iter().for_each(|block| items.add_block(&block.name, naming.map(&block.name), block.size, 0));
        Ok(Box::new(EsslProgram(items)))
    })
}

/// Whether a browser links the program.
#[unsafe(no_mangle)]
pub extern "C" fn essl_program_ok(program: Option<&EsslProgram>) -> bool {
    program.is_some_and(|program| program.0.diagnostics.is_empty())
}

/// A reason why it does not link.
#[unsafe(no_mangle)]
pub extern "C" fn essl_program_diagnostic(program: Option<&EsslProgram>, index: usize) -> Option<&EsslDiagnostic> {
    program?.0.diagnostics.get(index)
}

/// An active attribute or uniform. An attribute has its own location, or else the first that was free.
#[unsafe(no_mangle)]
pub extern "C" fn essl_program_variable(program: Option<&EsslProgram>, index: usize) -> Option<&EsslVariable> {
    program?.0.variables.get(index)
}

/// A uniform block of either stage.
#[unsafe(no_mangle)]
pub extern "C" fn essl_program_block(program: Option<&EsslProgram>, index: usize) -> Option<&EsslBlock> {
    program?.0.blocks.get(index)
}

/// Frees a program.
#[unsafe(no_mangle)]
pub extern "C" fn essl_program_free(program: Option<Box<EsslProgram>>) {
    drop(program);
}
