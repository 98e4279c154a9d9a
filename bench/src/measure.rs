//! Runs the phases and keeps what each costs.

use crate::angle::Angle;
use crate::{Shader, allocations};
use essl::graph::Graph;
use essl::timing::{self, Secrets};
use std::hint::black_box;
use std::time::{Duration, Instant};

const ROUNDS: usize = 7;
const PHASES: usize = 6;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    pub allocations: u64,
}

impl std::ops::Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { time: self.time + other.time, allocations: self.allocations + other.allocations }
    }
}

pub struct Costs {
    pub preprocess: Cost,
    pub parse: Cost,
    /// With the freeing of the tree, which ANGLE's figure also includes.
    pub check: Cost,
    pub graph: Cost,
    /// All of `timing::check`, which builds a graph of its own unless the shader has no sampler.
    pub timing: Cost,
    pub angle: Cost,
}

/// Sums each shader's fastest round, which is the one that other processes disturbed least.
///
/// essl and ANGLE take turns over the whole set, so that both meet the same load and neither repeats a shader while
/// the processor still remembers its branches.
pub fn costs(shaders: &[Shader], angle: &Angle) -> Costs {
    let mut best = vec![[Cost { time: Duration::MAX, allocations: 0 }; PHASES]; shaders.len()];
    let keep = |best: &mut Cost, cost: Cost| *best = std::cmp::min_by_key(*best, cost, |cost| cost.time);
    for _ in 0..ROUNDS {
        for (shader, best) in shaders.iter().zip(&mut best) {
            best.iter_mut().zip(essl_phases(shader)).for_each(|(best, cost)| keep(best, cost));
        }
        for (shader, [.., best]) in shaders.iter().zip(&mut best) {
            let mut meter = Meter::start();
            black_box(angle.accepts(shader));
            keep(best, meter.lap());
        }
    }
    let [preprocess, parse, check, graph, timing, angle] =
        std::array::from_fn(|phase| best.iter().fold(Cost::default(), |sum, costs| sum + costs[phase]));
    Costs { preprocess, parse, check, graph, timing, angle }
}

fn essl_phases(shader: &Shader) -> [Cost; PHASES - 1] {
    let mut early = Vec::with_capacity(2);
    let mut meter = Meter::start();
    let checked = essl::Checked::in_phases(&shader.text, &shader.options, &mut || early.push(meter.lap()));
    let check = meter.lap();
    let tree = checked.valid().expect("only valid shaders are measured");
    black_box(Graph::new(tree));
    let graph = meter.lap();
    black_box(timing::check(tree, &Secrets::all(tree)));
    let timing = meter.lap();
    drop(checked);
    [early[0], early[1], check + meter.lap(), graph, timing]
}

struct Meter(Instant, u64);

impl Meter {
    fn start() -> Self {
        Self(Instant::now(), allocations::count())
    }

    /// The cost since the last lap.
    fn lap(&mut self) -> Cost {
        let earlier = std::mem::replace(self, Self::start());
        Cost { time: self.0 - earlier.0, allocations: self.1 - earlier.1 }
    }
}
