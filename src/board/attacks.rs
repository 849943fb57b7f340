//! Who attacks whom. Queens are tallied by line and never compared in pairs, so a million of them take linear time.

use std::iter::successors;

use super::{Board, Square};
use crate::names::names;

/// A direction in which a queen attacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// Along a row.
    Row,
    /// Along a column.
    Column,
    /// Along a diagonal that falls from left to right.
    Diagonal,
    /// Along a diagonal that rises from left to right.
    AntiDiagonal,
}

impl Line {
    const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::AntiDiagonal];

    /// How many lines of this direction a board has, at most.
    fn count(self, size: usize) -> usize {
        if matches!(self, Self::Row | Self::Column) { size } else { 2 * size }
    }

    /// The number of the line of this direction through a square of the board.
    fn through(self, square: Square, size: usize) -> usize {
        match self {
            Self::Row => square.row,
            Self::Column => square.column,
            Self::Diagonal => square.row + size - 1 - square.column,
            Self::AntiDiagonal => square.row + square.column,
        }
    }
}

names!(Line, "a line", { Row => "row", Column => "column", Diagonal => "diagonal", AntiDiagonal => "anti-diagonal" });

/// Two queens on one line. A third between them shields neither.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Attack {
    /// The queen that comes first, row by row.
    pub first: Square,
    /// The other queen.
    pub second: Square,
    /// The line that they share.
    pub line: Line,
}

impl Attack {
    /// The pair in words, on a board of this size: `a4 (0, 0) and b3 (1, 1) attack each other on a diagonal`.
    pub fn describe(self, size: usize) -> String {
        let Self { first, second, line } = self;
        let place = match line {
            Line::Row => "in a row",
            Line::Column => "in a column",
            Line::Diagonal | Line::AntiDiagonal => "on a diagonal",
        };
        format!("{} {first} and {} {second} attack each other {place}", first.name(size), second.name(size))
    }
}

/// The number of attackers of every square of a board, each found without a walk over the queens.
#[derive(Clone, Debug)]
pub struct AttackCounts<'a> {
    board: &'a Board,
    queens_on: [Vec<u32>; 4],
}

impl AttackCounts<'_> {
    /// The number of [attackers](Board::attackers) of a square.
    pub fn at(&self, square: Square) -> usize {
        if self.board.pack(square).is_err() {
            return 0;
        }
        let itself = u32::from(self.board.has_queen(square));
        let on = |line: Line| self.queens_on[line as usize][line.through(square, self.board.size)] - itself;
        Line::ALL.map(on).iter().sum::<u32>() as usize
    }
}

/// The lines of one direction that hold a queen, a bit each.
struct Taken {
    line: Line,
    size: usize,
    words: Vec<u64>,
}

impl Taken {
    fn new(board: &Board, line: Line) -> Self {
        let mut words = vec![0_u64; line.count(board.size).div_ceil(64)];
        for number in board.queens().map(|queen| line.through(queen, board.size)) {
            words[number / 64] |= 1 << (number % 64);
        }
        Self { line, size: board.size, words }
    }

    fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn covers(&self, square: Square) -> bool {
        let number = self.line.through(square, self.size);
        self.words[number / 64] >> (number % 64) & 1 == 1
    }

    /// The first line from `start` on that holds no queen. It may lie beyond the board.
    fn next_open(&self, start: usize) -> Option<usize> {
        let mut word = start / 64;
        let mut wanted = u64::MAX << (start % 64);
        while !self.words.get(word)? & wanted == 0 {
            (word, wanted) = (word + 1, u64::MAX);
        }
        Some(word * 64 + (!self.words[word] & wanted).trailing_zeros() as usize)
    }
}

impl Board {
    /// Whether no queen attacks another.
    pub fn is_valid(&self) -> bool {
        if self.size > 32 {
            return Line::ALL.iter().all(|&line| Taken::new(self, line).count() == self.queen_count());
        }
        // The lines of a small board fit in a word, so a stream of solutions is checked without allocating.
        let [mut rows, mut columns, mut diagonals, mut anti_diagonals] = [0_u64; 4];
        for Square { row, column } in self.queens() {
            (rows, columns) = (rows | 1 << row, columns | 1 << column);
            (diagonals, anti_diagonals) = (diagonals | 1 << (31 + row - column), anti_diagonals | 1 << (row + column));
        }
        // No direction has more lines taken than there are queens.
        let taken = (rows << 32 | columns).count_ones() + diagonals.count_ones() + anti_diagonals.count_ones();
        taken as usize == 4 * self.queen_count()
    }

