//! How a count's work was spread over its units and its threads.

use std::sync::Mutex;
use std::time::Duration;

use super::threads::lock;

/// How a count's work was spread. [`Counter::stats`](crate::Counter::stats) asks for it.
///
/// A count that resumes from a checkpoint describes only the units that it counted itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The units that were counted. A unit is the smallest piece of work that a thread takes.
    pub units: u64,
    /// For each thread, the time that it spent on units, by the wall clock.
    pub busy: Vec<Duration>,
    /// The boards that the backtracker visited, or `None` for another engine.
    ///
    /// That is the board that each search starts from, and one more for each queen that the search then places. It
    /// sees how the last two rows can be filled without placing their queens. The number is the same on any threads
    /// and at any vector level.
    pub nodes: Option<u128>,
    largest: Largest,
}

impl Stats {
    /// The largest unit's share of the work, from 0 to 1. Threads can make a count at most 1 / this times faster.
    ///
    /// Work is measured in boards visited for the backtracker, and in time for the other engines. There, each piece of
    /// set-up that other threads would have to wait for counts as a unit too.
    pub fn largest_unit_share(&self) -> f64 {
        let share = match self.nodes {
            Some(nodes) => self.largest.nodes as f64 / nodes as f64,
            None => self.largest.time.div_duration_f64(self.busy.iter().sum()),
        };
        if share.is_finite() { share } else { 0.0 }
    }
}

/// The most that any one unit took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Largest {
    time: Duration,
    nodes: u64,
}

/// What one thread has done.
#[derive(Clone, Copy, Default)]
struct ThreadWork {
    units: u64,
    busy: Duration,
    nodes: u128,
    largest: Largest,
}

/// Gathers the [`Stats`] of a running count. Each thread has a lock of its own, so none waits for another.
pub(crate) struct StatsRecorder {
    threads: Vec<Mutex<ThreadWork>>,
    counts_nodes: bool,
}

impl StatsRecorder {
    pub(crate) fn new(threads: usize, counts_nodes: bool) -> Self {
        Self { threads: (0..threads).map(|_| Mutex::default()).collect(), counts_nodes }
    }

    /// Adds one unit, or several that were passed over together. One thread alone could do the `longest_lap` of it.
    pub(crate) fn add(&self, thread: usize, units: u64, time: Duration, longest_lap: Duration, nodes: u64) {
        let mut work = lock(&self.threads[thread]);
        work.units += units;
        work.busy += time;
        work.nodes += u128::from(nodes);
        work.largest.time = work.largest.time.max(longest_lap);
        work.largest.nodes = work.largest.nodes.max(nodes);
    }

    pub(crate) fn stats(&self) -> Stats {
        let threads: Vec<ThreadWork> = self.threads.iter().map(|work| *lock(work)).collect();
        Stats {
            units: threads.iter().map(|work| work.units).sum(),
            busy: threads.iter().map(|work| work.busy).collect(),
            nodes: self.counts_nodes.then(|| threads.iter().map(|work| work.nodes).sum()),
            largest: Largest {
                time: threads.iter().map(|work| work.largest.time).max().unwrap_or_default(),
                nodes: threads.iter().map(|work| work.largest.nodes).max().unwrap_or_default(),
            },
        }
    }
}
