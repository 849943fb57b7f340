//! Vector operations, and the run-time choice between their four levels.
//!
//! A kernel is written once, as a [`Kernel`] generic over [`Words`] and [`Bytes`]. Each level's file supplies the operations and
//! one `#[target_feature]` entry point, into which the whole kernel is inlined. So kernel code must be
//! `#[inline(always)]`, and keep vector operations out of closures, which might not be inlined.
//!
//! The operations are safe to call because their types cannot be named outside this module: a kernel only gets them
//! from [`Backend::run`], and a [`Backend`] only exists for a level that the CPU has.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod level;
#[cfg(target_arch = "aarch64")]
mod neon;
mod octet;
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[cfg(test)]
mod tests;

use std::ops::{BitAnd, BitOr, BitXor};

pub(crate) use level::Backend;
pub use level::Simd;
pub(crate) use octet::Octet;

/// Asks for a value to be brought into the cache. Any address is allowed.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has the instruction, and it never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
}

/// As [`std::array::from_fn`], whose insides are not always inlined in a crate that is compiled in several parts.
#[inline(always)]
pub(crate) fn from_fn<T: Copy, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let mut lanes = [lane(0); N];
    for at in 1..N {
        lanes[at] = lane(at);
    }
    lanes
}

/// The position of a byte's one that has so many `before` it, or 0 if there is none. Tables are made of these.
pub(crate) const fn position_of_one(byte: u8, before: usize) -> u8 {
    if before == 0 { byte.trailing_zeros() as u8 % 8 } else { position_of_one(byte & byte.wrapping_sub(1), before - 1) }
}

/// The most 32-bit lanes that any level has. Buffers keep this much slack for whole-vector loads and stores.
pub(crate) const MAX_LANES: usize = 16;

/// The most vectors that a cache line takes.
pub(crate) const MAX_PARTS: usize = 4;

/// A computation that can run at any vector level.
pub(crate) trait Kernel {
    type Output;

    /// Implementations must be `#[inline(always)]`.
    fn run<W: Words, B: Bytes>(self) -> Self::Output;
}

/// A kernel that names no vector. See [`at_level`].
pub(crate) struct Plain<F>(pub(crate) F);

impl<T, F: FnMut() -> T> Kernel for Plain<F> {
    type Output = T;

    #[inline(always)]
    fn run<W: Words, B: Bytes>(mut self) -> T {
        self.0()
    }
}

/// Runs plain code at a backend's level, whose instructions the compiler may then use for its loops and bit counts.
macro_rules! at_level {
    ($backend:expr, $code:expr) => {
        $backend.run($crate::simd::Plain(
            #[inline(always)]
            || $code,
        ))
    };
}
pub(crate) use at_level;

/// A vector of `u32` lanes.
pub(crate) trait Words: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> {
    const LANES: usize;

    /// A choice of lanes, ready for [`Words::store_selected`].
    type Selection: Copy;

    fn splat(word: u32) -> Self;

    /// # Safety
    /// `from` must be readable for `LANES` words.
    unsafe fn load(from: *const u32) -> Self;

    /// # Safety
    /// `to` must be writable for `LANES` words.
    unsafe fn store(self, to: *mut u32);

    /// Writes the selected lanes, in order, to `to`; the rest of a vector's width there becomes garbage.
    ///
    /// # Safety
    /// `to` must be writable for `LANES` words.
    unsafe fn store_selected(self, selection: Self::Selection, to: *mut u32);

    /// The lanes that are not zero, and their number.
    fn select_nonzero(self) -> (Self::Selection, usize);

    /// All ones in the lanes that are zero, and zero in the others.
    fn is_zero(self) -> Self;

    /// `self & !other`.
    fn without(self, other: Self) -> Self;

    fn wrapping_add(self, other: Self) -> Self;

    fn wrapping_sub(self, other: Self) -> Self;

    /// Zero in just the lanes where either side is zero. What the other lanes hold is up to the level.
    fn unless_zero(self, other: Self) -> Self;

    /// The position of each lane's only one. In a lane with none, it is garbage.
    fn bit_position(self) -> Self;

    /// Shifts left by `bits`, which holds the same number below 32 in every lane.
    fn shift_left(self, bits: Self) -> Self;

    /// Shifts right by `bits`, which holds the same number below 32 in every lane.
    fn shift_right(self, bits: Self) -> Self;

    #[inline(always)]
    fn lowest_bit(self) -> Self {
        self & Self::splat(0).wrapping_sub(self)
    }

