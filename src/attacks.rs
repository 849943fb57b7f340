//! The three bit masks that every row-by-row search carries down the board.

use std::ops::BitOr;

use crate::simd::{Words, inlined};

/// The squares of a row, a bit each: one row in a `u64`, or a row of each of several boards in a vector.
pub(crate) trait Mask: Copy + BitOr<Output = Self> {
    fn shifted_left(self, by: Self) -> Self;

    fn shifted_right(self, by: Self) -> Self;

    fn except(self, other: Self) -> Self;
}

impl<W: Words> Mask for W {
    inlined! {
        fn shifted_left(self, by: Self) -> Self { self.shift_left(by) }
        fn shifted_right(self, by: Self) -> Self { self.shift_right(by) }
        fn except(self, other: Self) -> Self { self.without(other) }
    }
}

impl Mask for u64 {
    inlined! {
        fn shifted_left(self, by: Self) -> Self { self << by }
        fn shifted_right(self, by: Self) -> Self { self >> by }
        fn except(self, other: Self) -> Self { self & !other }
    }
}

/// The squares of one row that the queens above attack, along each kind of line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Attacks<M = u32> {
    pub(crate) columns: M,
    pub(crate) falling: M,
    pub(crate) rising: M,
}

impl<M: Mask> Attacks<M> {
    /// The attacks in this row, once `queen` stands in it.
    #[inline(always)]
    pub(crate) fn with(self, queen: M) -> Self {
        Self { columns: self.columns | queen, falling: self.falling | queen, rising: self.rising | queen }
    }

    /// The same queens' attacks, so many rows further down.
    #[inline(always)]
    pub(crate) fn down(self, rows: M) -> Self {
        Self { falling: self.falling.shifted_left(rows), rising: self.rising.shifted_right(rows), ..self }
    }

    /// The squares of `allowed` that are not attacked.
    #[inline(always)]
    pub(crate) fn free(self, allowed: M) -> M {
        allowed.except(self.columns | self.falling | self.rising)
    }
}
