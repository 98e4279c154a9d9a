//! Holds the analyses against an interpreter, on generated shaders.
//!
//! `ESSL_SHADERS` sets how many, and `ESSL_FIRST_SEED` where to start. A failure prints its seed and its shader.

mod arithmetic;
mod generator;
mod interpreter;
mod optimizer;
#[path = "../common/random.rs"]
mod random;
mod soundness;

use essl::tree::Tree;
use essl::{Options, Stage};

/// Runs a test on each shader, on every core, and adds up what it counts.
fn for_each_shader<const N: usize>(test: impl Fn(u64, &str, &Tree) -> Result<[usize; N], String> + Sync) -> [usize; N] {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse::<u64>().unwrap());
    let (first, count) = (setting("ESSL_FIRST_SEED", 0), setting("ESSL_SHADERS", 1500));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let add = |totals: [usize; N], counts: [usize; N]| std::array::from_fn(|at| totals[at] + counts[at]);
    let one = |seed| {
        let source = generator::shader(random::Random::new(seed));
        let checked = essl::validate(&source, &Options::new(Stage::Fragment));
        let tree = checked.valid().ok_or_else(|| format!("{:?}", checked.diagnostics()));
        tree.and_then(|tree| test(seed, &source, tree)).unwrap_or_else(|fault| panic!("{source}\nseed {seed}: {fault}"))
    };
    std::thread::scope(|scope| {
        let share = |thread| {
            scope.spawn(move || (first..first + count).skip(thread).step_by(threads).map(one).fold([0; N], add))
        };
        let shares: Vec<_> = (0..threads).map(share).collect();
        shares.into_iter().map(|share| share.join().unwrap()).fold([0; N], add)
    })
}
