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
    /// The largest unit's work: its nodes where those are counted, and otherwise its nanoseconds.
    largest: u128,
}

impl Stats {
    /// The largest unit's share of the work, from 0 to 1. Threads can make a count at most 1 / this times faster.
    ///
    /// Work is measured in boards visited for the backtracker, and in time for the other engines. There, each piece of
    /// set-up that other threads would have to wait for counts as a unit too.
    pub fn largest_unit_share(&self) -> f64 {
        let work = self.nodes.unwrap_or(self.busy.iter().map(Duration::as_nanos).sum());
        self.largest as f64 / work.max(1) as f64
    }
}

/// What one thread has done.
#[derive(Clone, Copy, Default)]
struct ThreadWork {
    units: u64,
    busy: Duration,
    nodes: u128,
    largest: u128,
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
        work.largest = work.largest.max(if self.counts_nodes { nodes.into() } else { longest_lap.as_nanos() });
    }

    pub(crate) fn stats(&self) -> Stats {
        let threads: Vec<ThreadWork> = self.threads.iter().map(|work| *lock(work)).collect();
        Stats {
            units: threads.iter().map(|work| work.units).sum(),
            busy: threads.iter().map(|work| work.busy).collect(),
            nodes: self.counts_nodes.then(|| threads.iter().map(|work| work.nodes).sum()),
            largest: threads.iter().map(|work| work.largest).max().unwrap_or(0),
        }
    }
}
