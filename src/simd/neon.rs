//! The NEON level: 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use super::{Bytes, Kernel, MAX_PARTS, Words, bitwise, nibble_table, operations, position_of_one};

#[target_feature(enable = "neon")]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<NeonWords, NeonBytes>()
}

/// For each mask of lanes to keep, the byte shuffle that moves them to the front.
static PACKING: [[u8; 16]; 16] = {
    let mut orders = [[0; 16]; 16];
    let mut at = 0;
    while at < 16 * 16 {
        orders[at / 16][at % 16] = 4 * position_of_one((at / 16) as u8, at % 16 / 4) + at as u8 % 4;
        at += 1;
    }
    orders
};

/// Nibble i is the number of ones in i. Arm's own population count would go through a vector register.
const KEPT_LANES: usize = 0x4332_3221_3221_2110;

#[derive(Clone, Copy)]
struct NeonWords(uint32x4_t);
bitwise!(NeonWords: BitAnd bitand vandq_u32, BitOr bitor vorrq_u32, BitXor bitxor veorq_u32);

#[derive(Clone, Copy)]
struct NeonBytes(uint8x16_t);
bitwise!(NeonBytes: BitAnd bitand vandq_u8);

impl Words for NeonWords {
    const LANES: usize = 4;
    type Selection = uint8x16_t;

    operations! {
        fn splat(word: u32) -> Self { Self(vdupq_n_u32(word)) }
        unsafe fn load(from: *const u32) -> Self { Self(vld1q_u32(from)) }
        unsafe fn store(self, to: *mut u32) { vst1q_u32(to, self.0) }
        fn is_zero(self) -> Self { Self(vceqzq_u32(self.0)) }
        fn without(self, other: Self) -> Self { Self(vbicq_u32(self.0, other.0)) }
        fn wrapping_add(self, other: Self) -> Self { Self(vaddq_u32(self.0, other.0)) }
        fn wrapping_sub(self, other: Self) -> Self { Self(vsubq_u32(self.0, other.0)) }
        fn unless_zero(self, other: Self) -> Self { Self(vminq_u32(self.0, other.0)) }
        fn bit_position(self) -> Self { Self(vsubq_u32(vdupq_n_u32(31), vclzq_u32(self.0))) }
        fn shift_left(self, bits: Self) -> Self { Self(vshlq_u32(self.0, vreinterpretq_s32_u32(bits.0))) }
        fn shift_right(self, bits: Self) -> Self { Self(vshlq_u32(self.0, vnegq_s32(vreinterpretq_s32_u32(bits.0)))) }

        unsafe fn store_selected(self, selection: Self::Selection, to: *mut u32) {
            vst1q_u8(to.cast(), vqtbl1q_u8(vreinterpretq_u8_u32(self.0), selection))
        }
    }

    #[inline(always)]
    fn select_nonzero(self) -> (Self::Selection, usize) {
        // SAFETY: the CPU has the level, and each array that is loaded is one vector long.
        unsafe {
            let lane_bits = vld1q_u32([1, 2, 4, 8].as_ptr());
            let kept = vaddvq_u32(vandq_u32(vtstq_u32(self.0, self.0), lane_bits)) as usize & 15;
            (vld1q_u8(PACKING[kept].as_ptr()), KEPT_LANES >> (4 * kept) & 15)
        }
    }
}

impl Bytes for NeonBytes {
    const WIDTH: usize = 16;
    type Narrow = Self;

    operations! {
        unsafe fn load(from: *const u8) -> Self { Self(vld1q_u8(from)) }
        unsafe fn store(self, to: *mut u8) { vst1q_u8(to, self.0) }
        fn nibbles(self) -> [Self; 2] { [Self(vandq_u8(self.0, vdupq_n_u8(0x0f))), Self(vshrq_n_u8::<4>(self.0))] }
        fn wrapping_sub(self, other: Self) -> Self { Self(vsubq_u8(self.0, other.0)) }
        fn saturating_add(self, other: Self) -> Self { Self(vqaddq_u8(self.0, other.0)) }

        fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2] {
            let tables = [vld1q_u8(nibble_table(worths[0]).as_ptr()), vld1q_u8(nibble_table(worths[1]).as_ptr())];
            [Self(vqtbl1q_u8(tables[0], self.nibbles()[0].0)), Self(vqtbl1q_u8(tables[1], self.nibbles()[1].0))]
        }

        fn saturating_add_u16(self, other: Self) -> Self {
            Self(vreinterpretq_u8_u16(vqaddq_u16(vreinterpretq_u16_u8(self.0), vreinterpretq_u16_u8(other.0))))
        }

        fn interleave(self, other: Self) -> [Self; 2] {
            [Self(vzip1q_u8(self.0, other.0)), Self(vzip2q_u8(self.0, other.0))]
        }

        fn interleave_u16(self, other: Self) -> [Self; 2] {
            let first = vreinterpretq_u16_u8(self.0);
            let second = vreinterpretq_u16_u8(other.0);
            [
                Self(vreinterpretq_u8_u16(vzip1q_u16(first, second))),
                Self(vreinterpretq_u8_u16(vzip2q_u16(first, second))),
            ]
        }
    }

    #[inline(always)]
    fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32 {
        const PLACES: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
        // SAFETY: the CPU has the level, and the table is 16 bytes long.
        unsafe {
            let places = vld1q_u8(PLACES.as_ptr());
            let first = vpmaxq_u8(parts[0].0, parts[1].0);
            let second = vpmaxq_u8(parts[2].0, parts[3].0);
            // Three sums of neighbours gather each eight bits into a byte.
            let sums = vpaddq_u8(vandq_u8(vtstq_u8(first, first), places), vandq_u8(vtstq_u8(second, second), places));
            let sums = vpaddq_u8(sums, sums);
            vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(sums, sums)))
        }
    }
}
