//! Estimates the cycles that a band takes.
//!
//! The estimates deal the shards, and checkpoints rely on that, so a change needs a new plan version.

use super::order::Order;
use crate::count::join::lines::Parity::{Even, Odd};
use crate::count::join::lines::{Colour, Parity};

/// The formula was fitted to partial boards of n = 16 to 22, each turned in all
/// four ways, with a typical error of a tenth.
pub(super) fn of_band(order: &Order, leaders: &[usize]) -> f64 {
    const PER_BAND: f64 = 1e5;
    const PER_POOLED_PLACEMENT: f64 = 70.0;
    /// A layer's bands share their probes.
    const PER_PROBE: f64 = 20.0;
    /// Like the cost of a leaf, this is paid again for each odd row set.
    const PER_CELL: f64 = 0.5;
    let layer = order.layer;
    let band = order.reach_of_any(leaders.iter().copied());
    let classes = |colour, rows, reach| order.classes(colour, rows, reach).len() as f64;
    let colour_work = |colour: Colour| {
        let [per_leaf_class, per_probe_class] = Parity::BOTH.map(|rows| order.placements_per_class(colour, rows));
        let pool =
            per_leaf_class * leaders.iter().map(|&leader| classes(colour, Even, order.reach(leader))).sum::<f64>();
        // A dense leaf has gaps in its bundles, and skips more probes where its classes are large. A sparse one skips
        // more where its pool is large and its layer lopsided.
        let (gaps, per_leaf, per_leaf_and_probe) = match layer.is_planned_sparse(colour) {
            false => ((3.0 * per_leaf_class).min(1.5), 3200.0, 9.0 / (1.0 + per_leaf_class / 8.0).sqrt()),
            true => (0.0, 1900.0, 145.0 / (1.0 + pool / 512.0).sqrt() / (layer.imbalance + 2) as f64),
        };
        let matching = |&leader: &usize| {
            let reach = order.reach(leader);
            let [leaf_classes, probe_classes] = Parity::BOTH.map(|rows| classes(colour, rows, reach));
            let leaves = leaf_classes * (per_leaf_class + gaps) / 512.0;
            let per_leaf = per_leaf + probe_classes * per_probe_class * per_leaf_and_probe;
            reach.odd_rows as f64 * (leaves * per_leaf + leaf_classes * probe_classes * PER_CELL)
        };
        let probes = band.odd_rows as f64 * classes(colour, Odd, band) * per_probe_class;
        pool * PER_POOLED_PLACEMENT + probes * PER_PROBE + leaders.iter().map(matching).sum::<f64>()
    };
    PER_BAND + colour_work(Colour::Black) + colour_work(Colour::White)
}
