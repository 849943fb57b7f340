//! The join: counts an empty board without searching it whole. `docs/algorithms.md` works through an example.
//!
//! Queens on black squares never share a diagonal with queens on white ones. So once the rows and columns of the black
//! queens are fixed, the colours are independent, and their counts multiply. Each colour is two quarters of the board,
//! one on even rows and one on odd rows, and its count is the pairs of their placements that share no diagonal.
//!
//! - [`lines`] and [`layer`] divide the solutions by the rows and columns that the black queens hold.
//! - [`matching`] counts the pairs of placements. All the vector code is there.
//! - [`tiles`] and [`rings`] are two ways to decide which pairs need counting, and to cut that work into units.
//!   Plan 1 is all tiles, which use the board's symmetries. Plan 2 takes the more balanced layers in rings, which also
//!   use the shapes of the two colours.
//! - [`shared`] lets threads share what they prepare, and [`memory`] predicts how much room that takes.

mod layer;
mod lines;
mod matching;
mod memory;
mod rings;
mod shared;
#[cfg(test)]
mod tests;
mod tiles;

use std::ops::Range;

use self::layer::Layer;
use self::matching::{BYTE_CELLS_UP_TO, Cell, Tools};
use self::rings::{RingWorker, Rings};
use self::tiles::{TileWorker, Tiles};
use super::plan::{Plan, Worker};
use super::watch::Watch;
use crate::Error;
use crate::simd::Backend;

/// The symmetry rules need lines of both parities.
pub(crate) const MIN_N: usize = 2;

/// Below this, the backtracker has finished before the join has made its lists.
pub(crate) const FASTER_FROM: usize = 14;

/// The largest board on which the join has been compared with a plain search.
pub(crate) const MAX_N: usize = 27;

pub(crate) const NEWEST_PLAN: u32 = 2;

/// A version of the join's plan, from 1 to [`NEWEST_PLAN`]. `n` is from [`MIN_N`] to [`MAX_N`].
pub(crate) fn plan(n: usize, version: u32) -> Box<dyn Plan> {
    assert!((MIN_N..=MAX_N).contains(&n));
    memory::keep_freed_blocks();
    let (in_rings, in_tiles): (Vec<_>, Vec<_>) =
        Layer::all(n).iter().partition(|&&layer| version > 1 && rings::suit(layer));
    Box::new(JoinPlan::new(n, version, &in_rings, &in_tiles))
}

/// The units of the rings, and after them those of the tiles.
struct JoinPlan {
    n: usize,
    version: u32,
    rings: Rings,
    tiles: Tiles,
}

impl JoinPlan {
    fn new(n: usize, version: u32, in_rings: &[Layer], in_tiles: &[Layer]) -> Self {
        Self { n, version, rings: Rings::new(in_rings), tiles: Tiles::new(n, version, in_tiles) }
    }
}

impl Plan for JoinPlan {
    fn units(&self) -> u64 {
        self.rings.units() + self.tiles.units()
    }

    fn work_before(&self, unit: u64) -> f64 {
        let first_tile = self.rings.units();
        self.rings.work_before(unit.min(first_tile)) + self.tiles.work_before(unit.saturating_sub(first_tile))
    }

    fn family(&self, unit: u64) -> Range<u64> {
        let first_tile = self.rings.units();
        let Some(tile) = unit.checked_sub(first_tile) else { return self.rings.family(unit) };
        let tiles = self.tiles.family(tile);
        first_tile + tiles.start..first_tile + tiles.end
    }

    fn runs_per_shard(&self, shards: u64) -> u64 {
        // Each run makes its own leaves. Plan 2 keeps a run long enough for that to count for little.
        let runs_of = |least_work: f64| ((self.work_before(self.units()) / least_work) as u64 / shards).clamp(1, 64);
        match (self.version, self.n) {
            (1, ..=21) | (_, ..=20) => 10,
            (1, 22) => 16,
            (1, _) => 32,
            (_, ..=22) => runs_of(6e9),
            (_, _) => runs_of(6e10),
        }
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

/// Passes each unit to a worker for its family, which it keeps for the next unit.
struct Joiner<'a, C> {
    plan: &'a JoinPlan,
    tools: Tools,
    /// With the units that it serves.
    kept: Option<(Range<u64>, FamilyWorker<'a, C>)>,
}

enum FamilyWorker<'a, C> {
    Rings(RingWorker<'a, C>),
    Tiles(TileWorker<'a, C>),
}

impl<'a, C: Cell> Joiner<'a, C> {
    fn new(plan: &'a JoinPlan, backend: Backend) -> Self {
        Self { plan, tools: Tools::new(backend), kept: None }
    }

    /// Gives `work` a worker for the unit, and the unit's number among its kind.
    ///
    /// A worker that is cancelled is dropped, with its half-filled matrices.
    fn with_worker<T>(
        &mut self,
        unit: u64,
        watch: &mut Watch<'_>,
        work: impl FnOnce(&mut FamilyWorker<'a, C>, u64, &mut Tools, &mut Watch<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Self { plan, tools, kept } = self;
        let tile = unit.checked_sub(plan.rings.units());
        let (family, mut worker) = match kept.take() {
            Some(kept) if kept.0.contains(&unit) => kept,
            last => {
                // The last band's probes may serve the next too, so they go only once the next has them.
                let _probes = last.and_then(|(_, worker)| match worker {
                    FamilyWorker::Tiles(worker) => worker.into_probes(),
                    FamilyWorker::Rings(_) => None,
                });
                let worker = match tile {
                    None => FamilyWorker::Rings(RingWorker::new(&plan.rings, unit, tools, watch)?),
                    Some(tile) => FamilyWorker::Tiles(TileWorker::new(&plan.tiles, tile, tools, watch)?),
                };
                (plan.family(unit), worker)
            }
        };
        work(&mut worker, tile.unwrap_or(unit), tools, watch).inspect(|_| *kept = Some((family, worker)))
    }
}

impl<C: Cell> Worker for Joiner<'_, C> {
    fn prepare(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<(), Error> {
        self.kept = None;
        self.with_worker(unit, watch, |worker, unit, tools, _| match worker {
            FamilyWorker::Rings(_) => Ok(()),
            FamilyWorker::Tiles(worker) => worker.prepare(unit, tools),
        })
    }

    fn evaluate(&mut self, unit: u64, watch: &mut Watch<'_>) -> Result<u128, Error> {
        self.with_worker(unit, watch, |worker, unit, tools, watch| match worker {
            FamilyWorker::Rings(worker) => worker.evaluate(unit, tools, watch),
            FamilyWorker::Tiles(worker) => worker.evaluate(unit, tools, watch),
        })
    }
}
