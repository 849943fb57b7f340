//! The cells of one colour: for each class of the even rows and each of the odd rows, the pairs that match.
//!
//! A cell is one byte, and always below 128. Whatever would take it further moves to a table of 64-bit carries, so no
//! count can overflow, and the vector code never needs to widen.

use std::collections::BTreeMap;
use std::ops::Range;

use super::index::Block;
use crate::simd::{Bytes, Kernel, Vectors, Words};

/// Rows and columns come in multiples of this: a cache line, and the widest vector.
pub(super) const SPAN: usize = size_of::<Block>();

/// The side of the squares in which bytes are transposed.
pub(super) const TILE: usize = 16;

#[derive(Default)]
pub(super) struct Matrix {
    blocks: Vec<Block>,
    /// The bytes from one row to the next.
    stride: usize,
    /// By row and column.
    carries: BTreeMap<(usize, usize), u64>,
}

impl Matrix {
    /// Makes this a matrix of zeros. `rows` and `columns` are multiples of [`SPAN`].
    pub(super) fn reset(&mut self, rows: usize, columns: usize) {
        self.blocks.clear();
        self.blocks.resize(rows * columns / SPAN, Block::ZERO);
        self.stride = columns;
        self.carries.clear();
    }

    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    pub(super) fn bytes(&self) -> &[u8] {
        // SAFETY: a block is bytes without padding.
        unsafe { std::slice::from_raw_parts(self.blocks.as_ptr().cast(), size_of_val(&*self.blocks)) }
    }

    /// Each byte must be left below 128.
    pub(super) fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: a block is bytes without padding.
        unsafe { std::slice::from_raw_parts_mut(self.blocks.as_mut_ptr().cast(), size_of_val(&*self.blocks)) }
    }

    pub(super) fn add(&mut self, row: usize, column: usize, matches: u64) {
        let (at, sum) = (row * self.stride + column, matches + u64::from(self.byte(row, column)));
        self.bytes_mut()[at] = (sum % 128) as u8;
        if sum >= 128 {
            *self.carries.entry((row, column)).or_default() += sum - sum % 128;
        }
    }

    pub(super) fn byte(&self, row: usize, column: usize) -> u8 {
        self.bytes()[row * self.stride + column]
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> u64 {
        u64::from(self.byte(row, column)) + self.carries.get(&(row, column)).unwrap_or(&0)
    }

    /// The cells with a carry in so many rows and columns from `first_row` on: row from there, column and carry.
    pub(super) fn carries(
        &self,
        first_row: usize,
        [rows, columns]: [usize; 2],
    ) -> impl Iterator<Item = (usize, usize, u64)> {
        let cells = self.carries.range((first_row, 0)..(first_row + rows, 0));
        cells.map(move |(&(row, column), &carry)| (row - first_row, column, carry)).filter(move |cell| cell.1 < columns)
    }

    pub(super) fn clear(&mut self, rows: Range<usize>) {
        let bytes = rows.start * self.stride..rows.end * self.stride;
        self.bytes_mut()[bytes].fill(0);
        self.carries.retain(|(row, _), _| !rows.contains(row));
    }
}

/// Turns a vector's width of rows by [`TILE`] columns into one vector for each column.
///
/// # Safety
/// [`TILE`] bytes must be readable at `from`, and at each of the next `B::WIDTH` − 1 multiples of `stride` beyond.
#[inline(always)]
pub(super) unsafe fn load_transposed<B: Bytes>(from: *const u8, stride: usize) -> [B; TILE] {
    macro_rules! each {
        ($row:ident => $value:expr) => {
            each!($row => $value; 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
        };
        ($row:ident => $value:expr; $($number:literal)+) => {
            [$({ let $row: usize = $number; $value }),+]
        };
    }
    // SAFETY: the caller vouches for the memory.
    let tile = unsafe { each!(row => B::load_pieces(from.add(row * stride), TILE * stride)) };
    // Each perfect shuffle rotates the eight bits of a byte's (row, column) by one.
    let tile = each!(row => tile[row / 2].interleave(tile[row / 2 + TILE / 2])[row % 2]);
    let tile = each!(row => tile[row / 2].interleave(tile[row / 2 + TILE / 2])[row % 2]);
    let tile = each!(row => tile[row / 2].interleave(tile[row / 2 + TILE / 2])[row % 2]);
    each!(row => tile[row / 2].interleave(tile[row / 2 + TILE / 2])[row % 2])
}

/// For each of the first rows of `black`, the dot product of its bytes with those of the same column of `white`.
///
/// A sum is at most 127² for each of a few thousand columns, which is far below 2³².
pub(super) struct RowProducts<'a> {
    pub(super) black: &'a [u8],
    pub(super) black_stride: usize,
    /// A whole number of [`SPAN`]s of rows, of which those from `columns` on are zero.
    pub(super) white: &'a [u8],
    pub(super) white_stride: usize,
    pub(super) columns: usize,
    pub(super) sums: &'a mut [[u32; TILE]],
}

impl Kernel for RowProducts<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vectors>(self) {
        let Self { black, black_stride, white, white_stride, columns, sums } = self;
        let (rows, width) = (sums.len() * TILE, columns.next_multiple_of(V::Bytes::WIDTH));
        assert!(width <= black_stride && rows * black_stride <= black.len());
        assert!(rows <= white_stride && width * white_stride <= white.len());
        assert!(width <= u32::MAX as usize / (127 * 127));
        for (first_row, sums) in (0..).step_by(TILE).zip(sums) {
            let mut products = [V::Words::splat(0); TILE];
            for column in (0..width).step_by(V::Bytes::WIDTH) {
                // SAFETY: the assertions put `rows` × `width` within `black`, and its transpose within `white`.
                unsafe {
                    let turned = load_transposed::<V::Bytes>(
                        white.as_ptr().add(column * white_stride + first_row),
                        white_stride,
                    );
                    for row in 0..TILE {
                        let cells = V::Bytes::load(black.as_ptr().add((first_row + row) * black_stride + column));
                        products[row] = products[row].wrapping_add(cells.dot(turned[row]));
                    }
                }
            }
            for row in 0..TILE {
                sums[row] = products[row].sum();
            }
        }
    }
}
