//! Bitmaps, and turning placements sideways: from a word for each placement to a word for each diagonal.

use crate::simd::{Bytes, MAX_PARTS, Words};

/// The bits of a bitmap, and so the placements of a full leaf.
pub(super) const BITS: usize = 512;

/// A cache line of bits. Bit i is bit i % 8 of byte i / 8.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Bitmap(pub(super) [u8; BITS / 8]);

/// A bitmap in vectors. Only the first [`Bytes::IN_64_BYTES`] count.
pub(super) type Parts<B> = [B; MAX_PARTS];

impl Bitmap {
    pub(super) const ZERO: Self = Self([0; _]);
    pub(super) const FULL: Self = Self([u8::MAX; _]);

    #[inline(always)]
    pub(super) fn load<B: Bytes>(&self) -> Parts<B> {
        // SAFETY: the parts make up the 64 bytes.
        unsafe {
            let mut parts = [B::load(self.0.as_ptr()); MAX_PARTS];
            for part in 1..B::IN_64_BYTES {
                parts[part] = B::load(self.0.as_ptr().add(part * B::WIDTH));
            }
            parts
        }
    }

    #[inline(always)]
    pub(super) fn from_parts<B: Bytes>(parts: Parts<B>) -> Self {
        let mut bitmap = Self::ZERO;
        for part in 0..B::IN_64_BYTES {
            // SAFETY: the parts make up the 64 bytes.
            unsafe { parts[part].store(bitmap.0.as_mut_ptr().add(part * B::WIDTH)) };
        }
        bitmap
    }

    #[inline(always)]
    pub(super) fn and<B: Bytes>(&self, other: &Self) -> Self {
        Self::from_parts(other.and_parts::<B>(self.load()))
    }

    #[inline(always)]
    pub(super) fn and_parts<B: Bytes>(&self, mut parts: Parts<B>) -> Parts<B> {
        let own = self.load::<B>();
        for part in 0..B::IN_64_BYTES {
            parts[part] = parts[part] & own[part];
        }
        parts
    }

    #[inline(always)]
    pub(super) fn as_bytes(bitmaps: &[Self]) -> &[u8] {
        // SAFETY: a bitmap is bytes without padding.
        unsafe { std::slice::from_raw_parts(bitmaps.as_ptr().cast(), size_of_val(bitmaps)) }
    }

    /// In the CPU's own order of bytes.
    #[inline(always)]
    pub(super) fn as_words(bitmaps: &[Self]) -> &[u32] {
        // SAFETY: a bitmap is bytes without padding, and is aligned for words.
        unsafe { std::slice::from_raw_parts(bitmaps.as_ptr().cast(), bitmaps.len() * BITS / 32) }
    }
}

/// An array with a value for each of eight rows. It is spelt out, so that a square of vectors stays in registers.
macro_rules! each {
    ($row:ident => $value:expr) => { each!($row => $value; 0 1 2 3 4 5 6 7) };
    ($row:ident => $value:expr; $($number:literal)+) => { [$({ let $row: usize = $number; $value }),+] };
}
pub(super) use each;

/// The diagonals that a leaf may be chosen to share: the 16 most central of each direction.
pub(super) const CENTRAL: usize = 32;

/// The central diagonals among a placement's.
#[inline(always)]
pub(super) fn central(n: usize, [falling, rising]: [u32; 2]) -> u32 {
    let first = n.saturating_sub(16) / 2;
    falling >> first & 0xffff | rising >> first << 16
}

/// The same central diagonals, back in their places among the falling and the rising ones.
#[inline(always)]
pub(super) fn of_central(n: usize, central: u32) -> [u32; 2] {
    let first = n.saturating_sub(16) / 2;
    [(central & 0xffff) << first, central >> 16 << first]
}

/// The four most central diagonals of each direction, among a placement's central ones.
#[inline(always)]
pub(super) fn most_central(n: usize, central: u32) -> u8 {
    let first = n.clamp(4, 16) / 2 - 2;
    (central >> first & 0x0f | central >> (16 + first) << 4) as u8
}

