//! The portable level: plain Rust, for any CPU.
//!
//! Its vectors are short arrays, which the compiler maps to whatever vector instructions the target always has.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Bytes, Kernel, MAX_PARTS, Vectors, Words, from_fn, operations, position_of_one};

pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

struct Portable;

impl Vectors for Portable {
    type Words = PortableWords;
    type Bytes = PortableBytes;
}

#[derive(Clone, Copy)]
struct PortableWords([u32; 4]);

/// For each mask of lanes, those lanes in order, and last their number.
static SELECTIONS: [[u8; 5]; 16] = {
    let mut selections = [[0; 5]; 16];
    let mut at = 0;
    while at < 16 * 5 {
        let (mask, place) = (at / 5, at % 5);
        selections[mask][place] = if place < 4 { position_of_one(mask as u8, place) } else { mask.count_ones() as u8 };
        at += 1;
    }
    selections
};

macro_rules! lane_by_lane {
    ($vector:ident: $($operator:ident $method:ident),+) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| std::ops::$operator::$method(self.0[lane], other.0[lane])))
            }
        }
    )+};
}
lane_by_lane!(PortableWords: BitAnd bitand, BitOr bitor, BitXor bitxor);
lane_by_lane!(PortableBytes: BitAnd bitand, BitOr bitor);

impl Words for PortableWords {
    const LANES: usize = 4;
    type Selection = [usize; 4];

    operations! {
        fn splat(word: u32) -> Self { Self([word; 4]) }
        unsafe fn load(from: *const u32) -> Self { Self(*from.cast()) }
        unsafe fn store(self, to: *mut u32) { *to.cast() = self.0 }
        fn is_zero(self) -> Self { Self(from_fn(|lane| self.0[lane].is_zero())) }
        fn without(self, other: Self) -> Self { Self(from_fn(|lane| self.0[lane] & !other.0[lane])) }
        fn wrapping_add(self, other: Self) -> Self { Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane]))) }
        fn wrapping_sub(self, other: Self) -> Self { Self(from_fn(|lane| self.0[lane].wrapping_sub(other.0[lane]))) }
        fn unless_zero(self, other: Self) -> Self { self.without(other.is_zero()) }
        fn bit_position(self) -> Self { Self(from_fn(|lane| self.0[lane].trailing_zeros())) }
        fn shift_left(self, bits: Self) -> Self { Self(from_fn(|lane| self.0[lane] << bits.0[0])) }
        fn shift_right(self, bits: Self) -> Self { Self(from_fn(|lane| self.0[lane] >> bits.0[0])) }

        unsafe fn store_selected(self, selection: [usize; 4], to: *mut u32) {
            Self(from_fn(|lane| self.0[selection[lane] % 4])).store(to)
        }

        fn select_nonzero(self) -> ([usize; 4], usize) {
            let selection = &SELECTIONS[(0..4).fold(0, |mask, lane| mask | usize::from(self.0[lane] != 0) << lane)];
            (from_fn(|lane| selection[lane].into()), selection[4].into())
        }
    }
}

/// One `u32` as a vector of one lane, so that the search of one board at a time shares the vector search's vocabulary.
impl Words for u32 {
    const LANES: usize = 1;
    type Selection = ();

    operations! {
        fn splat(word: u32) -> Self { word }
        unsafe fn load(from: *const u32) -> Self { *from }
        unsafe fn store(self, to: *mut u32) { *to = self }
        unsafe fn store_selected(self, (): (), to: *mut u32) { *to = self }
        fn select_nonzero(self) -> ((), usize) { ((), usize::from(self != 0)) }
        fn is_zero(self) -> Self { u32::from(self == 0).wrapping_neg() }
        fn without(self, other: Self) -> Self { self & !other }
        fn wrapping_add(self, other: Self) -> Self { u32::wrapping_add(self, other) }
        fn wrapping_sub(self, other: Self) -> Self { u32::wrapping_sub(self, other) }
        fn unless_zero(self, other: Self) -> Self { Ord::min(self, other) }
        fn bit_position(self) -> Self { self.trailing_zeros() }
        fn shift_left(self, bits: Self) -> Self { self << bits }
        fn shift_right(self, bits: Self) -> Self { self >> bits }
    }
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct PortableBytes([u8; 16]);

impl Bytes for PortableBytes {
    const WIDTH: usize = 16;
    type Words = PortableWords;
    type Narrow = Self;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(*from.cast()) }
        unsafe fn load_strided(from: *const u8, _stride: usize) -> Self { Self::load(from) }
        unsafe fn store(self, to: *mut u8) { *to.cast() = self.0 }
        fn saturating_add(self, other: Self) -> Self { Self(from_fn(|at| self.0[at].saturating_add(other.0[at]))) }
        fn any_high_bit(self) -> bool { u128::from_ne_bytes(self.0) & u128::from_ne_bytes([0x80; 16]) != 0 }

        fn nibble_counts(self) -> [Self; 2] {
            let pairs: [u8; 16] = from_fn(|at| self.0[at].wrapping_sub(self.0[at] >> 1 & 0x55));
            let nibbles: [u8; 16] = from_fn(|at| (pairs[at] & 0x33).wrapping_add(pairs[at] >> 2 & 0x33));
            [Self(from_fn(|at| nibbles[at] & 0x0f)), Self(from_fn(|at| nibbles[at] >> 4))]
        }

        fn saturating_add_u16(self, other: Self) -> Self {
            let [first, second] = transmute::<[Self; 2], [[u16; 8]; 2]>([self, other]);
            transmute::<[u16; 8], Self>(from_fn(|at| first[at].saturating_add(second[at])))
        }
    }

    #[cfg(not(target_arch = "x86_64"))]
    operations! {
        fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 {
            (0..32).fold(0, |bits, at| bits | u32::from(parts[at / 8].0.as_chunks().0[at % 8] != [0; 2]) << at)
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            from_fn(|half| Self(from_fn(|at| [self.0, other.0][at % 2][8 * half + at / 2])))
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            from_fn(|half| Self(from_fn(|at| [self.0, other.0][at / 2 % 2][8 * half + at / 4 * 2 + at % 2])))
        }
    }

    // The compiler does not find these instructions in the plain forms, and every x86-64 CPU has them.
    #[cfg(target_arch = "x86_64")]
    operations! {
        fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 {
            let parts = transmute::<[Self; 4], [__m128i; 4]>(parts);
            let zeros = |first, second| {
                _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(first, second), _mm_setzero_si128())) as u32
            };
            !(zeros(parts[0], parts[1]) | zeros(parts[2], parts[3]) << 16)
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            let [first, second] = transmute::<[Self; 2], [__m128i; 2]>([self, other]);
            transmute([_mm_unpacklo_epi8(first, second), _mm_unpackhi_epi8(first, second)])
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            let [first, second] = transmute::<[Self; 2], [__m128i; 2]>([self, other]);
            transmute([_mm_unpacklo_epi16(first, second), _mm_unpackhi_epi16(first, second)])
        }
    }
}
