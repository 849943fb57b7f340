//! The sparse method, for a heavy colour: so few pairs match that it is quickest to visit each match.
//!
//! The plain method:
//!
//! ```text
//! for each probe that holds none of the leaf's shared diagonals:
//!     for each placement of the leaf that it matches:
//!         sum += weights[the placement's target][the probe's class]
//! ```
//!
//! A leaf's placements need no class in common, so they can share more diagonals, and fewer probes are candidates.
//! The fast code takes the candidates in batches, through short loops that never branch on what they find:
//!
//! 1. Test each, and note which groups of sixteen placements hold a match.
//! 2. List those groups, and then the matches in them.
//! 3. Look up the matches' weights. Alone in its loop, that lets the CPU wait for many cache misses at once.
//!    They are bound by the cache's bandwidth, so fetching the weights a batch ahead gains nothing.

use super::bits::{BITS, Bitmap};
use super::leaves::{Leaf, Target};
use super::probes::{CLASS_SHIFT, Candidates, Probes, Records, with_tables};
use super::queue::Queue;
use super::tables::Tables;
use super::weights::Weights;
use crate::simd::{Bytes, Kernel, MAX_LANES, Words, prefetch};

/// The candidates that are tested in one go.
const BATCH: usize = 256;

/// Marks are listed as words, so on a big-endian CPU their bytes come in reverse. An XOR with this mends a position.
const BYTE_ORDER: usize = if cfg!(target_endian = "big") { 24 } else { 0 };

/// A candidate's record is fetched so many tests before its own.
const AHEAD: usize = 16;

/// A thread's working space.
#[derive(Default)]
pub(super) struct Scratch {
    marked: Candidates,
    /// The number of each candidate among the probes.
    candidates: Vec<u32>,
    batch: Batch,
    queue: Queue,
    listed: Vec<u32>,
}

struct Batch {
    /// For each candidate: its matches, a bit for each group that holds one, and the tag of its first group.
    matches: [Bitmap; BATCH],
    groups: [u32; BATCH],
    tags: [u32; BATCH],
    /// For each placement of the leaf that has had a match, where its row of weights starts.
    rows: [u32; BITS],
}

impl Default for Batch {
    fn default() -> Self {
        Self { matches: [Bitmap::ZERO; _], groups: [0; _], tags: [0; _], rows: [0; _] }
    }
}

/// Sums a weight for each match of a leaf with the probes of the first `classes` classes, and perhaps a few more.
pub(super) struct Weigh<'a> {
    pub(super) leaf: &'a Leaf,
    pub(super) probes: &'a Probes,
    pub(super) part: &'a Bitmap,
    pub(super) classes: usize,
    pub(super) tables: &'a mut Tables,
    pub(super) scratch: &'a mut Scratch,
    pub(super) weights: &'a Weights,
}

#[derive(Default)]
pub(super) struct Found {
    pub(super) matches: u64,
    pub(super) weight: u128,
    /// Whether a match had a weight at its ceiling, which may have stopped short. Most such weights have no match.
    pub(super) has_full_weight: bool,
}

impl Kernel for Weigh<'_> {
    type Output = Found;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(mut self) -> Found {
        assert!(self.weights.cover(self.leaf, self.probes.classes()));
        let len = self.probes.in_whole_segments(self.classes).probes;
        let Scratch { marked, candidates, queue, .. } = &mut *self.scratch;
        self.probes.mark_candidates::<B, true>(self.leaf.shared, len, self.part, marked);
        queue.list_ones::<W, false>(Bitmap::as_words(&marked.marks), &marked.firsts, candidates);
        if candidates.is_empty() {
            return Found::default();
        }
        self.tables.build::<B>(self.leaf, self.probes);
        with_tables!(self.probes.quarter.tables(), self.weigh::<W, B>(len))
    }
}

