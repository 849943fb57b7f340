//! Cuts a search into subtrees, and subtrees into units.
//!
//! A subtree is a placement of the first two rows that have a choice: rows 0 and 1 of an empty board. A large search
//! refines every subtree by the same further rows, whose squares are the digits of a unit's number. So a plan of any
//! size takes no memory, and a unit whose queens attack each other is simply worth nothing.
//!
//! Everything here depends on the problem alone, and checkpoints rely on it: a change needs a new plan version.

use std::ops::Range;

use super::prefix::Prefix;
use super::rows::{Attacks, OpenRows};
use super::symmetry::Case;
use crate::count::problem::{MAX_N, Problem, squares};

/// Refine until there are this many units that hold work, so that even 128 threads finish together...
const UNITS_FOR_BALANCE: f64 = 8192.0;
/// ...unless they would have fewer placements than this, too few to fill the kernel's batches.
const LEAST_UNIT_SIZE: f64 = (1 << 19) as f64;
/// Refine further while units have more placements than this, so that a checkpoint is never more than seconds away.
const GREATEST_UNIT_SIZE: f64 = (1 << 30) as f64;
const MOST_REFINEMENTS: u64 = 1 << 48;

/// Random descents into each case of each subtree, to estimate its size.
const DESCENTS: u32 = 8;

/// A row that the split fills, and the squares that any case allows in it.
#[derive(Clone, Copy)]
struct SplitRow {
    row: usize,
    choices: u32,
}

pub(super) struct Split {
    subtrees: Vec<Prefix>,
    /// The estimated placements in the subtrees before each, and last in all of them.
    sizes_before: Vec<f64>,
    refining_rows: Vec<SplitRow>,
    /// The units in each subtree.
    refinements: u64,
}

impl Split {
    pub(super) fn new(problem: &Problem, cases: &[Case]) -> Self {
        let choices = |row: usize| cases.iter().fold(0, |choices, case| choices | case.problem.rows()[row]);
        let mut rows = (0..problem.n())
            .filter(|&row| problem.rows()[row].count_ones() != 1)
            .map(|row| SplitRow { row, choices: choices(row) });

        let mut subtrees = vec![Prefix::default()];
        for SplitRow { row, choices } in rows.by_ref().take(2) {
            let children = |prefix: Prefix| squares(choices).filter_map(move |queen| prefix.with(row, queen));
            subtrees = subtrees.into_iter().flat_map(children).collect();
        }

        let mut survey = Survey::default();
        let mut sizes_before = vec![0.0];
        for subtree in &subtrees {
            cases.iter().filter_map(|case| subtree.open_rows(&case.problem)).for_each(|rows| survey.add(&rows));
            sizes_before.push(survey.size() + sizes_before.len() as f64);
        }

        let wanted = (survey.size() / LEAST_UNIT_SIZE).min(UNITS_FOR_BALANCE).max(survey.size() / GREATEST_UNIT_SIZE);
        let (mut refining_rows, mut refinements, mut units_with_work) = (Vec::new(), 1, subtrees.len() as f64);
        for (row, boards) in rows.zip(survey.boards) {
            if units_with_work >= wanted || refinements > MOST_REFINEMENTS {
                break;
            }
            refinements *= u64::from(row.choices.count_ones().max(1));
            units_with_work = boards / survey.searches * subtrees.len() as f64;
            refining_rows.push(row);
        }
        Self { subtrees, sizes_before, refining_rows, refinements }
    }

    pub(super) fn units(&self) -> u64 {
        self.subtrees.len() as u64 * self.refinements
    }

    pub(super) fn subtree(&self, unit: u64) -> Range<u64> {
        let first = unit - unit % self.refinements;
        first..first + self.refinements
    }

    pub(super) fn work_before(&self, unit: u64) -> f64 {
        let share = (unit % self.refinements) as f64 / self.refinements as f64;
        match self.sizes_before[(unit / self.refinements) as usize..] {
            [before, after, ..] => before + share * (after - before),
            _ => self.sizes_before[self.subtrees.len()],
        }
    }

    /// The queens of a unit, or `None` if they attack each other.
    pub(super) fn prefix(&self, unit: u64) -> Option<Prefix> {
        let mut digits = unit % self.refinements;
        // The first row is the fastest digit. So any stretch of a subtree is a fair sample of it, with few long gaps.
        self.refining_rows.iter().try_fold(self.subtrees[(unit / self.refinements) as usize], |prefix, row| {
            let base = u64::from(row.choices.count_ones().max(1));
            let queen = squares(row.choices).nth((digits % base) as usize)?;
            digits /= base;
            prefix.with(row.row, queen)
        })
    }
}

/// Knuth's estimate of the size of search trees: a random descent stands for the product of the choices that it had.
#[derive(Default)]
struct Survey {
    /// The estimated boards with 1, 2, 3... of their open rows filled.
    boards: [f64; MAX_N],
    searches: f64,
    /// A generator of our own, because the plan must not change with a dependency.
    random: u64,
}

impl Survey {
    fn add(&mut self, rows: &OpenRows) {
        self.searches += 1.0;
        for _ in 0..DESCENTS {
            let (mut attacks, mut weight) = (Attacks::default(), 1.0 / f64::from(DESCENTS));
            for (row, boards) in rows.iter().zip(&mut self.boards) {
                attacks = attacks.down_to(row);
                let choices = attacks.choices(row);
                self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                let pick = ((self.random >> 32) * u64::from(choices.count_ones())) >> 32;
                let Some(queen) = squares(choices).nth(pick as usize) else { break };
                weight *= f64::from(choices.count_ones());
                *boards += weight;
                attacks = attacks.with(queen);
            }
        }
    }

    fn size(&self) -> f64 {
        self.boards.iter().sum()
    }
}
