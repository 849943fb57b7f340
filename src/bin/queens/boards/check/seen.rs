//! The boards that a stream has held so far, by which repeats and missing solutions are found.

use std::collections::HashMap;

use queens::Board;
use queens::solve::{Solutions, SolveError, Solver};

/// A solution up to this size fits in 128 bits, at five bits for each row and five for the size.
const LARGEST_PACKED: usize = 24;

/// The high and the low half of those bits. One `u128` would be padded to a third more memory.
type Key = (u64, u64);

/// Each board that has been seen, with the number that it had in the stream the first time.
#[derive(Default)]
pub(super) struct Seen {
    /// Solvers print millions of small solutions, so those take as little memory as they can.
    /// Most solvers print them in order, and a solution that is above all before it is new without a search.
    rising: Vec<(Key, u64)>,
    /// The small solutions that came out of order.
    scattered: HashMap<Key, u64>,
    others: HashMap<Board, u64>,
}

impl Seen {
    /// Adds a board whose queens do not attack each other. Returns the number that it had first.
    pub(super) fn add(&mut self, board: &Board, number: u64) -> u64 {
        match packed(board) {
            Some(key) if self.rising.last().is_none_or(|&(last, _)| last < key) => {
                self.rising.push((key, number));
                number
            }
            Some(key) => self.in_rising(key).unwrap_or_else(|| *self.scattered.entry(key).or_insert(number)),
            None => *self.others.entry(queens_alone(board)).or_insert(number),
        }
    }

    fn in_rising(&self, key: Key) -> Option<u64> {
        self.rising.binary_search_by_key(&key, |&(key, _)| key).ok().map(|index| self.rising[index].1)
    }

    fn contains(&self, board: &Board) -> bool {
        let has_key = |key| self.in_rising(key).is_some() || self.scattered.contains_key(&key);
        packed(board).map_or_else(|| self.others.contains_key(board), has_key)
    }

    /// A solution of this size that has not been seen. The search passes at most as many as have been.
    pub(super) fn missing_solution(&self, size: usize) -> Result<Option<Board>, SolveError> {
        let empty = Board::new(size).expect("a board of this size has been read or asked for");
        if size <= LARGEST_PACKED {
            return Ok(Solutions::new(&empty).find(|solution| !self.contains(solution)));
        }
        // On a larger board, the first solution in order can take years to find, and no input holds them all.
        let mut random_solutions = (0..).map(|seed| Solver::new(&empty).random(seed).run());
        let is_seen = |found: &Result<Option<Board>, _>| matches!(found, Ok(Some(board)) if self.contains(board));
        random_solutions.find(|found| !is_seen(found)).expect("the seeds never end")
    }
}

fn packed(board: &Board) -> Option<Key> {
    let fits = board.size() <= LARGEST_PACKED && board.queen_count() == board.size();
    fits.then(|| {
        let bits = board.queens().fold(board.size() as u128, |bits, queen| bits << 5 | queen.column as u128);
        ((bits >> 64) as u64, bits as u64)
    })
}

fn queens_alone(board: &Board) -> Board {
    Board::from_queens(board.size(), board.queens()).expect("the queens are on the board")
}
