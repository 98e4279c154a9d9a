//! The `essl` program.

fn main() -> std::process::ExitCode {
    essl::cli::main()
}
