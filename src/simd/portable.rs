//! The portable level: plain Rust, for any CPU.
//!
//! Words are single `u32`s, which makes the batched backtracker a scalar search without unpredictable branches.
//! Bytes are short arrays, which the compiler maps to whatever vectors the target always has.

use std::array::from_fn;
use std::ops::BitAnd;

use super::{Bytes, Kernel, Vectors, Words};

pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

struct Portable;

impl Vectors for Portable {
    type Words = u32;
    type Bytes = PortableBytes;
}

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
    fn wrapping_sub(self, other: Self) -> Self {
        u32::wrapping_sub(self, other)
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Ord::min(self, other)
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

#[derive(Clone, Copy)]
struct PortableBytes([u8; 16]);

impl BitAnd for PortableBytes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl Bytes for PortableBytes {
    const WIDTH: usize = 16;

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the caller vouches for the memory.
        Self(unsafe { *from.cast() })
    }

    #[inline(always)]
    unsafe fn load_pieces(from: *const u8, _stride: usize) -> Self {
        // SAFETY: there is only one piece, and the caller vouches for it.
        unsafe { Self::load(from) }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the caller vouches for the memory.
        unsafe { *to.cast() = self.0 }
    }

    #[inline(always)]
    fn nibble_counts(self) -> [Self; 2] {
        let pairs: [u8; 16] = from_fn(|at| self.0[at].wrapping_sub(self.0[at] >> 1 & 0x55));
        let nibbles: [u8; 16] = from_fn(|at| (pairs[at] & 0x33).wrapping_add(pairs[at] >> 2 & 0x33));
        [Self(from_fn(|at| nibbles[at] & 0x0f)), Self(from_fn(|at| nibbles[at] >> 4))]
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at].saturating_add(other.0[at])))
    }

    #[inline(always)]
    fn any_high_bit(self) -> bool {
        u128::from_ne_bytes(self.0) & u128::from_ne_bytes([0x80; 16]) != 0
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        let sides = [self.0, other.0];
        [Self(from_fn(|at| sides[at % 2][at / 2])), Self(from_fn(|at| sides[at % 2][8 + at / 2]))]
    }
}
