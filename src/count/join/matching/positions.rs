//! Lists the set bits of a bitmap that has many, in order, and without a branch for each.

use std::ops::Range;

use crate::simd::Octet;

/// The most bits that are listed in one go.
pub(super) const CHUNK: usize = 2048;

/// The positions past the end of a list that may be read. They are zero.
pub(super) const READ_AHEAD: usize = 4;

/// For each byte, the positions of its ones.
static ONES: [Octet; 256] = {
    let mut table = [Octet::splat(0); 256];
    let mut byte = 0;
    while byte < 256_usize {
        let mut positions = [0; 8];
        let mut ones = byte;
        let mut place = 0;
        while ones != 0 {
            positions[place] = ones.trailing_zeros() as u16;
            ones &= ones - 1;
            place += 1;
        }
        table[byte] = Octet::new(positions);
        byte += 1;
    }
    table
};

pub(super) struct Positions([u16; CHUNK + 8]);

impl Positions {
    pub(super) fn new() -> Self {
        Self([0; _])
    }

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
                // SAFETY: `count` is at most the bits before this byte, so eight more positions fit.
                unsafe { *self.0.as_mut_ptr().add(count).cast::<[u16; 8]>() = (ONES[usize::from(byte)] + base).into() };
                count += u32::from(byte).count_ones() as usize;
                base = base + Octet::splat(8);
            }
        }
        self.0[count..count + READ_AHEAD].fill(0);
        &self.0[..count + READ_AHEAD]
    }
}
