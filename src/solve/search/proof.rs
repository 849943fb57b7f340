//! The complete half of a search: given time, it finds a completion or proves that there is none.

use fastrand::Rng;

use super::cover::{Candidate, CoverSearch};
use crate::solve::Halt;
use crate::solve::remainder::Remainder;
use crate::solve::walk::Walk;

/// The most free squares that are listed, which bounds the two lists to 128 MiB.
const MAX_CANDIDATES: usize = 1 << 22;

/// The steady search does this many times the work of the restless one.
const STEADY_SHARE: u64 = 4;

/// The stages of a proof, in order.
#[derive(Clone, Debug)]
pub(super) enum Proof {
    /// Looks for a row or column with no free square, which is cheap at any size.
    Scanning { next: usize },
    /// Lists the free squares, row by row.
    Listing { next: usize, squares: Vec<Candidate> },
    /// Searches among the listed squares.
    Covering(Box<Covers>),
    /// There are too many to list, so the plain search stands in.
    Walking(Walk),
}

impl Proof {
    pub(super) const START: Self = Self::Scanning { next: 0 };

    /// Looks at about `budget` squares. On [`Halt::Solved`], `solution` is the column of each free row.
    pub(super) fn advance(
        &mut self,
        remainder: &Remainder,
        budget: u64,
        rng: &mut Rng,
        solution: &mut Vec<u32>,
    ) -> Halt {
        let rows = remainder.rows.len();
        match self {
            Self::Scanning { next } if *next == rows => *self = Self::Listing { next: 0, squares: Vec::new() },
            Self::Scanning { next } => return scan(remainder, next, budget),
            Self::Listing { squares, .. } if squares.len() > MAX_CANDIDATES => {
                *self = Self::Walking(Walk::new(remainder));
            }
            Self::Listing { next, squares } if *next == rows => {
                let mut steady = CoverSearch::new(rows, std::mem::take(squares));
                if !steady.has_matching() {
                    return Halt::Exhausted;
                }
                steady.restart(rng);
                *self =
                    Self::Covering(Box::new(Covers { restless: steady.clone(), steady, granted: 0, restart_at: 0 }));
            }
            Self::Listing { next, squares } => {
                for row in *next..rows.min(*next + 1 + budget as usize / rows) {
                    squares.extend(candidates(remainder, row));
                    *next += 1;
                }
            }
            Self::Covering(covers) => {
                let (halt, search) = covers.advance(budget, rng);
                if halt == Halt::Solved {
                    solution.resize(rows, 0);
                    search.queens().for_each(|(row, column)| solution[row] = remainder.columns[column]);
                }
                return halt;
            }
            Self::Walking(walk) => {
                let halt = walk.advance(remainder, budget);
                if halt == Halt::Solved {
                    *solution = walk.columns(remainder).collect();
                }
                return halt;
            }
        }
        Halt::Paused
    }
}

/// Goes on through the free rows and columns, and is exhausted by one that has no free square.
fn scan(remainder: &Remainder, next: &mut usize, budget: u64) -> Halt {
    let (Remainder { rows, columns, .. }, mut work) = (remainder, 0);
    while *next < rows.len() && work < budget {
        let in_row = columns.iter().position(|&column| remainder.allows(rows[*next], column));
        let in_column = rows.iter().position(|&row| remainder.allows(row, columns[*next]));
        let Some((in_row, in_column)) = in_row.zip(in_column) else { return Halt::Exhausted };
        work += (in_row + in_column + 2) as u64;
        *next += 1;
    }
    Halt::Paused
}

/// The free squares of the free row at `place`.
fn candidates(remainder: &Remainder, place: usize) -> impl Iterator<Item = Candidate> + '_ {
    let row = remainder.rows[place];
    let columns = (remainder.rows.len() as u32..).zip(&remainder.columns);
    columns.filter(move |&(_, &column)| remainder.allows(row, column)).map(move |(line, &column)| {
        let [rising, falling] = remainder.diagonals(row, column);
        Candidate([place as u32, line, rising as u32, falling as u32])
    })
}

/// Two searches of the same squares. One never restarts, and so ends; the other escapes from an unlucky start.
#[derive(Clone, Debug)]
pub(super) struct Covers {
    steady: CoverSearch,
    restless: CoverSearch,
    /// The work that the steady search has been granted.
    granted: u64,
    /// The work at which the restless search next restarts.
    restart_at: u64,
}

impl Covers {
    fn advance(&mut self, budget: u64, rng: &mut Rng) -> (Halt, &CoverSearch) {
        self.granted += budget;
        let halt = self.steady.advance_to(self.granted);
        if halt != Halt::Paused {
            return (halt, &self.steady);
        }
        if self.restless.work >= self.restart_at {
            self.restless.restart(rng);
            self.restart_at = self.restless.work + self.restless.work / 8 + budget;
        }
        (self.restless.advance_to(self.granted / STEADY_SHARE), &self.restless)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::count::problem::Problem;
    use crate::count::reference;
    use crate::solve::full_board;
    use crate::{Board, Square};

    /// On small boards local search finds the solutions first, and would hide a proof that wrongly denied them.
    #[test]
    fn a_proof_alone_agrees_with_the_reference() {
        let mut rng = Rng::with_seed(1);
        let mut verdicts = [0, 0];
        for _ in 0..1500 {
            let n = rng.usize(1..=14);
            let percent = rng.u8(25..55);
            let mut board = Board::from_queens(n, [Square::new(rng.usize(..n), rng.usize(..n))]).unwrap();
            for square in (0..n * n).map(|index| Square::new(index / n, index % n)) {
                if rng.u8(..100) < percent && !board.has_queen(square) {
                    board.block(square).unwrap();
                }
            }
            let is_solvable = reference::count(&Problem::from_board(&board).unwrap()) > 0;
            verdicts[usize::from(is_solvable)] += 1;
            let remainder = Remainder::of(&board).unwrap();
            for mut proof in [Proof::START, Proof::Walking(Walk::new(&remainder))] {
                let mut chosen = Vec::new();
                let mut turns = std::iter::repeat_with(|| proof.advance(&remainder, 50, &mut rng, &mut chosen));
                assert_eq!(turns.find(|&halt| halt != Halt::Paused) == Some(Halt::Solved), is_solvable, "{board}");
                let columns = remainder.filled(chosen.into_iter());
                let is_completion = || full_board(&columns).is_solved() && remainder.admits(columns.iter().copied());
                assert!(!is_solvable || is_completion(), "{board}");
            }
        }
        assert!(verdicts.iter().all(|&boards| boards > 200), "{verdicts:?}");
    }
}