    /// Whether every row holds a queen, and none attacks another.
    pub fn is_solved(&self) -> bool {
        self.queen_count() == self.size && self.is_valid()
    }

    /// The queens on the square's row, column and diagonals, row by row, but for one on the square itself.
    pub fn attackers(&self, square: Square) -> impl Iterator<Item = Square> + '_ {
        let is_on_board = self.pack(square).is_ok();
        self.queens().filter(move |&queen| {
            let (rows, columns) = (queen.row.abs_diff(square.row), queen.column.abs_diff(square.column));
            is_on_board && queen != square && (rows == 0 || columns == 0 || rows == columns)
        })
    }

    /// Tallies the attackers of all squares at once.
    pub fn attack_counts(&self) -> AttackCounts<'_> {
        AttackCounts { board: self, queens_on: Line::ALL.map(|line| self.queens_on(line)) }
    }

    /// The squares that are empty, not blocked and not attacked, row by row. They are found as they are asked for.
    pub fn free_squares(&self) -> impl Iterator<Item = Square> + '_ {
        let [rows, columns, diagonals, anti_diagonals] = Line::ALL.map(|line| Taken::new(self, line));
        let open = |lines: &Taken, start| lines.next_open(start).filter(|&number| number < self.size);
        let first = open(&rows, 0).zip(open(&columns, 0)).map(|(row, column)| Square { row, column });
        let crossings = successors(first, move |&Square { row, column }| match open(&columns, column + 1) {
            Some(column) => Some(Square { row, column }),
            None => Some(Square::new(open(&rows, row + 1)?, first?.column)),
        });
        crossings.filter(move |&square| {
            !diagonals.covers(square) && !anti_diagonals.covers(square) && !self.is_blocked(square)
        })
    }

    /// Every pair of queens that attack each other, in the order of their first queens.
    ///
    /// There can be nearly n² / 2, so they are found as they are asked for.
    pub fn attacking_pairs(&self) -> impl Iterator<Item = Attack> + use<> {
        let queens: Vec<_> = if self.is_valid() { Vec::new() } else { self.queens.iter().copied().collect() };
        let next_on = Line::ALL.map(|line| {
            // For each queen, the next on its line. The first queen follows none, so 0 can mean that there is none.
            let mut next = vec![0_u32; queens.len()];
            let mut latest = vec![0_u32; if queens.is_empty() { 0 } else { line.count(self.size) }];
            for (index, queen) in queens.iter().enumerate().rev() {
                next[index] = std::mem::replace(&mut latest[line.through(queen.square(), self.size)], index as u32);
            }
            next
        });
        let mut first = 0;
        let mut direction = 0;
        let mut second = 0;
        std::iter::from_fn(move || {
            while first < queens.len() {
                second = next_on[direction][second] as usize;
                if second != 0 {
                    let line = Line::ALL[direction];
                    return Some(Attack { first: queens[first].square(), second: queens[second].square(), line });
                }
                direction = (direction + 1) % Line::ALL.len();
                first += usize::from(direction == 0);
                second = first;
            }
            None
        })
    }

    /// The number of [attacking pairs](Self::attacking_pairs), in linear time.
    pub fn attacking_pair_count(&self) -> u64 {
        let pairs_among = |queens: u32| u64::from(queens) * u64::from(queens.saturating_sub(1)) / 2;
        Line::ALL.iter().map(|&line| self.queens_on(line).into_iter().map(pairs_among).sum::<u64>()).sum()
    }

    /// The number of queens on each line of one direction.
    fn queens_on(&self, line: Line) -> Vec<u32> {
        let mut counts = vec![0; line.count(self.size)];
        for queen in self.queens() {
            counts[line.through(queen, self.size)] += 1;
        }
        counts
    }
}
