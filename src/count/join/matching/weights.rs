//! The weights that stand in for a heavy colour's cells: for each leader and each cell, what one match there is worth.

use super::cell::Cell;
use super::leaves::Leaf;
use super::matrix::{EIGHT, Matrices, Starts};

/// The weights in a cache line.
const LINE: usize = 32;

/// A matrix for each leader, with a row for each class of the leaves and a column for each class of the probes.
///
/// Looking weights up is bound by the cache, so they are as narrow as will do. One at its ceiling counts as an overflow.
/// Huge pages for them and for the cells gained at most 1 % from n = 19 to 26.
pub(crate) struct Weights {
    pub(super) numbers: Vec<u16>,
    pub(crate) starts: Starts,
    rows: usize,
    pub(crate) columns: usize,
    /// So many matrices are stored as one, with their weights for each cell side by side.
    pub(super) side_by_side: usize,
    /// Where the first of those starts, at a whole cache line.
    first: usize,
}

impl Weights {
    /// Matrices of zeros. They are stored one by one for [`Self::of_mut`], or [`EIGHT`] side by side for [`Self::eights_mut`].
    pub(crate) fn new(leaders: usize, rows: usize, columns: usize, side_by_side: usize) -> Self {
        assert!(columns * side_by_side <= 1 << u16::BITS, "the sparse method keeps a place within a row in 16 bits");
        let numbers = vec![0; leaders.next_multiple_of(side_by_side) * rows * columns + LINE];
        let first = numbers.as_ptr().align_offset(size_of::<[u16; LINE]>()) % LINE;
        let start = |slot: usize| first + (slot - slot % side_by_side) * rows * columns + slot % side_by_side;
        let starts = Starts::new(leaders, columns * side_by_side, start);
        Self { numbers, starts, rows, columns, side_by_side, first }
    }

    /// Whether there is a row for each of the leaf's targets, and a column for each of so many classes.
    pub(super) fn cover(&self, leaf: &Leaf, classes: usize) -> bool {
        leaf.fits(self.starts.leaders, self.rows) && classes <= self.columns
    }

    pub(crate) fn of_mut(&mut self, leader: usize) -> &mut [u16] {
        assert!(self.side_by_side == 1);
        &mut self.numbers[self.starts.of(leader)..][..self.rows * self.columns]
    }

    /// The matrices of each eight slots.
    pub(crate) fn eights_mut(&mut self) -> impl Iterator<Item = &mut [[u16; EIGHT]]> {
        assert!(self.side_by_side == EIGHT);
        let cells = self.rows * self.columns;
        let len = self.numbers.len() - LINE;
        self.numbers[self.first..][..len].as_chunks_mut().0.chunks_exact_mut(cells)
    }

    /// The slot of a leader's matrix, among matrices in eights.
    pub(crate) fn slot_of(&self, leader: usize) -> usize {
        let start = self.starts.of(leader) - self.first;
        start / EIGHT * EIGHT / (self.rows * self.columns) + start % EIGHT
    }

    /// Sums a leader's cells times their weights, and says whether a cell with a match has a weight at its ceiling.
    pub(crate) fn of_cells<C: Cell>(&self, leader: usize, cells: &Matrices<C>) -> (u64, bool) {
        let weights = self.numbers[self.starts.of(leader)..].chunks(self.columns * self.side_by_side).take(self.rows);
        let (mut sum, mut has_full_weight) = (0, false);
        for (cells, weights) in cells.of(leader).chunks(cells.stride()).zip(weights) {
            for (&cell, &weight) in cells.iter().zip(weights.iter().step_by(self.side_by_side)) {
                sum += u64::from(Into::<u32>::into(cell) * u32::from(weight));
                has_full_weight |= weight == u16::MAX && cell != C::default();
            }
        }
        (sum, has_full_weight)
    }
}
