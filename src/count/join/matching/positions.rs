//! Lists the set bits of a bitmap that has many, in order, and without a branch for each.

use std::ops::Range;

use super::bits::Bitmap;
use crate::simd::{Octet, position_of_one};

/// The most bits that are listed in one go.
const CHUNK: usize = 2048;

/// The positions past the end of a list that may be read. They are zero.
pub(super) const READ_AHEAD: usize = 4;

/// For each byte, the positions of its ones.
static ONES: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8] = position_of_one((at / 8) as u8, at % 8) as u16;
        at += 1;
    }
    table
};

/// Cuts bits into ranges that can be listed in one go. Each starts at a whole word, and so the first may start early.
#[inline(always)]
pub(super) fn chunks(bits: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    (bits.start / 64 * 64..bits.end).step_by(CHUNK).map(move |start| start..bits.end.min(start + CHUNK))
}

pub(super) struct Positions([u16; CHUNK + 8]);

impl Positions {
    pub(super) const EMPTY: Self = Self([0; _]);

    /// The positions in a chunk at which `marks` has a one, from bit `first` on, and then [`READ_AHEAD`] zeros.
    #[inline(always)]
    pub(super) fn list(&mut self, marks: &[Bitmap], chunk: Range<usize>, first: usize) -> &[u16] {
        assert!(chunk.len() <= CHUNK);
        let words = &Bitmap::as_bytes(marks).as_chunks().0[chunk.start / 64..chunk.end.div_ceil(64)];
        let mut count = 0;
        let mut mask = u64::MAX << first.saturating_sub(chunk.start);
        for (at, &word) in words.iter().enumerate() {
            if at + 1 == words.len() {
                mask &= u64::MAX >> (words.len() * 64 - chunk.len());
            }
            let word = u64::from_le_bytes(word) & std::mem::replace(&mut mask, u64::MAX);
            if word == 0 {
                continue;
            }
            let mut base = Octet::splat(at as u16 * 64);
            for byte in word.to_le_bytes() {
                debug_assert!(count + 8 <= self.0.len());
                let positions = Octet::new(ONES[usize::from(byte)]).wrapping_add(base);
                // SAFETY: `count` is at most the bits before this byte, so eight more positions fit.
                unsafe { *self.0.as_mut_ptr().add(count).cast::<[u16; 8]>() = positions.into() };
                count += u32::from(byte).count_ones() as usize;
                base = base.wrapping_add(Octet::splat(8));
            }
        }
        self.0[count..count + READ_AHEAD].fill(0);
        &self.0[..count + READ_AHEAD]
    }
}
