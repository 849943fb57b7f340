//! The portable level's bytes on x86-64, where every CPU has SSE2 but the compiler seldom finds it in plain code.

use std::arch::x86_64::*;

use super::{Bytes, MAX_PARTS, bitwise, operations};

#[derive(Clone, Copy)]
pub(super) struct PortableBytes(__m128i);
bitwise!(PortableBytes: BitAnd bitand _mm_and_si128);

impl Bytes for PortableBytes {
    const WIDTH: usize = 16;
    type Narrow = Self;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(_mm_loadu_si128(from.cast())) }
        unsafe fn store(self, to: *mut u8) { _mm_storeu_si128(to.cast(), self.0) }
        fn wrapping_sub(self, other: Self) -> Self { Self(_mm_sub_epi8(self.0, other.0)) }
        fn saturating_add(self, other: Self) -> Self { Self(_mm_adds_epu8(self.0, other.0)) }
        fn saturating_add_u16(self, other: Self) -> Self { Self(_mm_adds_epu16(self.0, other.0)) }

        fn nibbles(self) -> [Self; 2] {
            [self & Self(_mm_set1_epi8(0x0f)), Self(_mm_srli_epi16::<4>(self.0)) & Self(_mm_set1_epi8(0x0f))]
        }

        fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2] {
            let pairs = _mm_sub_epi8(self.0, _mm_and_si128(_mm_srli_epi16::<1>(self.0), _mm_set1_epi8(0x55)));
            let last = Self(_mm_srli_epi16::<2>(pairs)) & Self(_mm_set1_epi8(0x33));
            let all = Self(_mm_add_epi8(_mm_and_si128(pairs, _mm_set1_epi8(0x33)), last.0)).nibbles();
            let times = |counts: Self, worth: u8| _mm_mullo_epi16(counts.0, _mm_set1_epi16(worth.into()));
            let count = |half: usize, [first, second]: [u8; 2]| {
                Self(_mm_add_epi8(times(all[half], first), times(last.nibbles()[half], second - first)))
            };
            [count(0, worths[0]), count(1, worths[1])]
        }

        fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 {
            let zeros = |first: Self, second: Self| {
                _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_packs_epi16(first.0, second.0), _mm_setzero_si128())) as u32
            };
            !(zeros(parts[0], parts[1]) | zeros(parts[2], parts[3]) << 16)
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi8(self.0, other.0)), Self(_mm_unpackhi_epi8(self.0, other.0))]
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            [Self(_mm_unpacklo_epi16(self.0, other.0)), Self(_mm_unpackhi_epi16(self.0, other.0))]
        }
    }
}
