//! An optimised shader draws what the original draws, and leaks no more.

use crate::interpreter::{self, Observer, Unwritten};
use essl::optimize::ChangeKind;
use essl::timing::{self, Secrets, Sink};
use essl::tree::{ExprId, Tree};
use essl::{Hardening, Options, Stage, Target, TranslateOptions};

const RUNS: u64 = 4;

#[test]
fn optimising_changes_no_pixel() {
    let [shaders, split, before, after] = crate::for_each_shader(check);
    println!("{shaders} shaders: {split} with a loop split; {before} bytes became {after}");
    assert!(10 * split >= shaders, "too few loops are split to prove anything about it");
    assert!(10 * after < 9 * before);
}

struct Leaks(bool);

impl Observer for Leaks {
    fn leak(&mut self, _: Sink, _: ExprId) {
        self.0 = true;
    }
}

pub fn check(seed: u64, _: &str, tree: &Tree) -> Result<[usize; 4], String> {
    // The interpreter zeroes and clamps by itself.
    let plain = TranslateOptions { hardening: Hardening::NONE, ..TranslateOptions::new(Target::WebGl) };
    let mut options = plain.clone();
    (options.optimization.simplify, options.optimization.split_loops) =
        (!seed.is_multiple_of(3), Some([0, 0, 0, 6][seed as usize % 4]));
    let translate = |options| essl::translate(tree.clone(), options).map_err(|error| error.message);
    let (unoptimized, optimized) = (translate(&plain)?, translate(&options)?);
    let fault = |what: &str| Err(format!("{what}:\n{}", optimized.code));
    let result = essl::validate(&optimized.code, &Options::new(Stage::Fragment)).into_tree().unwrap();
    if optimized.changes.is_empty()
        && options.optimization.simplify
        && !essl::optimize::optimize(&mut tree.clone(), &options.optimization).is_empty()
    {
        return fault("the optimised shader was not valid, and this took its place");
    }
    let mut leaks = Leaks(false);
    for run in seed * RUNS..(seed + 1) * RUNS {
        if interpreter::run(tree, run, Unwritten::Zero, &mut ())
            != interpreter::run(&result, run, Unwritten::Zero, &mut leaks)
        {
            return fault("the pixels differ");
        }
    }
    if leaks.0 && timing::check(tree, &Secrets::named(tree, ["secret"]).unwrap()).is_empty() {
        return fault("a safe shader has become a leak");
    }
    let is_split = optimized.changes.iter().any(|change| matches!(change.kind, ChangeKind::Split { .. }));
    Ok([1, is_split.into(), unoptimized.code.len(), optimized.code.len()])
}