impl Weigh<'_> {
    /// The candidates are among the first `len` probes.
    #[inline(always)]
    fn weigh<W: Words, B: Bytes, const TABLES: usize>(&mut self, len: usize) -> Found {
        let Scratch { candidates, batch, queue, listed, .. } = &mut *self.scratch;
        let records = self.probes.records::<TABLES>(0..len);
        let targets = self.leaf.targets().try_into().expect("a sparse leaf has a target for each placement");
        let count = candidates.len();
        candidates.extend([0; AHEAD]);
        let mut has_all_rows = false;
        let mut found = Found::default();
        for first in (0..count).step_by(BATCH) {
            let tested = BATCH.min(count - first);
            let candidates = &candidates[first..][..tested + AHEAD];
            // SAFETY: only the first `len` probes were marked.
            unsafe { batch.test::<B, TABLES>(candidates, records, self.tables, self.weights) };

            let padded = tested.next_multiple_of(MAX_LANES);
            batch.groups[tested..padded].fill(0);
            queue.list_ones::<W, true>(&batch.groups[..padded], &batch.tags, listed);
            if listed.is_empty() {
                continue;
            }
            let (words, tags) = queue.room(listed.len());
            batch.copy_groups(listed, words, tags);
            queue.drain::<W>(listed.len(), listed);
            found.matches += listed.len() as u64;

            has_all_rows = has_all_rows || batch.find_rows(listed, targets, self.weights);
            // SAFETY: `run` asserted that the weights have every target's row and every probe's column.
            let (weight, has_full_weight) = unsafe { batch.look_up(listed, &self.weights.numbers) };
            found.weight += u128::from(weight);
            found.has_full_weight |= has_full_weight;
        }
        found
    }
}

// The high half of a tag is where the candidate's weights are within a row. For a group, the low half is 32 × the
// candidate's place in the batch + the group's in the leaf. For a match, it is the placement's place in the leaf.
impl Batch {
    /// Tests all but the last [`AHEAD`] candidates.
    ///
    /// # Safety
    /// The candidates are among the records.
    #[inline(always)]
    unsafe fn test<B: Bytes, const TABLES: usize>(
        &mut self,
        candidates: &[u32],
        records: Records<'_, TABLES>,
        tables: &Tables,
        weights: &Weights,
    ) {
        let tested = (candidates.len() - AHEAD).min(BATCH);
        let [now, upcoming] = [&candidates[..tested], &candidates[AHEAD..][..tested]];
        for at in 0..tested {
            prefetch(records.address(upcoming[at] as usize));
            // SAFETY: the caller vouches for the candidate.
            let record = unsafe { records.get(now[at] as usize ^ BYTE_ORDER) };
            let parts = tables.matches::<B, TABLES>(record);
            self.matches[at] = Bitmap::from_parts(parts);
            self.groups[at] = B::nonzero_u16s(parts);
            self.tags[at] = record.class_field().into();
        }
        let side_by_side = weights.side_by_side as u32;
        for (at, tag) in (0..).zip(&mut self.tags[..tested.next_multiple_of(MAX_LANES)]) {
            *tag = (*tag >> CLASS_SHIFT).wrapping_mul(side_by_side) << 16 | at << 5;
        }
    }

    /// Copies the `listed` groups into words, each tagged with its first bit.
    #[inline(always)]
    fn copy_groups(&self, listed: &[u32], words: &mut [u32], tags: &mut [u32]) {
        let groups = Bitmap::as_bytes(&self.matches).as_chunks().0;
        for (word, &group) in words.iter_mut().zip(listed) {
            *word = u16::from_le_bytes(groups[group as usize % (32 * BATCH)]).into();
        }
        for (tag, &group) in tags.iter_mut().zip(listed) {
            *tag = group & 0xffff_0000 | (group % 32) << 4;
        }
    }

    /// Finds the rows of the placements that have these matches. If they are many it finds all, and returns true.
    #[inline(always)]
    fn find_rows(&mut self, matches: &[u32], targets: &[Target; BITS], weights: &Weights) -> bool {
        let are_many = matches.len() >= BITS / 4;
        if are_many {
            weights.starts.of_rows(targets, &mut self.rows);
        } else {
            for &found in matches {
                self.rows[found as usize % BITS] = weights.starts.of_row(targets[found as usize % BITS]);
            }
        }
        are_many
    }

    /// Sums the weights of matches, and says whether any is at its ceiling. A batch has at most 2¹⁷ of them, so
    /// the sum cannot overflow.
    ///
    /// # Safety
    /// Each match's row and column add up to a place among the weights.
    #[inline(always)]
    unsafe fn look_up(&self, matches: &[u32], weights: &[u16]) -> (u64, bool) {
        // One more than a weight has a seventeenth bit only at the ceiling.
        let (mut sum, mut bits) = (0, 0);
        for &found in matches {
            let place = (self.rows[found as usize % BITS] + (found >> 16)) as usize;
            debug_assert!(place < weights.len());
            #[cfg(test)]
            crate::count::injection::trace(&[found, weights[place].into()]);
            // SAFETY: the caller vouches for the place. A volatile read keeps the compiler from packing the loads into
            // vectors, which is slower.
            let weight = u64::from(unsafe { weights.as_ptr().add(place).read_volatile() });
            sum += weight;
            bits |= weight + 1;
        }
        (sum, bits > u16::MAX.into())
    }
}
