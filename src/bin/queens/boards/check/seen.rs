//! Remembers the boards of a stream, exactly, in order to find repeats and a solution that is missing.

use std::collections::HashMap;

use queens::Board;
use queens::solve::{Solutions, SolveError, Solver};

/// A solution up to this size fits in 128 bits, at five bits for each row and five for the size.
const LARGEST_PACKED: usize = 24;

/// Each board that has been seen, with the number that it had in the stream the first time.
#[derive(Default)]
pub(super) struct Seen {
    /// Solvers print millions of small solutions, so those take as little memory as they can.
    packed: HashMap<[u64; 2], u64>,
    others: HashMap<Board, u64>,
}

impl Seen {
    /// Adds a board whose queens do not attack each other. Returns the number that it had first.
    pub(super) fn add(&mut self, board: &Board, number: u64) -> u64 {
        match packed(board) {
            Some(key) => *self.packed.entry(key).or_insert(number),
            None => *self.others.entry(queens_alone(board)).or_insert(number),
        }
    }

    fn contains(&self, board: &Board) -> bool {
        packed(board).map_or_else(|| self.others.contains_key(board), |key| self.packed.contains_key(&key))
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

fn packed(board: &Board) -> Option<[u64; 2]> {
    let fits = board.size() <= LARGEST_PACKED && board.queen_count() == board.size();
    fits.then(|| {
        let bits = board.queens().fold(board.size() as u128, |bits, queen| bits << 5 | queen.column as u128);
        [bits as u64, (bits >> 64) as u64]
    })
}

fn queens_alone(board: &Board) -> Board {
    Board::from_queens(board.size(), board.queens()).expect("the queens are on the board")
}
