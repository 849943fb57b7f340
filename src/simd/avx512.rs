//! The AVX-512 level: 512-bit vectors, using only what Skylake-SP has.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Bytes, Kernel, MAX_PARTS, Words, bitwise, nibble_table, operations};

pub(super) fn is_present() -> bool {
    super::avx2::is_present() && is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
}

#[target_feature(enable = "avx512f,avx512bw,avx2,bmi1,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512Words, Avx512Bytes>()
}

#[derive(Clone, Copy)]
struct Avx512Words(__m512i);
bitwise!(Avx512Words: BitAnd bitand _mm512_and_si512, BitOr bitor _mm512_or_si512, BitXor bitxor _mm512_xor_si512);

#[derive(Clone, Copy)]
struct Avx512Bytes(__m512i);
bitwise!(Avx512Bytes: BitAnd bitand _mm512_and_si512);

impl Words for Avx512Words {
    const LANES: usize = 16;
    type Selection = __mmask16;

    operations! {
        fn splat(word: u32) -> Self { Self(_mm512_set1_epi32(word as i32)) }
        unsafe fn load(from: *const u32) -> Self { Self(_mm512_loadu_si512(from.cast())) }
        unsafe fn store(self, to: *mut u32) { _mm512_storeu_si512(to.cast(), self.0) }
        fn is_zero(self) -> Self { Self(_mm512_maskz_set1_epi32(_mm512_testn_epi32_mask(self.0, self.0), -1)) }
        fn without(self, other: Self) -> Self { Self(_mm512_andnot_si512(other.0, self.0)) }
        fn wrapping_add(self, other: Self) -> Self { Self(_mm512_add_epi32(self.0, other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm512_sub_epi32(self.0, other.0)) }
        fn unless_zero(self, other: Self) -> Self { Self(_mm512_min_epu32(self.0, other.0)) }
        fn shift_left(self, bits: Self) -> Self { Self(_mm512_sllv_epi32(self.0, bits.0)) }
        fn shift_right(self, bits: Self) -> Self { Self(_mm512_srlv_epi32(self.0, bits.0)) }

        unsafe fn store_selected(self, selection: Self::Selection, to: *mut u32) {
            // Compressing straight to memory is many times slower on Zen 4.
            _mm512_storeu_si512(to.cast(), _mm512_maskz_compress_epi32(selection, self.0))
        }

        fn select_nonzero(self) -> (Self::Selection, usize) {
            let nonzero = _mm512_test_epi32_mask(self.0, self.0);
            (nonzero, nonzero.count_ones() as usize)
        }

        fn bit_position(self) -> Self {
            // The position is the exponent of the same number as a float.
            let exponent = _mm512_srli_epi32::<23>(_mm512_castps_si512(_mm512_cvtepi32_ps(self.0)));
            Self(_mm512_sub_epi32(exponent, _mm512_set1_epi32(127))) & Self::splat(31)
        }
    }
}

impl Bytes for Avx512Bytes {
    const WIDTH: usize = 64;
    type Narrow = super::avx2::Avx2Bytes;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(_mm512_loadu_si512(from.cast())) }
        unsafe fn store(self, to: *mut u8) { _mm512_storeu_si512(to.cast(), self.0) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm512_sub_epi8(self.0, other.0)) }
        fn saturating_add(self, other: Self) -> Self { Self(_mm512_adds_epu8(self.0, other.0)) }
        fn saturating_add_u16(self, other: Self) -> Self { Self(_mm512_adds_epu16(self.0, other.0)) }
        fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 { _mm512_test_epi16_mask(parts[0].0, parts[0].0) }

        unsafe fn load_strided(from: *const u8, stride: usize) -> Self {
            let low = _mm256_loadu2_m128i(from.add(stride).cast(), from.cast());
            let high = _mm256_loadu2_m128i(from.add(3 * stride).cast(), from.add(2 * stride).cast());
            Self(_mm512_inserti64x4::<1>(_mm512_castsi256_si512(low), high))
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi8(self.0, other.0)), Self(_mm512_unpackhi_epi8(self.0, other.0))]
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            [Self(_mm512_unpacklo_epi16(self.0, other.0)), Self(_mm512_unpackhi_epi16(self.0, other.0))]
        }

        fn nibbles(self) -> [Self; 2] {
            let nibble = Self(_mm512_set1_epi8(0x0f));
            [self & nibble, Self(_mm512_srli_epi16::<4>(self.0)) & nibble]
        }

        fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2] {
            let tables = transmute::<[[u8; 16]; 2], [__m128i; 2]>([nibble_table(worths[0]), nibble_table(worths[1])]);
            let low = _mm512_shuffle_epi8(_mm512_broadcast_i32x4(tables[0]), self.nibbles()[0].0);
            [Self(low), Self(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(tables[1]), self.nibbles()[1].0))]
        }
    }
}
