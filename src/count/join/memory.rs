//! An upper estimate of the memory that the join needs.

use super::JoinPlan;
use super::layer::{BLACK, EVEN, Layer, Method, ODD, WHITE};
use super::supply::{BATCH, KEEPS_PROBES_UP_TO};
use super::tiles::Band;

/// The program, and each thread's stack and scratch space.
const FIXED_BYTES: f64 = 6e6;
const THREAD_BYTES: f64 = 2e6;

/// For each placement: while it is listed, sorted and grouped; in a leaf; and as a probe, beside two for each table.
const LISTED_BYTES: f64 = 80.0;
const INDEXED_BYTES: f64 = 13.0;
const PROBE_BYTES: f64 = 11.0;

/// For each cell, its byte and its weight; and from this n on, where most cells have one, its carry.
const CELL_BYTES: f64 = 3.0;
const CARRIES_FROM: usize = 25;
const CARRY_BYTES: f64 = 40.0;

/// Real lists are up to this many times longer than the estimate.
const MARGIN: f64 = 1.1;

pub(super) fn bytes(plan: &JoinPlan, workers: usize) -> u64 {
    // A layer's first band is its largest.
    let first_bands = plan.tiles.bands.chunk_by(|a, b| a.layer == b.layer).map(|bands| &bands[0]);
    let each = first_bands.map(|band| worker_bytes(&plan.layers[band.layer], band)).fold(0.0, f64::max);
    // As one layer ends, the next begins.
    let stores: Vec<f64> = plan.layers.iter().map(store_bytes).chain([0.0]).collect();
    let shared =
        stores.windows(2).map(|pair| pair[0] + if workers > 1 { pair[1] } else { 0.0 }).fold(stores[0], f64::max);
    (FIXED_BYTES + shared + workers as f64 * (THREAD_BYTES + each)) as u64
}

fn placements(layer: &Layer, colour: usize, parity: usize) -> f64 {
    MARGIN * layer.quarter(colour, parity, 0).estimated_placements()
}

fn worker_bytes(layer: &Layer, band: &Band) -> f64 {
    let pools = [BLACK, WHITE].map(|colour| band.leaders.len() as f64 * placements(layer, colour, EVEN));
    let listed = pools[BLACK].max(pools[WHITE]).min(BATCH as f64);
    let dense_colours =
        [BLACK, WHITE].into_iter().filter(|&colour| layer.method(colour) == Method::Dense).count() as f64;
    let cell_bytes = CELL_BYTES + if layer.n >= CARRIES_FROM { dense_colours * CARRY_BYTES } else { 0.0 };
    let cells = (band.leaders.len() * band.side(EVEN) * band.side(ODD)) as f64;
    listed * LISTED_BYTES + (pools[BLACK] + pools[WHITE]) * INDEXED_BYTES + cells * cell_bytes
}

fn store_bytes(layer: &Layer) -> f64 {
    let probes =
        |colour| placements(layer, colour, ODD) * (PROBE_BYTES + layer.quarter(colour, ODD, 0).rows.len() as f64);
    if layer.n <= KEEPS_PROBES_UP_TO { layer.len(ODD) as f64 * (probes(BLACK) + probes(WHITE)) } else { 0.0 }
}
