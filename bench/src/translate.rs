/// Translates the vertex shader on standard input.
fn main() -> std::io::Result<()> {
    let (_, validator) = engine::compile(&std::io::read_to_string(std::io::stdin())?, true, true);
    print!("{}{}", validator.info_log(), validator.object_code());
    Ok(())
}
