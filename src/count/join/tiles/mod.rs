//! Counts layers in tiles, using the moment bound, and the eight symmetries of an empty board.
//!
//! - [`order`] ranks the sets of lines, and says which cells count and for how many twelfths.
//! - [`bands`] cuts that into units, whose work [`cost`] estimates.
//! - [`worker`] evaluates a unit, and [`product`] multiplies its two colours.

mod bands;
mod cost;
mod order;
mod product;
#[cfg(test)]
mod tests;
mod worker;

use std::sync::OnceLock;

use self::bands::{Band, Bands};
pub(super) use self::bands::{LOPSIDED, TileRules};
pub(super) use self::order::Order;
use self::order::Reach;
pub(super) use self::worker::TileWorker;
use super::layer::Layer;
use super::lines::{Colour, Parity};
use super::matching::{Probes, stride_for};
use super::memory::{self, Needs};
use super::partial::Partial;
use super::shared::Shared;

/// A layer's probes are made once and kept, if they take no more than this. Larger ones cost little beside their use.
const KEPT_PROBE_BYTES: f64 = 100e6;

/// For each odd row set of a layer and each colour, the batches of probes, once some thread has made them.
pub(super) struct ProbeStore(Vec<[OnceLock<Vec<Probes>>; 2]>);

pub(super) struct Tiles {
    orders: Vec<Order>,
    pub(super) bands: Bands,
    /// For each order.
    probe_stores: Vec<Shared<ProbeStore>>,
    /// For each band and colour.
    leaves: Vec<[Shared<Vec<worker::LimitedLeaf>>; 2]>,
}

impl Tiles {
    pub(super) fn new(n: usize, rules: &TileRules, layers: &[Layer], partial: Option<Partial>) -> Self {
        let orders = layers.iter().filter_map(|&layer| Order::new(layer, partial));
        let orders: Vec<_> = orders.flat_map(rules.blocks).collect();
        Self::of_bands(Bands::new(n, rules, &orders), orders)
    }

    fn of_bands(bands: Bands, orders: Vec<Order>) -> Self {
        let probe_stores = orders.iter().map(|_| Shared::default()).collect();
        let leaves = bands.all.iter().map(|_| Default::default()).collect();
        Self { orders, bands, probe_stores, leaves }
    }

    /// The memory that each order needs.
    pub(super) fn needs(&self) -> impl Iterator<Item = Needs> {
        self.bands.all.chunk_by(|a, b| a.order == b.order).map(|bands| {
            let order = &self.orders[bands[0].order];
            let needs = memory::largest(bands.iter().map(|band| band_needs(order, band)));
            Needs { layer: kept_probe_bytes(order).unwrap_or(0.0), ..needs }
        })
    }
}

/// A colour's placements on one set of rows, as far as `reach` goes.
fn placements(order: &Order, colour: Colour, rows: Parity, reach: Reach) -> f64 {
    order.placements_per_class(colour, rows) * order.classes(colour, rows, reach).len() as f64
}

/// The room that an order's probes take, if they are kept.
fn kept_probe_bytes(order: &Order) -> Option<f64> {
    let reach = order.greatest_reach();
    let bytes = |colour| memory::probe_bytes(order.layer, colour, placements(order, colour, Parity::Odd, reach));
    Some(reach.odd_rows as f64 * Colour::BOTH.map(bytes).iter().sum::<f64>()).filter(|&bytes| bytes <= KEPT_PROBE_BYTES)
}

fn band_needs(order: &Order, band: &Band) -> Needs {
    let layer = order.layer;
    let leaders = band.leaders.len() as f64;
    let pools = Colour::BOTH.map(|colour| leaders * placements(order, colour, Parity::Even, band.reach));
    // Some leaders have far more placements than the usual, and a small class leaves gaps in its bundles.
    let leaves = Colour::BOTH.map(|colour| memory::leaf_bytes(layer.methods[colour], 1.5 * pools[colour]));
    let cells = leaders * band.reach.columns.map(|sets| stride_for(sets) as f64).iter().product::<f64>();
    let probes = placements(order, layer.heavy, Parity::Odd, band.reach);
    Needs {
        family: leaves.iter().sum::<f64>() + memory::pooling_bytes(layer, pools[layer.heavy]),
        thread: memory::cell_bytes(layer, cells) + memory::listing_bytes(layer, probes),
        ..Needs::default()
    }
}
