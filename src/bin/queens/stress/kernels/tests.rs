//! Bits are flipped in the kernels' data, at every vector level of this CPU.

use queens::Simd;

use super::float::{self, NewProduct, Product, ROWS, Rounds, STEPS};
use super::memory::{BLOCK_BYTES, Region};
use super::vector::Level;

fn levels() -> impl Iterator<Item = Level> {
    Simd::available().into_iter().map(Level::new)
}

/// `QUEENS_FLIPS` sets the number of flips, for the figures in `docs/stress.md`.
fn flips() -> usize {
    std::env::var("QUEENS_FLIPS").map_or(200, |flips| flips.parse().unwrap())
}

/// The sums in a row, which depend on the level. Those in use never start at zero.
fn width_of(product: &Product) -> usize {
    product.starts.iter().take_while(|&&start| start != 0).count() / ROWS
}

/// The result of every multiply-add, worked out the plain way.
fn every_result(product: &Product, width: usize) -> Vec<u64> {
    let mut results = Vec::new();
    for at in 0..ROWS * width {
        let mut sum = f64::from_bits(product.starts[at]);
        for step in 0..STEPS {
            let left = f64::from_bits(product.left[step * ROWS + at / width]);
            sum = left.mul_add(f64::from_bits(product.right[step * width + at % width]), sum);
            results.push(sum.to_bits());
        }
    }
    results
}

#[test]
fn the_sums_are_those_that_integers_predict() {
    for level in levels() {
        assert_eq!(float::run(level, 1), Ok(()), "{level:?}");
        for seed in 0..64 {
            let product = level.run(NewProduct { seed });
            assert_eq!(level.run(Rounds { product: &product, count: 1 }), Ok(()), "{level:?}");
        }
    }
}

#[test]
fn any_flipped_bit_of_a_sum_is_caught() {
    for level in levels() {
        let sound = level.run(NewProduct { seed: 1 });
        for (at, bit) in (0..ROWS * width_of(&sound)).cycle().zip((0..64).cycle()).take(192) {
            let mut product = sound.clone();
            product.starts[at] ^= 1 << bit;
            assert!(level.run(Rounds { product: &product, count: 1 }).is_err(), "{level:?}, sum {at}, bit {bit}");
        }
    }
}

#[test]
fn flips_that_change_a_float_result_are_caught() {
    let level = Level::new(Simd::Auto);
    let sound = level.run(NewProduct { seed: 2 });
    let width = width_of(&sound);
    let right_results = every_result(&sound, width);
    let mut random = fastrand::Rng::with_seed(3);
    let mut changed = 0;
    let mut caught = 0;
    for _ in 0..flips() {
        let mut product = sound.clone();
        let words = product.left.iter_mut().chain(&mut product.right[..STEPS * width]);
        let mut words: Vec<_> = words.chain(&mut product.starts[..ROWS * width]).collect();
        *words.swap_remove(random.usize(..words.len())) ^= 1 << random.u32(..64);
        changed += usize::from(every_result(&product, width) != right_results);
        caught += usize::from(level.run(Rounds { product: &product, count: 1 }).is_err());
    }
    println!("float: {} flips, {changed} changed a step, {caught} caught", flips());
    assert!(changed > flips() / 2 && caught * 100 >= changed * 98);
}

#[test]
fn flips_in_memory_are_caught_with_their_offset_and_bit() {
    const BYTES: u64 = 3 * BLOCK_BYTES;
    let mut random = fastrand::Rng::with_seed(4);
    for level in levels() {
        for _ in 0..flips() {
            let mut region = Region::reserve(BYTES);
            let further = random.u64(..8) * BLOCK_BYTES;
            assert_eq!(region.advance(level, BYTES + further), Ok(further));
            let offset = 8 * random.u64(..BYTES / 8);
            let bit = 1 << random.u32(..64);
            let word = &mut region.blocks[(offset / BLOCK_BYTES) as usize].0[(offset % BLOCK_BYTES / 8) as usize];
            let written = *word;
            *word ^= bit;
            let wrong = region.advance(level, BYTES).unwrap_err();
            assert_eq!((wrong.offset, wrong.expected, wrong.actual), (Some(offset), written, written ^ bit));
        }
        println!("memory, {level:?}: {} flips, all caught", flips());
    }
}

#[test]
fn every_bit_of_memory_takes_both_values_and_no_two_words_are_equal() {
    let mut region = Region::reserve(2 * BLOCK_BYTES);
    let mut next_lap = || {
        region.advance(Level::new(Simd::Auto), 2 * BLOCK_BYTES).unwrap();
        region.blocks.iter().flat_map(|block| block.0).collect::<Vec<_>>()
    };
    let [_, even, odd] = [next_lap(), next_lap(), next_lap()];
    assert!(even.iter().zip(&odd).all(|(even, odd)| *even == !odd));
    assert_eq!(even.iter().collect::<std::collections::HashSet<_>>().len(), even.len());
}
