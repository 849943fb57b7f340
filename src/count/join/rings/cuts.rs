//! Which layers are counted in rings, how they are cut into families, and what a family costs.
//!
//! The cuts depend on n alone, and the estimates of work deal the shards. Checkpoints rely on both, so a change needs a
//! new plan version.

use std::ops::Range;

use super::tiers::Tiers;
use crate::count::join::layer::Layer;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, Parity};
use crate::count::join::memory::{self, Needs};

/// How a plan cuts layers into rings.
pub(crate) struct RingRules {
    /// Whether a layer of the empty board is counted in rings.
    pub suit: fn(Layer) -> bool,
    /// See [`Cuts::block`].
    pub block: fn(Layer) -> [usize; 2],
    /// See [`Cuts::work_scale`].
    pub work_scale: fn(Layer) -> f64,
    /// The most work of a leg, in rings that hold this much.
    pub longest_leg: fn(f64) -> f64,
}

impl RingRules {
    pub const NEWEST: Self = Self {
        // In a lopsided layer the moment bound saves more, and rings cannot use it. On an odd board a mirror is rigid
        // less often, and below n = 21 rings save less than they cost.
        suit: |Layer { n, imbalance, .. }| match imbalance {
            // Here the leaves of a single bracelet would outgrow the memory.
            13.. => false,
            _ if n.is_multiple_of(2) || n >= 25 => imbalance <= n.max(20) - 16,
            _ => n >= 21 && imbalance <= n - 18,
        },
        // Larger blocks make better leaves, but their cells outgrow the cache, and a shard repeats more set-up.
        block: |layer| match (layer.n, layer.is_sparse) {
            (..=22, _) => [470, 470],
            (..=24, false) => [320, 470],
            (_, false) => [300, 260],
            (_, true) => sparse_block(layer),
        },
        work_scale: |layer| match (layer.n % 2, layer.is_sparse) {
            (0, false) => 1.0,
            (1, true) => 0.4,
            _ => 0.6,
        },
        // Little enough for many threads, and for a prompt checkpoint.
        longest_leg: |all_work| (all_work / 400.0).min(8e9),
    };
}

/// How a layer is cut.
#[derive(Clone, Copy)]
pub(super) struct Cuts {
    pub(super) sets_per_tier: usize,
    /// The most sets on the side of a block that the heavy colour's leaves take, and on its probes' side.
    pub(super) block: [usize; 2],
    /// Pooling the holders a second time, with the other leaders, makes better leaves, but takes more time and memory.
    pub(super) pools_holders_twice: bool,
    /// The layer's time, over that which the formula of [`Size::estimated_work`] gives.
    pub(super) work_scale: f64,
}

impl Cuts {
    pub(super) fn of(rules: &RingRules, layer: Layer) -> Self {
        let (block, work_scale) = ((rules.block)(layer), (rules.work_scale)(layer));
        // On a small board it costs more time than it saves, and where one bracelet fills a pool, too much memory.
        let pools_holders_twice = layer.n >= 20 && classes_that_fit(layer) >= layer.n;
        Self { sets_per_tier: layer.n, block, pools_holders_twice, work_scale }
    }
}

/// The heavy colour's classes whose placements, for all the leaders of a tier, keep a thread within a gibibyte.
fn classes_that_fit(layer: Layer) -> usize {
    const MOST_PLACEMENTS: f64 = 19e6;
    (MOST_PLACEMENTS / (layer.n as f64 * layer.placements_per_class(layer.heavy, Even, 0, 1.0))) as usize
}

/// In a layer that is planned as sparse, most tests of the heavy colour fail, so its time follows the probes that a leaf
/// cannot skip. Those fall as the pool grows, so the leaves' side is as wide as memory allows.
fn sparse_block(layer: Layer) -> [usize; 2] {
    let leaves = classes_that_fit(layer).min(900);
    // An odd board has fewer fresh classes among its probes, over which to spread the cost of a leaf's tables.
    let probes = match layer.n {
        n if n.is_multiple_of(2) => 250,
        ..=25 => 1000,
        _ => 500,
    };
    // A side is whole bracelets, so one that has room for just over one might get two.
    [if leaves < 2 * layer.n { 1 } else { leaves }, probes]
}

/// How large a family is.
pub(super) struct Size {
    cuts: Cuts,
    layer: Layer,
    leaders: f64,
    /// The block's sets of each parity.
    columns: [f64; 2],
    /// All the layer's sets of each parity.
    all_columns: [f64; 2],
}

impl Size {
    pub(super) fn of(tiers: &Tiers, cuts: Cuts, tier: usize, columns: &[Range<usize>; 2]) -> Self {
        Self {
            cuts,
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
    pub(super) fn estimated_work(&self, steps: usize) -> f64 {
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
        self.cuts.work_scale * scale * (colour_work(Colour::Black) + colour_work(Colour::White))
    }

    pub(super) fn needs(&self) -> Needs {
        let layer = self.layer;
        let cells = self.columns[Even] * self.columns[Odd];
        let pools = Colour::BOTH.map(|colour| self.leaders * self.placements(colour, Even));
        let copies = if self.cuts.pools_holders_twice { 1.5 } else { 1.0 };
        let leaves = Colour::BOTH.map(|colour| memory::leaf_bytes(layer.methods[colour], copies * pools[colour]));
        Needs {
            family: leaves.iter().sum::<f64>() + memory::pooling_bytes(layer, pools[layer.heavy] * 0.8) + 8.0 * cells,
            thread: memory::cell_bytes(layer, self.leaders * cells)
                + memory::listing_bytes(layer, self.placements(layer.heavy, Odd)),
            ..Needs::default()
        }
    }
}
