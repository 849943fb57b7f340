//! A complete search that always fills the row or column with the fewest squares left.
//!
//! The squares that are still free are a prefix of one array. Placing a queen moves those that she attacks behind the
//! prefix, and taking her back only restores its length, so there is no limit on columns and nothing to undo.

use fastrand::Rng;

use super::matching;
use crate::solve::Halt;

/// Added to the count of a line that has its queen, so that it is never the tightest.
const FILLED: u32 = 1 << 30;

/// A matching is sought only after a dead end that cost this many times as much, so it never dominates.
const MATCHING_COST: u64 = 256;

/// A free square, as the four lines through it: its row, its column and its diagonals.
///
/// Of m free rows and columns, the rows are lines 0 to m − 1 and the columns lines m to 2m − 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate(pub(super) [u32; 4]);

impl Candidate {
    fn row(self) -> usize {
        self.0[0] as usize
    }

    fn column(self) -> usize {
        self.0[1] as usize
    }

    fn is_on(self, line: usize) -> bool {
        (self.row() == line) | (self.column() == line)
    }

    fn attacks(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(false, |attacks, (&own, other)| attacks | (own == other))
    }
}

/// A queen that the search has placed.
#[derive(Clone, Copy, Debug)]
struct Choice {
    /// Where she is in the array. The squares before her are those that are free once she is ruled out.
    index: usize,
    /// The line that she was chosen to fill, and the other squares that could fill it.
    line: usize,
    alternatives: u32,
    /// The work that had been done when she was placed.
    work: u64,
}

#[derive(Clone, Debug)]
pub(super) struct CoverSearch {
    squares: Vec<Candidate>,
    free: usize,
    choices: Vec<Choice>,
    /// For each line, [`FILLED`] or zero.
    filled: Vec<u32>,
    /// For each line, `filled` plus its free squares.
    counts: Vec<u32>,
    /// For each line, one more than the dead ends that it has caused.
    blame: Vec<u64>,
    /// The squares that have been looked at.
    pub(super) work: u64,
}

impl CoverSearch {
    /// Searches for one of `squares` in each of `rows` rows and as many columns.
    pub(super) fn new(rows: usize, squares: Vec<Candidate>) -> Self {
        let filled = vec![0; 2 * rows];
        let counts = vec![0; 2 * rows];
        let blame = vec![1; 2 * rows];
        Self { free: squares.len(), squares, choices: Vec::new(), filled, counts, blame, work: 0 }
    }

    fn rows(&self) -> usize {
        self.filled.len() / 2
    }

    /// Starts again in another order, remembering only which lines gave trouble.
    pub(super) fn restart(&mut self, rng: &mut Rng) {
        for index in 1..self.squares.len() {
            self.squares.swap(index, rng.u32(..=index as u32) as usize);
        }
        self.free = self.squares.len();
        self.choices.clear();
        self.filled.fill(0);
    }

    /// The row and column of each queen, as places among the free ones.
    pub(super) fn queens(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let queens = self.choices.iter().map(|choice| self.squares[choice.index]);
        queens.map(|queen| (queen.row(), queen.column() - self.rows()))
    }

    /// Searches until its work reaches `limit`. It must not be called again once it is exhausted.
    pub(super) fn advance_to(&mut self, limit: u64) -> Halt {
        while self.choices.len() < self.rows() {
            if self.work >= limit {
                return Halt::Paused;
            }
            match self.tightest_line().or_else(|| self.backtrack()) {
                Some((line, count)) => self.place(line, count),
                None => return Halt::Exhausted,
            }
        }
        Halt::Solved
    }

    /// The line to fill next, and its number of free squares; `None` if some line has none.
    fn tightest_line(&mut self) -> Option<(usize, u32)> {
        self.work += self.counts.len() as u64;
        self.counts.copy_from_slice(&self.filled);
        for square in &self.squares[..self.free] {
            self.counts[square.row()] += 1;
            self.counts[square.column()] += 1;
        }
        let fewest = self.counts.iter().copied().min()?;
        let mut line = self.counts.iter().position(|&count| count == fewest)?;
        if fewest == 0 {
            self.blame[line] += 1;
            return None;
        }
        if fewest > 1 {
            let ratio = |line: usize| self.counts[line] as f32 / self.blame[line] as f32;
            let open = (0..self.counts.len()).filter(|&line| self.counts[line] < FILLED);
            line = open.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))?;
        }
        Some((line, self.counts[line]))
    }

    /// Puts a queen on one of the `count` free squares of a line.
    fn place(&mut self, line: usize, count: u32) {
        self.work += self.free as u64;
        let index = self.free - 1;
        let found = self.squares[..self.free].iter().rposition(|square| square.is_on(line));
        self.squares.swap(found.expect("the line has a free square"), index);
        let queen = self.squares[index];
        self.choices.push(Choice { index, line, alternatives: count - 1, work: self.work });
        (self.filled[queen.row()], self.filled[queen.column()]) = (FILLED, FILLED);
        // Swapping every square is faster than a branch that cannot be predicted.
        let squares = &mut self.squares[..index];
        let mut free = 0;
        for next in 0..index {
            let is_free = !queen.attacks(squares[next]);
            squares.swap(free, next);
            free += usize::from(is_free);
        }
        self.free = free;
    }

    /// Takes back queens until a line has another square to try; `None` if no line has.
    fn backtrack(&mut self) -> Option<(usize, u32)> {
        loop {
            let choice = self.choices.pop()?;
            let queen = self.squares[choice.index];
            (self.filled[queen.row()], self.filled[queen.column()]) = (0, 0);
            self.free = choice.index;
            let was_cheap = self.work - choice.work < MATCHING_COST * (self.free + self.filled.len()) as u64;
            if choice.alternatives > 0 && (was_cheap || self.has_matching()) {
                return Some((choice.line, choice.alternatives));
            }
        }
    }

    /// Whether the free squares could give each empty row a column of its own.
    pub(super) fn has_matching(&self) -> bool {
        let rows = self.rows();
        let pairs = self.squares[..self.free].iter().map(|square| (square.row(), square.column() - rows));
        matching::reaches(rows - self.choices.len(), rows, pairs)
    }
}
