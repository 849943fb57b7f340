//! Tests one probe against all 512 placements of a leaf, in a few loads.
//!
//! The plain method:
//!
//! ```text
//! matches = all of the leaf's placements
//! for each queen of the probe:
//!     matches &= those that leave its falling diagonal free
//!     matches &= those that leave its rising diagonal free
//! ```
//!
//! The fast code does that ahead of time for each two of the probes' rows, and for every way to place their two
//! queens. That makes a table for each pair of rows, and a probe's matches are the AND of its entry in each table.
//! Entries that no candidate can have are not made.

use super::bits::{self, Bitmap, Parts, ones};
use super::leaves::Leaf;
use super::probes::{Probes, Record};
use super::quarter::{MAX_COLUMNS, MAX_ROW_PAIRS, Quarter};
use crate::simd::Bytes;

pub(super) struct Tables {
    entries: [Bitmap; MAX_ROW_PAIRS * MAX_COLUMNS * MAX_COLUMNS],
    /// For each column, the placements that a queen there, in the first row of a pair, leaves alone.
    firsts: [Bitmap; MAX_COLUMNS],
}

/// One of the probes' rows, as a leaf sees it.
struct ProbeRow<'a> {
    /// Where a candidate's queen can be: on an open square, and on none of the leaf's shared diagonals.
    columns: u64,
    /// For each column, the placements that leave its falling diagonal free, and its rising one.
    free: [&'a [Bitmap]; 2],
}

impl<'a> ProbeRow<'a> {
    #[inline(always)]
    fn new(leaf: &'a Leaf, quarter: &Quarter, depth: usize, shared: [u32; 2]) -> Self {
        let (n, width) = (quarter.columns.n, quarter.columns.len());
        let [falling, rising] = quarter.first_diagonals(quarter.rows[depth]);
        let columns =
            u32::from(quarter.open[depth]) & !(shared[0] >> falling | shared[1] >> rising | u32::MAX << width);
        Self { columns: columns.into(), free: [&leaf.free[falling..][..width], &leaf.free[n + rising..][..width]] }
    }

    #[inline(always)]
    fn left_alone<B: Bytes>(&self, column: usize) -> Bitmap {
        self.free[0][column].and::<B>(&self.free[1][column])
    }
}

impl Tables {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self { entries: [Bitmap::ZERO; _], firsts: [Bitmap::ZERO; _] })
    }

    #[inline(always)]
    pub(super) fn build<B: Bytes>(&mut self, leaf: &Leaf, probes: &Probes) {
        let quarter = &probes.quarter;
        let n = quarter.columns.n;
        let width = quarter.columns.len();
        let shared = bits::of_central(n, leaf.shared);
        // A probe without queens matches every placement.
        self.entries[0] = leaf.free[2 * n];
        assert!(width <= MAX_COLUMNS && quarter.rows.len() <= 2 * MAX_ROW_PAIRS);
        for (table, rows) in quarter.rows.chunks(2).enumerate() {
            let entries = &mut self.entries[table * width * width..][..width * width];
            let first = ProbeRow::new(leaf, quarter, 2 * table, shared);
            let firsts = if rows.len() == 2 { &mut self.firsts[..] } else { &mut entries[..] };
            for column in ones(first.columns) {
                firsts[column] = first.left_alone::<B>(column);
            }
            if rows.len() == 2 {
                let second = ProbeRow::new(leaf, quarter, 2 * table + 1, shared);
                for column in ones(second.columns) {
                    let (second, entries) = (second.left_alone::<B>(column), &mut entries[column * width..][..width]);
                    for column in ones(first.columns) {
                        // SAFETY: a row's columns are below the width, which the assertion bounds.
                        unsafe {
                            *entries.get_unchecked_mut(column) = self.firsts.get_unchecked(column).and::<B>(&second)
                        };
                    }
                }
            }
        }
        #[cfg(test)]
        crate::count::injection::offer(&mut self.entries[..probes.quarter.tables() * width * width]);
    }

    /// The leaf's placements that a probe matches.
    #[inline(always)]
    pub(super) fn matches<B: Bytes, const TABLES: usize>(&self, probe: Record<TABLES>) -> Parts<B> {
        let mut matches = self.entry(probe, 0).load::<B>();
        for table in 1..TABLES {
            matches = self.entry(probe, table).and_parts(matches);
        }
        #[cfg(test)]
        crate::count::injection::trace(&matches[..B::IN_64_BYTES]);
        matches
    }

    /// The same for only the eight placements in one byte of the leaf.
    #[inline(always)]
    pub(super) fn matches_in_byte<const TABLES: usize>(&self, probe: Record<TABLES>, byte: usize) -> u8 {
        (0..TABLES).fold(u8::MAX, |matches, table| matches & self.entry(probe, table).0[byte])
    }

    #[inline(always)]
    fn entry<const TABLES: usize>(&self, probe: Record<TABLES>, table: usize) -> &Bitmap {
        let offset = probe.entry_offset(table);
        debug_assert!(offset.is_multiple_of(size_of::<Bitmap>()) && offset < size_of_val(&self.entries));
        // SAFETY: a record's offsets are those of entries, since no quarter has more rows or columns than they allow.
        unsafe { &*self.entries.as_ptr().byte_add(offset) }
    }
}
