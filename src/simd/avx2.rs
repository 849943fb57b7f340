//! The AVX2 level: 256-bit vectors.

use std::arch::x86_64::*;

use super::{Bytes, Kernel, NIBBLE_ONES, Vectors, Words, bitwise};

pub(super) fn is_present() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,popcnt")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[repr(align(32))]
struct Packing([[u32; 8]; 256]);

/// AVX2 has no compress instruction. For each mask of lanes to drop, this permutation moves the others to the front.
static PACKING: Packing = {
    let mut orders = [[0; 8]; 256];
    let mut dropped = 0;
    while dropped < 256 {
        let (mut kept, mut place) = (!dropped & 0xff_usize, 0);
        while kept != 0 {
            orders[dropped][place] = kept.trailing_zeros();
            kept &= kept - 1;
            place += 1;
        }
        dropped += 1;
    }
    Packing(orders)
};

struct Avx2;

impl Vectors for Avx2 {
    type Words = Avx2Words;
    type Bytes = Avx2Bytes;
}

#[derive(Clone, Copy)]
struct Avx2Words(__m256i);
bitwise!(Avx2Words: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256, BitXor bitxor _mm256_xor_si256);

#[derive(Clone, Copy)]
struct Avx2Bytes(__m256i);
bitwise!(Avx2Bytes: BitAnd bitand _mm256_and_si256, BitOr bitor _mm256_or_si256);

impl Words for Avx2Words {
    const LANES: usize = 8;
    type Selection = __m256i;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_set1_epi32(word as i32) })
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        Self(unsafe { _mm256_loadu_si256(from.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u32) {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        unsafe { _mm256_storeu_si256(to.cast(), self.0) }
    }

    #[inline(always)]
    unsafe fn store_selected(self, selection: Self::Selection, to: *mut u32) {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        unsafe { _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, selection)) }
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

    #[inline(always)]
    fn selected_lanes(selection: Self::Selection) -> Self {
        Self(selection)
    }

    #[inline(always)]
    fn is_zero(self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_cmpeq_epi32(self.0, _mm256_setzero_si256()) })
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn sum(self) -> u32 {
        // SAFETY: the CPU has the level.
        unsafe {
            let halves = _mm_add_epi32(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            let pairs = _mm_add_epi32(halves, _mm_unpackhi_epi64(halves, halves));
            _mm_cvtsi128_si32(_mm_add_epi32(pairs, _mm_srli_epi64::<32>(pairs))) as u32
        }
    }

    #[inline(always)]
    fn wrapping_sub(self, other: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn unless_zero(self, other: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_min_epu32(self.0, other.0) })
    }

    #[inline(always)]
    fn bit_position(self) -> Self {
        // SAFETY: the CPU has the level.
        unsafe {
            // The position is the exponent of the same number as a float.
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(self.0)));
            Self(_mm256_sub_epi32(exponent, _mm256_set1_epi32(127))) & Self::splat(31)
        }
    }

    #[inline(always)]
    fn shift_left(self, bits: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_sllv_epi32(self.0, bits.0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_srlv_epi32(self.0, bits.0) })
    }
}

impl Bytes for Avx2Bytes {
    const WIDTH: usize = 32;
    type Words = Avx2Words;

    #[inline(always)]
    unsafe fn load(from: *const u8) -> Self {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        Self(unsafe { _mm256_loadu_si256(from.cast()) })
    }

    #[inline(always)]
    unsafe fn load_pieces(from: *const u8, stride: usize) -> Self {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        Self(unsafe { _mm256_loadu2_m128i(from.add(stride).cast(), from.cast()) })
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut u8) {
        // SAFETY: the CPU has the level, and the caller vouches for the memory.
        unsafe { _mm256_storeu_si256(to.cast(), self.0) }
    }

    #[inline(always)]
    fn nibble_counts(self) -> [Self; 2] {
        // SAFETY: the CPU has the level, and the table is 16 bytes long.
        unsafe {
            let ones = _mm256_broadcastsi128_si256(_mm_loadu_si128(NIBBLE_ONES.as_ptr().cast()));
            let nibble = _mm256_set1_epi8(0x0f);
            let low = _mm256_and_si256(self.0, nibble);
            let high = _mm256_and_si256(_mm256_srli_epi16::<4>(self.0), nibble);
            [Self(_mm256_shuffle_epi8(ones, low)), Self(_mm256_shuffle_epi8(ones, high))]
        }
    }

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        // SAFETY: the CPU has the level.
        Self(unsafe { _mm256_adds_epu8(self.0, other.0) })
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Self::Words {
        // SAFETY: the CPU has the level.
        Avx2Words(unsafe { _mm256_madd_epi16(_mm256_maddubs_epi16(self.0, other.0), _mm256_set1_epi16(1)) })
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        // SAFETY: the CPU has the level.
        unsafe { _mm256_testz_si256(self.0, self.0) == 1 }
    }

    #[inline(always)]
    fn any_high_bit(self) -> bool {
        // SAFETY: the CPU has the level.
        unsafe { _mm256_movemask_epi8(self.0) != 0 }
    }

    #[inline(always)]
    fn interleave(self, other: Self) -> [Self; 2] {
        // SAFETY: the CPU has the level.
        unsafe { [Self(_mm256_unpacklo_epi8(self.0, other.0)), Self(_mm256_unpackhi_epi8(self.0, other.0))] }
    }
}
