//! The sparse method, for a heavy colour: few pairs match, so it visits each match and adds the light colour's cell.
//!
//! A leaf's placements need have no class in common, so they can share more diagonals, and spare fewer probes. Matches
//! are found in four loops, none of which branches on what it finds:
//!
//! 1. Test a batch of probes, and note which have any match.
//! 2. Pack the words of their matches that are not zero into a queue.
//! 3. List one match from every word in the queue, a vector of words at a time, and keep the words that have more.
//! 4. Look up the listed matches' weights. Alone in its loop, that lets the CPU wait for many cache misses at once.

use super::index::{BITS, Leaf};
use super::positions::{CHUNK, Positions, READ_AHEAD};
use super::probes::{Probes, Records};
use super::tables::{Tables, with_tables};
use crate::simd::{Bytes, Kernel, MAX_LANES, Vectors, Words};

/// The words of one probe's matches.
const WORDS: usize = BITS / 32;

/// The probes that are tested in one go: one for each bit of a word.
const BATCH: usize = 64;

/// Between batches, the queue is no longer than this...
const QUEUE_KEPT: usize = 128;
/// ...and so, after one, no longer than this.
const QUEUE: usize = QUEUE_KEPT + BATCH * WORDS;

/// The matches that are listed before their weights are looked up.
const LISTED: usize = 1024;

/// A thread's working space. A tag is 512 × where a probe's weights start + a placement's place in the leaf.
#[repr(C, align(64))]
pub(super) struct Scratch {
    tables: Tables,
    /// For each probe of a batch, its matches and its tag.
    matches: [[u32; WORDS]; BATCH],
    tags: [u32; BATCH],
    /// Words that hold matches, and the tag of each one's first bit.
    queue: [[u32; QUEUE + MAX_LANES]; 2],
    /// The tags of single matches.
    listed: [u32; LISTED + QUEUE + MAX_LANES],
    spared: Vec<u64>,
    hits: Positions,
}

impl Scratch {
    pub(super) fn new() -> Box<Self> {
        let (tables, hits) = (Tables::new(), Positions::new());
        Box::new(Self {
            tables,
            matches: [[0; _]; _],
            tags: [0; _],
            queue: [[0; _]; _],
            listed: [0; _],
            spared: Vec::new(),
            hits,
        })
    }
}

/// Sums a weight for each match of a leaf with the probes of the first `classes` classes, and perhaps a few more.
///
/// A match's weight is at its placement's target + its probe's class × `stride`. The sum cannot overflow: it has at
/// most 2⁹ terms below 2¹⁶ for each of under 2³² probes.
pub(super) struct Weigh<'a> {
    pub(super) leaf: &'a Leaf,
    pub(super) probes: &'a Probes,
    pub(super) classes: usize,
    pub(super) scratch: &'a mut Scratch,
    pub(super) positions: &'a mut Positions,
    pub(super) weights: &'a [u16],
    pub(super) stride: usize,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) matches: u64,
    pub(super) weight: u64,
}

impl Kernel for Weigh<'_> {
    type Output = Found;

    #[inline(always)]
    fn run<V: Vectors>(self) -> Found {
        let Self { leaf, probes, classes, scratch, positions, weights, stride } = self;
        let last_start = probes.mark_spared(leaf.shared, classes, &mut scratch.spared).saturating_sub(1) * stride;
        assert!(leaf.greatest_target + last_start < weights.len() && last_start <= u32::MAX as usize / BITS);
        scratch.tables.build::<V::Bytes>(leaf, probes);
        let targets = (*leaf.targets).try_into().expect("a sparse leaf has a target for each placement");
        let mut pass = Pass { scratch, targets, weights, stride, queued: 0, listed: 0, found: Found::default() };
        with_tables!(probes.tables(), pass.run::<V::Bytes>(probes, classes, positions));
        pass.found
    }
}

struct Pass<'a> {
    scratch: &'a mut Scratch,
    targets: &'a [u32; BITS],
    /// Holds every target + the start of every spared probe's class.
    weights: &'a [u16],
    stride: usize,
    queued: usize,
    listed: usize,
    found: Found,
}

