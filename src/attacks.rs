//! The three bit masks that every row-by-row search carries down the board.

use crate::simd::Words;

/// The squares of one row that the queens above attack, along each kind of line.
///
/// A mask has a bit for each square. It is a word, or a vector with a word for each of several boards.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks<M = u32> {
    pub(crate) columns: M,
    pub(crate) falling: M,
    pub(crate) rising: M,
}

impl<M: Words> Attacks<M> {
    /// The attacks in this row, once `queen` stands in it.
    #[inline(always)]
    pub(crate) fn with(self, queen: M) -> Self {
        Self { columns: self.columns | queen, falling: self.falling | queen, rising: self.rising | queen }
    }

    /// The same queens' attacks, so many rows further down.
    #[inline(always)]
    pub(crate) fn down(self, rows: M) -> Self {
        Self { falling: self.falling.shift_left(rows), rising: self.rising.shift_right(rows), ..self }
    }

    /// The squares of `allowed` that are not attacked.
    #[inline(always)]
    pub(crate) fn free(self, allowed: M) -> M {
        allowed.without(self.columns | self.falling | self.rising)
    }
}