    /// All ones in the first `count` lanes, and zero in the rest.
    #[inline(always)]
    fn first_lanes(count: usize) -> Self {
        static WINDOW: [[u32; MAX_LANES]; 2] = [[u32::MAX; MAX_LANES], [0; MAX_LANES]];
        // SAFETY: the load starts within the first half of the window, or at its end, and is at most a half long.
        unsafe { Self::load(WINDOW.as_ptr().cast::<u32>().add(MAX_LANES - count.min(MAX_LANES))) }
    }
}

/// A vector of bytes, made of one or more 16-byte sections.
pub(crate) trait Bytes: Copy + BitAnd<Output = Self> {
    /// 16, 32 or 64.
    const WIDTH: usize;

    /// The vectors that fill a cache line.
    const IN_64_BYTES: usize = 64 / Self::WIDTH;

    /// The level's vector of at most 32 bytes, for work that would leave a wider one half empty.
    type Narrow: Bytes;

    /// # Safety
    /// `from` must be readable for `WIDTH` bytes.
    unsafe fn load(from: *const u8) -> Self;

    /// Loads each 16-byte section a stride after the one before.
    ///
    /// # Safety
    /// Each section must be readable.
    #[inline(always)]
    unsafe fn load_strided(from: *const u8, _stride: usize) -> Self {
        const { assert!(Self::WIDTH == 16) };
        // SAFETY: the caller vouches for the only section.
        unsafe { Self::load(from) }
    }

    /// # Safety
    /// `to` must be writable for `WIDTH` bytes.
    unsafe fn store(self, to: *mut u8);

    /// Each byte's low nibble, and its high nibble.
    fn nibbles(self) -> [Self; 2];

    /// For each of the [nibbles](Bytes::nibbles), what its ones are worth together.
    ///
    /// Each nibble has two `worths`, constants up to 63: that of a one in its first two bits, and no less in its last two.
    fn nibble_counts(self, worths: [[u8; 2]; 2]) -> [Self; 2];

    fn wrapping_sub(self, other: Self) -> Self;

    fn saturating_add(self, other: Self) -> Self;

    /// Adds the vectors as `u16`s, which stop at their greatest value.
    fn saturating_add_u16(self, other: Self) -> Self;

    /// Takes the first [`Bytes::IN_64_BYTES`] parts as 32 `u16`s, and sets a bit for each that is not zero.
    fn nonzero_u16s(parts: [Self; MAX_PARTS]) -> u32;

    /// Within each section, alternates the bytes of `self` and `other`: their first halves, then their second halves.
    fn interleave(self, other: Self) -> [Self; 2];

    /// The same with `u16`s in place of bytes.
    fn interleave_u16(self, other: Self) -> [Self; 2];

    /// Adds eight products to eight sums, which wrap. They fill a [narrow](Bytes::Narrow) vector.
    #[inline(always)]
    fn add_products(sums: [u32; 8], first: [u16; 8], second: [u16; 8]) -> [u32; 8] {
        from_fn(|at| sums[at].wrapping_add(u32::from(first[at]) * u32::from(second[at])))
    }
}

/// The [count](Bytes::nibble_counts) of each value of a nibble, for the levels that look them up.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[inline(always)]
fn nibble_table([first, last]: [u8; 2]) -> [u8; 16] {
    from_fn(|nibble| first * (nibble & 3).count_ones() as u8 + last * (nibble >> 2).count_ones() as u8)
}

/// Defines a vector's operations, each `#[inline(always)]`. Their bodies may call the level's intrinsics, and use pointers.
///
/// They may touch no memory but what the caller of an `unsafe fn` vouches for. An operation that also reads a table is
/// written out in full, with its own reason.
macro_rules! operations {
    ($($($head:ident)+ ($($parameters:tt)*) $(-> $output:ty)? $body:block)+) => {$(
        #[inline(always)]
        #[allow(unused_unsafe)]
        $($head)+ ($($parameters)*) $(-> $output)? {
            // SAFETY: a level's vectors are only used where the CPU has it, and the caller vouches for any memory.
            unsafe { $body }
        }
    )+};
}
use operations;

/// Implements bitwise operators for a one-field wrapper of a CPU vector.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! bitwise {
    ($vector:ident: $($operator:ident $method:ident $intrinsic:ident),+) => {$(
        impl std::ops::$operator for $vector {
            type Output = Self;

            operations! { fn $method(self, other: Self) -> Self { Self($intrinsic(self.0, other.0)) } }
        }
    )+};
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
use bitwise;
