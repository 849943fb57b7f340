//! What could make a benchmark mislead, each with its remedy.

use super::record::Record;
use super::score::Score;
use crate::arguments::ranges;
use crate::hardware::{self, Machine};

/// Other programs may use this many CPUs' worth of time before the machine counts as busy.
const QUIET_CPUS: f64 = 0.3;

/// Shorter runs mostly time the starting of threads.
const LEAST_SECONDS: f64 = 0.002;

/// A score whose rounds spread more than this would not repeat.
const STEADY_SPREAD: f64 = 0.1;

/// What is known before any timing.
pub(super) fn before(most_threads: usize, machine: &Machine) -> Vec<String> {
    let debug = cfg!(debug_assertions)
        .then(|| "this is a debug build, so its times mean little; build with --release".to_owned());
    let busy = hardware::busy_cpus().filter(|&busy| busy > QUIET_CPUS).map(|busy| {
        format!("the machine is busy: other programs are using {busy:.1} CPUs; close them for times that repeat")
    });
    let usable = machine.usable_threads;
    let crowded = (most_threads > usable).then(|| {
        format!(
            "{most_threads} threads are more than the {usable} usable CPUs, so they will take turns; use --threads max \
             at most"
        )
    });
    [debug, busy, crowded].into_iter().flatten().collect()
}

/// What the times show.
pub(super) fn after(record: &Record) -> Vec<String> {
    let summaries = || record.rows.iter().filter_map(|row| Some((row, row.summary()?)));
    let disturbed = summaries().filter(|(_, summary)| summary.outliers > 0 && summary.median >= LEAST_SECONDS);
    let mut sizes: Vec<_> = disturbed.map(|(row, _)| row.subject.n).collect();
    sizes.dedup();
    let outliers = (!sizes.is_empty()).then(|| {
        format!("some runs at n = {} were outliers; close other programs, or raise --runs", ranges::write(&sizes))
    });
    let short = summaries().any(|(_, summary)| summary.median < LEAST_SECONDS);
    let short = short.then(|| "rows of under 2 ms mostly time start-up; choose larger sizes".to_owned());
    let skipped = record.rows.iter().any(|row| row.times.is_empty());
    let skipped =
        skipped.then(|| "rows that would take too long were skipped; raise --max-time to time them".to_owned());
    let unsteady = record.score.iter().flat_map(Score::figures).any(|figure| figure.spread > Some(STEADY_SPREAD));
    let unsteady = unsteady
        .then(|| "the score's rounds spread by over 10 %; close other programs, and check the cooling".to_owned());
    [outliers, short, skipped, unsteady].into_iter().flatten().collect()
}
