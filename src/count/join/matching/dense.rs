//! The dense methods: count a leaf's matches a bundle at a time, without looking at any one of them.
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
//! 1. The placements of a bundle have one target. So the bundle's set bits in a probe's matches are counted by a table
//!    look-up, and added to a byte for that bundle and the probe's class. Those bytes are the [tallies](super::tallies).
//! 2. After each span of classes, the tallies are transposed, and each bundle's are added to its row of cells.
//! 3. A tally stops at 255. One that got there is counted again, exactly.
//!
//! With the probes sorted by class, three can go through a carry-save adder and share one tally. But then a leaf's
//! candidates are scattered and need padding, which on AVX2 made n = 18 to 22 slower by 2 to 7 %. Nor does it pay for
//! leaves to share a list of candidates: only about two in a row have the same diagonals. Fetching the cells ahead gains
//! nothing.

use std::ops::Range;

use super::bits::{self, BITS, Bitmap};
use super::cell::Cell;
use super::leaves::Leaf;
use super::matrix::{Matrices, SPAN};
use super::method::Method;
use super::positions::{self, Positions, READ_AHEAD};
use super::probes::{Candidates, Probes, Record, with_tables};
use super::tables::Tables;
use super::tallies::Tallies;
use crate::simd::{Backend, Bytes, Kernel, Words, at_level, from_fn};

/// A thread's working space.
pub(super) struct Scratch {
    tallies: Tallies,
    /// For each bundle, where its row of cells starts.
    rows: [u32; BITS / 2],
    candidates: Candidates,
    positions: Positions,
}

impl Scratch {
    pub(super) fn new() -> Box<Self> {
        let tallies = Tallies([[Bitmap::ZERO; _]; _]);
        Box::new(Self { tallies, rows: [0; _], candidates: Candidates::default(), positions: Positions::EMPTY })
    }
}

/// Adds to `cells` the matches of a leaf with the probes of the first `classes` classes, and perhaps a few more.
pub(super) struct CountMatches<'a, C> {
    pub(super) backend: Backend,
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
    fn run<W: Words, B: Bytes>(self) {
        let Self { backend, leaf, probes, part, classes, tables, scratch, cells } = self;
        let (method, prefix) = (probes.method, probes.in_whole_segments(classes));
        assert!(
            method != Method::Sparse && leaf.targets().len() == method.bundles() && cells.cover(leaf, prefix.classes)
        );
        cells.starts.of_rows(leaf.targets(), &mut scratch.rows);
        probes.mark_candidates::<B, false>(leaf.shared, prefix.probes, part, &mut scratch.candidates);
        tables.build::<B>(leaf, probes);
        for first in (0..prefix.classes).step_by(SPAN) {
            let (classes, cells) = (SPAN.min(prefix.classes - first), &mut cells.cells_mut()[first..]);
            let mut span = Span { probes, range: probes.of_classes(first..first + classes), tables, scratch };
            backend.run(&mut span);
            #[cfg(test)]
            crate::count::injection::offer(&mut span.scratch.tallies.0[0][..classes]);
            // A bundle that fills a tally by itself fills a one-byte cell too, so that needs no second count.
            if size_of::<C>() > 1 || method != Method::Dense {
                let full = span.scratch.tallies.take_full(method, classes);
                if !full.is_empty() {
                    for (cell, matches) in
                        at_level!(backend, with_tables!(probes.quarter.tables(), span.recount(&full)))
                    {
                        cells[cell] = cells[cell].plus(matches);
                    }
                }
            }
            let Scratch { tallies, rows, .. } = scratch;
            // SAFETY: the matrices cover the leaf. What a vector overhangs is within the next row, and gains nothing.
            unsafe {
                match (method, const { B::Narrow::WIDTH < B::WIDTH } && classes <= B::Narrow::WIDTH) {
                    (Method::Dense, true) => tallies.flush::<B::Narrow, C, false>(method, classes, rows, cells),
                    (Method::Dense, false) => tallies.flush::<B, C, false>(method, classes, rows, cells),
                    (_, true) => tallies.flush::<B::Narrow, C, true>(method, classes, rows, cells),
                    (_, false) => tallies.flush::<B, C, true>(method, classes, rows, cells),
                }
            }
        }
    }
}

