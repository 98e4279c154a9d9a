//! An engine's calls. The input is a vertex shader, a fragment shader and lines of `name=value`, with form feeds between.
//!
//! The interface would turn a panic into an error, but the fuzzer's hook ends the run first.

#![no_main]

mod edits;
#[path = "../../tests/common/random.rs"]
mod random;

use essl_c::*;
use std::ffi::{CStr, CString, c_char};

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], length: usize, most: usize, seed: u32| {
    edits::mutate(buffer, length, most, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(3, |&byte| byte == b'\x0c');
    let vertex = parts.next().unwrap_or_default();
    let fragment = parts.next().unwrap_or(vertex);
    let mut options = essl_options_new();
    parts.next().unwrap_or_default().split(|&byte| byte == b'\n').for_each(|line| set(&mut options, line));

    let vertex = compile(&options, ESSL_VERTEX_SHADER, vertex);
    let fragment = compile(&options, ESSL_FRAGMENT_SHADER, fragment);
    let program = essl_link(Some(&options), vertex.as_deref(), fragment.as_deref());
    assert_eq!(program.is_some(), essl_shader_ok(vertex.as_deref()) && essl_shader_ok(fragment.as_deref()));

    // A program needs none of these any more.
    essl_options_free(Some(options));
    [vertex, fragment].into_iter().for_each(|shader| essl_shader_free(shader));
    if let Some(program) = program.as_deref() {
        assert_eq!(essl_program_ok(Some(program)), !has_error(|index| essl_program_diagnostic(Some(program), index)));
        read_names(
            |index| essl_program_variable(Some(program), index),
            |index| essl_program_block(Some(program), index),
        );
    }
    essl_program_free(program);
});

fn set(options: &mut EsslOptions, line: &[u8]) {
    let mut words = line.splitn(2, |&byte| byte == b'=').map(|word| CString::new(word).unwrap_or_default());
    let (name, value) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    // Raising a limit takes back the promise that it makes.
    let is_raised = |(limit, default): (&str, &mut u32)| {
        limit.as_bytes() == name.as_bytes() && value.to_string_lossy().parse().is_ok_and(|given: u32| given > *default)
    };
    if essl::Limits::default().entries().any(is_raised) {
        return;
    }
    // SAFETY: both strings end in a NUL.
    if !unsafe { essl_options_set(Some(options), name.as_ptr(), value.as_ptr()) } {
        assert!(!read(essl_last_error()).is_empty());
    }
}

fn compile(options: &EsslOptions, stage: u32, source: &[u8]) -> Option<Box<EsslShader>> {
    // SAFETY: the pointer and the length are a slice's.
    let Some(compiled) = (unsafe { essl_compile(Some(options), stage, source.as_ptr().cast(), source.len()) }) else {
        assert!(read(essl_last_error()).starts_with("`secret`"));
        return None;
    };
    let shader = Some(&*compiled);
    let is_ok = essl_shader_ok(shader);
    assert_eq!(is_ok, !has_error(|index| essl_shader_diagnostic(shader, index)));
    assert_eq!(is_ok, !read(essl_shader_log(shader)).lines().any(|line| line.starts_with("ERROR")));
    let code = essl_shader_code(shader);
    assert!(code.is_null() || (is_ok && read(code).is_ascii()));
    read_names(|index| essl_shader_variable(shader, index), |index| essl_shader_block(shader, index));
    Some(compiled)
}

fn has_error<'a>(diagnostic: impl Fn(usize) -> Option<&'a EsslDiagnostic>) -> bool {
    (0..).map_while(diagnostic).fold(false, |found, diagnostic| {
        assert!(!read(diagnostic.rule).is_empty() && !read(diagnostic.message).is_empty());
        assert!(diagnostic.place.line > 0 && diagnostic.place.column > 0);
        read(diagnostic.help);
        assert!(diagnostic.other_message.is_null() || !read(diagnostic.other_message).is_empty());
        found || diagnostic.is_error
    })
}

fn read_names<'a>(
    variable: impl Fn(usize) -> Option<&'a EsslVariable>,
    block: impl Fn(usize) -> Option<&'a EsslBlock>,
) {
    for variable in (0..).map_while(variable) {
        assert!(!read(variable.name).is_empty() && !read(variable.mapped_name).is_empty());
        assert!(usize::try_from(variable.block).ok().is_none_or(|index| block(index).is_some()));
    }
    for block in (0..).map_while(block) {
        assert!(!read(block.name).is_empty() && !read(block.mapped_name).is_empty());
    }
}

fn read(text: *const c_char) -> String {
    // SAFETY: the interface's promise, while the handle lives.
    unsafe { CStr::from_ptr(text) }.to_str().expect("every string is UTF-8").into()
}
