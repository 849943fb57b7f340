//! Eight `u16`s in the 128-bit vector that every x86-64 CPU has.
//!
//! Given a plain array there, the compiler takes a running sum apart into scalars, at twice the cost.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

#[cfg(target_arch = "x86_64")]
type Lanes = __m128i;
#[cfg(not(target_arch = "x86_64"))]
type Lanes = u128;

#[derive(Clone, Copy)]
pub(crate) struct Octet(Lanes);

impl Octet {
    #[inline(always)]
    pub(crate) fn new(lanes: [u16; 8]) -> Self {
        // SAFETY: both are 16 bytes, and any bytes are a value of either.
        Self(unsafe { std::mem::transmute::<[u16; 8], Lanes>(lanes) })
    }

    #[inline(always)]
    pub(crate) fn splat(lane: u16) -> Self {
        Self::new([lane; 8])
    }

    #[inline(always)]
    pub(crate) fn widened(bytes: &[u8; 8]) -> Self {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64, and the load reads eight bytes.
        return Self(unsafe { _mm_unpacklo_epi8(_mm_loadl_epi64(bytes.as_ptr().cast()), _mm_setzero_si128()) });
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

/// Defines methods that apply an SSE2 operation to all the lanes of two octets, or on other CPUs `u16`'s own method.
macro_rules! lane_by_lane {
    ($($method:ident $sse2:ident),+) => {$(
        #[inline(always)]
        pub(crate) fn $method(self, other: Self) -> Self {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: SSE2 is part of x86-64.
            return Self(unsafe { $sse2(self.0, other.0) });
            #[cfg(not(target_arch = "x86_64"))]
            Self::new(super::from_fn(|lane| <[u16; 8]>::from(self)[lane].$method(<[u16; 8]>::from(other)[lane])))
        }
    )+};
}

impl Octet {
    lane_by_lane!(saturating_add _mm_adds_epu16, wrapping_add _mm_add_epi16, wrapping_mul _mm_mullo_epi16);

    /// Takes `self` as four wrapping sums of 32 bits, and adds two lanes' products to each. The factors are below 2¹⁵.
    #[inline(always)]
    pub(crate) fn add_pairs_of_products(self, first: Self, second: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64.
        return Self(unsafe { _mm_add_epi32(self.0, _mm_madd_epi16(first.0, second.0)) });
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