/// The probes of one span of classes, against a leaf whose candidates are marked and whose tables are built.
///
/// As a kernel, it adds their matches to the tallies.
struct Span<'a> {
    probes: &'a Probes,
    range: Range<usize>,
    tables: &'a Tables,
    scratch: &'a mut Scratch,
}

impl Kernel for &mut Span<'_> {
    type Output = ();

    #[inline(always)]
    fn run<W: Words, B: Bytes>(self) {
        // Each method gets loops of its own.
        match self.probes.method {
            Method::Packed => with_tables!(self.probes.quarter.tables(), self.tally::<B>(Method::Packed)),
            Method::Paired => with_tables!(self.probes.quarter.tables(), self.tally::<B>(Method::Paired)),
            _ => with_tables!(self.probes.quarter.tables(), self.tally::<B>(Method::Dense)),
        }
    }
}

impl Span<'_> {
    #[inline(always)]
    fn tally<B: Bytes, const TABLES: usize>(&mut self, method: Method) {
        let Scratch { tallies, candidates, positions, .. } = &mut *self.scratch;
        let tables = self.tables;
        for chunk in positions::chunks(self.range.clone()) {
            let records = self.probes.records::<TABLES>(chunk.clone());
            let (first, upcoming) = positions.list(&candidates.marks, chunk, self.range.start).split_at(READ_AHEAD);
            let (groups, rest) = upcoming.as_chunks::<READ_AHEAD>();
            // SAFETY: every position is within the chunk, and the probes are not sparse ones.
            unsafe {
                // Records are read well ahead, so that the tallies' addresses are known early.
                let mut next: [_; READ_AHEAD] = from_fn(|at| records.get(first[at].into()));
                for upcoming in groups {
                    for at in 0..READ_AHEAD {
                        tallies.add(method, next[at], tables.matches::<B, TABLES>(next[at]));
                        next[at] = records.get(upcoming[at].into());
                    }
                }
                for _ in rest {
                    tallies.add(method, next[0], tables.matches::<B, TABLES>(next[0]));
                    next = from_fn(|at| next[(at + 1) % READ_AHEAD]);
                }
            }
        }
    }

    /// The matches that the `full` tallies should have had: for each of their bundles, its cell and their number.
    #[inline(always)]
    fn recount<const TABLES: usize>(&mut self, full: &[(usize, usize)]) -> Vec<(usize, u64)> {
        let Scratch { rows, candidates, positions, .. } = &mut *self.scratch;
        let (method, wanted) = (self.probes.method, full.iter().fold(0_u64, |wanted, (class, _)| wanted | 1 << class));
        let mut probes = Vec::new();
        for chunk in positions::chunks(self.range.clone()) {
            let records = self.probes.records::<TABLES>(chunk.clone());
            let listed = positions.list(&candidates.marks, chunk, self.range.start);
            let mut kept = probes.len();
            probes.resize(kept + listed.len(), Record::default());
            for &position in &listed[..listed.len() - READ_AHEAD] {
                // SAFETY: every position is within the chunk.
                probes[kept] = unsafe { records.get(position.into()) };
                kept += (wanted >> probes[kept].class() & 1) as usize;
            }
            probes.truncate(kept);
        }
        let (probes, starts) = bits::sort_by_key(&probes, SPAN, |probe| probe.class());
        let mut counts = Vec::new();
        for &(class, tally) in full {
            let own = &probes[starts[class] as usize..starts[class + 1] as usize];
            let byte = method.first_bit(tally) / 8;
            let matches: Vec<u8> = own.iter().map(|&probe| self.tables.matches_in_byte(probe, byte)).collect();
            for bundle in (tally..method.bundles()).step_by(method.tallies()) {
                let mask = ((1 << method.placements_per_bundle()) - 1) << (method.first_bit(bundle) % 8);
                let count: u32 = matches.iter().map(|matches| (matches & mask).count_ones()).sum();
                counts.push((rows[bundle] as usize + class, count.into()));
            }
        }
        counts
    }
}
