//! Cuts the layers into units.
//!
//! A band is a few consecutive even row sets, whose placements are pooled in one set of leaves. A unit is a tile: a band by a
//! few odd row sets. The cuts depend on the board alone, and the work estimates deal the shards. Checkpoints rely on both, so a
//! change needs a new plan version.

use std::ops::Range;

use super::cost;
use super::order::{Order, Reach};
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::matching::MAX_LEADERS;

/// From this many more queens on one colour than on the other, a layer is lopsided: cheaper, and better in wide bands.
pub(super) const LOPSIDED: usize = 4;

pub(super) struct Band {
    /// The number of its order.
    pub(super) order: usize,
    /// The ranks of its even row sets.
    pub(super) leaders: Vec<usize>,
    /// How many sets any of the leaders reaches.
    pub(super) reach: Reach,
    pub(super) units: Range<u64>,
    work: Range<f64>,
}

pub(super) struct Bands {
    pub(super) all: Vec<Band>,
    odd_sets_per_tile: usize,
}

/// How many leaders a band of this order has. A wider band makes leaves that more probes can skip, but its matrices
/// outgrow the cache.
fn leaders_per_band(version: u32, order: &Order) -> usize {
    let layer = order.layer;
    let (usual, if_lopsided) = match (version, layer.n) {
        (1, ..=18) => (12, 12),
        (1, 19) => (16, 24),
        (1, 20) => (12, 20),
        (1, 21..=22) => (8, 16),
        (1, 23..=24) => (4, 8),
        (1, 25) => (2, 4),
        (2, ..=18) => (10, 24),
        (2, 19) => (20, 24),
        (2, 20..=22) => (10, 32),
        (2, 23..=24) => (4, 16),
        (2, 25..=26) => (2, 4),
        (..=2, _) => (1, 2),
        // Here the leaves of a wider band would be the longest piece of work, which other threads wait for.
        (_, ..=18 | 20) if order.is_symmetric() => (20, 20),
        (_, ..=22) if order.is_symmetric() => (20, 32),
        _ => (leaders_within(1_000_000, order), leaders_within(600_000, order)),
    };
    if layer.imbalance >= LOPSIDED { if_lopsided } else { usual }
}

/// The leaders that have about so many cells, or else a few, as far as one pool can hold and number their classes.
fn leaders_within(cells: usize, order: &Order) -> usize {
    const FEW: usize = 8;
    let (layer, reach) = (order.layer, order.greatest_reach());
    let [classes, others] = [Even, Odd].map(|rows| order.classes(layer.heavy, rows, reach).len().max(1));
    let in_a_pool = (layer.largest_pool as f64 / order.placements_per_class(layer.heavy, Even)) as usize / classes;
    let most = in_a_pool.min((1 << u16::BITS) / classes.max(others)).clamp(1, MAX_LEADERS);
    (cells / (classes * others)).max(FEW).min(most)
}

impl Bands {
    pub(super) fn new(n: usize, version: u32, orders: &[Order]) -> Self {
        let mut bands = Self::empty(match (version, n) {
            (..=2, ..=19) => 4,
            (..=2, ..=24) => 2,
            _ => 1,
        });
        for (number, order) in orders.iter().enumerate() {
            let leaders: Vec<_> = order.leaders().collect();
            let most = leaders_per_band(version, order);
            // On a partial board all leaders reach about as far, so the bands are made equal.
            let bands_of_most = leaders.len().div_ceil(most).max(1);
            let width = if order.is_symmetric() { most } else { leaders.len().div_ceil(bands_of_most).max(1) };
            // The last leaders reach furthest. They go first, so that a layer ends in small bands.
            for leaders in leaders.rchunks(width) {
                let work = match version {
                    ..=2 => leaders.iter().map(|&leader| cost::of_leader(order, leader)).sum(),
                    _ => cost::of_band(order, leaders),
                };
                bands.add_band(number, order, leaders, work);
            }
        }
        bands
    }

    pub(super) fn empty(odd_sets_per_tile: usize) -> Self {
        Self { all: Vec::new(), odd_sets_per_tile }
    }

    pub(super) fn add_band(&mut self, number: usize, order: &Order, leaders: &[usize], work: f64) {
        let reach = order.reach_of_any(leaders.iter().copied());
        let units = self.units();
        let work_before = self.work_before(units);
        self.all.push(Band {
            order: number,
            leaders: leaders.to_vec(),
            reach,
            units: units..units + reach.odd_rows.div_ceil(self.odd_sets_per_tile) as u64,
            work: work_before..work_before + work,
        });
    }

    pub(super) fn units(&self) -> u64 {
        self.all.last().map_or(0, |band| band.units.end)
    }

    /// The number of the band that a unit is in.
    pub(super) fn band_of(&self, unit: u64) -> usize {
        self.all.partition_point(|band| band.units.end <= unit)
    }

    /// The ranks of a unit's odd row sets.
    ///
    /// They are taken from both ends in turn, which evens out a band's units. Each band starts at another place, so
    /// that threads which begin a layer together make different probes, and then use each other's.
    pub(super) fn odd_sets(&self, unit: u64) -> impl ExactSizeIterator<Item = usize> + use<> {
        let number = self.band_of(unit);
        let Band { units, reach, .. } = &self.all[number];
        let first = (unit - units.start) as usize * self.odd_sets_per_tile;
        let sets = reach.odd_rows;
        // 21/34 is near the golden ratio, so any few bands in a row start far apart.
        let start = number * 21 % 34 * sets / 34;
        (first..sets.min(first + self.odd_sets_per_tile)).map(move |turn| match (start + turn) % sets {
            turn if turn % 2 == 0 => turn / 2,
            turn => sets - 1 - turn / 2,
        })
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        match self.all.get(self.band_of(unit)) {
            Some(Band { units, work, .. }) => {
                work.start + (work.end - work.start) * (unit - units.start) as f64 / (units.end - units.start) as f64
            }
            None => self.all.last().map_or(0.0, |band| band.work.end),
        }
    }
}
