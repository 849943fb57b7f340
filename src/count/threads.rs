//! The threads that a count runs on, and whether they fit in memory.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::plan::Plan;
use crate::{Error, machine};

/// Where the work runs.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Threads {
    /// On this many threads, in a pool made for the purpose.
    Own(usize),
    /// The same, but only on as many as the work is worth starting.
    UpTo(usize),
    /// In the rayon pool that the caller is running in.
    CallersPool,
}

impl Threads {
    pub(crate) fn count(self) -> usize {
        match self {
            Self::Own(count) | Self::UpTo(count) => count,
            Self::CallersPool => rayon::current_num_threads(),
        }
    }

    /// The threads that these units of a plan can keep busy.
    pub(crate) fn busy_with(self, plan: &dyn Plan, todo: &[Range<u64>]) -> usize {
        /// A thread takes a good share of this to start, and to fault its working space in.
        const LEAST_CYCLES_PER_THREAD: f64 = 1e7;
        let worth = if let Self::UpTo(_) = self { (plan.cycles() / LEAST_CYCLES_PER_THREAD) as u64 } else { u64::MAX };
        (self.count() as u64).min(units_in(todo)).min(worth).max(1) as usize
    }
}

pub(crate) fn units_in(ranges: &[Range<u64>]) -> u64 {
    ranges.iter().map(|range| range.end - range.start).sum()
}

/// Locks a mutex even after a thread has panicked with it, since that panic reaches the caller by itself.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn own_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(|error| Error::ThreadStart(error.to_string()))
}

/// Refuses a count that would not fit in memory.
pub(super) fn check_memory(plan: &dyn Plan, threads: usize) -> Result<(), Error> {
    check_fit(|threads| plan.memory(threads), threads, machine::free_memory)
}

fn check_fit(memory: impl Fn(usize) -> u64, threads: usize, free: impl Fn() -> Option<u64>) -> Result<(), Error> {
    // Asking the system would take longer than a small count does.
    const NEGLIGIBLE: u64 = 32 << 20;
    let needed = memory(threads);
    match (needed > NEGLIGIBLE).then(free).flatten() {
        Some(free) if needed > free => {
            let threads_that_fit = (1..threads).rev().find(|&fewer| memory(fewer) <= free).unwrap_or(0);
            Err(Error::OutOfMemory { needed, free, threads_that_fit })
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_too_large_for_memory_is_told_how_many_threads_fit() {
        let check = |threads, free| check_fit(|threads| (threads as u64) << 30, threads, || Some(free));
        assert_eq!(check(3, 7 << 29), Ok(()));
        assert!(matches!(check(8, 7 << 29), Err(Error::OutOfMemory { threads_that_fit: 3, .. })));
        assert!(matches!(check(8, 1 << 29), Err(Error::OutOfMemory { threads_that_fit: 0, .. })));
    }
}
