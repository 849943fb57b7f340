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
    fn run<W: Words, B: Bytes>(self) {
        let mut random = fastrand::Rng::with_seed(self.0);
        let mut lanes = || -> Vec<u32> {
            (0..W::LANES).map(|_| [0, 1 << 31, u32::MAX, random.u32(..)][random.usize(..4)]).collect()
        };
        let left = lanes();
        let right = lanes();
        let bits = self.0 as u32 % 32;
        // SAFETY: both buffers are one vector long.
        let (a, b) = unsafe { (W::load(left.as_ptr()), W::load(right.as_ptr())) };
        let expected = |operation: &dyn Fn(u32, u32) -> u32| -> Vec<u32> {
            left.iter().zip(&right).map(|(&a, &b)| operation(a, b)).filter(|&lane| lane != 0).collect()
        };
        assert_eq!(nonzero_lanes(a.without(b)), expected(&|a, b| a & !b));
        assert_eq!(nonzero_lanes(a.wrapping_add(b)), expected(&u32::wrapping_add));
        let mut positions = vec![0; W::LANES];
        // SAFETY: the buffer is one vector long.
        unsafe { (a | Words::splat(1 << bits)).lowest_bit().bit_position().store(positions.as_mut_ptr()) };
        assert!(positions.iter().copied().eq(left.iter().map(|lane| lane.trailing_zeros().min(bits))));
        assert_eq!(nonzero_lanes(b.without(a.unless_zero(b).is_zero())), expected(&|a, b| if a == 0 { 0 } else { b }));
        assert_eq!(nonzero_lanes(a.is_zero() & b), expected(&|a, b| if a == 0 { b } else { 0 }));
        assert_eq!(nonzero_lanes(a.lowest_bit() ^ b), expected(&|a, b| a & a.wrapping_neg() ^ b));
        assert_eq!(nonzero_lanes(a.shift_left(Words::splat(bits))), expected(&|a, _| a << bits));
        assert_eq!(nonzero_lanes(a.shift_right(Words::splat(bits)) | b), expected(&|a, b| a >> bits | b));
        assert_eq!(nonzero_lanes(W::first_lanes(bits as usize)).len(), W::LANES.min(bits as usize));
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
    fn run<W: Words, B: Bytes>(self) {
        let mut random = fastrand::Rng::with_seed(self.0);
        let memory: Vec<u8> = (0..128).map(|_| random.u8(..)).collect();
        // SAFETY: the last section of the widest vector ends at byte 112.
        let (a, b) = unsafe { (B::load(memory.as_ptr()), B::load_strided(memory.as_ptr(), 32)) };
        let expected = |byte: &dyn Fn(usize) -> u8| -> Vec<u8> { (0..B::WIDTH).map(byte).collect() };
        let (left, right) = (expected(&|at| memory[at]), expected(&|at| memory[at / 16 * 32 + at % 16]));
        assert_eq!(bytes(a & b), expected(&|at| left[at] & right[at]));
        assert_eq!(bytes(a.wrapping_sub(b)), expected(&|at| left[at].wrapping_sub(right[at])));
        assert_eq!(bytes(a.saturating_add(b)), expected(&|at| left[at].saturating_add(right[at])));
        let u16_at = |bytes: &[u8], at: usize| u16::from_ne_bytes(bytes.as_chunks().0[at / 2]);
        let sums = expected(&|at| u16_at(&left, at).saturating_add(u16_at(&right, at)).to_ne_bytes()[at % 2]);
        assert_eq!(bytes(a.saturating_add_u16(b)), sums);
        let few: Vec<u8> = (0..64).map(|_| [0, 0, 1, 128, 255][random.usize(..5)]).collect();
        let mut parts = [a; MAX_PARTS];
        for part in 0..B::IN_64_BYTES {
            // SAFETY: the parts make up the 64 bytes.
            parts[part] = unsafe { B::load(few.as_ptr().add(part * B::WIDTH)) };
        }
        let nonzero = (0..32).filter(|at| u16_at(&few, 2 * at) != 0).map(|at| 1 << at);
        assert_eq!(B::nonzero_u16s(parts), nonzero.sum::<u32>());
        for half in 0..2 {
            assert_eq!(bytes(a.nibbles()[half]), expected(&|at| left[at] >> (4 * half) & 15));
            let worth = |at: usize, bit: usize| (left[at] >> (4 * half + bit) & 1) * [[1, 1], [16, 17]][half][bit / 2];
            assert_eq!(
                bytes(a.nibble_counts([[1, 1], [16, 17]])[half]),
                expected(&|at| (0..4).map(|bit| worth(at, bit)).sum())
            );
            let mixed = expected(&|at| [&left, &right][at % 2][at / 16 * 16 + 8 * half + at % 16 / 2]);
            assert_eq!(bytes(a.interleave(b)[half]), mixed);
            let mixed = expected(&|at| [&left, &right][at / 2 % 2][at / 16 * 16 + 8 * half + at % 16 / 4 * 2 + at % 2]);
            assert_eq!(bytes(a.interleave_u16(b)[half]), mixed);
        }
        let sums: [u32; 8] = std::array::from_fn(|_| random.u32(..));
        let [first, second]: [[u16; 8]; 2] = std::array::from_fn(|_| std::array::from_fn(|_| random.u16(..)));
        let exact = |at: usize| u64::from(sums[at]) + u64::from(first[at]) * u64::from(second[at]);
        assert_eq!(B::Narrow::add_products(sums, first, second), std::array::from_fn(|at| exact(at) as u32));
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

/// The other tests cover whichever levels the CPU has, so they would not notice one that goes undetected.
/// Under an emulator, `QUEENS_EXPECT_SIMD` names the level. Otherwise Linux's own list of the CPU's features does.
#[test]
#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
fn the_best_level_is_the_expected_one() {
    let expected = std::env::var("QUEENS_EXPECT_SIMD").unwrap_or_else(|_| {
        let description = std::fs::read_to_string("/proc/cpuinfo").unwrap();
        let has = |feature| description.split_whitespace().any(|word| word == feature);
        let levels = [("avx512bw", "avx512"), ("avx2", "avx2"), ("asimd", "neon")];
        levels.into_iter().find(|&(feature, _)| has(feature)).map_or("portable", |(_, level)| level).to_owned()
    });
    assert_eq!(Backend::new(Simd::Auto).unwrap().level().to_string(), expected);
}
