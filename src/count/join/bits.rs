//! Turning placements sideways: from a word for each placement to a word for each diagonal.

/// The diagonals that a leaf may be chosen to share: the 16 most central of each direction.
pub(super) const CENTRAL: usize = 32;

/// The central diagonals among a placement's.
#[inline(always)]
pub(super) fn central(n: usize, diagonals: u64) -> u32 {
    let centred = diagonals >> (n.saturating_sub(16) / 2);
    centred as u32 & 0xffff | ((centred >> 32) as u32) << 16
}

/// The four most central diagonals of each direction, among a placement's.
#[inline(always)]
pub(super) fn most_central(n: usize, diagonals: u64) -> u8 {
    let centred = diagonals >> (n.saturating_sub(4) / 2);
    centred as u8 & 0x0f | ((centred >> 32) as u8) << 4
}

/// For each central diagonal, a bit for each of up to 64 placements that holds it.
#[inline(always)]
pub(super) fn holders(centrals: &[u32]) -> [u64; CENTRAL] {
    let mut words = [0; CENTRAL];
    let (low, high) = centrals.split_at(centrals.len().min(CENTRAL));
    words.iter_mut().zip(low).for_each(|(word, &central)| *word = central.into());
    words.iter_mut().zip(high).for_each(|(word, &central)| *word |= u64::from(central) << CENTRAL);
    transpose(&mut words);
    words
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
pub(super) fn sort_by_key<T: Copy + Default>(items: &[T], keys: &[u16], limit: usize) -> (Vec<T>, Vec<u32>) {
    let mut starts = vec![0; limit + 2];
    keys.iter().for_each(|&key| starts[usize::from(key) + 2] += 1);
    for key in 2..limit + 2 {
        starts[key] += starts[key - 1];
    }
    let mut sorted = vec![T::default(); items.len()];
    for (item, &key) in items.iter().zip(keys) {
        let next = &mut starts[usize::from(key) + 1];
        sorted[*next as usize] = *item;
        *next += 1;
    }
    starts.pop();
    (sorted, starts)
}
