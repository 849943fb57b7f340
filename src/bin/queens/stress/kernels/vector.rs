//! The few vector operations that the kernels need, at each vector level.

use queens::Simd;

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 8;

/// A vector of 64-bit lanes. The types that implement it are private, and only [`Level::run`] hands one to a kernel.
/// That is what makes their instructions safe to use.
///
/// # Safety
/// The type must be exactly as large as its `LANES` words, and any bits must be a value of it.
pub(crate) unsafe trait Vector: Copy {
    const LANES: usize;
    /// Whether [`Vector::multiply_add`] rounds once. Otherwise it rounds the product too.
    const IS_FUSED: bool = true;

    fn splat(bits: u64) -> Self;
    /// `self × factor + addend`, with the lanes taken as doubles.
    fn multiply_add(self, factor: Self, addend: Self) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;

    /// The first lanes of `words`.
    #[inline(always)]
    fn load(words: &[u64]) -> Self {
        assert!(words.len() >= Self::LANES);
        // SAFETY: a vector is as large as its lanes, and any bits are a valid one.
        unsafe { words.as_ptr().cast::<Unaligned<Self>>().read().0 }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        assert!(words.len() >= Self::LANES);
        // SAFETY: a vector is as large as its lanes.
        unsafe { words.as_mut_ptr().cast::<Unaligned<Self>>().write(Unaligned(self)) }
    }
}

/// A vector that may lie wherever a word may.
#[repr(C, packed(8))]
struct Unaligned<V>(V);

/// Work that is written once for every vector level.
pub(crate) trait Kernel {
    type Output;

    /// It must be `#[inline(always)]`, so that it is compiled with the level's instructions.
    fn run<V: Vector>(self) -> Self::Output;
}

/// A vector level that this CPU is known to have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level(Simd);

impl Level {
    /// The level `simd`, or the portable one if the CPU cannot do fused multiply-adds at that level.
    pub(crate) fn new(simd: Simd) -> Self {
        #[cfg(target_arch = "x86_64")]
        if !is_x86_feature_detected!("fma") {
            return Self(Simd::Portable);
        }
        Self(Simd::available().into_iter().find(|&level| simd == level || simd == Simd::Auto).unwrap_or(Simd::Portable))
    }

    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            // SAFETY: a level only holds what the CPU has.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { x86::run_avx512(kernel) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { x86::run_avx2(kernel) },
            #[cfg(target_arch = "aarch64")]
            Simd::Neon => kernel.run::<arm::Neon>(),
            _ => kernel.run::<Portable>(),
        }
    }
}

/// Implements methods of [`Vector`] with a level's instructions.
macro_rules! instructions {
    ($(fn $name:ident $parameters:tt $body:block)*) => {$(
        #[inline(always)]
        fn $name $parameters -> Self {
            // SAFETY: this type is only used on a CPU that has its level.
            Self(unsafe { $body })
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Kernel, Vector};

    #[target_feature(enable = "avx512f")]
    pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx512>()
    }

    #[target_feature(enable = "avx2,fma")]
    pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }

    #[derive(Clone, Copy)]
    struct Avx512(__m512i);

    // SAFETY: it holds its lanes and nothing else.
    unsafe impl Vector for Avx512 {
        const LANES: usize = 8;

        instructions! {
            fn splat(bits: u64) { _mm512_set1_epi64(bits.cast_signed()) }
            fn multiply_add(self, factor: Self, addend: Self) {
                _mm512_castpd_si512(_mm512_fmadd_pd(
                    _mm512_castsi512_pd(self.0),
                    _mm512_castsi512_pd(factor.0),
                    _mm512_castsi512_pd(addend.0),
                ))
            }
            fn wrapping_add(self, other: Self) { _mm512_add_epi64(self.0, other.0) }
            fn xor(self, other: Self) { _mm512_xor_si512(self.0, other.0) }
            fn or(self, other: Self) { _mm512_or_si512(self.0, other.0) }
        }
    }

    #[derive(Clone, Copy)]
    struct Avx2(__m256i);

    // SAFETY: it holds its lanes and nothing else.
    unsafe impl Vector for Avx2 {
        const LANES: usize = 4;

        instructions! {
            fn splat(bits: u64) { _mm256_set1_epi64x(bits.cast_signed()) }
            fn multiply_add(self, factor: Self, addend: Self) {
                _mm256_castpd_si256(_mm256_fmadd_pd(
                    _mm256_castsi256_pd(self.0),
                    _mm256_castsi256_pd(factor.0),
                    _mm256_castsi256_pd(addend.0),
                ))
            }
            fn wrapping_add(self, other: Self) { _mm256_add_epi64(self.0, other.0) }
            fn xor(self, other: Self) { _mm256_xor_si256(self.0, other.0) }
            fn or(self, other: Self) { _mm256_or_si256(self.0, other.0) }
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use super::Vector;

    #[derive(Clone, Copy)]
    pub(super) struct Neon(uint64x2_t);

    // SAFETY: it holds its lanes and nothing else.
    unsafe impl Vector for Neon {
        const LANES: usize = 2;

        instructions! {
            fn splat(bits: u64) { vdupq_n_u64(bits) }
            fn multiply_add(self, factor: Self, addend: Self) {
                vreinterpretq_u64_f64(vfmaq_f64(
                    vreinterpretq_f64_u64(addend.0),
                    vreinterpretq_f64_u64(self.0),
                    vreinterpretq_f64_u64(factor.0),
                ))
            }
            fn wrapping_add(self, other: Self) { vaddq_u64(self.0, other.0) }
            fn xor(self, other: Self) { veorq_u64(self.0, other.0) }
            fn or(self, other: Self) { vorrq_u64(self.0, other.0) }
        }
    }
}

#[derive(Clone, Copy)]
struct Portable([u64; 2]);

#[allow(unused_unsafe, reason = "every CPU has this level")]
// SAFETY: it holds its lanes and nothing else.
unsafe impl Vector for Portable {
    const LANES: usize = 2;
    // Without the instruction, `f64::mul_add` is a slow routine that hardly uses the floating-point units.
    const IS_FUSED: bool = false;

    instructions! {
        fn splat(bits: u64) { [bits; 2] }
        fn multiply_add(self, factor: Self, addend: Self) {
            let double = f64::from_bits;
            let lane = |lane: usize| (double(self.0[lane]) * double(factor.0[lane]) + double(addend.0[lane])).to_bits();
            [lane(0), lane(1)]
        }
        fn wrapping_add(self, other: Self) { [self.0[0].wrapping_add(other.0[0]), self.0[1].wrapping_add(other.0[1])] }
        fn xor(self, other: Self) { [self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]] }
        fn or(self, other: Self) { [self.0[0] | other.0[0], self.0[1] | other.0[1]] }
    }
}
