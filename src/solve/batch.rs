//! A stretch of a listing, which one thread can complete by itself.

use std::sync::Arc;

use super::remainder::Remainder;
use crate::count::backtrack::{Lister, OpenRows, Seed};
use crate::count::problem::squares;
use crate::simd::Backend;

/// The top rows of some boards, in order, and then their completions.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    /// The boards, one after another, as the column of every row. The columns of the open rows mean nothing yet.
    pub(super) tops: Vec<u32>,
    pub(super) boards: usize,
    /// What the kernel is to fill in, with a seed for each board. `None` if the boards are solutions already.
    pub(super) open: Option<Open>,
    pub(super) seeds: Vec<Seed>,
    /// The boards that the kernel visited to complete them.
    pub(super) nodes: u64,
    lister: Lister,
    /// The solutions that have been looked at.
    passed: usize,
    /// The solution that [`Batch::advance`] moved to.
    pub(super) columns: Vec<u32>,
    /// The row of each column's queen.
    rows: Vec<u32>,
}

/// The free rows of a remainder, from the one at `depth` on.
#[derive(Clone, Debug)]
pub(super) struct Open {
    pub(super) remainder: Arc<Remainder>,
    pub(super) masks: Arc<OpenRows>,
    pub(super) depth: usize,
}

impl Batch {
    pub(super) fn new(backend: Backend) -> Self {
        let (tops, seeds, columns, rows) = Default::default();
        Self { tops, boards: 0, open: None, seeds, nodes: 0, lister: Lister::new(backend), passed: 0, columns, rows }
    }

    pub(super) fn clear(&mut self) {
        self.tops.clear();
        self.seeds.clear();
        (self.boards, self.open, self.passed) = (0, None, 0);
    }

    /// Finds the solutions, which [`Batch::advance`] then goes through.
    pub(super) fn complete(&mut self) {
        self.columns.resize(self.tops.len() / self.boards.max(1), 0);
        self.nodes = self.open.as_ref().map_or(0, |open| self.lister.list(&open.masks[open.depth..], &self.seeds));
    }

    pub(super) fn solutions(&self) -> usize {
        if self.open.is_some() { self.lister.len() } else { self.boards }
    }

    /// Moves to the next solution, if any is left. One with an image that completes `unique_in` earlier is left out.
    #[inline]
    pub(super) fn advance(&mut self, unique_in: Option<&Remainder>) -> bool {
        while self.passed < self.solutions() {
            let n = self.columns.len();
            match &self.open {
                Some(open) => {
                    self.lister.write(self.passed, &self.tops, &open.remainder.rows[open.depth..], &mut self.columns)
                }
                None => self.columns.copy_from_slice(&self.tops[self.passed * n..][..n]),
            }
            self.passed += 1;
            if unique_in.is_none_or(|start| is_first_image(start, &self.columns, &mut self.rows)) {
                return true;
            }
        }
        false
    }
}

/// Whether no rotation or reflection of a solution is an earlier completion of `start`.
fn is_first_image(start: &Remainder, columns: &[u32], rows: &mut Vec<u32>) -> bool {
    let Some((&top, &bottom)) = columns.first().zip(columns.last()) else { return true };
    let last = columns.len() - 1;
    let row_of = |wanted: u32| (0..).zip(columns).map(|(row, &column)| if column == wanted { row } else { 0 }).sum();
    // The bits of a symmetry say whether it transposes the board, turns it upside down, and mirrors it. An image's top
    // queen is one of the border queens, and most of those are too far from a corner for it to be a rival.
    let border = [top, row_of(0), bottom, row_of(last as u32)];
    let image_top = |symmetry: usize| if symmetry < 4 { border[symmetry] } else { last as u32 - border[symmetry - 4] };
    let rivals = (1..8).map(|symmetry| u32::from(image_top(symmetry) <= top) << symmetry).sum();
    if rivals != 0 {
        rows.resize(columns.len(), 0);
        (0..).zip(columns).for_each(|(row, &column)| rows[column as usize] = row);
    }
    !squares(rivals).map(u32::trailing_zeros).any(|symmetry| {
        let source = if symmetry & 1 == 0 { columns } else { &rows[..] };
        let image = (0..columns.len()).map(|row| {
            let column = source[if symmetry & 2 == 0 { row } else { last - row }];
            if symmetry & 4 == 0 { column } else { last as u32 - column }
        });
        image.clone().lt(columns.iter().copied()) && start.admits(image)
    })
}
