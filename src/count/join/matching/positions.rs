//! Lists the set bits of a bitmap that has many, in order, and without a branch for each.

use std::ops::Range;

use crate::simd::{Octet, position_of_one};

/// The most bits that are listed in one go.
pub(super) const CHUNK: usize = 2048;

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

pub(super) struct Positions([u16; CHUNK + 8]);

impl Positions {
    pub(super) const EMPTY: Self = Self([0; _]);

    /// The positions `within` which `words` has a one, and then [`READ_AHEAD`] zeros. The range starts in the first word.
    #[inline(always)]
    pub(super) fn list(&mut self, words: &[[u8; 8]], within: Range<usize>) -> &[u16] {
        assert!(within.start < 64 && within.end <= CHUNK);
        let words = &words[..within.end.div_ceil(64)];
        let mut count = 0;
        let mut mask = u64::MAX << within.start;
        for (at, &word) in words.iter().enumerate() {
            if at + 1 == words.len() {
                mask &= u64::MAX >> (words.len() * 64 - within.end);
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
