//! Eight `u16`s in the 128-bit vector that every x86-64 CPU has.
//!
//! Given a plain array there, the compiler takes a running sum apart into scalars, at twice the cost.

use std::ops::{Add, Mul};

#[cfg(target_arch = "x86_64")]
type Lanes = std::arch::x86_64::__m128i;
#[cfg(not(target_arch = "x86_64"))]
type Lanes = u128;

#[derive(Clone, Copy)]
pub(crate) struct Octet(Lanes);

impl Octet {
    #[inline(always)]
    pub(crate) const fn new(lanes: [u16; 8]) -> Self {
        // SAFETY: both are 16 bytes, and any bytes are a value of either.
        Self(unsafe { std::mem::transmute::<[u16; 8], Lanes>(lanes) })
    }

    #[inline(always)]
    pub(crate) const fn splat(lane: u16) -> Self {
        Self::new([lane; 8])
    }

    #[inline(always)]
    pub(crate) fn widened(bytes: &[u8; 8]) -> Self {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64, and the load reads eight bytes.
        return Self(unsafe {
            use std::arch::x86_64::{_mm_loadl_epi64, _mm_setzero_si128, _mm_unpacklo_epi8};
            _mm_unpacklo_epi8(_mm_loadl_epi64(bytes.as_ptr().cast()), _mm_setzero_si128())
        });
        #[cfg(not(target_arch = "x86_64"))]
        Self::new(super::from_fn(|lane| bytes[lane].into()))
    }
}

impl From<Octet> for [u16; 8] {
    #[inline(always)]
    fn from(octet: Octet) -> Self {
        // SAFETY: both are 16 bytes, and any bytes are a value of either.
        unsafe { std::mem::transmute::<Lanes, Self>(octet.0) }
    }
}

/// Applies an SSE2 operation to all the lanes of two octets, or on other CPUs a method of `u16` to each.
macro_rules! lane_by_lane {
    ($first:expr, $second:expr, $sse2:ident, $method:ident) => {{
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64.
        let octet = Octet(unsafe { std::arch::x86_64::$sse2($first.0, $second.0) });
        #[cfg(not(target_arch = "x86_64"))]
        let octet = {
            let (first, second) = (<[u16; 8]>::from($first), <[u16; 8]>::from($second));
            Octet::new(super::from_fn(|lane| first[lane].$method(second[lane])))
        };
        octet
    }};
}

impl Octet {
    #[inline(always)]
    pub(crate) fn saturating_add(self, other: Self) -> Self {
        lane_by_lane!(self, other, _mm_adds_epu16, saturating_add)
    }

    /// Takes `self` as four wrapping sums of 32 bits, and adds two lanes' products to each. The factors are below 2¹⁵.
    #[inline(always)]
    pub(crate) fn add_pairs_of_products(self, first: Self, second: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64.
        return Self(unsafe {
            use std::arch::x86_64::{_mm_add_epi32, _mm_madd_epi16};
            _mm_add_epi32(self.0, _mm_madd_epi16(first.0, second.0))
        });
        #[cfg(not(target_arch = "x86_64"))]
        {
            let (sums, first, second) = (self.as_u32s(), <[u16; 8]>::from(first), <[u16; 8]>::from(second));
            let product = |lane: usize| u32::from(first[lane]) * u32::from(second[lane]);
            let sums = super::from_fn(|at| sums[at].wrapping_add(product(at)).wrapping_add(product(at + 4)));
            // SAFETY: both are 16 bytes, and any bytes are a value of either.
            Self(unsafe { std::mem::transmute::<[u32; 4], Lanes>(sums) })
        }
    }

    #[inline(always)]
    pub(crate) fn as_u32s(self) -> [u32; 4] {
        // SAFETY: both are 16 bytes, and any bytes are a value of either.
        unsafe { std::mem::transmute::<Lanes, [u32; 4]>(self.0) }
    }
}

/// Lane by lane, wrapping.
impl Add for Octet {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        lane_by_lane!(self, other, _mm_add_epi16, wrapping_add)
    }
}

/// Lane by lane, wrapping.
impl Mul for Octet {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        lane_by_lane!(self, other, _mm_mullo_epi16, wrapping_mul)
    }
}
