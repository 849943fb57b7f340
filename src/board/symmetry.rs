//! The eight ways to lay a square board on itself.

use super::Square;
use crate::names::names;

/// A rotation or reflection of the board. Each turns a solution into a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// No change.
    Identity,
    /// A quarter turn clockwise.
    QuarterTurn,
    /// A half turn.
    HalfTurn,
    /// Three quarter turns clockwise.
    ThreeQuarterTurn,
    /// Left and right change places.
    Mirror,
    /// Top and bottom change places.
    Flip,
    /// The reflection in the diagonal from the top left: rows become columns.
    Transpose,
    /// The reflection in the diagonal from the top right.
    AntiTranspose,
}

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::QuarterTurn,
        Self::HalfTurn,
        Self::ThreeQuarterTurn,
        Self::Mirror,
        Self::Flip,
        Self::Transpose,
        Self::AntiTranspose,
    ];

    /// Where a square of the `size` × `size` board goes. One that is off the board stays off it.
    #[inline]
    pub fn apply(self, square: Square, size: usize) -> Square {
        let Square { row, column } = square;
        let opposite = |line: usize| size.wrapping_sub(1).wrapping_sub(line);
        match self {
            Self::Identity => square,
            Self::QuarterTurn => Square::new(column, opposite(row)),
            Self::HalfTurn => Square::new(opposite(row), opposite(column)),
            Self::ThreeQuarterTurn => Square::new(opposite(column), row),
            Self::Mirror => Square::new(row, opposite(column)),
            Self::Flip => Square::new(opposite(row), column),
            Self::Transpose => Square::new(column, row),
            Self::AntiTranspose => Square::new(opposite(column), opposite(row)),
        }
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        match self {
            Self::QuarterTurn => Self::ThreeQuarterTurn,
            Self::ThreeQuarterTurn => Self::QuarterTurn,
            _ => self,
        }
    }
}

names!(Symmetry, "a symmetry", {
    Identity => "identity",
    QuarterTurn => "quarter-turn",
    HalfTurn => "half-turn",
    ThreeQuarterTurn => "three-quarter-turn",
    Mirror => "mirror",
    Flip => "flip",
    Transpose => "transpose",
    AntiTranspose => "anti-transpose",
});
