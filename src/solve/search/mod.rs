//! The search for any one completion.
//!
//! Completion is NP-complete, and no one method suits every board. So [`local`] search, which fills a roomy board at
//! once, takes turns with a [`proof`], which settles a tight one. Turns are measured in work and not in time, so that
//! a seed gives the same answer on every machine.

mod cover;
mod local;
mod matching;
mod proof;

use fastrand::Rng;

use self::local::LocalSearch;
use self::proof::Proof;
use super::remainder::Remainder;
use super::{Halt, TURN};

/// Local search runs alone until it has looked at this many squares for each free row.
const HEAD_START: u64 = 32;

/// On a board with fewer free rows than this, local search succeeds early or hardly ever, so its turns are cut short.
const FEW_ROWS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Search {
    remainder: Remainder,
    local: LocalSearch,
    proof: Proof,
    rng: Rng,
    turns: u64,
    solution: Vec<u32>,
}

impl Search {
    pub(super) fn new(remainder: Remainder, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let local = LocalSearch::new(&remainder, rng.fork());
        Self { remainder, local, proof: Proof::START, rng, turns: 0, solution: Vec::new() }
    }

    /// Takes one short turn. It must not be called again once it is solved or exhausted.
    pub(super) fn advance(&mut self) -> Halt {
        let rows = self.remainder.rows.len();
        let budget = if self.turns > 0 && rows < FEW_ROWS { TURN / 16 } else { TURN };
        self.turns += 1;
        if self.local.advance(&self.remainder, budget) {
            self.solution = std::mem::take(&mut self.local.columns);
            return Halt::Solved;
        }
        if self.turns * TURN < HEAD_START * rows as u64 {
            return Halt::Paused;
        }
        self.proof.advance(&self.remainder, TURN, &mut self.rng, &mut self.solution)
    }

    /// The column of every row of the board, once the search is solved.
    pub(super) fn solution(&self) -> Vec<u32> {
        self.remainder.filled(self.solution.iter().copied())
    }
}
