//! Playing runs on several threads.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{panic, thread};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use scathe::lab::{Study, Tallies};

/// Plays a study's runs. Until it is dropped, it shows a bar if standard error is a terminal.
pub(super) struct Workers<'a> {
    study: &'a Study,
    threads: NonZeroUsize,
    bar: ProgressBar,
}

impl<'a> Workers<'a> {
    pub(super) fn new(study: &'a Study, threads: Option<NonZeroUsize>) -> Self {
        let threads = threads.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} runs, {eta} left")
                .expect("the template is well formed");
        let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { study, threads, bar }
    }

    /// Each thread takes the next run that nobody has, so a long fight holds up no other.
    pub(super) fn play(&self, runs: Range<u64>) -> Tallies {
        self.bar.inc_length(runs.end - runs.start);
        let next = AtomicU64::new(runs.start);
        let work = || {
            let mut tallies = Tallies::new();
            let taken = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for run in taken.take_while(|run| runs.contains(run)) {
                self.study.play(run, &mut tallies);
                self.bar.inc(1);
            }
            tallies
        };
        thread::scope(|scope| {
            // If the system has no more threads to give, those that there are do all the work.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
            let others: Vec<_> = (1..self.threads.get()).map_while(spawn).collect();
            let mut tallies = work();
            for other in others {
                tallies.absorb(other.join().unwrap_or_else(|cause| panic::resume_unwind(cause)));
            }
            tallies
        })
    }
}