/// For each central diagonal, a bit for each of up to 64 placements that holds it.
#[inline(always)]
pub(super) fn by_diagonal(centrals: &[u32]) -> [u64; CENTRAL] {
    let mut words = [0; CENTRAL];
    let (low, high) = centrals.split_at(centrals.len().min(CENTRAL));
    words.iter_mut().zip(low).for_each(|(word, &central)| *word = central.into());
    words.iter_mut().zip(high).for_each(|(word, &central)| *word |= u64::from(central) << CENTRAL);
    transpose(&mut words);
    words
}

/// The same for up to a bitmap's worth of placements, as a word for each 32 of them.
#[inline(always)]
pub(super) fn many_by_diagonal<W: Words>(centrals: &[u32]) -> [[u32; BITS / 32]; CENTRAL] {
    // Each column is a square of bits, and all the squares are transposed side by side.
    let mut rows = [[0; BITS / 32]; CENTRAL];
    for (square, centrals) in centrals.chunks(32).enumerate() {
        for (row, central) in rows.iter_mut().zip(centrals) {
            // SAFETY: it is a reference. A volatile read keeps the compiler from scattering vectors, which is slower.
            row[square % (BITS / 32)] = unsafe { std::ptr::read_volatile(central) };
        }
    }
    for half in [16, 8, 4, 2, 1] {
        let low_halves = W::splat(u32::MAX / ((1 << half) + 1));
        let shift = W::splat(half as u32);
        for corners in rows.chunks_exact_mut(2 * half) {
            let (upper, lower) = corners.split_at_mut(half);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                for (upper, lower) in upper.chunks_exact_mut(W::LANES).zip(lower.chunks_exact_mut(W::LANES)) {
                    // SAFETY: each slice is one vector long.
                    unsafe {
                        let [above, below] = [W::load(upper.as_ptr()), W::load(lower.as_ptr())];
                        let difference = (above.shift_right(shift) ^ below) & low_halves;
                        (above ^ difference.shift_left(shift)).store(upper.as_mut_ptr());
                        (below ^ difference).store(lower.as_mut_ptr());
                    }
                }
            }
        }
    }
    rows
}

/// Transposes each of the squares of `N` × `N` bits that lie side by side in `words`.
#[inline(always)]
pub(super) fn transpose<const N: usize>(words: &mut [u64; N]) {
    swap_corners::<N, 32>(words);
    swap_corners::<N, 16>(words);
    swap_corners::<N, 8>(words);
    swap_corners::<N, 4>(words);
    swap_corners::<N, 2>(words);
    swap_corners::<N, 1>(words);
}

/// In every square of side 2 × `HALF`, exchanges the two corners that are off the diagonal.
#[inline(always)]
fn swap_corners<const N: usize, const HALF: usize>(words: &mut [u64; N]) {
    let low_halves = u64::MAX / ((1 << HALF) + 1);
    for square in words.chunks_exact_mut(2 * HALF) {
        for row in 0..HALF {
            let difference = (square[row] >> HALF ^ square[row + HALF]) & low_halves;
            square[row] ^= difference << HALF;
            square[row + HALF] ^= difference;
        }
    }
}

/// The positions of a word's ones, lowest first.
#[inline(always)]
pub(super) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// A counting sort by keys below `limit`. Also returns where each key's items start, and last their number.
#[inline(always)]
pub(super) fn sort_by_key<T: Copy + Default>(
    items: &[T],
    limit: usize,
    key: impl Fn(&T) -> usize,
) -> (Vec<T>, Vec<u32>) {
    let mut starts = vec![0; limit + 2];
    items.iter().for_each(|item| starts[key(item) + 2] += 1);
    for key in 2..limit + 2 {
        starts[key] += starts[key - 1];
    }
    let mut sorted = vec![T::default(); items.len()];
    for item in items {
        let next = &mut starts[key(item) + 1];
        sorted[*next as usize] = *item;
        *next += 1;
    }
    starts.pop();
    (sorted, starts)
}
