//! The dense method: counts a leaf's matches four placements at a time, without looking at any one of them.
//!
//! The plain method:
//!
//! ```text
//! for each probe that holds none of the leaf's shared diagonals:
//!     for each placement of the leaf that it matches:
//!         cells[the placement's target][the probe's class] += 1
//! ```
//!
//! What the fast code does differently:
//!
//! 1. Each nibble of a probe's matches covers four placements with one target. Its set bits are counted by a table
//!    look-up, and added to a byte for that nibble and the probe's class. Those bytes are the tallies.
//! 2. After each span of classes, the tallies are transposed, and each nibble's are added to its row of cells.
//! 3. A tally stops at 255. One that got there is counted again, exactly.
//!
//! With the probes sorted by class, three can go through a carry-save adder and share one tally. But then a leaf's
//! candidates are scattered and need padding, which on AVX2 made n = 18 to 22 slower by 2 to 7 %. Nor does it pay for
//! leaves to share a list of candidates: only about two in a row have the same diagonals. Tallies of four bits would save
//! a seventh of a test, but watching them for overflow takes half of that back. Fetching the cells ahead gains nothing.
//! Transposing the tallies by halves gains 1 to 2 % with AVX2, but costs the portable level its vector additions.

use std::ops::Range;

use super::bits::{Bitmap, each};
use super::cell::Cell;
use super::leaves::{Leaf, Method, NIBBLES, first_bit};
use super::matrix::{Matrices, SPAN};
use super::positions::{CHUNK, Positions, READ_AHEAD};
use super::probes::{Candidates, Probes, Record, with_tables};
use super::tables::Tables;
use crate::simd::{Bytes, Kernel, Narrow, Vectors};

/// The side of the squares in which tallies are transposed.
const SQUARE: usize = 16;

/// A thread's working space.
pub(super) struct Scratch {
    /// For each class of a span, a byte for each nibble. They are zero between leaves.
    tallies: [[Bitmap; 2]; SPAN],
    /// For each nibble, where its row of cells starts.
    rows: [u32; NIBBLES],
    candidates: Candidates,
    positions: Positions,
}

impl Scratch {
    pub(super) fn new() -> Box<Self> {
        let tallies = [[Bitmap::ZERO; 2]; _];
        Box::new(Self { tallies, rows: [0; _], candidates: Candidates::default(), positions: Positions::EMPTY })
    }
}

/// Adds to `cells` the matches of a leaf with the probes of the first `classes` classes, and perhaps a few more.
pub(super) struct CountMatches<'a, C> {
    pub(super) leaf: &'a Leaf,
    pub(super) probes: &'a Probes,
    pub(super) part: &'a Bitmap,
    pub(super) classes: usize,
    pub(super) tables: &'a mut Tables,
    pub(super) scratch: &'a mut Scratch,
    pub(super) cells: &'a mut Matrices<C>,
}

impl<C: Cell> Kernel for CountMatches<'_, C> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(mut self) {
        let prefix = self.probes.in_whole_segments(self.classes);
        self.classes = prefix.classes;
        assert!(self.leaf.targets().len() == NIBBLES && self.probes.method == Method::Dense);
        assert!(self.cells.cover(self.leaf, self.classes));
        self.cells.starts.of_rows(self.leaf.targets(), &mut self.scratch.rows);
        let candidates = &mut self.scratch.candidates;
        self.probes.mark_candidates::<V::Bytes, false>(self.leaf.shared, prefix.probes, self.part, candidates);
        self.tables.build::<V::Bytes>(self.leaf, self.probes);
        for first in (0..self.classes).step_by(SPAN) {
            let classes = first..self.classes.min(first + SPAN);
            with_tables!(self.probes.tables(), self.tally::<V::Bytes>(classes.clone()));
            if const { Narrow::<V>::WIDTH < V::Bytes::WIDTH } && classes.len() <= Narrow::<V>::WIDTH {
                self.flush::<Narrow<V>>(classes);
            } else {
                self.flush::<V::Bytes>(classes);
            }
        }
    }
}

