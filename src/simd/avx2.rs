//! The AVX2 level: 256-bit vectors.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Bytes, Kernel, MAX_PARTS, Words, bitwise, nibble_table, operations, position_of_one};

pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2Words, Avx2Bytes>()
}

#[repr(align(32))]
struct Packing([[u32; 8]; 256]);

/// AVX2 has no compress instruction. For each mask of lanes to drop, this permutation moves the others to the front.
static PACKING: Packing = {
    let mut orders = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        orders[at / 8][at % 8] = position_of_one(!(at / 8) as u8, at % 8) as u32;
        at += 1;
    }
    Packing(orders)
};

#[derive(Clone, Copy)]
struct Avx2Words(__m256i);
bitwise!(Avx2Words: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

#[derive(Clone, Copy)]
pub(super) struct Avx2Bytes(__m256i);
bitwise!(Avx2Bytes: BitAnd bitand _mm256_and_si256);

impl Words for Avx2Words {
    const LANES: usize = 8;
    type Selection = __m256i;

    operations! {
        fn splat(word: u32) -> Self { Self(_mm256_set1_epi32(word as i32)) }
        unsafe fn load(from: *const u32) -> Self { Self(_mm256_loadu_si256(from.cast())) }
        unsafe fn store(self, to: *mut u32) { _mm256_storeu_si256(to.cast(), self.0) }
        fn is_zero(self) -> Self { Self(_mm256_cmpeq_epi32(self.0, _mm256_setzero_si256())) }
        fn without(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm256_add_epi32(self.0, other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm256_sub_epi32(self.0, other.0)) }
        fn unless_zero(self, other: Self) -> Self { Self(_mm256_min_epu32(self.0, other.0)) }
        fn shift_left(self, bits: Self) -> Self { Self(_mm256_sllv_epi32(self.0, bits.0)) }
        fn shift_right(self, bits: Self) -> Self { Self(_mm256_srlv_epi32(self.0, bits.0)) }

        unsafe fn store_selected(self, selection: Self::Selection, to: *mut u32) {
            _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, selection))
        }

        fn bit_position(self) -> Self {
            // The position is the exponent of the same number as a float.
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(self.0)));
            Self(_mm256_sub_epi32(exponent, _mm256_set1_epi32(127))) & Self::splat(31)
        }
    }

    #[inline(always)]
    fn select_nonzero(self) -> (Self::Selection, usize) {
        // SAFETY: the CPU has the level, and a row of the table is one vector long.
        unsafe {
            let zeros = _mm256_movemask_ps(_mm256_castsi256_ps(self.is_zero().0)) as u8;
            let order = _mm256_loadu_si256(PACKING.0[usize::from(zeros)].as_ptr().cast());
            (order, (u32::from(zeros) ^ 0xff).count_ones() as usize)
        }
    }
}

impl Bytes for Avx2Bytes {
    const WIDTH: usize = 32;
    type Narrow = Self;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(_mm256_loadu_si256(from.cast())) }
        unsafe fn store(self, to: *mut u8) { _mm256_storeu_si256(to.cast(), self.0) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm256_sub_epi8(self.0, other.0)) }
        fn saturating_add(self, other: Self) -> Self { Self(_mm256_adds_epu8(self.0, other.0)) }
        fn saturating_add_u16(self, other: Self) -> Self { Self(_mm256_adds_epu16(self.0, other.0)) }

        unsafe fn load_strided(from: *const u8, stride: usize) -> Self {
            Self(_mm256_loadu2_m128i(from.add(stride).cast(), from.cast()))
        }

        fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 {
            // Packing saturates, so only a zero becomes a zero. It works within sections, whose order is then mended.
            let packed = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(parts[0].0, parts[1].0));
            !(_mm256_movemask_epi8(_mm256_cmpeq_epi8(packed, _mm256_setzero_si256())) as u32)
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))]
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            [Self(_mm256_unpacklo_epi16(self.0, other.0)), Self(_mm256_unpackhi_epi16(self.0, other.0))]
        }

        fn add_products(sums: [u32; 8], first: [u16; 8], second: [u16; 8]) -> [u32; 8] {
            let first = _mm256_cvtepu16_epi32(transmute::<[u16; 8], __m128i>(first));
            let second = _mm256_cvtepu16_epi32(transmute::<[u16; 8], __m128i>(second));
            transmute(_mm256_add_epi32(transmute::<[u32; 8], __m256i>(sums), _mm256_mullo_epi32(first, second)))
        }

        fn nibbles(self) -> [Self; 2] {
            let nibble = Self(_mm256_set1_epi8(0x0f));
            [self & nibble, Self(_mm256_srli_epi16::<4>(self.0)) & nibble]
        }

        fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2] {
            let tables = transmute::<[[u8; 16]; 2], [__m128i; 2]>([nibble_table(worths[0]), nibble_table(worths[1])]);
            let low = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(tables[0]), self.nibbles()[0].0);
            [Self(low), Self(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(tables[1]), self.nibbles()[1].0))]
        }
    }
}
