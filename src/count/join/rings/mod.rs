//! Counts layers in rings, so that a colour's queens are matched only once in each shape.
//!
//! - [`mirrors`] move a set of lines. Where a colour keeps its shape, its cells are those of the set before.
//! - [`tiers`] applies the board's symmetry in a way that the mirrors do not disturb.
//! - [`block`] uses the mirrors on the columns, and [`worker`] uses them on the rows.
//!
//! A family is the leaders of one tier with one block of columns. Each of its units is a walk through odd row sets.
//! The cuts depend on n alone, and the estimates of work deal the shards. Checkpoints rely on both, so a change needs a
//! new plan version.

mod block;
mod mirrors;
mod terms;
#[cfg(test)]
mod tests;
mod tiers;
mod worker;

use std::ops::Range;

use self::tiers::Tiers;
pub(super) use self::worker::RingWorker;
use super::layer::Layer;
use super::lines::Parity::{Even, Odd};
use super::lines::{Colour, Parity};
use super::memory::{self, Needs};
use super::shared::Shared;

/// Whether plan 2 counts a layer in rings.
///
/// In a lopsided layer the moment bound saves more, and rings cannot use it. On an odd board a mirror is rigid less
/// often, and below n = 21 rings save less than they cost.
pub(super) fn suit(layer: Layer) -> bool {
    let Layer { n, imbalance, .. } = layer;
    if n.is_multiple_of(2) { imbalance <= n.max(20) - 16 } else { n >= 21 && imbalance <= n - 18 }
}

/// How a layer is cut.
#[derive(Clone, Copy)]
struct Cuts {
    sets_per_tier: usize,
    /// The most sets on the side of a block that the heavy colour's leaves take, and on its probes' side.
    block: [usize; 2],
}

impl Cuts {
    fn of(layer: Layer) -> Self {
        // Larger blocks make better leaves, but their cells outgrow the cache, and a shard repeats more set-up.
        let [leaves, probes] = match layer.n {
            ..=22 => [300, 300],
            23..=24 if layer.imbalance <= 2 => [200, 200],
            23..=24 => [400, 200],
            _ => [110, 160],
        };
        // A lopsided layer has several times as many placements in each class.
        let leaves = if layer.imbalance >= 8 { leaves / 2 } else { leaves };
        Self { sets_per_tier: layer.n, block: [leaves, probes] }
    }
}

struct Family {
    layer: usize,
    tier: usize,
    /// For each parity, the bracelets of its block.
    columns: [Range<usize>; 2],
    units: Range<u64>,
    work: Range<f64>,
    shared: Shared<worker::Common>,
}

pub(super) struct Rings {
    layers: Vec<Tiers>,
    families: Vec<Family>,
}

impl Rings {
    pub(super) fn new(layers: &[Layer]) -> Self {
        Self::cut(layers, Cuts::of)
    }

    fn cut(layers: &[Layer], cuts: impl Fn(Layer) -> Cuts) -> Self {
        let mut rings = Self { layers: Vec::new(), families: Vec::new() };
        for &layer in layers {
            let Cuts { sets_per_tier, block } = cuts(layer);
            let tiers = Tiers::new(layer, sets_per_tier);
            // The top tier reaches furthest. It goes first, so that a layer ends in small families.
            for tier in (0..tiers.len()).rev() {
                let sides = Parity::BOTH.map(|parity| {
                    let most = block[usize::from(parity != layer.heavy.columns_on(Even))];
                    sides(&tiers, parity, tiers.reach(parity, tier), most)
                });
                for evens in &sides[Even] {
                    for odds in &sides[Odd] {
                        rings.add_family(&tiers, tier, [evens.clone(), odds.clone()]);
                    }
                }
            }
            rings.layers.push(tiers);
        }
        rings
    }

    fn add_family(&mut self, tiers: &Tiers, tier: usize, columns: [Range<usize>; 2]) {
        let walks = tiers.walks_in_reach(tier);
        let (units, work) = self.families.last().map_or((0, 0.0), |last| (last.units.end, last.work.end));
        let size = Size::of(tiers, tier, &columns);
        self.families.push(Family {
            layer: self.layers.len(),
            tier,
            columns,
            units: units..units + walks as u64,
            work: work..work + size.estimated_work(tiers.steps_before[walks]),
            shared: Shared::default(),
        });
    }

    pub(super) fn units(&self) -> u64 {
        self.families.last().map_or(0, |family| family.units.end)
    }

