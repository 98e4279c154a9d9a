//! Every lint does what its page says. Finer cases are under `shaders/lints/`.

use essl::flow::Analysis;
use essl::ssa::Budget;
use essl::{Options, Stage, lint};
use pretty_assertions::assert_eq;

#[test]
fn each_page_has_an_example_that_fires_and_one_that_does_not() {
    for lint in lint::ALL {
        let fires = |example: &str| {
            let checked = essl::validate(example.split("```").next().unwrap(), &Options::new(Stage::Fragment));
            let mut analysis = Analysis::new(checked.valid().expect(example), Budget::default());
            !lint::check(&mut analysis, |other| other.rule == lint.rule).is_empty()
        };
        let outcomes: Vec<_> = lint.page().split("```glsl\n").skip(1).map(fires).collect();
        assert_eq!(outcomes, [true, false], "{}", lint.rule);
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_docs_are_what_explain_prints() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_essl")).args(["explain", "all"]).output().unwrap();
    let docs = include_str!("../docs/rules.md").replace("\r\n", "\n");
    assert_eq!(String::from_utf8(output.stdout).unwrap(), docs, "run `cargo run -- explain all > docs/rules.md`");
}
