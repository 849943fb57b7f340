//! The worth of a pair of row sets: the weighted sum of black cell × white cell.
//!
//! Black's matrix has a row for each even column set and a column for each odd one, and white's is the other way round.
//! Only the rows within the leader's reach hold anything.

use super::layer::{BLACK, EVEN, Layer, ODD, WHITE};
use super::matrix::{Matrix, RowProducts, TILE};
use crate::simd::{Backend, Kernel, Vectors};

/// A leader and an odd row set: (Re, Ro).
pub(super) struct Pair<'a> {
    layer: &'a Layer,
    reach: [usize; 2],
    ties: std::ops::Range<usize>,
    /// For each even column set, its cells' weight: where the odd column set does not tie, and where it does.
    weights: [Vec<u16>; 2],
}

impl<'a> Pair<'a> {
    /// `None` if the odd row set is beyond the leader's reach.
    pub(super) fn new(layer: &'a Layer, leader: usize, odd_rows: usize) -> Option<Self> {
        let (reach, ties) = (layer.reach(leader), layer.odd_ties(leader));
        (odd_rows < reach[ODD]).then(|| {
            let weights = [0, 1].map(|more| layer.weights(leader, more + usize::from(ties.contains(&odd_rows))));
            Self { layer, reach, ties: ties.start..ties.end.min(reach[ODD]), weights }
        })
    }

    fn weight(&self, even: usize, odd: usize) -> u128 {
        self.weights[usize::from(self.ties.contains(&odd))][even].into()
    }

    /// The twelfths of a pair whose cells start at `first_rows` of the two matrices.
    pub(super) fn twelfths(&self, backend: Backend, matrices: &[Matrix; 2], first_rows: [usize; 2]) -> u128 {
        let ([black, white], [black_first, white_first], reach) = (matrices, first_rows, self.reach);
        let mut sums = vec![[0; TILE]; reach[EVEN].div_ceil(TILE)];
        backend.run(RowProducts {
            black: &black.bytes()[black_first * black.stride()..],
            black_stride: black.stride(),
            white: &white.bytes()[white_first * white.stride()..],
            white_stride: white.stride(),
            columns: reach[ODD],
            sums: &mut sums,
        });
        // Under 2³² for each of under 2¹² rows, and a weight under 2⁴.
        let rows = sums.as_flattened().iter().zip(&self.weights[0]);
        let mut total = u128::from(rows.map(|(&sum, &weight)| u64::from(sum) * u64::from(weight)).sum::<u64>());
        for odd in self.ties.clone() {
            for (even, (untied, tied)) in self.weights[0].iter().zip(&self.weights[1]).enumerate() {
                let product =
                    u32::from(black.byte(black_first + even, odd)) * u32::from(white.byte(white_first + odd, even));
                total -= u128::from(product * u32::from(untied - tied));
            }
        }

        // With b and w the bytes, and B and W the carries: (b + B)(w + W) = bw + B(w + W) + bW.
        for (even, odd, carry) in matrices[BLACK].carries(black_first, reach) {
            total += self.weight(even, odd) * u128::from(carry) * u128::from(white.cell(white_first + odd, even));
        }
        for (odd, even, carry) in matrices[WHITE].carries(white_first, [reach[ODD], reach[EVEN]]) {
            total += self.weight(even, odd) * u128::from(carry) * u128::from(black.byte(black_first + even, odd));
        }
        total * self.layer.weight_unit()
    }

    /// Writes the weighted cells of the light colour, which start at `first_row`, to the same places in `weighted`.
    pub(super) fn weigh(
        &self,
        backend: Backend,
        light: usize,
        matrix: &Matrix,
        first_row: usize,
        weighted: &mut Weighted,
    ) {
        let cells = first_row * matrix.stride()..(first_row + self.reach[light]) * matrix.stride();
        let (bytes, low) = (&matrix.bytes()[cells.clone()], &mut weighted.digits[0][cells]);
        backend.run(Scale { pair: self, light, stride: matrix.stride(), bytes, weighted: low });
        for (row, column, _) in matrix.carries(first_row, [self.reach[light], self.reach[1 - light]]) {
            let weight = if light == BLACK { self.weight(row, column) } else { self.weight(column, row) };
            weighted.set(
                (first_row + row) * matrix.stride() + column,
                weight * u128::from(matrix.cell(first_row + row, column)),
            );
        }
    }
}

/// The light colour's cells times their weights, for the sparse method to look up.
///
/// They are kept as 16-bit digits, lowest first. A sum of weights is linear in them, so each further digit is just
/// another pass.
#[derive(Default)]
pub(super) struct Weighted {
    pub(super) digits: Vec<Vec<u16>>,
}

impl Weighted {
    pub(super) fn reset(&mut self, len: usize) {
        self.digits.resize_with(1, Vec::new);
        self.digits[0].clear();
        self.digits[0].resize(len, 0);
    }

    /// Sums the weights in the way that `sum_digit` sums one digit of them.
    pub(super) fn sum(&self, mut sum_digit: impl FnMut(&[u16]) -> u64) -> u128 {
        self.digits.iter().rev().fold(0, |higher, digit| (higher << u16::BITS) + u128::from(sum_digit(digit)))
    }

    fn set(&mut self, at: usize, value: u128) {
        for digit in 0..=(value.max(1).ilog2() / u16::BITS) as usize {
            if digit == self.digits.len() {
                self.digits.push(vec![0; self.digits[0].len()]);
            }
            self.digits[digit][at] = (value >> (16 * digit)) as u16;
        }
    }
}

/// Multiplies bytes below 128 by weights below 16.
struct Scale<'a> {
    pair: &'a Pair<'a>,
    light: usize,
    stride: usize,
    bytes: &'a [u8],
    weighted: &'a mut [u16],
}

impl Kernel for Scale<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { pair, light, stride, bytes, weighted } = self;
        // Whole vectors, with a weight of zero beyond the reach.
        let mut by_column = pair.weights.clone();
        by_column.iter_mut().for_each(|weights| weights.resize(pair.reach[EVEN].next_multiple_of(TILE), 0));
        for (row, (bytes, weighted)) in bytes.chunks_exact(stride).zip(weighted.chunks_exact_mut(stride)).enumerate() {
            let tiles = bytes.as_chunks::<TILE>().0.iter().zip(weighted.as_chunks_mut::<TILE>().0);
            if light == WHITE {
                for ((bytes, weighted), weights) in
                    tiles.zip(by_column[usize::from(pair.ties.contains(&row))].as_chunks::<TILE>().0)
                {
                    *weighted = std::array::from_fn(|at| u16::from(bytes[at]) * weights[at]);
                }
            } else {
                // Black is light only on odd boards, where nothing odd ties, and the moment bound alone limits the reach.
                let weight = pair.weights[0][row];
                for (bytes, weighted) in tiles.take(pair.reach[ODD].div_ceil(TILE)) {
                    *weighted = std::array::from_fn(|at| u16::from(bytes[at]) * weight);
                }
            }
        }
    }
}