impl<C: Cell> CountMatches<'_, C> {
    #[inline(always)]
    fn tally<B: Bytes, const TABLES: usize>(&mut self, classes: Range<usize>) {
        let Scratch { tallies, candidates, positions, .. } = &mut *self.scratch;
        let tables = &*self.tables;
        let class_zero = tallies.as_mut_ptr().cast::<u8>();
        let probes = self.probes.of_classes(classes);
        for first in (probes.start / 64 * 64..probes.end).step_by(CHUNK) {
            let end = probes.end.min(first + CHUNK);
            let records = self.probes.records::<TABLES>(first..end);
            let words = &Bitmap::as_bytes(&candidates.marks).as_chunks().0[first / 64..];
            let chosen = positions.list(words, probes.start.saturating_sub(first)..end - first);
            // SAFETY: every position is below `end - first`. `run` asserted that the probes are dense ones, whose
            // records hold their class's place in its span, so their tallies are within the array.
            unsafe {
                // Records are read well ahead, because some CPUs hold back loads until earlier stores have addresses.
                let mut next = [records.get(chosen[0].into()), records.get(chosen[1].into())];
                let count = chosen.len() - READ_AHEAD;
                for upcoming in &chosen[2..].as_chunks::<2>().0[..count / 2] {
                    let probes = next;
                    next = [records.get(upcoming[0].into()), records.get(upcoming[1].into())];
                    add_matches::<B, TABLES>(tables, probes[0], class_zero);
                    add_matches::<B, TABLES>(tables, probes[1], class_zero);
                }
                if count % 2 == 1 {
                    add_matches::<B, TABLES>(tables, next[0], class_zero);
                }
            }
        }
    }

    #[inline(always)]
    fn flush<B: Bytes>(&mut self, classes: Range<usize>) {
        #[cfg(test)]
        crate::count::injection::offer(&mut self.scratch.tallies[..classes.len()]);
        let tallies = self.scratch.tallies.as_ptr().cast::<u8>();
        let cells = self.cells.cells_mut();
        let zero = Bitmap::ZERO.load::<B>()[0];
        let mut any_tally = zero;
        for first_nibble in (0..NIBBLES).step_by(SQUARE) {
            for class in classes.clone().step_by(B::WIDTH) {
                // SAFETY: a vector's width divides the span, and `SQUARE` divides the nibbles.
                let square = unsafe { load_transposed::<B, C>(tallies.add(class % SPAN * NIBBLES + first_nibble)) };
                for nibble in 0..SQUARE {
                    any_tally = any_tally | square[nibble];
                    let first_cell = self.scratch.rows[first_nibble + nibble] as usize + class;
                    debug_assert!(first_cell + B::WIDTH <= cells.len());
                    // SAFETY: `run` asserted that the matrices have every nibble's row and every class's column. What
                    // a vector overhangs is within the next row, and gains nothing.
                    unsafe { C::add_tallies(square[nibble], zero, cells.as_mut_ptr().add(first_cell)) };
                }
            }
        }
        let tallied = classes.len();
        // A full tally fills a one-byte cell too, so there is nothing to mend.
        if size_of::<C>() > 1 && any_tally.any_high_bit() {
            with_tables!(self.probes.tables(), self.mend_full_tallies(classes));
        }
        self.scratch.tallies[..tallied].fill([Bitmap::ZERO; 2]);
    }

    /// Adds to the cells whatever the tallies that stopped at 255 have missed.
    #[cold]
    fn mend_full_tallies<const TABLES: usize>(&mut self, classes: Range<usize>) {
        for class in classes.clone() {
            let tallies = Bitmap::as_bytes(&self.scratch.tallies[class % SPAN]);
            for nibble in (0..NIBBLES).filter(|&nibble| tallies[nibble] == u8::MAX) {
                let missed = self.recount::<TABLES>(nibble, class, classes.clone()).saturating_sub(u8::MAX.into());
                let cell = &mut self.cells.cells_mut()[self.scratch.rows[nibble] as usize + class];
                *cell = cell.plus(missed);
            }
        }
    }

    /// The matches of one nibble with one class of a span.
    fn recount<const TABLES: usize>(&self, nibble: usize, class: usize, span: Range<usize>) -> u64 {
        let bit = first_bit(nibble);
        let span = self.probes.of_classes(span);
        let records = self.probes.records::<TABLES>(span.clone());
        let marks = Bitmap::as_bytes(&self.scratch.candidates.marks);
        let candidates = span.clone().filter(|probe| marks[probe / 8] >> (probe % 8) & 1 == 1);
        // SAFETY: each position is below the number of records.
        let probes = candidates.map(|probe| unsafe { records.get(probe - span.start) });
        let matches = |probe| (self.tables.matches_in_group(probe, bit / 16) >> (bit % 16) & 0x0f).count_ones();
        probes.filter(|probe| probe.class() == class % SPAN).map(|probe| u64::from(matches(probe))).sum()
    }
}

/// Adds a probe's matches to the tallies of its class.
///
/// # Safety
/// `class_zero` points to a span's tallies, and the probe is a dense one.
#[inline(always)]
unsafe fn add_matches<B: Bytes, const TABLES: usize>(tables: &Tables, probe: Record<TABLES>, class_zero: *mut u8) {
    debug_assert!(probe.class() < SPAN);
    let matches = tables.matches::<B, TABLES>(probe);
    let mut sums = [matches; 2];
    // SAFETY: a dense probe's record holds its class's place in its span.
    unsafe {
        let tallies = class_zero.add(probe.class_times_128());
        for half in 0..2 {
            for part in 0..B::IN_64_BYTES {
                let tally = B::load(tallies.add(half * NIBBLES / 2 + part * B::WIDTH));
                sums[half][part] = matches[part].nibble_counts()[half].saturating_add(tally);
            }
        }
        for half in 0..2 {
            for part in 0..B::IN_64_BYTES {
                sums[half][part].store(tallies.add(half * NIBBLES / 2 + part * B::WIDTH));
            }
        }
    }
}

/// Turns the tallies of a vector's width of classes, for [`SQUARE`] nibbles, into one vector for each nibble.
///
/// The classes come out in the order that [`Cell::add_tallies`] takes.
///
/// # Safety
/// [`SQUARE`] bytes must be readable at `from`, and at each of the next `B::WIDTH` − 1 multiples of [`NIBBLES`] beyond.
#[inline(always)]
unsafe fn load_transposed<B: Bytes, C: Cell>(from: *const u8) -> [B; SQUARE] {
    // So many classes in a row stay together in a section of the vector.
    let run = SQUARE / size_of::<C>();
    // SAFETY: the caller vouches for the memory.
    let square = unsafe {
        each!(row < 16 => B::load_strided(from.add((row / run * B::WIDTH / 2 + row % run) * NIBBLES), run * NIBBLES))
    };
    // Each perfect shuffle rotates the eight bits of a byte's (row, column) by one.
    let square = each!(row < 16 => square[row / 2].interleave(square[row / 2 + SQUARE / 2])[row % 2]);
    let square = each!(row < 16 => square[row / 2].interleave(square[row / 2 + SQUARE / 2])[row % 2]);
    let square = each!(row < 16 => square[row / 2].interleave(square[row / 2 + SQUARE / 2])[row % 2]);
    each!(row < 16 => square[row / 2].interleave(square[row / 2 + SQUARE / 2])[row % 2])
}
