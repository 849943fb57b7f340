//! How the versions of the join's plan differ. The rest of the join describes only the newest.
//!
//! Checkpoints rely on every version, so none may change or go.

use super::layer::Layer;
use super::lines::Parity::Even;
use super::lines::{Colour, Parity};
use super::matching::batch_size;
use super::rings::RingRules;
use super::tiles::{LOPSIDED, Order, TileRules};

/// One version of the plan.
pub(crate) struct Version {
    pub(super) max_n: usize,
    pub(super) takes_partial_boards: bool,
    /// The placements at which a pool is cut off, for each n.
    pub(super) largest_pool: fn(usize) -> usize,
    pub(super) rings: RingRules,
    pub(super) tiles: TileRules,
    /// The runs of units that a shard gets, from n, the plan's work and the number of shards. Each run makes its own
    /// leaves, so it should be long enough for that to count for little.
    pub(super) runs_per_shard: fn(usize, f64, u64) -> u64,
}

fn runs_of(least_work: f64, all_work: f64, shards: u64) -> u64 {
    ((all_work / least_work) as u64 / shards).clamp(1, 64)
}

/// Plans 1, 2 and 3.
pub(crate) const VERSIONS: [Version; 3] = [PLAN_1, PLAN_2, NEWEST];

pub(super) const NEWEST: Version = Version {
    // The largest board on which the join has been compared with a plain search.
    max_n: 30,
    takes_partial_boards: true,
    // Sorting a larger one would take a thread over a gibibyte.
    largest_pool: |_| 1 << 24,
    rings: RingRules::NEWEST,
    tiles: TileRules::NEWEST,
    runs_per_shard: |n, work, shards| match n {
        ..=20 => 10,
        21..=22 => runs_of(6e9, work, shards),
        23..=24 => runs_of(6e10, work, shards),
        _ => runs_of(3e11, work, shards),
    },
};

const PLAN_2: Version = Version {
    max_n: 27,
    takes_partial_boards: false,
    largest_pool: batch_size,
    rings: RingRules {
        suit: |Layer { n, imbalance, .. }| match n % 2 {
            0 => imbalance <= n.max(20) - 16,
            _ => n >= 21 && imbalance <= n - 18,
        },
        block: |layer| {
            let halved_if_lopsided = |leaves| if layer.imbalance >= 8 { leaves / 2 } else { leaves };
            match layer.n {
                ..=22 => [halved_if_lopsided(300), 300],
                23..=24 if layer.imbalance <= 2 => [200, 200],
                23..=24 => [halved_if_lopsided(400), 200],
                _ => [halved_if_lopsided(110), 160],
            }
        },
        work_scale: |_| 1.0,
        longest_leg: |_| f64::INFINITY,
    },
    tiles: TileRules {
        blocks: |order| vec![order],
        odd_sets_per_tile: |n| match n {
            ..=19 => 4,
            20..=24 => 2,
            _ => 1,
        },
        leaders_per_band: |order| match order.layer.n {
            ..=18 => [10, 24],
            19 => [20, 24],
            20..=22 => [10, 32],
            23..=24 => [4, 16],
            25..=26 => [2, 4],
            _ => [1, 2],
        },
        band_work: |order, leaders| leaders.iter().map(|&leader| leader_work(order, leader)).sum(),
    },
    runs_per_shard: |n, work, shards| match n {
        ..=20 => 10,
        21..=22 => runs_of(6e9, work, shards),
        _ => runs_of(6e10, work, shards),
    },
};

/// It is all tiles.
const PLAN_1: Version = Version {
    rings: RingRules { suit: |_| false, ..PLAN_2.rings },
    tiles: TileRules {
        leaders_per_band: |order| match order.layer.n {
            ..=18 => [12, 12],
            19 => [16, 24],
            20 => [12, 20],
            21..=22 => [8, 16],
            23..=24 => [4, 8],
            25 => [2, 4],
            _ => [1, 2],
        },
        ..PLAN_2.tiles
    },
    runs_per_shard: |n, _, _| match n {
        ..=21 => 10,
        22 => 16,
        _ => 32,
    },
    ..PLAN_2
};

/// The cycles for one leader in plans 1 and 2, by a formula fitted to n = 19 to 24.
fn leader_work(order: &Order, leader: usize) -> f64 {
    const CYCLES_TO_INDEX: f64 = 400.0;
    let layer = order.layer;
    let reach = order.reach(leader);
    let share = |parity: Parity| reach.columns[parity] as f64 / order.len(parity) as f64;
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
        indexed * (CYCLES_TO_INDEX + reach.odd_rows as f64 * cycles_to_match)
    };
    colour_work(Colour::Black) + colour_work(Colour::White)
}
