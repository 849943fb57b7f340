//! The join: counts a board without searching it whole. `docs/algorithms.md` works through an example.
//!
//! Queens on black squares never share a diagonal with queens on white ones. So once the rows and columns of the black
//! queens are fixed, the colours are independent, and their counts multiply. Each colour is two quarters of the board,
//! one on even rows and one on odd rows, and its count is the pairs of their placements that share no diagonal.
//!
//! - [`lines`] and [`layer`] divide the solutions by the rows and columns that the black queens hold.
//!   [`partial`] says which of those a partial board leaves.
//! - [`matching`] counts the pairs of placements. All the vector code is there.
//! - [`tiles`] and [`rings`] are two ways to decide which pairs need counting, and to cut that work into units.
//!   Tiles count any board. Rings take an empty board's more balanced layers, and also use the shapes of the two
//!   colours. [`versions`] says how older plans cut them.
//! - [`joiner`] passes each unit to a worker of its kind, and does it again if a cell overflowed.
//! - [`shared`] lets threads share what they prepare, and [`memory`] predicts how much room that takes.

mod joiner;
mod layer;
mod lines;
mod matching;
mod memory;
mod partial;
#[cfg(test)]
mod plain;
mod rings;
mod shared;
#[cfg(test)]
mod tests;
mod tiles;
mod versions;

use std::ops::Range;

use self::joiner::Joiner;
use self::layer::Layer;
use self::matching::BYTE_CELLS_UP_TO;
use self::partial::Partial;
use self::rings::Rings;
use self::tiles::Tiles;
use self::versions::NEWEST;
pub(crate) use self::versions::{VERSIONS, Version};
use super::plan::{Plan, Worker};
use super::problem::Problem;
use crate::simd::Backend;
use crate::{Engine, Error};

/// The symmetry rules need lines of both parities.
pub(crate) const MIN_N: usize = 2;

/// Below this, the backtracker has finished before the join has made its lists.
pub(crate) const FASTER_FROM: usize = 14;

pub(crate) const MAX_N: usize = NEWEST.max_n;

/// Fails unless this version of the plan counts the problem.
pub(crate) fn check_board(problem: &Problem, version: &Version) -> Result<(), Error> {
    if problem.n() > version.max_n {
        Err(Error::TooLarge { n: problem.n(), engine: Engine::Join, limit: version.max_n })
    } else if problem.is_empty_board() || version.takes_partial_boards {
        Ok(())
    } else {
        Err(Error::NeedsEmptyBoard("this plan of the join"))
    }
}

/// A version of the join's plan, for a problem of at least [`MIN_N`] rows that passes [`check_board`].
pub(crate) fn plan(problem: &Problem, version: &'static Version) -> Box<dyn Plan> {
    assert!(problem.n() >= MIN_N && check_board(problem, version).is_ok());
    memory::keep_freed_blocks();
    Box::new(JoinPlan::of_problem(problem, version))
}

/// Roughly the cycles that the newest plan takes for a partial board.
pub(crate) fn estimated_cycles(problem: &Problem) -> f64 {
    JoinPlan::of_problem(problem, &NEWEST).cycles()
}

/// The units of the rings, and after them those of the tiles.
struct JoinPlan {
    n: usize,
    version: &'static Version,
    rings: Rings,
    tiles: Tiles,
}

impl JoinPlan {
    fn of_problem(problem: &Problem, version: &'static Version) -> Self {
        let n = problem.n();
        let pooled = |layer: Layer| Layer { largest_pool: (version.largest_pool)(n), ..layer };
        if problem.is_empty_board() {
            let layers = Layer::all(n).into_iter().map(pooled);
            let (in_rings, in_tiles): (Vec<_>, Vec<_>) = layers.partition(|&layer| (version.rings.suit)(layer));
            return Self::new(n, version, &in_rings, &in_tiles);
        }
        let queens = problem.rows().iter().filter(|row| row.is_power_of_two()).count();
        let layers = Layer::without_symmetry(n).into_iter().map(pooled);
        let layers: Vec<_> = layers.map(|layer| layer.of_partial_board(queens)).collect();
        let ways = Partial::each_way(*problem).into_iter().map(|way| Tiles::new(n, &version.tiles, &layers, Some(way)));
        let work = |tiles: &Tiles| tiles.bands.work_before(tiles.bands.units());
        let tiles = ways.min_by(|a, b| work(a).total_cmp(&work(b))).expect("there are four");
        Self { tiles, ..Self::new(n, version, &[], &[]) }
    }

    /// For these layers of the empty board.
    fn new(n: usize, version: &'static Version, in_rings: &[Layer], in_tiles: &[Layer]) -> Self {
        let tiles = Tiles::new(n, &version.tiles, in_tiles, None);
        Self { n, version, rings: Rings::new(&version.rings, in_rings), tiles }
    }
}

impl Plan for JoinPlan {
    fn units(&self) -> u64 {
        self.rings.units() + self.tiles.bands.units()
    }

    fn work_before(&self, unit: u64) -> f64 {
        let first_tile = self.rings.units();
        self.rings.work_before(unit.min(first_tile)) + self.tiles.bands.work_before(unit.saturating_sub(first_tile))
    }

    fn cycles(&self) -> f64 {
        self.work_before(self.units())
    }

    fn family(&self, unit: u64) -> Range<u64> {
        let first_tile = self.rings.units();
        let Some(tile) = unit.checked_sub(first_tile) else { return self.rings.family(unit) };
        let tiles = self.tiles.bands.family(tile);
        first_tile + tiles.start..first_tile + tiles.end
    }

    fn runs_per_shard(&self, shards: u64) -> u64 {
        (self.version.runs_per_shard)(self.n, self.cycles(), shards)
    }

    fn memory(&self, workers: usize) -> u64 {
        memory::bytes(self.rings.needs().chain(self.tiles.needs()), workers)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        if self.n <= BYTE_CELLS_UP_TO {
            Box::new(Joiner::<u8>::new(self, backend))
        } else {
            Box::new(Joiner::<u16>::new(self, backend))
        }
    }
}
