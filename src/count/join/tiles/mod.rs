//! Counts layers in tiles, using the board's eight symmetries and the moment bound.
//!
//! - [`order`] ranks the sets of lines, and says which cells count and for how many twelfths.
//! - [`bands`] cuts that into units.
//! - [`worker`] evaluates a unit, and [`product`] multiplies its two colours.

mod bands;
mod order;
mod product;
#[cfg(test)]
mod tests;
mod worker;

use std::ops::Range;
use std::sync::OnceLock;

use self::bands::{Band, Bands};
use self::order::Order;
pub(super) use self::worker::TileWorker;
use super::layer::Layer;
use super::lines::{Colour, Parity};
use super::matching::{Probes, stride_for};
use super::memory::{self, Needs};
use super::shared::Shared;

/// A layer's probes are made once and kept, if they take no more than this. Larger ones cost little beside their use.
const KEPT_PROBE_BYTES: f64 = 100e6;

/// For each odd row set of a layer and each colour, the batches of probes, once some thread has made them.
pub(super) struct ProbeStore(Vec<[OnceLock<Vec<Probes>>; 2]>);

pub(super) struct Tiles {
    orders: Vec<Order>,
    bands: Bands,
    /// For each layer.
    probe_stores: Vec<Shared<ProbeStore>>,
    /// For each band and colour.
    leaves: Vec<[Shared<Vec<worker::LimitedLeaf>>; 2]>,
}

impl Tiles {
    pub(super) fn new(n: usize, version: u32, layers: &[Layer]) -> Self {
        let orders: Vec<_> = layers.iter().filter_map(|&layer| Order::new(layer)).collect();
        Self::of_bands(Bands::new(n, version, &orders), orders)
    }

    fn of_bands(bands: Bands, orders: Vec<Order>) -> Self {
        let probe_stores = orders.iter().map(|_| Shared::default()).collect();
        let leaves = bands.all.iter().map(|_| Default::default()).collect();
        Self { orders, bands, probe_stores, leaves }
    }

    pub(super) fn units(&self) -> u64 {
        self.bands.units()
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        self.bands.work_before(unit)
    }

    /// The units that share their leaves with this one: those of its band.
    pub(super) fn family(&self, unit: u64) -> Range<u64> {
        self.bands.all[self.bands.band_of(unit)].units.clone()
    }

    /// The memory that each layer needs.
    pub(super) fn needs(&self) -> impl Iterator<Item = Needs> {
        self.bands.all.chunk_by(|a, b| a.layer == b.layer).map(|bands| {
            let order = &self.orders[bands[0].layer];
            let needs = memory::largest(bands.iter().map(|band| band_needs(order, band)));
            Needs { layer: kept_probe_bytes(order).unwrap_or(0.0), ..needs }
        })
    }
}

/// The room that a layer's probes take, if they are kept.
fn kept_probe_bytes(order: &Order) -> Option<f64> {
    let reach = order.greatest_reach();
    let bytes = |colour: Colour| {
        let classes = colour.columns_on(Parity::Odd);
        memory::probe_bytes(order.layer, colour) * order.share(classes, reach[classes])
    };
    Some(reach[Parity::Odd] as f64 * Colour::BOTH.map(bytes).iter().sum::<f64>())
        .filter(|&bytes| bytes <= KEPT_PROBE_BYTES)
}

fn band_needs(order: &Order, band: &Band) -> Needs {
    let layer = order.layer;
    let placements = |colour: Colour, rows: Parity| {
        let classes = colour.columns_on(rows);
        layer.estimated_placements(colour, rows) * order.share(classes, band.reach[classes])
    };
    let leaders = band.leaders.len() as f64;
    let pools = Colour::BOTH.map(|colour| leaders * placements(colour, Parity::Even));
    let leaves = Colour::BOTH.map(|colour| memory::leaf_bytes(layer.method(colour), pools[colour]));
    let cells = leaders * band.reach.map(|sets| stride_for(sets) as f64).iter().product::<f64>();
    Needs {
        family: leaves.iter().sum::<f64>() + memory::listing_bytes(layer, pools[layer.heavy]),
        thread: memory::cell_bytes(layer, cells) + memory::listing_bytes(layer, placements(layer.heavy, Parity::Odd)),
        ..Needs::default()
    }
}
