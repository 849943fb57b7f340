//! Cuts the layers into units.
//!
//! A band is a few consecutive even row sets, whose placements are pooled in one index. A unit is a tile: a band by a
//! few odd row sets. The cuts depend on n alone, and the work estimates deal the shards. Checkpoints rely on both, so a
//! change needs a new plan version.

use std::ops::Range;

use super::layer::{BLACK, EVEN, Layer, ODD, WHITE};
use super::matrix::SPAN;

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

impl Band {
    /// A matrix's rows for each leader, or its columns, where they stand for column sets of this parity.
    pub(super) fn side(&self, parity: usize) -> usize {
        self.reach[parity].next_multiple_of(SPAN)
    }

    /// Where the cells of the band's leader number `member` start in a colour's matrix.
    pub(super) fn first_row(&self, member: usize, colour: usize) -> usize {
        member * self.side(colour)
    }
}

pub(super) struct Tiles {
    pub(super) bands: Vec<Band>,
    odd_sets_per_tile: usize,
}

impl Tiles {
    pub(super) fn new(n: usize, layers: &[Layer]) -> Self {
        // A wider band makes leaves that spare fewer probes, but its matrices outgrow the cache.
        let (leaders_per_band, leaders_if_lopsided, odd_sets_per_tile) = match n {
            ..=18 => (12, 12, 4),
            19 => (16, 24, 4),
            20 => (12, 20, 2),
            21..=22 => (8, 16, 2),
            23..=24 => (4, 8, 2),
            25 => (2, 4, 1),
            _ => (1, 2, 1),
        };
        let mut tiles = Self::empty(odd_sets_per_tile);
        for (number, layer) in layers.iter().enumerate() {
            let width = if layer.imbalance >= LOPSIDED { leaders_if_lopsided } else { leaders_per_band };
            // The last leaders reach furthest. They go first, so that a layer ends in small pieces.
            layer
                .leaders()
                .collect::<Vec<_>>()
                .rchunks(width)
                .for_each(|leaders| tiles.add_band(number, layer, leaders));
        }
        tiles
    }

    pub(super) fn empty(odd_sets_per_tile: usize) -> Self {
        Self { bands: Vec::new(), odd_sets_per_tile }
    }

    pub(super) fn add_band(&mut self, number: usize, layer: &Layer, leaders: &[usize]) {
        let reach =
            [EVEN, ODD].map(|parity| leaders.iter().map(|&leader| layer.reach(leader)[parity]).max().unwrap_or(0));
        let (units, work) = (self.units(), self.work_before(self.units()));
        self.bands.push(Band {
            layer: number,
            leaders: leaders.to_vec(),
            reach,
            units: units..units + reach[ODD].div_ceil(self.odd_sets_per_tile) as u64,
            work: work..work + leaders.iter().map(|&leader| estimated_work(layer, leader)).sum::<f64>(),
        });
    }

    pub(super) fn units(&self) -> u64 {
        self.bands.last().map_or(0, |band| band.units.end)
    }

    /// The number of the band that a unit is in.
    pub(super) fn band_of(&self, unit: u64) -> usize {
        self.bands.partition_point(|band| band.units.end <= unit)
    }

    /// The ranks of a unit's odd row sets.
    ///
    /// They are taken from both ends in turn, which evens out a band's units. Each band starts at another place, so
    /// that threads which begin a layer together make different probes, and then use each other's.
    pub(super) fn odd_sets(&self, unit: u64) -> impl ExactSizeIterator<Item = usize> + use<> {
        let number = self.band_of(unit);
        let Band { units, reach, .. } = &self.bands[number];
        let (first, sets) = ((unit - units.start) as usize * self.odd_sets_per_tile, reach[ODD]);
        // 21/34 is near the golden ratio, so any few bands in a row start far apart.
        let start = number * 21 % 34 * sets / 34;
        (first..sets.min(first + self.odd_sets_per_tile)).map(move |turn| match (start + turn) % sets {
            turn if turn % 2 == 0 => turn / 2,
            turn => sets - 1 - turn / 2,
        })
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        match self.bands.get(self.band_of(unit)) {
            Some(Band { units, work, .. }) => {
                work.start + (work.end - work.start) * (unit - units.start) as f64 / (units.end - units.start) as f64
            }
            None => self.bands.last().map_or(0.0, |band| band.work.end),
        }
    }
}

/// Roughly the cycles that a leader takes, by a formula fitted to n = 19 to 24.
fn estimated_work(layer: &Layer, leader: usize) -> f64 {
    const CYCLES_TO_INDEX: f64 = 400.0;
    let reach = layer.reach(leader);
    let share = |parity| reach[parity] as f64 / layer.len(parity) as f64;
    // The first leaders leave the heavy colour most room, so more of its pairs match.
    let crowding = 0.1 + (leader + 1) as f64 / layer.len(EVEN) as f64;
    let colour_work = |colour: usize| {
        let [indexed, probes] =
            [EVEN, ODD].map(|parity| layer.quarter(colour, parity, 0).estimated_placements() * share(parity ^ colour));
        let (cycles_per_odd_set, cycles_per_pair) = if layer.imbalance >= LOPSIDED && colour == layer.heavy_colour {
            (0.0, 0.38 / layer.imbalance.pow(2) as f64 / crowding)
        } else {
            (10.0, 0.064)
        };
        // Longer lists make better leaves.
        let cycles_to_match = cycles_per_odd_set + probes * cycles_per_pair / indexed.sqrt().sqrt();
        indexed * (CYCLES_TO_INDEX + reach[ODD] as f64 * cycles_to_match)
    };
    colour_work(BLACK) + colour_work(WHITE)
}
