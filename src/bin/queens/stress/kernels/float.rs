//! The `float` workload: the inner loop of a matrix product, whose result is known to the last bit.
//!
//! ```text
//! sums = starts
//! for each step:
//!     for each row and column:
//!         sums[row][column] += left[step][row] × right[step][column]
//! check that sums == expected
//! ```
//!
//! The operands have random signs and mantissas, and sizes from 1 to 2. The sums start far enough inside the range from
//! 2048 to 4096 that they never leave it. All doubles in that range have the same exponent, which has two effects:
//!
//! - A step adds the rounded product to the sum's bits, whatever the sum is. So a wrong bit in any one result is never
//!   rounded away, and is still there at the check.
//! - The expected sums can be worked out with integers, so the floating-point units do not vouch for themselves.

// An iterator that is not inlined would take the sums out of their registers.
#![allow(clippy::needless_range_loop)]

use std::hint::black_box;

use super::memory::WrongWord;
use super::vector::{Kernel, Level, MAX_LANES, Vector};

/// There are enough sums to keep every multiplier busy, and few enough to stay in registers. Arm has more of both.
pub(crate) const ROWS: usize = if cfg!(target_arch = "aarch64") { 9 } else { 6 };
/// With three columns, a step would need all 16 registers of AVX2, and the compiler would keep a sum on the stack.
pub(crate) const COLUMNS: usize = 2;
pub(crate) const STEPS: usize = 128;

/// How often the product of one set of operands is worked out. It makes the time to prepare them negligible.
pub(crate) const ROUNDS: usize = 8192;

const SUM_WORDS: usize = ROWS * COLUMNS * MAX_LANES;
const MANTISSA: u64 = (1 << 52) - 1;
const SIGN: u64 = 1 << 63;

/// A product of mantissas counts in units of 2⁻¹⁰⁴, and a sum in units of 2⁻⁴¹.
const BITS_ROUNDED_OFF: u32 = 104 - 41;

/// Works out this many products, each [`ROUNDS`] times. The operands are the same on every call.
pub(crate) fn run(level: Level, products: u64) -> Result<(), WrongWord> {
    (0..products).try_for_each(|seed| level.run(Rounds { product: &level.run(NewProduct { seed }), count: ROUNDS }))
}

/// The operands and the result of one product, as the bits of doubles. Narrow vectors leave the arrays' ends unused.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Product {
    pub(super) right: [u64; STEPS * COLUMNS * MAX_LANES],
    pub(super) left: [u64; STEPS * ROWS],
    pub(super) starts: [u64; SUM_WORDS],
    expected: [u64; SUM_WORDS],
}

pub(super) struct NewProduct {
    pub(super) seed: u64,
}

impl Kernel for NewProduct {
    type Output = Product;

    #[inline(always)]
    fn run<V: Vector>(self) -> Product {
        let mut random = fastrand::Rng::with_seed(self.seed);
        // The last bit in use is set, so no product is a tie, whose rounding would depend on the sum. Without fusing,
        // only half of the mantissa is used, so that the product is exact and there is still only one rounding.
        let last_bit: u64 = if V::IS_FUSED { 1 } else { 1 << 27 };
        let mut operand = || random.u64(..) & (SIGN | MANTISSA) & !(last_bit - 1) | last_bit | 1_f64.to_bits();
        let mut product = Product { right: [0; _], left: [0; _], starts: [0; _], expected: [0; _] };
        let width = COLUMNS * V::LANES;
        product.left.fill_with(&mut operand);
        product.right[..STEPS * width].fill_with(&mut operand);
        // A step adds less than 4, so all of them add less than 512.
        product.starts[..ROWS * width].fill_with(|| random.u64(2560_f64.to_bits()..3584_f64.to_bits()));

        product.expected = product.starts;
        for (left, right) in product.left.chunks_exact(ROWS).zip(product.right.chunks_exact(width)) {
            for (&left, sums) in left.iter().zip(product.expected.chunks_exact_mut(width)) {
                for (&right, sum) in right.iter().zip(sums) {
                    *sum = sum.wrapping_add_signed(rounded_product(left, right));
                }
            }
        }
        product
    }
}

/// The product of two operands, in units of a sum's last bit.
#[inline(always)]
fn rounded_product(left: u64, right: u64) -> i64 {
    let signed_mantissa = |bits: u64| {
        let size = (bits & MANTISSA | 1 << 52).cast_signed();
        i128::from(if bits & SIGN == 0 { size } else { -size })
    };
    let half = 1 << (BITS_ROUNDED_OFF - 1);
    ((signed_mantissa(left).wrapping_mul(signed_mantissa(right)) + half) >> BITS_ROUNDED_OFF) as i64
}

pub(super) struct Rounds<'a> {
    pub(super) product: &'a Product,
    pub(super) count: usize,
}

impl Kernel for Rounds<'_> {
    type Output = Result<(), WrongWord>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let mut results = [0; SUM_WORDS];
        let used = ROWS * COLUMNS * V::LANES;
        for _ in 0..self.count {
            // Otherwise the compiler could work the product out only once.
            let product = black_box(self.product);
            multiply::<V>(product, &mut results);
            // Otherwise the compiler keeps a sum for the error below, and moves it through the stack on every step.
            let results = black_box(&results);
            if results[..used] != product.expected[..used] {
                // If a second look finds no difference, it was the comparison that went wrong.
                let at = (0..used).find(|&at| results[at] != product.expected[at]).unwrap_or(0);
                return Err(WrongWord { offset: None, expected: product.expected[at], actual: results[at] });
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn multiply<V: Vector>(product: &Product, results: &mut [u64; SUM_WORDS]) {
    let mut sums = [[V::splat(0); COLUMNS]; ROWS];
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            sums[row][column] = V::load(&product.starts[(row * COLUMNS + column) * V::LANES..]);
        }
    }
    for step in 0..STEPS {
        let right = &product.right[step * COLUMNS * V::LANES..];
        let right = [V::load(right), V::load(&right[V::LANES..])];
        for row in 0..ROWS {
            let left = V::splat(product.left[step * ROWS + row]);
            for column in 0..COLUMNS {
                sums[row][column] = left.multiply_add(right[column], sums[row][column]);
            }
        }
    }
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            sums[row][column].store(&mut results[(row * COLUMNS + column) * V::LANES..]);
        }
    }
}
