//! Cuts the layers into units.
//!
//! A band is a few consecutive even row sets, whose placements are pooled in one set of leaves. A unit is a tile: a band by a
//! few odd row sets. The cuts depend on n alone, and the work estimates deal the shards. Checkpoints rely on both, so a
//! change needs a new plan version.

use std::ops::Range;

use super::order::Order;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, Parity};

/// From this many more queens on one colour than on the other, a layer is lopsided: cheaper, and better in wide bands.
const LOPSIDED: usize = 4;

pub(super) struct Band {
    pub(super) layer: usize,
    /// The ranks of its even row sets.
    pub(super) leaders: Vec<usize>,
    /// For each parity, how many sets any of the leaders reaches.
    pub(super) reach: [usize; 2],
    pub(super) units: Range<u64>,
    work: Range<f64>,
}

pub(super) struct Bands {
    pub(super) all: Vec<Band>,
    odd_sets_per_tile: usize,
}

impl Bands {
    pub(super) fn new(n: usize, version: u32, orders: &[Order]) -> Self {
        // A wider band makes leaves that more probes can skip, but its matrices outgrow the cache.
        let (leaders_per_band, leaders_if_lopsided, odd_sets_per_tile) = match (version, n) {
            (1, ..=18) => (12, 12, 4),
            (1, 19) => (16, 24, 4),
            (1, 20) => (12, 20, 2),
            (1, 21..=22) => (8, 16, 2),
            (1, 23..=24) => (4, 8, 2),
            (1, 25) => (2, 4, 1),
            (1, _) => (1, 2, 1),
            (_, ..=18) => (10, 24, 4),
            (_, 19) => (20, 24, 4),
            (_, 20..=22) => (10, 32, 2),
            (_, 23..=24) => (4, 16, 2),
            (_, 25..=26) => (2, 4, 1),
            (_, _) => (1, 2, 1),
        };
        let mut bands = Self::empty(odd_sets_per_tile);
        for (number, order) in orders.iter().enumerate() {
            let width = if order.layer.imbalance >= LOPSIDED { leaders_if_lopsided } else { leaders_per_band };
            // The last leaders reach furthest. They go first, so that a layer ends in small bands.
            for leaders in order.leaders().collect::<Vec<_>>().rchunks(width) {
                bands.add_band(number, order, leaders);
            }
        }
        bands
    }

    pub(super) fn empty(odd_sets_per_tile: usize) -> Self {
        Self { all: Vec::new(), odd_sets_per_tile }
    }

    pub(super) fn add_band(&mut self, number: usize, order: &Order, leaders: &[usize]) {
        let reach = order.reach_of_any(leaders.iter().copied());
        let units = self.units();
        let work = self.work_before(units);
        self.all.push(Band {
            layer: number,
            leaders: leaders.to_vec(),
            reach,
            units: units..units + reach[Odd].div_ceil(self.odd_sets_per_tile) as u64,
            work: work..work + leaders.iter().map(|&leader| estimated_work(order, leader)).sum::<f64>(),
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
        let sets = reach[Odd];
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

/// Roughly the cycles that a leader takes, by a formula fitted to n = 19 to 24.
fn estimated_work(order: &Order, leader: usize) -> f64 {
    const CYCLES_TO_INDEX: f64 = 400.0;
    let layer = order.layer;
    let reach = order.reach(leader);
    let share = |parity: Parity| order.share(parity, reach[parity]);
    // The first leaders leave the heavy colour most room, so more of its pairs match.
    let crowding = 0.1 + (leader + 1) as f64 / order.len(Even) as f64;
    let colour_work = |colour: Colour| {
        let [indexed, probes] =
            Parity::BOTH.map(|rows| layer.estimated_placements(colour, rows) * share(colour.columns_on(rows)));
        let (cycles_per_odd_set, cycles_per_pair) = if layer.imbalance >= LOPSIDED && colour == layer.heavy {
            (0.0, 0.38 / layer.imbalance.pow(2) as f64 / crowding)
        } else {
            (10.0, 0.064)
        };
        // Longer lists make better leaves.
        let cycles_to_match = cycles_per_odd_set + probes * cycles_per_pair / indexed.sqrt().sqrt();
        indexed * (CYCLES_TO_INDEX + reach[Odd] as f64 * cycles_to_match)
    };
    colour_work(Colour::Black) + colour_work(Colour::White)
}
