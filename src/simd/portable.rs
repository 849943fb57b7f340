//! The portable level: plain Rust, for any CPU.
//!
//! Its vectors are short arrays, which the compiler maps to whatever vector instructions the target always has.

#[cfg(target_arch = "x86_64")]
use super::sse2::PortableBytes;
use super::{Kernel, Words, from_fn, operations, position_of_one};

pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<PortableWords, PortableBytes>()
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

#[cfg(not(target_arch = "x86_64"))]
#[derive(Clone, Copy)]
struct PortableBytes([u8; 16]);
#[cfg(not(target_arch = "x86_64"))]
lane_by_lane!(PortableBytes: BitAnd bitand);

#[cfg(not(target_arch = "x86_64"))]
impl super::Bytes for PortableBytes {
    const WIDTH: usize = 16;
    type Narrow = Self;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(*from.cast()) }
        unsafe fn store(self, to: *mut u8) { *to.cast() = self.0 }
        fn wrapping_sub(self, other: Self) -> Self { Self(from_fn(|at| self.0[at].wrapping_sub(other.0[at]))) }
        fn saturating_add(self, other: Self) -> Self { Self(from_fn(|at| self.0[at].saturating_add(other.0[at]))) }
        fn nibbles(self) -> [Self; 2] { [Self(from_fn(|at| self.0[at] & 0x0f)), Self(from_fn(|at| self.0[at] >> 4))] }

        fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2] {
            // No byte carries into the next, so one wide number serves for all sixteen.
            let (bits, each) = (u128::from_ne_bytes(self.0), u128::MAX / 255);
            let pairs = bits - (bits >> 1 & (0x55 * each));
            let worth = |half: usize, pair| (pairs >> (4 * half + 2 * pair) & (3 * each)) * u128::from(worths[half][pair]);
            from_fn(|half| Self((worth(half, 0) + worth(half, 1)).to_ne_bytes()))
        }

        fn saturating_add_u16(self, other: Self) -> Self {
            let [first, second] = std::mem::transmute::<[[u8; 16]; 2], [[u16; 8]; 2]>([self.0, other.0]);
            Self(std::mem::transmute::<[u16; 8], [u8; 16]>(from_fn(|at| first[at].saturating_add(second[at]))))
        }

        fn nonzero_u16s(parts: [Self; super::MAX_PARTS]) -> u32 {
            (0..32).fold(0, |bits, at| bits | u32::from(parts[at / 8].0.as_chunks().0[at % 8] != [0; 2]) << at)
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            from_fn(|half| Self(from_fn(|at| [self.0, other.0][at % 2][8 * half + at / 2])))
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            from_fn(|half| Self(from_fn(|at| [self.0, other.0][at / 2 % 2][8 * half + at / 4 * 2 + at % 2])))
        }
    }
}
