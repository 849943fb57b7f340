//! The two parities and the two colours, and sets of rows or columns that all have one parity.

use std::ops::{Index, IndexMut};

/// Whether the number of a row or a column is even or odd.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Parity {
    Even,
    Odd,
}

/// The colour of a square. It is black where the row and the column have the same parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Colour {
    Black,
    White,
}

/// Gives an enum of two values `BOTH` and `other`, and lets it index an array of two.
macro_rules! one_of_two {
    ($name:ident: $first:ident, $second:ident) => {
        impl $name {
            pub(super) const BOTH: [Self; 2] = [Self::$first, Self::$second];

            pub(super) fn other(self) -> Self {
                if self == Self::$first { Self::$second } else { Self::$first }
            }
        }

        impl<T> Index<$name> for [T; 2] {
            type Output = T;

            fn index(&self, which: $name) -> &T {
                &self[which as usize]
            }
        }

        impl<T> IndexMut<$name> for [T; 2] {
            fn index_mut(&mut self, which: $name) -> &mut T {
                &mut self[which as usize]
            }
        }
    };
}
one_of_two!(Parity: Even, Odd);
one_of_two!(Colour: Black, White);

impl Colour {
    /// The parity of the columns in which this colour's squares lie, on rows of the given parity.
    pub(super) fn columns_on(self, rows: Parity) -> Parity {
        if self == Self::Black { rows } else { rows.other() }
    }
}

/// A set of lines of one parity. Bit i stands for line 2i if they are even, and for line 2i + 1 if they are odd.
///
/// Unless it is called a colour's own, a set names the lines of the black queens. The white queens have the others.
pub(super) type LineSet = u16;

/// The even or the odd lines of a board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lines {
    pub(super) n: usize,
    pub(super) parity: Parity,
}

impl Lines {
    pub(super) fn len(self) -> usize {
        (self.n + 1 - self.first()) / 2
    }

    /// The number of the first line.
    pub(super) fn first(self) -> usize {
        self.parity as usize
    }

    pub(super) fn all(self) -> LineSet {
        (1 << self.len()) - 1
    }

    pub(super) fn sets_of(self, size: usize) -> impl Iterator<Item = LineSet> {
        (0..=self.all()).filter(move |set| set.count_ones() as usize == size)
    }

    /// A colour's own lines, given those of the black queens.
    pub(super) fn own(self, colour: Colour, set: LineSet) -> LineSet {
        if colour == Colour::Black { set } else { self.all() ^ set }
    }

    /// The set as it lies when the board is turned over. On an even board that is a set of the other parity.
    pub(super) fn reversed(self, set: LineSet) -> LineSet {
        set.reverse_bits() >> (LineSet::BITS as usize - self.len())
    }

    /// The numbers of a set's lines.
    pub(super) fn members(self, set: LineSet) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |bit| set >> bit & 1 == 1).map(move |bit| 2 * bit + self.first())
    }

    /// A line's distance from the centre, in half squares.
    pub(super) fn distance(self, line: usize) -> usize {
        (2 * line + 1).abs_diff(self.n)
    }
}
