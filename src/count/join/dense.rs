//! The dense method: counts a leaf's matches four placements at a time, without looking at any one of them.
//!
//! The ones in each nibble of a probe's matches are its matches with one lane, and go to the tallies of the probe's
//! class. After each span of classes the tallies are transposed, and each lane's are added to its row of the matrix.

use std::ops::Range;

use super::bits::ones;
use super::index::{Block, Leaf};
use super::matrix::{Matrix, SPAN, TILE, load_transposed};
use super::positions::{CHUNK, Positions, READ_AHEAD};
use super::probes::{Probes, SEGMENT};
use super::tables::{Tables, with_tables};
use crate::simd::{Bytes, Kernel, Vectors};

/// A lane is a nibble: up to four placements of one class.
pub(super) const PER_LANE: usize = 4;

/// The first half of the lanes are the low nibbles of a block, and the second half the high ones.
const LANES: usize = 2 * size_of::<Block>();

/// The bit of a block at which a lane starts.
pub(super) fn first_bit(lane: usize) -> usize {
    lane % (LANES / 2) * 8 + lane / (LANES / 2) * PER_LANE
}

/// A thread's working space.
#[repr(C)]
pub(super) struct Scratch {
    /// For each class of a span, a byte for each lane. They stop at 255, and are zero between leaves.
    tallies: [[Block; 2]; SPAN],
    tables: Tables,
    spared: Vec<u64>,
}

impl Scratch {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { tallies: [[Block::ZERO; 2]; _], tables: Tables::new(), spared: Vec::new() })
    }
}

/// Adds to `matrix` the matches of a leaf with the probes of the first `classes` classes, and perhaps a few more.
///
/// The leaf's targets are where rows start in the matrix, and the probes are laid out for this method.
pub(super) struct Tally<'a> {
    pub(super) leaf: &'a Leaf,
    pub(super) probes: &'a Probes,
    pub(super) classes: usize,
    pub(super) scratch: &'a mut Scratch,
    pub(super) positions: &'a mut Positions,
    pub(super) matrix: &'a mut Matrix,
}

impl Kernel for Tally<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(mut self) {
        assert!(self.probes.is_by_class() && self.leaf.targets.len() == LANES);
        assert!(self.classes.next_multiple_of(SPAN) <= self.matrix.stride());
        assert!(self.leaf.greatest_target + self.matrix.stride() <= self.matrix.bytes().len());
        self.probes.mark_spared(self.leaf.shared, self.classes, &mut self.scratch.spared);
        self.scratch.tables.build::<V::Bytes>(self.leaf, self.probes);
        for first in (0..self.classes).step_by(SPAN) {
            let classes = first..self.classes.min(first + SPAN);
            with_tables!(self.probes.tables(), self.tally::<V::Bytes>(classes.clone()));
            self.flush::<V::Bytes>(classes);
        }
    }
}

impl Tally<'_> {
    #[inline(always)]
    fn tally<B: Bytes, const TABLES: usize>(&mut self, classes: Range<usize>) {
        let Scratch { tallies, tables, spared } = &mut *self.scratch;
        let class_zero = tallies.as_mut_ptr().cast::<u8>().wrapping_sub(classes.start * LANES);
        let probes = self.probes.of_classes(classes);
        for first in (probes.start / 64 * 64..probes.end).step_by(CHUNK) {
            let end = probes.end.min(first + CHUNK);
            let records = self.probes.records::<TABLES>(first..end);
            let chosen = self.positions.list(&spared[first / 64..], probes.start.saturating_sub(first)..end - first);
            // SAFETY: every position is below `end - first`. Those before the read-ahead are of probes in this span,
            // whose tallies are within the array.
            unsafe {
                // Records are read well ahead, because some CPUs hold back loads until earlier stores have addresses.
                let (mut next, mut after, mut position) = (records.get(chosen[0]), records.get(chosen[1]), chosen[2]);
                for &upcoming in &chosen[3..chosen.len() + 3 - READ_AHEAD] {
                    let probe = next;
                    (next, after, position) = (after, records.get(position), upcoming);
                    let (matches, tallies) =
                        (tables.matches::<B, TABLES>(probe), class_zero.wrapping_add(probe.class_times_128()));
                    let mut sums = [matches; 2];
                    for half in 0..2 {
                        for part in 0..B::IN_64_BYTES {
                            let tally = B::load(tallies.add(half * LANES / 2 + part * B::WIDTH));
                            sums[half][part] = matches[part].nibble_counts()[half].saturating_add(tally);
                        }
                    }
                    for half in 0..2 {
                        for part in 0..B::IN_64_BYTES {
                            sums[half][part].store(tallies.add(half * LANES / 2 + part * B::WIDTH));
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn flush<B: Bytes>(&mut self, classes: Range<usize>) {
        #[cfg(test)]
        crate::count::injection::offer(&mut self.scratch.tallies[..classes.len()]);
        let rows = &self.leaf.targets[..LANES];
        for first_lane in (0..LANES).step_by(TILE) {
            for class in classes.clone().step_by(B::WIDTH) {
                let from = self.scratch.tallies.as_ptr().cast::<u8>();
                // SAFETY: a vector's width divides the span, and `TILE` the lanes.
                let tallies = unsafe { load_transposed::<B>(from.add(class % SPAN * LANES + first_lane), LANES) };
                let (matrix, mut large) = (self.matrix.bytes_mut().as_mut_ptr(), 0_u64);
                for lane in 0..TILE {
                    // SAFETY: `run` asserted that the matrix has every lane's row, and every span's columns.
                    unsafe {
                        let cells = matrix.add(rows[first_lane + lane] as usize + class);
                        let sums = tallies[lane].saturating_add(B::load(cells));
                        if sums.any_high_bit() { large |= 1 << lane } else { sums.store(cells) }
                    }
                }
                for lane in ones(large) {
                    self.flush_large::<B>(first_lane + lane, class..class + B::WIDTH);
                }
            }
        }
        self.scratch.tallies[..classes.len().next_multiple_of(SEGMENT)].fill([Block::ZERO; 2]);
    }

    /// Flushes one lane's tallies where some cell would reach 128.
    #[inline(always)]
    fn flush_large<B: Bytes>(&mut self, lane: usize, classes: Range<usize>) {
        let row = self.leaf.targets[lane] as usize / self.matrix.stride();
        for class in classes {
            let matches = match self.scratch.tallies[class % SPAN][lane / (LANES / 2)].0[lane % (LANES / 2)] {
                u8::MAX => with_tables!(self.probes.tables(), self.recount::<B>(lane, class)),
                tally => tally.into(),
            };
            self.matrix.add(row, class, matches);
        }
    }

    /// The matches of one lane with one class, for a tally that may have stopped short of them.
    #[cold]
    fn recount<B: Bytes, const TABLES: usize>(&self, lane: usize, class: usize) -> u64 {
        let (segment, bit) = (class - class % SEGMENT, first_bit(lane));
        // SAFETY: each slice of records holds one probe.
        let probes = self
            .probes
            .of_classes(segment..segment + SEGMENT)
            .map(|at| unsafe { self.probes.records::<TABLES>(at..at + 1).get(0) });
        let matches = |probe| (self.scratch.tables.matches_in_byte(probe, bit / 8) >> (bit % 8) & 0x0f).count_ones();
        probes.filter(|probe| probe.class() == class).map(|probe| u64::from(matches(probe))).sum()
    }
}
