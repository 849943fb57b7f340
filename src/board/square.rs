//! Squares, and their names in chess.

use std::fmt;

const LETTERS: usize = 26;

/// A square, counted from zero at the top left. It displays as `(row, column)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub column: usize,
}

impl Square {
    /// The square in this row and column.
    pub const fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// The square's chess name on a board of this size, where `a1` is at the bottom left.
    ///
    /// ```
    /// assert_eq!(queens::Square::new(4, 1).name(8).to_string(), "b4");
    /// ```
    pub fn name(self, size: usize) -> impl fmt::Display {
        Name { column: self.column, rank: size.saturating_sub(self.row) }
    }

    /// The chess name of a column: `a` to `z`, then `aa`, `ab` and so on.
    pub fn file_name(column: usize) -> String {
        File(column).to_string()
    }

    /// The square's number on a board of this size, from 0 to size² − 1, row by row.
    pub fn index(self, size: usize) -> u64 {
        self.row as u64 * size as u64 + self.column as u64
    }
}

impl fmt::Display for Square {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.row, self.column)
    }
}

struct File(usize);

impl fmt::Display for File {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= LETTERS {
            File(self.0 / LETTERS - 1).fmt(formatter)?;
        }
        fmt::Write::write_char(formatter, char::from(b'a' + (self.0 % LETTERS) as u8))
    }
}

struct Name {
    column: usize,
    rank: usize,
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match formatter.width() {
            Some(_) => formatter.pad(&format!("{}{}", File(self.column), self.rank)),
            None => write!(formatter, "{}{}", File(self.column), self.rank),
        }
    }
}

/// The column and the rank that a chess name gives, in either case. A queen may stand before it, as in `Qb4`.
pub(super) fn file_and_rank(name: &str) -> Option<(usize, u32)> {
    let after_queen = name.strip_prefix('Q').filter(|rest| rest.starts_with(|it: char| it.is_ascii_lowercase()));
    let name = after_queen.unwrap_or(name.trim_start_matches(['♛', '♕']));
    let (letters, digits) = name.split_at(name.bytes().take_while(u8::is_ascii_alphabetic).count());
    let rank = digits.parse().ok().filter(|_| digits == "0" || digits.starts_with(|it| matches!(it, '1'..='9')))?;
    let is_one_case = letters.bytes().all(|letter| letter.is_ascii_lowercase())
        || letters.bytes().all(|letter| letter.is_ascii_uppercase());
    let number = letters.bytes().try_fold(0_usize, |number, letter| {
        number.checked_mul(LETTERS)?.checked_add((letter.to_ascii_lowercase() - b'a' + 1).into())
    });
    Some((number.filter(|_| is_one_case)?.checked_sub(1)?, rank))
}
