//! Lists solutions with the kernel that counts them.
//!
//! Each board carries a *trail*: the number of its seed, and then the column of each queen that the kernel has placed on
//! it. The kernel meets solutions in no useful order, but sorting their trails puts them in the lexicographic one.

use std::fmt;
use std::ops::Range;

use super::kernel::{BATCH, COLUMN_BITS, LEAST_ROWS, Search, Seed, Stack};
use super::rows::OpenRow;
use crate::count::problem::squares;
use crate::count::watch::Watch;
use crate::simd::Backend;

/// A trail leaves out the last row, whose queen takes the column that is left.
const MOST_ROWS: usize = 1 + (u64::BITS - BATCH.ilog2()) as usize / COLUMN_BITS as usize;

#[derive(Clone)]
pub(crate) struct Lister {
    backend: Backend,
    stack: Stack<2>,
    trails: Vec<u64>,
    /// For each seed, the sum of the numbers of its open columns.
    column_sums: Vec<u32>,
}

impl Lister {
    pub(crate) const MOST_SEEDS: usize = BATCH;

    pub(crate) fn new(backend: Backend) -> Self {
        Self { backend, stack: Stack::default(), trails: Vec::new(), column_sums: Vec::new() }
    }

    /// The numbers of rows that a seed may have filled, out of so many.
    pub(crate) fn depths(rows: usize) -> Range<usize> {
        rows.saturating_sub(MOST_ROWS)..(rows + 1).saturating_sub(LEAST_ROWS)
    }

    /// Finds the ways to fill `rows` below each seed, and returns the boards that it visited.
    pub(crate) fn list(&mut self, rows: &[OpenRow], seeds: &[Seed]) -> u64 {
        assert!(rows.len() <= MOST_ROWS);
        let Self { backend, stack, trails, column_sums } = self;
        let watch = &mut Watch::default();
        trails.clear();
        backend.run(Search { rows, seeds, stack, trails, watch }).expect("nothing cancels it");
        trails.sort_unstable();
        column_sums.clear();
        if !trails.is_empty() {
            let sum = |seed: &Seed| {
                squares(rows[rows.len() - 1].due & !seed.attacks.columns).map(u32::trailing_zeros).sum::<u32>()
            };
            column_sums.extend(seeds.iter().map(sum));
        }
        watch.nodes()
    }

    /// The number of solutions that were found.
    pub(crate) fn len(&self) -> usize {
        self.trails.len()
    }

    /// Writes the columns of one of them, which go in turn through the same `columns`.
    ///
    /// `tops` has a whole board for each seed, and `rows` says where the open rows are.
    #[inline]
    pub(crate) fn write(&self, solution: usize, tops: &[u32], rows: &[u32], columns: &mut [u32]) {
        let (&last, rows) = rows.split_last().expect("there are open rows");
        let seed_of = |trail: &u64| (trail >> (COLUMN_BITS as usize * rows.len())) as usize;
        let mut trail = self.trails[solution];
        let seed = seed_of(&trail);
        if self.trails[..solution].last().map(seed_of) != Some(seed) {
            columns.copy_from_slice(&tops[seed * columns.len()..][..columns.len()]);
        }
        let mut left = self.column_sums[seed];
        for &row in rows.iter().rev() {
            let column = trail as u32 % (1 << COLUMN_BITS);
            columns[row as usize] = column;
            left -= column;
            trail >>= COLUMN_BITS;
        }
        columns[last as usize] = left;
    }
}

impl fmt::Debug for Lister {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Lister").field("solutions", &self.len()).finish_non_exhaustive()
    }
}
