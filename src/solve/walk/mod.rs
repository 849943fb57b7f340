//! The plain search: fill the free rows from the top, trying the columns from the left, with an explicit stack.
//!
//! It meets the solutions in lexicographic order, and can pause anywhere. [`narrow`] and [`wide`] make exactly the same
//! placements; the first is fast, and the second takes any size.

mod narrow;
mod wide;

use std::ops::Range;

use self::narrow::NarrowWalk;
use self::wide::WideWalk;
use super::Halt;
use super::remainder::Remainder;
use crate::Square;
use crate::count::backtrack::Seed;

/// The plain search of a [`Remainder`], which every call must be given again.
#[derive(Clone, Debug)]
pub(super) enum Walk {
    Narrow(Box<NarrowWalk>),
    Wide(WideWalk),
}

impl Walk {
    pub(super) fn new(remainder: &Remainder) -> Self {
        // A full board's one solution takes no placement, which the narrow loop does not handle.
        if remainder.size() <= narrow::MAX_N && !remainder.rows.is_empty() {
            Self::Narrow(Box::new(NarrowWalk::new(remainder)))
        } else {
            Self::Wide(WideWalk::new(remainder))
        }
    }

    /// Goes on to the next solution, looking at about `budget` squares at most.
    pub(super) fn advance(&mut self, remainder: &Remainder, budget: u64) -> Halt {
        self.advance_to_seed(remainder, budget, &(0..0)).0
    }

    /// The same, but on reaching one of `depths` it pauses, and gives away what is left to try in that row.
    pub(super) fn advance_to_seed(
        &mut self,
        remainder: &Remainder,
        budget: u64,
        depths: &Range<usize>,
    ) -> (Halt, Option<Seed>) {
        match self {
            Self::Narrow(walk) if depths.is_empty() => walk.advance(budget, |_| false),
            Self::Narrow(walk) => walk.advance(budget, |depth| depths.contains(&depth)),
            Self::Wide(walk) => (walk.advance(remainder, budget), None),
        }
    }

    /// Takes back the last queen, and so skips all that would have followed from that placement.
    pub(super) fn take_back(&mut self, remainder: &Remainder) {
        match self {
            Self::Narrow(walk) => walk.take_back(),
            Self::Wide(walk) => _ = walk.take_back(remainder),
        }
    }

    /// The queens that have been placed so far, whether or not they were taken back.
    pub(super) fn placements(&self) -> u64 {
        match self {
            Self::Narrow(walk) => walk.placements,
            Self::Wide(walk) => walk.placements,
        }
    }

    /// The number of queens that now stand in free rows.
    pub(super) fn depth(&self) -> usize {
        match self {
            Self::Narrow(walk) => walk.depth,
            Self::Wide(walk) => walk.depth(),
        }
    }

    /// The columns of the queens that now stand in free rows, from the top.
    pub(super) fn columns<'a>(&'a self, remainder: &'a Remainder) -> impl Iterator<Item = u32> + 'a {
        (0..self.depth()).map(move |level| match self {
            Self::Narrow(walk) => walk.column(level),
            Self::Wide(walk) => walk.column(remainder, level),
        })
    }
}

/// One move of the plain search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A queen is put on this square.
    Place(Square),
    /// The queen on this square, the last that was placed, is taken back.
    TakeBack(Square),
}

/// Every move of the plain search from a board. It goes on past each solution, until all its queens are taken back.
///
/// A board whose queens attack each other has no moves.
#[cfg(feature = "raster")]
pub(crate) fn steps(board: &crate::Board) -> impl Iterator<Item = Step> {
    Remainder::of(board).into_iter().flat_map(|remainder| {
        let mut walk = WideWalk::new(&remainder);
        std::iter::from_fn(move || walk.step(&remainder))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn both_walks_make_the_same_placements_wherever_they_pause() {
        let mut board = Board::from_queens(12, [Square::new(3, 4), Square::new(4, 9), Square::new(8, 0)]).unwrap();
        board.block(Square::new(0, 2)).unwrap();
        let remainder = Remainder::of(&board).unwrap();
        let trace = |mut walk: Walk, budget| {
            let mut solutions = Vec::new();
            loop {
                match walk.advance(&remainder, budget) {
                    Halt::Solved => solutions.push((walk.placements(), walk.columns(&remainder).collect::<Vec<_>>())),
                    Halt::Exhausted => return (solutions, walk.placements()),
                    Halt::Paused => {}
                }
            }
        };
        let expected = trace(Walk::new(&remainder), u64::MAX);
        assert!(!expected.0.is_empty());
        for budget in [1, 7, 1000] {
            assert_eq!(trace(Walk::new(&remainder), budget), expected);
            assert_eq!(trace(Walk::Wide(WideWalk::new(&remainder)), budget), expected);
        }
    }
}
