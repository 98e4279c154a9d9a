//! A file for each lint.

mod constant_condition;
mod default_sampler_precision;
mod exceeds_minimum_limits;
mod late_extension;
mod mediump_overflow;
mod mediump_sin_hash;
mod mediump_underflow;
mod missing_return;
mod non_constant_global_initializer;
mod non_uniform_derivative;
mod undefined_result;
mod uninitialized_read;
mod unreachable_code;
mod unused_function;
mod unused_variable;
mod unwritten_output;

/// Every lint.
pub static ALL: &[super::Lint] = &[
    constant_condition::LINT,
    default_sampler_precision::LINT,
    exceeds_minimum_limits::LINT,
    late_extension::LINT,
    mediump_overflow::LINT,
    mediump_sin_hash::LINT,
    mediump_underflow::LINT,
    missing_return::LINT,
    non_constant_global_initializer::LINT,
    non_uniform_derivative::LINT,
    undefined_result::LINT,
    uninitialized_read::LINT,
    unreachable_code::LINT,
    unused_function::LINT,
    unused_variable::LINT,
    unwritten_output::LINT,
];
