//! The join: counts an empty board without searching it whole. `docs/algorithms.md` derives it.
//!
//! Queens on black squares never share a diagonal with queens on white ones. So once the rows and columns of the black
//! queens are fixed, the colours are independent, and their counts multiply. Each colour is two quarters of the board,
//! one on even rows and one on odd rows, and its count is the pairs of their placements that share no diagonal.
//!
//! In the order of the work:
//!
//! 1. [`lines`] and [`layer`]: the sets of rows and columns, their symmetry weights, and the moment bound.
//! 2. [`tiles`]: the units.
//! 3. [`quarter`]: the placements of a quarter.
//! 4. [`grouping`] and [`index`] store the even rows' placements in leaves, and [`probes`] lays out the odd rows'.
//!    [`supply`] makes both on demand, and [`shared`] lets threads share them.
//! 5. [`tables`] tests a probe against a leaf.
//! 6. [`dense`] counts the matches into a colour's [`matrix`], and [`product`] multiplies the two. For a heavy colour,
//!    [`sparse`] visits its few matches instead.
//! 7. [`worker`] does all that for a unit.
//!
//! [`bits`] and [`positions`] are bit tricks that several steps use, and [`memory`] predicts what a count needs.

mod bits;
mod dense;
mod grouping;
mod index;
mod layer;
mod lines;
mod matrix;
mod memory;
mod positions;
mod probes;
mod product;
mod quarter;
mod shared;
mod sparse;
mod supply;
mod tables;
#[cfg(test)]
mod tests;
mod tiles;
mod worker;

use std::ops::Range;

use self::layer::Layer;
use self::shared::Shared;
use self::supply::{BandIndex, ProbeStore};
use self::tiles::Tiles;
use self::worker::Joiner;
use super::plan::{Plan, Worker};
use crate::simd::Backend;

/// The symmetry rule needs lines of both parities.
pub(crate) const MIN_N: usize = 2;

/// Below this, the backtracker has finished before the join has made its lists.
pub(crate) const FASTER_FROM: usize = 14;

/// The largest board on which the join has been compared with a plain search.
pub(crate) const MAX_N: usize = 27;

pub(crate) const NEWEST_PLAN: u32 = 1;

/// A version of the join's plan, from 1 to [`NEWEST_PLAN`].
pub(crate) fn plan(n: usize, _version: u32) -> Box<dyn Plan> {
    Box::new(JoinPlan::new(n))
}

/// The join's plan: a unit is a tile of even row sets by odd row sets.
pub(crate) struct JoinPlan {
    layers: Vec<Layer>,
    tiles: Tiles,
    /// For each layer.
    probe_stores: Vec<Shared<ProbeStore>>,
    /// For each band.
    indexes: Vec<Shared<BandIndex>>,
}

impl JoinPlan {
    /// `n` is from [`MIN_N`] to [`MAX_N`].
    pub(crate) fn new(n: usize) -> Self {
        assert!((MIN_N..=MAX_N).contains(&n));
        let layers = Layer::all(n);
        Self::of_tiles(Tiles::new(n, &layers), layers)
    }

    fn of_tiles(tiles: Tiles, layers: Vec<Layer>) -> Self {
        let probe_stores = layers.iter().map(|_| Shared::default()).collect();
        let indexes = tiles.bands.iter().map(|_| Shared::default()).collect();
        Self { layers, tiles, probe_stores, indexes }
    }
}

impl Plan for JoinPlan {
    fn units(&self) -> u64 {
        self.tiles.units()
    }

    fn work_before(&self, unit: u64) -> f64 {
        self.tiles.work_before(unit)
    }

    fn family(&self, unit: u64) -> Range<u64> {
        self.tiles.bands[self.tiles.band_of(unit)].units.clone()
    }

    fn runs_per_shard(&self) -> u64 {
        // Each run makes its own index, which counts for less on a larger board.
        match self.layers.first().map_or(0, |layer| layer.n) {
            ..=21 => 10,
            22 => 16,
            _ => 32,
        }
    }

    fn memory(&self, workers: usize) -> u64 {
        memory::bytes(self, workers)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        Box::new(Joiner::new(self, backend))
    }
}
