//! Works on many files at once, and hands on the results in order.

use super::Session;
use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

/// Enough that the threads seldom wake one another.
const MAX_BATCH: usize = 32;
/// As much as the main thread has, so that the number of jobs changes no result.
const STACK: usize = 8 << 20;

impl Session<'_, '_> {
    /// Also tells the environment of the progress.
    pub fn each<T: Sync, R: Send>(
        &self,
        files: &[T],
        work: impl Fn(&T) -> R + Sync,
        mut finish: impl FnMut(R) -> std::io::Result<()>,
    ) -> std::io::Result<()> {
        let show = |done| self.environment.progress.iter().for_each(|show| show(done, files.len()));
        let mut done = 0;
        show(done);
        in_order(files, self.jobs, work, |result| {
            done += 1;
            finish(result).map(|()| show(done))
        })
    }
}

fn in_order<T: Sync, R: Send>(
    items: &[T],
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&T) -> R + Sync,
    mut finish: impl FnMut(R) -> std::io::Result<()>,
) -> std::io::Result<()> {
    if items.len() > 1 {
        // Once it has seen a block this large freed, glibc keeps its heap between items and need not fault it in again.
        drop(std::hint::black_box(Vec::<u8>::with_capacity(1 << 20)));
    }
    let cores = || std::thread::available_parallelism().ok();
    let jobs = if items.len() > 1 { jobs.or_else(cores).map_or(1, usize::from).min(items.len()) } else { 1 };
    if jobs == 1 {
        return items.iter().try_for_each(|item| finish(work(item)));
    }
    let batches: Vec<_> = items.chunks((items.len() / (8 * jobs)).clamp(1, MAX_BATCH)).collect();
    let claimed = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in vec![sender; jobs] {
            let (batches, claimed, work) = (&batches, &claimed, &work);
            let worker = move || {
                let claim = || Some(claimed.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < batches.len());
                std::iter::from_fn(claim)
                    .try_for_each(|index| sender.send((index, batches[index].iter().map(work).collect::<Vec<_>>())))
            };
            std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker)?;
        }
        let (mut early, mut next) = (HashMap::new(), 0);
        for (index, results) in receiver {
            early.insert(index, results);
            while let Some(results) = early.remove(&next) {
                results.into_iter().try_for_each(&mut finish)?;
                next += 1;
            }
        }
        Ok(())
    })
}
