//! One `u32` as a vector of one lane, so that the search of one board at a time shares the vector search's vocabulary.

use super::Words;

impl Words for u32 {
    const LANES: usize = 1;
    type Selection = ();

    #[inline(always)]
    fn splat(word: u32) -> Self {
        word
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the caller vouches for the memory.
        unsafe { *from }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the caller vouches for the memory.
        unsafe { *to = self }
    }

    #[inline(always)]
    unsafe fn store_selected(self, (): (), to: *mut u32) {
        // SAFETY: the caller vouches for the memory.
        unsafe { *to = self }
    }

    #[inline(always)]
    fn select_nonzero(self) -> ((), usize) {
        ((), usize::from(self != 0))
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        u32::from(self == 0).wrapping_neg()
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        self & !other
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u32::wrapping_add(self, other)
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        u32::wrapping_sub(self, other)
    }

    #[inline(always)]
    fn unless_zero(self, other: Self) -> Self {
        Ord::min(self, other)
    }

    #[inline(always)]
    fn bit_position(self) -> Self {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        self >> bits
    }
}
