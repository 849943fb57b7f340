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

use super::bits::{Bitmap, Parts};
use super::leaves::Leaf;
use super::probes::{Probes, Record};
use super::quarter::{MAX_COLUMNS, MAX_ROW_PAIRS};
use crate::simd::Bytes;

pub(super) struct Tables {
    entries: [Bitmap; MAX_ROW_PAIRS * MAX_COLUMNS * MAX_COLUMNS],
    /// For each column, the placements that a queen there, in the first row of a pair, leaves alone.
    firsts: [Bitmap; MAX_COLUMNS],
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
        // For each column of a row, the placements that leave its falling diagonal free, and its rising one.
        let free_along = |row: usize| {
            let [falling, rising] = quarter.first_diagonals(row);
            [&leaf.free[falling..][..width], &leaf.free[n + rising..][..width]]
        };
        // A probe without queens matches every placement.
        self.entries[0] = leaf.free[2 * n];
        for (table, rows) in quarter.rows.chunks(2).enumerate() {
            let table = &mut self.entries[table * width * width..][..width * width];
            let firsts = if rows.len() == 2 { &mut self.firsts[..width] } else { &mut table[..width] };
            let [falling, rising] = free_along(rows[0]);
            for column in 0..width {
                firsts[column] = falling[column].and::<B>(&rising[column]);
            }
            let Some(&second_row) = rows.get(1) else { continue };
            let [falling, rising] = free_along(second_row);
            for column in 0..width {
                let second = falling[column].and::<B>(&rising[column]);
                for (entry, first) in table[column * width..][..width].iter_mut().zip(&self.firsts) {
                    *entry = first.and::<B>(&second);
                }
            }
        }
        #[cfg(test)]
        crate::count::injection::offer(&mut self.entries[..probes.tables() * width * width]);
    }

    /// The leaf's placements that a probe matches.
    #[inline(always)]
    pub(super) fn matches<B: Bytes, const TABLES: usize>(&self, probe: Record<TABLES>) -> Parts<B> {
        let mut matches = self.entry(probe, 0).load::<B>();
        for table in 1..TABLES {
            let entry = self.entry(probe, table).load::<B>();
            for part in 0..B::IN_64_BYTES {
                matches[part] = matches[part] & entry[part];
            }
        }
        #[cfg(test)]
        crate::count::injection::trace(&matches[..B::IN_64_BYTES]);
        matches
    }

    /// The same for only the sixteen placements from 16 × `group` on. `group` is below 32.
    #[inline(always)]
    pub(super) fn matches_in_group<const TABLES: usize>(&self, probe: Record<TABLES>, group: usize) -> u16 {
        let mut matches = u16::MAX;
        for table in 0..TABLES {
            matches &= u16::from_le_bytes(self.entry(probe, table).0.as_chunks().0[group % 32]);
        }
        matches
    }

    #[inline(always)]
    fn entry<const TABLES: usize>(&self, probe: Record<TABLES>, table: usize) -> &Bitmap {
        let offset = probe.entry_offset(table);
        debug_assert!(offset.is_multiple_of(size_of::<Bitmap>()) && offset < size_of_val(&self.entries));
        // SAFETY: a record's offsets are those of entries, since no quarter has more rows or columns than they allow.
        unsafe { &*self.entries.as_ptr().byte_add(offset) }
    }
}
