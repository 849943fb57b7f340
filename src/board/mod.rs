//! Boards of any size: their queens and blocked squares, who attacks whom, and the notations that write them down.
//!
//! ```
//! use queens::{Board, Square};
//!
//! let mut board: Board = "1 3 0 _".parse()?;
//! assert_eq!(board.free_squares().collect::<Vec<_>>(), [Square::new(3, 2)]);
//! board.place(Square::new(3, 2))?;
//! assert!(board.is_solved());
//! assert_eq!(board.to_string(), "1 3 0 2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attacks;
mod notation;
mod square;
mod square_set;
mod symmetry;

pub use self::attacks::{Attack, AttackCounts, Line};
pub use self::notation::{
    Base, Boards, Found, Notation, PrintError, ReadError, ReadErrorKind, Reader, Setting, Skipped, Symbols,
    TooManySymbols,
};
pub use self::square::Square;
use self::square_set::{Packed, SquareSet};
pub use self::symmetry::Symmetry;

/// Why a board could not be made or changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The size is above [`Board::MAX_SIZE`].
    #[error("n = {0} is too large: a board has at most {max} rows", max = Board::MAX_SIZE)]
    TooLarge(usize),
    /// The square is not on the board.
    #[error("the square {square} is off the {size} × {size} board")]
    #[non_exhaustive]
    OffBoard {
        /// The square that was asked for.
        square: Square,
        /// The size of the board.
        size: usize,
    },
    /// The square would be blocked and hold a queen.
    #[error("the square {0} cannot both be blocked and hold a queen")]
    QueenOnBlocked(Square),
}

/// A square board with queens and blocked squares.
///
/// The queens may attack each other, even within a row: [`is_valid`](Self::is_valid) tells. Only the squares that hold
/// something take memory, and placing or removing a queen takes logarithmic time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    size: usize,
    queens: SquareSet,
    blocked: SquareSet,
}

impl Board {
    /// The largest size of a board.
    pub const MAX_SIZE: usize = 100_000_000;

    /// The empty `size` × `size` board.
    ///
    /// # Errors
    /// [`BoardError::TooLarge`] beyond [`MAX_SIZE`](Self::MAX_SIZE).
    pub fn new(size: usize) -> Result<Self, BoardError> {
        if size > Self::MAX_SIZE {
            return Err(BoardError::TooLarge(size));
        }
        Ok(Self { size, queens: SquareSet::default(), blocked: SquareSet::default() })
    }

    /// The board with a row for each item: the column of its queen, as a `usize` or as an `Option` of one.
    ///
    /// ```
    /// # use queens::Board;
    /// assert!(Board::from_columns([1, 3, 0, 2])?.is_solved());
    /// assert_eq!(Board::from_columns([Some(1), None, None, None])?.queen_count(), 1);
    /// # Ok::<(), queens::board::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// A column is off the board, or there are too many rows.
    pub fn from_columns(columns: impl IntoIterator<Item = impl Into<Option<usize>>>) -> Result<Self, BoardError> {
        let rows = columns.into_iter().take(Self::MAX_SIZE + 1);
        let (mut queens, mut size) = (Vec::with_capacity(rows.size_hint().0), 0);
        // The rightmost queen is kept without a branch, which a stream of solutions would often mispredict.
        let mut rightmost = Square::new(0, 0);
        for column in rows {
            if let Some(column) = column.into() {
                let queen = Square { row: size, column };
                queens.push(Packed::new(queen));
                rightmost = std::hint::select_unpredictable(column > rightmost.column, queen, rightmost);
            }
            size += 1;
        }
        let board = Self::new(size)?;
        if !queens.is_empty() {
            board.pack(rightmost)?;
        }
        Ok(Self { queens: SquareSet::from_sorted(queens), ..board })
    }

    /// The `size` × `size` board with these queens, in any order.
    ///
    /// # Errors
    /// A queen is off the board, or the size is too large.
    pub fn from_queens(size: usize, queens: impl IntoIterator<Item = Square>) -> Result<Self, BoardError> {
        let board = Self::new(size)?;
        let queens = queens.into_iter();
        let mut packed = Vec::with_capacity(queens.size_hint().0.min(size));
        for queen in queens {
            packed.push(board.pack(queen)?);
        }
        Ok(Self { queens: packed.into(), ..board })
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The queens, row by row.
    #[inline]
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        self.queens.iter().map(|queen| queen.square())
    }

    /// The squares on which no queen may stand, row by row.
    pub fn blocked(&self) -> impl Iterator<Item = Square> + '_ {
        self.blocked.iter().map(|square| square.square())
    }

    /// The column of each row's queen, top row first. Of several queens in a row, it gives the leftmost.
    pub fn columns(&self) -> impl Iterator<Item = Option<usize>> + '_ {
        let mut queens = self.queens().peekable();
        (0..self.size).map(move |row| {
            while queens.next_if(|queen| queen.row < row).is_some() {}
            queens.next_if(|queen| queen.row == row).map(|queen| queen.column)
        })
    }

    /// The number of queens.
    pub fn queen_count(&self) -> usize {
        self.queens.len()
    }

    /// The number of blocked squares.
    pub fn blocked_count(&self) -> usize {
        self.blocked.len()
    }

    /// Whether there is neither a queen nor a blocked square.
    pub fn is_empty(&self) -> bool {
        self.queen_count() == 0 && self.blocked_count() == 0
    }

    /// Whether a queen stands on the square.
    pub fn has_queen(&self, square: Square) -> bool {
        self.pack(square).is_ok_and(|square| self.queens.contains(&square))
    }

    /// Whether the square is blocked.
    pub fn is_blocked(&self, square: Square) -> bool {
        self.pack(square).is_ok_and(|square| self.blocked.contains(&square))
    }

    /// Puts a queen on the square, even where it is attacked. Returns whether none stood there before.
    ///
    /// # Errors
    /// The square is off the board, or blocked.
    pub fn place(&mut self, square: Square) -> Result<bool, BoardError> {
        if self.is_blocked(square) {
            return Err(BoardError::QueenOnBlocked(square));
        }
        Ok(self.queens.insert(self.pack(square)?))
    }

    /// Takes the queen off the square. Returns whether there was one.
    pub fn remove(&mut self, square: Square) -> bool {
        self.pack(square).is_ok_and(|square| self.queens.remove(&square))
    }

    /// Forbids the square to queens; attacks still pass over it. Returns whether it was open before.
    ///
    /// # Errors
    /// The square is off the board, or holds a queen.
    pub fn block(&mut self, square: Square) -> Result<bool, BoardError> {
        if self.has_queen(square) {
            return Err(BoardError::QueenOnBlocked(square));
        }
        Ok(self.blocked.insert(self.pack(square)?))
    }

    /// Opens the square to queens again. Returns whether it was blocked.
    pub fn unblock(&mut self, square: Square) -> bool {
        self.pack(square).is_ok_and(|square| self.blocked.remove(&square))
    }

    /// The board's image under a rotation or reflection.
    #[must_use]
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        let image = |square: &Packed| Packed::new(symmetry.apply(square.square(), self.size));
        let images = |squares: &SquareSet| Vec::from_iter(squares.iter().map(image)).into();
        Self { size: self.size, queens: images(&self.queens), blocked: images(&self.blocked) }
    }

    fn pack(&self, square: Square) -> Result<Packed, BoardError> {
        let is_on_board = square.row < self.size && square.column < self.size;
        is_on_board.then(|| Packed::new(square)).ok_or(BoardError::OffBoard { square, size: self.size })
    }
}
