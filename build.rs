//! Generates the parser from `grammar/essl.lalrpop` and static data from `grammar/builtins.txt`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=grammar");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    write_parsers(&out)?;
    let functions = read_table(&std::fs::read_to_string("grammar/builtins.txt")?)?;
    Ok(std::fs::write(out.join("builtins.rs"), write_table(&functions)?)?)
}

/// One grammar gives two parsers. `src/syntax/parsers.rs` says why.
fn write_parsers(out: &Path) -> Result<(), Box<dyn Error>> {
    let grammar = std::fs::read_to_string("grammar/essl.lalrpop")?;
    std::fs::write(out.join("tables.lalrpop"), &grammar)?;
    std::fs::write(out.join("ascent.lalrpop"), grammar.replace("\ngrammar<", "\n#[recursive_ascent] grammar<"))?;
    lalrpop::Configuration::new().set_in_dir(out).set_out_dir(out).force_build(true).process()?;
    let code = std::fs::read_to_string(out.join("ascent.rs"))?;
    Ok(std::fs::write(out.join("ascent.rs"), streamline(&code))?)
}

/// Two edits that only save time. If lalrpop's output changes, they find nothing to edit.
fn streamline(ascent: &str) -> String {
    // Half of the code would list the tokens that each state expects, and nothing reads those lists.
    let code = ascent.replace("__expected = alloc::vec![", "__expected = unlisted![");
    // `x = f()?; return Ok(x);` copies what `return f();` leaves in place.
    let shorten = |rest: &str| {
        let (call, rest) = rest.split_once("?;\n").filter(|(call, _)| !call.contains('\n'))?;
        Some(format!("return {call};{}", rest.trim_start().strip_prefix("return Ok(__result);")?))
    };
    let mut parts = code.split("__result = ");
    let start = parts.next().map(String::from);
    start.into_iter().chain(parts.map(|rest| shorten(rest).unwrap_or_else(|| format!("__result = {rest}")))).collect()
}

/// A built-in function, with each of its overloads as a Rust expression.
struct Function {
    name: String,
    class: String,
    overloads: Vec<String>,
}

fn read_table(table: &str) -> Result<Vec<Function>, String> {
    let mut functions: Vec<Function> = Vec::new();
    let mut heading = Vec::new();
    for line in table.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            heading = line.trim_matches(['[', ']']).split(' ').collect();
            continue;
        }
        let malformed = || format!("not a signature: {line}");
        let (head, parameters) = line.trim_end_matches(')').split_once('(').ok_or_else(malformed)?;
        let (result, name) = head.rsplit_once(' ').ok_or_else(malformed)?;
        let index = functions.iter().position(|function| function.name == name).unwrap_or_else(|| {
            functions.push(Function { name: name.into(), class: heading[0].into(), overloads: Vec::new() });
            functions.len() - 1
        });
        for signature in instantiate(format!("{result}, {parameters}")) {
            functions[index].overloads.push(overload(&signature, &heading[1..]));
        }
    }
    Ok(functions)
}

/// Every concrete signature that a generic one stands for.
fn instantiate(signature: String) -> Vec<String> {
    let sizes = |prefixes: &[&str], letter: char, smallest: u8| -> Vec<Vec<(String, String)>> {
        let replacements = |size| prefixes.iter().map(|p| (format!("{p}{letter}"), format!("{p}{size}"))).collect();
        (smallest..=4).map(replacements).collect()
    };
    let textures = ["", "i", "u"].map(|g| ["vec", "sampler"].map(|t| (format!("g{t}"), format!("{g}{t}"))).to_vec());
    let mut variables = vec![sizes(&["vec"], 'N', 1), textures.to_vec()];
    variables.extend(['V', 'C', 'R'].map(|letter| sizes(&["vec", "mat", "x"], letter, 2)));

    variables.iter().fold(vec![signature], |signatures, choices| {
        let substitute = |signature: &String, choice: &Vec<(String, String)>| {
            choice.iter().fold(signature.clone(), |text, (from, to)| text.replace(from, to))
        };
        let mut expanded: Vec<_> = signatures.iter().flat_map(|s| choices.iter().map(|c| substitute(s, c))).collect();
        expanded.dedup();
        expanded
    })
}

fn overload(signature: &str, restrictions: &[&str]) -> String {
    let mut types = Vec::new();
    let mut modifiers = String::new();
    for item in signature.split(", ") {
        let (qualifier, name) = item.split_once(' ').unwrap_or(("", item));
        modifiers += &match qualifier {
            "highp" => ".precision(Precision::High)".into(),
            "mediump" => ".precision(Precision::Medium)".into(),
            "out" => format!(".output({})", types.len() - 1),
            "const" => format!(".offset({})", types.len() - 1),
            _ => String::new(),
        };
        let scalars = [("vec1", "float"), ("ivec1", "int"), ("uvec1", "uint"), ("bvec1", "bool")];
        let name = scalars.iter().find(|(vector, _)| *vector == name).map_or(name, |(_, scalar)| scalar);
        types.push(format!("keyword_type({name:?})"));
    }
    let mut availability = String::from("Availability::ALWAYS");
    for restriction in restrictions {
        availability += &match *restriction {
            "Es100" | "Es300" => format!(".version(Version::{restriction})"),
            "Vertex" | "Fragment" => format!(".stage(Stage::{restriction})"),
            _ => format!(".extension(Extension::{restriction})"),
        };
    }
    format!("Overload::new({}, &[{}], {availability}){modifiers}", types[0], types[1..].join(", "))
}

fn write_table(functions: &[Function]) -> Result<String, std::fmt::Error> {
    let (mut variants, mut rows) = (String::new(), String::new());
    for Function { name, class, overloads } in functions {
        let variant = name[..1].to_uppercase() + &name[1..];
        writeln!(variants, "    /// `{name}`\n    {variant},")?;
        writeln!(rows, "    Row(Builtin::{variant}, {name:?}, Class::{class}, &[{}]),", overloads.join(",\n        "))?;
    }
    Ok(format!(
        "/// A built-in function, whichever of its overloads is meant.\n\
         #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]\n\
         #[allow(clippy::upper_case_acronyms)]\n\
         pub enum Builtin {{\n{variants}}}\n\n\
         static ROWS: [Row; {}] = [\n{rows}];\n",
        functions.len()
    ))
}
