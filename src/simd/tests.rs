//! Each level's operations against their definitions.

use super::*;

struct CheckWords(u64);

#[inline(always)]
fn nonzero_lanes<W: Words>(vector: W) -> Vec<u32> {
    let mut lanes = vec![0; W::LANES];
    let (selection, count) = vector.select_nonzero();
    // SAFETY: the buffer is one vector long.
    unsafe { vector.store_selected(selection, lanes.as_mut_ptr()) };
    lanes.truncate(count);
    lanes
}

impl Kernel for CheckWords {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let mut random = fastrand::Rng::with_seed(self.0);
        let mut lanes = || -> Vec<u32> {
            (0..V::Words::LANES).map(|_| [0, 1 << 31, u32::MAX, random.u32(..)][random.usize(..4)]).collect()
        };
        let (left, right, bits) = (lanes(), lanes(), self.0 as u32 % 32);
        // SAFETY: both buffers are one vector long.
        let (a, b) = unsafe { (V::Words::load(left.as_ptr()), V::Words::load(right.as_ptr())) };
        let expected = |operation: &dyn Fn(u32, u32) -> u32| -> Vec<u32> {
            left.iter().zip(&right).map(|(&a, &b)| operation(a, b)).filter(|&lane| lane != 0).collect()
        };
        assert_eq!(nonzero_lanes(a.without(b)), expected(&|a, b| a & !b));
        assert_eq!(nonzero_lanes(a.wrapping_add(b)), expected(&u32::wrapping_add));
        assert_eq!(a.sum(), left.iter().copied().fold(0, u32::wrapping_add));
        let mut positions = vec![0; V::Words::LANES];
        // SAFETY: the buffer is one vector long.
        unsafe { (a | Words::splat(1 << bits)).lowest_bit().bit_position().store(positions.as_mut_ptr()) };
        assert!(positions.iter().copied().eq(left.iter().map(|lane| lane.trailing_zeros().min(bits))));
        // SAFETY: as above.
        unsafe { V::Words::selected_lanes(a.select_nonzero().0).store(positions.as_mut_ptr()) };
        assert!(
            (0..).zip(&left).filter(|(_, lane)| **lane != 0).zip(&positions).all(|((lane, _), &listed)| lane == listed)
        );
        assert_eq!(nonzero_lanes(b.without(a.unless_zero(b).is_zero())), expected(&|a, b| if a == 0 { 0 } else { b }));
        assert_eq!(nonzero_lanes(a.is_zero() & b), expected(&|a, b| if a == 0 { b } else { 0 }));
        assert_eq!(nonzero_lanes(a.lowest_bit() ^ b), expected(&|a, b| a & a.wrapping_neg() ^ b));
        assert_eq!(nonzero_lanes(a.shift_left(Words::splat(bits))), expected(&|a, _| a << bits));
        assert_eq!(nonzero_lanes(a.shift_right(Words::splat(bits)) | b), expected(&|a, b| a >> bits | b));
        assert_eq!(nonzero_lanes(V::Words::first_lanes(bits as usize)).len(), V::Words::LANES.min(bits as usize));
    }
}

struct CheckBytes(u64);

#[inline(always)]
fn bytes<B: Bytes>(vector: B) -> Vec<u8> {
    let mut bytes = vec![0; B::WIDTH];
    // SAFETY: the buffer is one vector long.
    unsafe { vector.store(bytes.as_mut_ptr()) };
    bytes
}

impl Kernel for CheckBytes {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let mut random = fastrand::Rng::with_seed(self.0);
        let ceiling = if random.bool() { 130 } else { 255 };
        let memory: Vec<u8> = (0..128).map(|_| random.u8(..=ceiling)).collect();
        // SAFETY: the last piece of the widest vector ends at byte 112.
        let (a, b) = unsafe { (V::Bytes::load(memory.as_ptr()), V::Bytes::load_pieces(memory.as_ptr(), 32)) };
        let expected = |byte: &dyn Fn(usize) -> u8| -> Vec<u8> { (0..V::Bytes::WIDTH).map(byte).collect() };
        let (left, right) = (expected(&|at| memory[at]), expected(&|at| memory[at / 16 * 32 + at % 16]));
        assert_eq!(bytes(a & b), expected(&|at| left[at] & right[at]));
        assert_eq!(bytes(a.saturating_add(b)), expected(&|at| left[at].saturating_add(right[at])));
        assert_eq!(a.any_high_bit(), left.iter().any(|&byte| byte >= 128));
        // SAFETY: the array is as long as the widest vector.
        let small = unsafe { V::Bytes::load([127; 64].as_ptr()) };
        let products = left.iter().zip(&right).map(|(a, b)| u32::from(a & 127) * u32::from(b & 127));
        assert_eq!((a & small).dot(b & small).sum(), products.sum::<u32>());
        let (mut lone, at) = ([0; 64], random.usize(..V::Bytes::WIDTH));
        lone[at] = 1 << random.u8(..8);
        // SAFETY: as above.
        let (lone, zero) = unsafe { (V::Bytes::load(lone.as_ptr()), V::Bytes::load([0; 64].as_ptr())) };
        assert!(zero.is_zero() && !(zero | lone).is_zero());
        for half in 0..2 {
            let ones = expected(&|at| (left[at] >> (4 * half) & 15).count_ones() as u8);
            assert_eq!(bytes(a.nibble_counts()[half]), ones);
            let mixed = expected(&|at| [&left, &right][at % 2][at / 16 * 16 + 8 * half + at % 16 / 2]);
            assert_eq!(bytes(a.interleave(b)[half]), mixed);
        }
    }
}

#[test]
fn every_level_computes_what_its_operations_say() {
    for backend in Backend::all() {
        for seed in 0..200 {
            backend.run(CheckWords(seed));
            backend.run(CheckBytes(seed));
        }
    }
}

/// The other tests cover whichever levels the CPU has. This one fails where that is not what the caller meant to test.
#[test]
fn the_best_level_is_the_expected_one() {
    let expected = std::env::var("QUEENS_EXPECT_SIMD").unwrap_or_else(|_| Simd::available()[0].to_string());
    assert_eq!(Backend::new(Simd::Auto).unwrap().level().to_string(), expected);
}

#[test]
fn a_level_of_another_architecture_has_no_backend() {
    let foreign = if cfg!(target_arch = "aarch64") { Simd::Avx2 } else { Simd::Neon };
    assert_eq!(Backend::new(foreign), None);
}
