//! The memory of a count by the join: the most that it takes, and its reuse.

use super::layer::Layer;
use super::lines::{Colour, Parity};
use super::matching::{BYTE_CELLS_UP_TO, Method, batch_size};

/// The program, and each thread's stack and working space.
const FIXED_BYTES: f64 = 9e6;
const THREAD_BYTES: f64 = 1.5e6;

/// For each placement: while it is sorted and grouped into leaves, or sorted into probes; and in a sparse or a dense leaf.
///
/// The first has a margin, because pools differ from their estimate, and the allocator keeps earlier families' leaves.
const POOLED_BYTES: f64 = 31.0;
const LISTED_BYTES: f64 = 40.0;
const SPARSE_LEAF_BYTES: f64 = 12.0;
const DENSE_LEAF_BYTES: f64 = 10.0;

/// What the largest family of one layer needs, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Needs {
    /// What all of the layer's families share.
    pub(super) layer: f64,
    /// What the threads in one family share, with what making it takes.
    pub(super) family: f64,
    /// What each thread has for itself.
    pub(super) thread: f64,
    /// The layer's work, as a multiple of this family's.
    pub(super) families: f64,
}

/// Makes glibc keep the blocks that one family frees for the next, which saves a small count a twentieth of its time.
///
/// By mallopt(3), once a large block has been freed, glibc keeps up to twice as much free memory. The block is never
/// touched, so this costs other allocators next to nothing.
pub(super) fn keep_freed_blocks() {
    let mut block = Vec::<u8>::new();
    if block.try_reserve_exact(4 << 20).is_ok() {
        std::hint::black_box(block);
    }
}

/// The leaves of so many placements.
pub(super) fn leaf_bytes(method: Method, placements: f64) -> f64 {
    placements * if method == Method::Sparse { SPARSE_LEAF_BYTES } else { DENSE_LEAF_BYTES }
}

/// The working space in which so many placements become leaves.
pub(super) fn pooling_bytes(layer: Layer, placements: f64) -> f64 {
    // The allocator keeps short lists once they are freed, but gives long ones back.
    listing_bytes(layer, placements).max(placements.min(layer.largest_pool as f64) * POOLED_BYTES)
}

/// The working space in which so many placements become probes.
pub(super) fn listing_bytes(layer: Layer, placements: f64) -> f64 {
    placements.min(batch_size(layer.n) as f64) * LISTED_BYTES
}

/// So many of a colour's probes.
pub(super) fn probe_bytes(layer: Layer, colour: Colour, probes: f64) -> f64 {
    probes * (7 + layer.queens(colour, Parity::Odd)) as f64
}

/// So many cells of both colours. One that is planned as sparse has weights of two bytes, beside or in place of them.
pub(super) fn cell_bytes(layer: Layer, cells: f64) -> f64 {
    let cell = if layer.n <= BYTE_CELLS_UP_TO { 1.0 } else { 2.0 };
    let dense_colours = layer.methods.iter().filter(|&&method| method != Method::Sparse).count();
    cells * (cell * dense_colours as f64 + if layer.is_sparse { 2.0 } else { 0.0 })
}

/// The needs of a layer whose families have these.
pub(super) fn largest(families: impl Iterator<Item = Needs>) -> Needs {
    let mut largest = Needs::default();
    let mut total = 0.0;
    for needs in families {
        largest.family = largest.family.max(needs.family);
        largest.thread = largest.thread.max(needs.thread);
        total += needs.family;
    }
    Needs { families: total / largest.family, ..largest }
}

pub(super) fn bytes(layers: impl Iterator<Item = Needs>, workers: usize) -> u64 {
    let workers = workers as f64;
    let of_layer = |needs: Needs| needs.layer + workers.min(needs.families) * needs.family + workers * needs.thread;
    (FIXED_BYTES + workers * THREAD_BYTES + layers.map(of_layer).fold(0.0, f64::max)) as u64
}
