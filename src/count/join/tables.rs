//! Tests one probe against all 512 placements of a leaf, in a few loads.
//!
//! For each two of the probes' rows, a table says, for every way to place their two queens, which placements leave
//! all four diagonals free. A probe's matches are the AND of its entry in each table.

use std::mem::MaybeUninit;

use super::index::{Block, Leaf};
use super::lines::Lines;
use super::probes::{Probes, Record};
use super::quarter::{MAX_COLUMNS, MAX_ROW_PAIRS, diagonals_through};
use crate::simd::Bytes;

/// The most vectors that a block takes.
pub(super) const MAX_PARTS: usize = size_of::<Block>() / 16;

pub(super) struct Tables([Block; MAX_ROW_PAIRS * MAX_COLUMNS * MAX_COLUMNS]);

/// Calls a method that is generic over the number of tables, so that its loops are unrolled.
macro_rules! with_tables {
    ($count:expr, $receiver:ident.$method:ident::<$bytes:ty>($($argument:expr),*)) => {
        match $count {
            1 => $receiver.$method::<$bytes, 1>($($argument),*),
            2 => $receiver.$method::<$bytes, 2>($($argument),*),
            3 => $receiver.$method::<$bytes, 3>($($argument),*),
            4 => $receiver.$method::<$bytes, 4>($($argument),*),
            5 => $receiver.$method::<$bytes, 5>($($argument),*),
            6 => $receiver.$method::<$bytes, 6>($($argument),*),
            _ => unreachable!("a quarter has at most MAX_ROW_PAIRS pairs of rows"),
        }
    };
}
pub(super) use with_tables;

impl Tables {
    pub(super) fn new() -> Self {
        Self([Block::ZERO; _])
    }

    #[inline(always)]
    pub(super) fn build<B: Bytes>(&mut self, leaf: &Leaf, probes: &Probes) {
        let (Lines { n, parity }, width) = (probes.columns, probes.columns.len());
        // A probe without queens matches every placement.
        self.0[0] = leaf.free[2 * n];
        for (table, rows) in probes.rows.chunks(2).enumerate() {
            let table = &mut self.0[table * width * width..][..width * width];
            let mut firsts = [MaybeUninit::uninit(); MAX_COLUMNS];
            let [falling, rising] = diagonals_through(n, rows[0], parity);
            for (column, first) in firsts[..width].iter_mut().enumerate() {
                first.write(both::<B>(&leaf.free[falling - column], &leaf.free[n + rising + column]));
            }
            // SAFETY: the first `width` have been written.
            let firsts: &[Block] = unsafe { std::slice::from_raw_parts(firsts.as_ptr().cast(), width) };
            let Some(&second_row) = rows.get(1) else {
                table[..width].copy_from_slice(firsts);
                continue;
            };
            let [falling, rising] = diagonals_through(n, second_row, parity);
            for column in 0..width {
                let second = both::<B>(&leaf.free[falling - column], &leaf.free[n + rising + column]);
                for (entry, first) in table[column * width..][..width].iter_mut().zip(firsts) {
                    *entry = both::<B>(first, &second);
                }
            }
        }
        #[cfg(test)]
        crate::count::injection::offer(&mut self.0[..probes.tables() * width * width]);
    }

    /// The leaf's placements that a probe matches, in as many vectors as a block takes.
    #[inline(always)]
    pub(super) fn matches<B: Bytes, const TABLES: usize>(&self, probe: Record<TABLES>) -> [B; MAX_PARTS] {
        let tables = self.0.as_ptr().cast::<u8>();
        // SAFETY: a record's offsets are those of entries in these tables, and the parts make up one entry.
        unsafe {
            let mut matches = [B::load(tables.add(probe.entry_offset(0))); MAX_PARTS];
            for table in 0..TABLES {
                for part in 0..B::IN_64_BYTES {
                    let entry = B::load(tables.add(probe.entry_offset(table) + part * B::WIDTH));
                    matches[part] = if table == 0 { entry } else { matches[part] & entry };
                }
            }
            #[cfg(test)]
            crate::count::injection::trace(&matches[..B::IN_64_BYTES]);
            matches
        }
    }

    /// One byte of the same.
    pub(super) fn matches_in_byte<const TABLES: usize>(&self, probe: Record<TABLES>, byte: usize) -> u8 {
        (0..TABLES).fold(u8::MAX, |all, table| all & self.0[probe.entry_offset(table) / size_of::<Block>()].0[byte])
    }
}

#[inline(always)]
fn both<B: Bytes>(first: &Block, second: &Block) -> Block {
    let mut block = Block::ZERO;
    for part in (0..size_of::<Block>()).step_by(B::WIDTH) {
        // SAFETY: a vector's width divides a block.
        unsafe {
            let (first, second) = (B::load(first.0.as_ptr().add(part)), B::load(second.0.as_ptr().add(part)));
            (first & second).store(block.0.as_mut_ptr().add(part));
        }
    }
    block
}
