//! The two widths of a dense colour's cells.
//!
//! Small boards spend much of their time moving cells, and bytes halve that. A cell stops at its ceiling and never
//! wraps, so one that outgrew its width would be seen.

use crate::simd::{Bytes, Octet};

/// On boards up to this size, every cell of every layer stays below 255. The counts of every plan show it.
pub(crate) const BYTE_CELLS_UP_TO: usize = 20;

/// A count of matches.
///
/// # Safety
/// The type must have no padding, and any bytes must be a value of it.
pub(crate) unsafe trait Cell:
    Copy + Default + Ord + Into<u16> + Into<u32> + TryFrom<u64> + Send + 'static
{
    const CEILING: Self;

    /// Adds a vector of tallies to as many cells.
    ///
    /// For two-byte cells, the tallies are in the order that [`Bytes::interleave`] turns into two halves, each in order.
    ///
    /// # Safety
    /// `B::WIDTH` cells must be readable and writable at `cells`.
    unsafe fn add_tallies<B: Bytes>(tallies: B, zero: B, cells: *mut Self);

    /// Loads a vector of cells. Where a section holds sixteen, the first eight alternate with the second eight.
    ///
    /// # Safety
    /// A vector of cells and eight more must be readable at `cells`.
    unsafe fn load_in_eights<B: Bytes>(cells: *const Self) -> B;

    /// [`Bytes::interleave`], for cells.
    fn interleave<B: Bytes>(first: B, second: B) -> [B; 2];

    fn widened(cells: &[Self; 8]) -> Octet;

    /// The sum, or the ceiling if that is less.
    fn plus(self, more: u64) -> Self {
        Self::try_from(u64::from(Into::<u32>::into(self)) + more).unwrap_or(Self::CEILING)
    }
}

// SAFETY: it is a plain integer.
unsafe impl Cell for u8 {
    const CEILING: Self = Self::MAX;

    #[inline(always)]
    unsafe fn add_tallies<B: Bytes>(tallies: B, _zero: B, cells: *mut Self) {
        // SAFETY: the caller vouches for the memory.
        unsafe { tallies.saturating_add(B::load(cells)).store(cells) }
    }

    #[inline(always)]
    unsafe fn load_in_eights<B: Bytes>(cells: *const Self) -> B {
        // SAFETY: the caller vouches for the memory.
        unsafe { B::load(cells).interleave(B::load(cells.add(8)))[0] }
    }

    #[inline(always)]
    fn interleave<B: Bytes>(first: B, second: B) -> [B; 2] {
        first.interleave(second)
    }

    #[inline(always)]
    fn widened(cells: &[Self; 8]) -> Octet {
        Octet::widened(cells)
    }
}

// SAFETY: it is a plain integer.
unsafe impl Cell for u16 {
    const CEILING: Self = Self::MAX;

    #[inline(always)]
    unsafe fn add_tallies<B: Bytes>(tallies: B, zero: B, cells: *mut Self) {
        let widened = if cfg!(target_endian = "little") { tallies.interleave(zero) } else { zero.interleave(tallies) };
        // SAFETY: the caller vouches for the memory.
        unsafe {
            let low = cells.cast::<u8>();
            let high = low.add(B::WIDTH);
            let sums = [widened[0].saturating_add_u16(B::load(low)), widened[1].saturating_add_u16(B::load(high))];
            sums[0].store(low);
            sums[1].store(high);
        }
    }

    #[inline(always)]
    unsafe fn load_in_eights<B: Bytes>(cells: *const Self) -> B {
        // SAFETY: the caller vouches for the memory.
        unsafe { B::load(cells.cast()) }
    }

    #[inline(always)]
    fn interleave<B: Bytes>(first: B, second: B) -> [B; 2] {
        first.interleave_u16(second)
    }

    #[inline(always)]
    fn widened(cells: &[Self; 8]) -> Octet {
        Octet::new(*cells)
    }
}