    fn family_of(&self, unit: u64) -> Option<&Family> {
        self.families.get(self.families.partition_point(|family| family.units.end <= unit))
    }

    /// The units that share their leaves with this one.
    pub(super) fn family(&self, unit: u64) -> Range<u64> {
        self.family_of(unit).map_or(unit..unit + 1, |family| family.units.clone())
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        let Some(Family { layer, units, work, .. }) = self.family_of(unit) else {
            return self.families.last().map_or(0.0, |family| family.work.end);
        };
        let steps_before = |unit: u64| self.layers[*layer].steps_before[(unit - units.start) as usize] as f64;
        work.start + (work.end - work.start) * steps_before(unit) / steps_before(units.end)
    }

    /// The memory that each layer needs.
    pub(super) fn needs(&self) -> impl Iterator<Item = Needs> {
        self.families.chunk_by(|a, b| a.layer == b.layer).map(|families| {
            let needs = |family: &Family| Size::of(&self.layers[family.layer], family.tier, &family.columns).needs();
            memory::largest(families.iter().map(needs))
        })
    }
}

/// Cuts the first bracelets of a parity into nearly equal sides of blocks, of about `most` sets or fewer.
fn sides(tiers: &Tiers, parity: Parity, bracelets: usize, most: usize) -> Vec<Range<usize>> {
    let sets = tiers.sets_in(parity, &(0..bracelets));
    let count = sets.div_ceil(most);
    let mut sides: Vec<Range<usize>> = Vec::new();
    let mut sets_before = 0;
    for (number, bracelet) in tiers.bracelets[parity][..bracelets].iter().enumerate() {
        let side = (sets_before + bracelet.sets.len() / 2) * count / sets;
        let is_open = side < sides.len();
        match sides.last_mut() {
            Some(last) if is_open => last.end += 1,
            _ => sides.push(number..number + 1),
        }
        sets_before += bracelet.sets.len();
    }
    sides
}

/// How large a family is.
struct Size {
    layer: Layer,
    leaders: f64,
    /// The block's sets of each parity.
    columns: [f64; 2],
    /// All the layer's sets of each parity.
    all_columns: [f64; 2],
}

impl Size {
    fn of(tiers: &Tiers, tier: usize, columns: &[Range<usize>; 2]) -> Self {
        Self {
            layer: tiers.layer,
            leaders: tiers.leaders(tier).len() as f64,
            columns: Parity::BOTH.map(|parity| tiers.sets_in(parity, &columns[parity]) as f64),
            all_columns: Parity::BOTH.map(|parity| tiers.sets_in(parity, &(0..tiers.bracelets[parity].len())) as f64),
        }
    }

    /// A colour's placements within the block, on one set of rows of this parity.
    fn placements(&self, colour: Colour, rows: Parity) -> f64 {
        let columns = colour.columns_on(rows);
        self.layer.estimated_placements(colour, rows) * self.columns[columns] / self.all_columns[columns]
    }

    /// Roughly the time that so many steps take, with the making of the leaves.
    ///
    /// The formula was fitted to n = 20 to 26, on the scale of the tiles' estimates.
    fn estimated_work(&self, steps: usize) -> f64 {
        let colour_work = |colour: Colour| {
            let pool = self.leaders * self.placements(colour, Even);
            pool * (600.0 + steps as f64 * 0.02 * self.placements(colour, Odd) / pool.sqrt().sqrt())
        };
        // The more lopsided a layer, the more probes a leaf skips.
        let scale = match self.layer.imbalance {
            ..=3 => 2.8,
            4 => 2.2,
            imbalance => 26.6 / imbalance.pow(2) as f64,
        };
        scale * (colour_work(Colour::Black) + colour_work(Colour::White))
    }

    fn needs(&self) -> Needs {
        let layer = self.layer;
        let cells = self.columns[Even] * self.columns[Odd];
        let pools = Colour::BOTH.map(|colour| self.leaders * self.placements(colour, Even));
        let leaves = Colour::BOTH.map(|colour| memory::leaf_bytes(layer.method(colour), 1.5 * pools[colour]));
        Needs {
            family: leaves.iter().sum::<f64>() + memory::listing_bytes(layer, pools[layer.heavy] * 0.6) + 8.0 * cells,
            thread: memory::cell_bytes(layer, self.leaders * cells)
                + memory::listing_bytes(layer, self.placements(layer.heavy, Odd)),
            ..Needs::default()
        }
    }
}
