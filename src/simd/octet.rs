//! Eight `u16`s in the 128-bit vector that every x86-64 CPU has.
//!
//! Given a plain array there, the compiler takes a running sum apart into scalars, at twice the cost.

use std::ops::Add;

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
        Self::new(bytes.map(u16::from))
    }
}

impl From<Octet> for [u16; 8] {
    #[inline(always)]
    fn from(octet: Octet) -> Self {
        // SAFETY: both are 16 bytes, and any bytes are a value of either.
        unsafe { std::mem::transmute::<Lanes, Self>(octet.0) }
    }
}

/// Lane by lane, wrapping.
impl Add for Octet {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE2 is part of x86-64.
        return Self(unsafe { std::arch::x86_64::_mm_add_epi16(self.0, other.0) });
        #[cfg(not(target_arch = "x86_64"))]
        {
            let (first, second) = (<[u16; 8]>::from(self), <[u16; 8]>::from(other));
            Self::new(std::array::from_fn(|lane| first[lane].wrapping_add(second[lane])))
        }
    }
}
