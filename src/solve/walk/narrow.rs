//! The plain search on boards whose rows fit in a machine word.

use super::Halt;
use crate::attacks::Attacks;
use crate::count::backtrack::Seed;
use crate::solve::remainder::Remainder;

pub(super) const MAX_N: usize = u64::BITS as usize;

/// One free row.
#[derive(Clone, Copy, Debug, Default)]
struct Level {
    attacks: Attacks<u64>,
    /// The squares that are still to be tried, and as the lowest bit that of the row's queen, if it has one.
    squares: u64,
    /// How far down the next free row is, and what the starting board allows there.
    distance: u32,
    allowed_below: u64,
}

#[derive(Clone, Debug)]
pub(in crate::solve) struct NarrowWalk {
    levels: [Level; MAX_N],
    rows: usize,
    pub(super) depth: usize,
    pub(super) placements: u64,
}

impl NarrowWalk {
    /// The board has at most [`MAX_N`] columns, and a free row.
    pub(super) fn new(remainder: &Remainder) -> Self {
        let mut levels = [Level::default(); MAX_N];
        levels[0].squares = remainder.allowed_in(remainder.rows[0]);
        for (level, rows) in levels.iter_mut().zip(remainder.rows.windows(2)) {
            (level.distance, level.allowed_below) = (rows[1] - rows[0], remainder.allowed_in(rows[1]));
        }
        Self { levels, rows: remainder.rows.len(), depth: 0, placements: 0 }
    }

    #[inline]
    pub(super) fn column(&self, level: usize) -> u32 {
        self.levels[level % MAX_N].squares.trailing_zeros()
    }

    /// Takes back the last queen.
    pub(super) fn take_back(&mut self) {
        self.depth -= 1;
        let squares = &mut self.levels[self.depth].squares;
        *squares = without_lowest(*squares);
    }

    pub(super) fn advance(&mut self, budget: u64, is_seed_depth: impl Fn(usize) -> bool) -> (Halt, Option<Seed>) {
        if self.depth == self.rows {
            self.take_back();
        }
        let mut depth = self.depth;
        let mut placed = 0;
        let mut seed = None;
        let last = self.rows - 1;
        let Level { mut attacks, mut squares, .. } = self.levels[depth];
        let halt = loop {
            if squares == 0 {
                if depth == 0 {
                    break Halt::Exhausted;
                }
                depth -= 1;
                let level = &self.levels[depth % MAX_N];
                (attacks, squares) = (level.attacks, without_lowest(level.squares));
                continue;
            }
            if is_seed_depth(depth) {
                let Attacks { columns, falling, rising } = attacks;
                let attacks = Attacks { columns: columns as u32, falling: falling as u32, rising: rising as u32 };
                seed = Some(Seed { attacks, untried: std::mem::take(&mut squares) as u32 });
                break Halt::Paused;
            }
            if placed == budget {
                break Halt::Paused;
            }
            placed += 1;
            let level = &mut self.levels[depth % MAX_N];
            let queen = squares & squares.wrapping_neg();
            let falling = (attacks.falling | queen) << level.distance;
            let rising = (attacks.rising | queen) >> level.distance;
            let below = Attacks { columns: attacks.columns | queen, falling, rising };
            let free_below = level.allowed_below & !(below.columns | falling | rising);
            if free_below != 0 {
                (level.attacks, level.squares) = (attacks, squares);
                (attacks, squares, depth) = (below, free_below, depth + 1);
            } else if depth == last {
                break Halt::Solved;
            } else {
                squares = without_lowest(squares);
            }
        };
        (self.levels[depth].attacks, self.levels[depth].squares) = (attacks, squares);
        self.depth = depth + usize::from(halt == Halt::Solved);
        self.placements += placed;
        (halt, seed)
    }
}

fn without_lowest(squares: u64) -> u64 {
    squares & squares.wrapping_sub(1)
}
