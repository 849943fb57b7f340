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
pub(crate) const LOPSIDED: usize = 4;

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

pub(crate) struct Bands {
    pub(super) all: Vec<Band>,
    odd_sets_per_tile: usize,
}

/// How a plan cuts layers into tiles.
pub(crate) struct TileRules {
    /// Cuts an order's columns into blocks.
    pub blocks: fn(Order) -> Vec<Order>,
    /// For each n.
    pub odd_sets_per_tile: fn(usize) -> usize,
    /// The leaders in a band of this order: usually, and if its layer is lopsided.
    pub leaders_per_band: fn(&Order) -> [usize; 2],
    /// The estimated cycles of the band with these leaders.
    pub band_work: fn(&Order, &[usize]) -> f64,
}

impl TileRules {
    pub const NEWEST: Self = Self { blocks, odd_sets_per_tile: |_| 1, leaders_per_band, band_work: cost::of_band };
}

/// A leader's placements must fit in one pool, and its cells in memory.
fn blocks(order: Order) -> Vec<Order> {
    const WIDEST: usize = 1800;
    let layer = order.layer;
    let mut most = [WIDEST; 2];
    let in_a_pool = layer.largest_pool as f64 / order.placements_per_class(layer.heavy, Even);
    most[layer.heavy.columns_on(Even)] = (in_a_pool as usize).clamp(1, WIDEST);
    order.into_blocks(most)
}

/// A wider band makes leaves that more probes can skip, but its matrices outgrow the cache.
fn leaders_per_band(order: &Order) -> [usize; 2] {
    match order.layer.n {
        // Here the leaves of a wider band would be the longest piece of work, which other threads wait for.
        ..=18 | 20 if order.is_symmetric() => [20, 20],
        ..=22 if order.is_symmetric() => [20, 32],
        _ => [leaders_within(1_000_000, order), leaders_within(600_000, order)],
    }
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
    pub(super) fn new(n: usize, rules: &TileRules, orders: &[Order]) -> Self {
        let mut bands = Self::empty((rules.odd_sets_per_tile)(n));
        for (number, order) in orders.iter().enumerate() {
            let leaders: Vec<_> = order.leaders().collect();
            let most = (rules.leaders_per_band)(order)[usize::from(order.layer.imbalance >= LOPSIDED)];
            // On a partial board all leaders reach about as far, so the bands are made equal.
            let bands_of_most = leaders.len().div_ceil(most).max(1);
            let width = if order.is_symmetric() { most } else { leaders.len().div_ceil(bands_of_most).max(1) };
            // The last leaders reach furthest. They go first, so that a layer ends in small bands.
            for leaders in leaders.rchunks(width) {
                bands.add_band(number, order, leaders, (rules.band_work)(order, leaders));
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

    pub(crate) fn units(&self) -> u64 {
        self.all.last().map_or(0, |band| band.units.end)
    }

    /// The number of the band that a unit is in.
    pub(super) fn band_of(&self, unit: u64) -> usize {
        self.all.partition_point(|band| band.units.end <= unit)
    }

    /// The units that share their leaves with this one: those of its band.
    pub(crate) fn family(&self, unit: u64) -> Range<u64> {
        self.all[self.band_of(unit)].units.clone()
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

    pub(crate) fn work_before(&self, unit: u64) -> f64 {
        match self.all.get(self.band_of(unit)) {
            Some(Band { units, work, .. }) => {
                work.start + (work.end - work.start) * (unit - units.start) as f64 / (units.end - units.start) as f64
            }
            None => self.all.last().map_or(0.0, |band| band.work.end),
        }
    }
}
