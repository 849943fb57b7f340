//! The `memory` workload: laps round a region that is much larger than the caches.
//!
//! A lap checks each word against what the lap before it wrote, and replaces it with a new pattern. So a word is read
//! back only after all the rest of the region has been through the caches, and has had that long to go bad.

use serde::{Deserialize, Serialize};

use super::vector::{Kernel, Level, MAX_LANES, Vector};

const BLOCK_WORDS: usize = 4096;

/// A region is a whole number of blocks of this size.
pub(crate) const BLOCK_BYTES: u64 = 8 * BLOCK_WORDS as u64;

/// A word that did not hold what was written to it, or the bits of a sum that came out wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct WrongWord {
    /// In bytes from the start of the region. `None` if the difference was in the CPU and never reached memory.
    pub(crate) offset: Option<u64>,
    pub(crate) expected: u64,
    pub(crate) actual: u64,
}

#[repr(C, align(64))]
pub(super) struct Block(pub(super) [u64; BLOCK_WORDS]);

/// One worker's memory, and how far round it the worker has come.
pub(crate) struct Region {
    /// It grows during the first lap, so that no memory is touched before it is needed.
    pub(super) blocks: Vec<Block>,
    length: usize,
    lap: u64,
    next_block: usize,
}

impl Region {
    pub(crate) fn reserve(bytes: u64) -> Self {
        let length = usize::try_from(bytes / BLOCK_BYTES).unwrap_or(usize::MAX).max(1);
        Self { blocks: Vec::with_capacity(length), length, lap: 0, next_block: 0 }
    }

    /// Checks and rewrites the next `bytes`. Returns how many of them had waited a whole lap, which in the first lap,
    /// where a block is checked as soon as it is filled, is none.
    pub(crate) fn advance(&mut self, level: Level, bytes: u64) -> Result<u64, WrongWord> {
        let mut bytes_reread = 0;
        for _ in 0..bytes / BLOCK_BYTES {
            let first_word = (self.next_block * BLOCK_WORDS) as u64;
            let old = Pattern::of_lap(self.lap).starting_at(first_word);
            let new = Pattern::of_lap(self.lap + 1).starting_at(first_word);
            if self.lap == 0 {
                self.blocks.push(Block(std::array::from_fn(|word| old.word(word as u64))));
            } else {
                bytes_reread += BLOCK_BYTES;
            }
            let block = std::hint::black_box(&mut self.blocks[self.next_block]);
            let wrong_bits = level.run(Rewrite { block, old, new });
            if wrong_bits != 0 {
                let found = (0..).zip(block.0).find(|&(word, bits)| bits != new.word(word));
                let found = found.map(|(word, bits)| WrongWord {
                    offset: Some(8 * (first_word + word)),
                    expected: old.word(word),
                    actual: old.word(word) ^ bits ^ new.word(word),
                });
                return Err(found.unwrap_or(WrongWord { offset: None, expected: 0, actual: wrong_bits }));
            }
            self.next_block = (self.next_block + 1) % self.length;
            self.lap += u64::from(self.next_block == 0);
        }
        Ok(bytes_reread)
    }
}

/// Words that rise by an odd step. No two are equal, so a write that lands at the wrong address is found.
#[derive(Clone, Copy)]
struct Pattern {
    first: u64,
    step: u64,
}

impl Pattern {
    /// Each odd lap has the complement of the lap before it, so that every bit has to hold both a 0 and a 1.
    fn of_lap(lap: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(lap / 2);
        let first = random.u64(..);
        let step = random.u64(..) | 1;
        if lap.is_multiple_of(2) { Self { first, step } } else { Self { first: !first, step: step.wrapping_neg() } }
    }

    #[inline(always)]
    fn word(self, number: u64) -> u64 {
        self.first.wrapping_add(self.step.wrapping_mul(number))
    }

    fn starting_at(self, number: u64) -> Self {
        Self { first: self.word(number), ..self }
    }

    /// The first vector of words, and what to add to a vector to get the next.
    #[inline(always)]
    fn vectors<V: Vector>(self) -> (V, V) {
        let words: [u64; MAX_LANES] = std::array::from_fn(|lane| self.word(lane as u64));
        (V::load(&words), V::splat(self.step.wrapping_mul(V::LANES as u64)))
    }
}

/// Replaces one pattern with another, and returns the bits that were wrong in any word. A wrong bit is carried over
/// into the new pattern, so that it can be found afterwards.
struct Rewrite<'a> {
    block: &'a mut Block,
    old: Pattern,
    new: Pattern,
}

impl Kernel for Rewrite<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let (mut old, old_step) = self.old.vectors::<V>();
        let (mut new, new_step) = self.new.vectors::<V>();
        let mut all_wrong_bits = V::splat(0);
        for vector in 0..BLOCK_WORDS / V::LANES {
            let words = &mut self.block.0[vector * V::LANES..];
            let wrong_bits = V::load(words).xor(old);
            new.xor(wrong_bits).store(words);
            all_wrong_bits = all_wrong_bits.or(wrong_bits);
            old = old.wrapping_add(old_step);
            new = new.wrapping_add(new_step);
        }
        let mut lanes = [0; MAX_LANES];
        all_wrong_bits.store(&mut lanes);
        lanes.into_iter().fold(0, |all, lane| all | lane)
    }
}