impl Pass<'_> {
    #[inline(always)]
    fn run<B: Bytes, const TABLES: usize>(&mut self, probes: &Probes, classes: usize, positions: &mut Positions) {
        let all = probes.of_classes(0..classes);
        for first in all.clone().step_by(CHUNK) {
            let end = all.end.min(first + CHUNK);
            let chosen = positions.list(&self.scratch.spared[first / 64..], 0..end - first);
            for batch in chosen[..chosen.len() - READ_AHEAD].chunks(BATCH) {
                // SAFETY: every position is below `end - first`.
                let hits = unsafe { self.test::<B, TABLES>(probes.records(first..end), batch) };
                if hits != 0 {
                    self.enqueue::<B::Words>(hits);
                    self.list::<B::Words>(QUEUE_KEPT);
                }
            }
        }
        self.list::<B::Words>(0);
        self.look_up();
    }

    /// Returns a bit for each probe that has a match.
    ///
    /// # Safety
    /// The positions are those of `records`.
    #[inline(always)]
    unsafe fn test<B: Bytes, const TABLES: usize>(&mut self, records: Records<'_, TABLES>, batch: &[u16]) -> u64 {
        let (Scratch { tables, matches, tags, .. }, mut misses) = (&mut *self.scratch, u64::MAX);
        for at in (0..batch.len().min(BATCH)).rev() {
            // SAFETY: the caller vouches for the position.
            let probe = unsafe { records.get(batch[at]) };
            let parts = tables.matches::<B, TABLES>(probe);
            let mut any = parts[0];
            for part in 0..B::IN_64_BYTES {
                // SAFETY: the parts make up 64 bytes, which is a probe's words.
                unsafe { parts[part].store(matches[at].as_mut_ptr().cast::<u8>().add(part * B::WIDTH)) };
                any = any | parts[part];
            }
            tags[at] = u32::from(probe.class_times_16());
            misses = misses << 1 | u64::from(any.is_zero());
        }
        !misses
    }

    #[inline(always)]
    fn enqueue<W: Words>(&mut self, hits: u64) {
        let Scratch { matches, tags, queue: [words, word_tags], hits: positions, .. } = &mut *self.scratch;
        let (mut queued, tag_scale) = (self.queued, (self.stride * BITS / 16) as u32);
        assert!(queued <= QUEUE_KEPT);
        let hits = positions.list(&[hits], 0..BATCH);
        for &hit in &hits[..hits.len() - READ_AHEAD] {
            let (matches, tag) =
                (&matches[usize::from(hit) % BATCH], W::splat(tags[usize::from(hit) % BATCH] * tag_scale));
            // SAFETY: a vector's lanes divide a probe's words, and the queue has room for a batch and a vector more.
            unsafe {
                // All loads come first, because some CPUs hold back loads until earlier stores have addresses.
                let mut parts = [(tag, tag.select_nonzero()); WORDS];
                for part in 0..WORDS / W::LANES {
                    let found = W::load(matches.as_ptr().add(part * W::LANES));
                    parts[part] = (found, found.select_nonzero());
                }
                for part in 0..WORDS / W::LANES {
                    let (found, (selection, count)) = parts[part];
                    let first_placements =
                        W::selected_lanes(selection).shift_left(W::splat(5)) | W::splat((32 * part * W::LANES) as u32);
                    found.store_selected(selection, words.as_mut_ptr().add(queued));
                    (tag | first_placements).store(word_tags.as_mut_ptr().add(queued));
                    queued += count;
                }
            }
        }
        self.queued = queued;
    }

    /// Lists matches until the queue has at most `len` words.
    #[inline(always)]
    fn list<W: Words>(&mut self, len: usize) {
        while self.queued > len {
            let Scratch { queue: [words, tags], listed, .. } = &mut *self.scratch;
            let (listed, mut kept) = (&mut listed[self.listed..][..self.queued + W::LANES], 0);
            for at in (0..self.queued).step_by(W::LANES) {
                // SAFETY: `kept` ≤ `at` < `queued`, and all three arrays have a vector's room beyond that.
                unsafe {
                    let found = W::load(words.as_ptr().add(at)) & W::first_lanes(self.queued - at);
                    let (tag, lowest) = (W::load(tags.as_ptr().add(at)), found.lowest_bit());
                    let (selection, count) = (found ^ lowest).select_nonzero();
                    (tag | lowest.bit_position()).store(listed.as_mut_ptr().add(at));
                    (found ^ lowest).store_selected(selection, words.as_mut_ptr().add(kept));
                    tag.store_selected(selection, tags.as_mut_ptr().add(kept));
                    kept += count;
                }
            }
            (self.listed, self.queued) = (self.listed + self.queued, kept);
            if self.listed > LISTED {
                self.look_up();
            }
        }
    }

    #[inline(always)]
    fn look_up(&mut self) {
        self.found.matches += self.listed as u64;
        for &tag in &self.scratch.listed[..std::mem::take(&mut self.listed)] {
            // Blocks are little-endian, so elsewhere a word's bytes were read in reverse.
            let placement = (tag as usize % BITS) ^ if cfg!(target_endian = "big") { 24 } else { 0 };
            let cell = tag as usize / BITS + self.targets[placement] as usize;
            #[cfg(test)]
            crate::count::injection::trace(&[tag, self.weights[cell].into()]);
            // SAFETY: the tag is that of a spared probe, so `weights` holds the cell. A volatile read keeps the compiler
            // from packing the loads into vectors, which is slower.
            self.found.weight += u64::from(unsafe { self.weights.as_ptr().add(cell).read_volatile() });
        }
    }
}
