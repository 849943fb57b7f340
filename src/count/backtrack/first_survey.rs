//! The survey of plan 1. Checkpoints rely on its exact results, so it may not change.

use super::prefix::Prefix;
use super::rows::{Attacks, OpenRows};
use super::survey::{Random, Survey};
use super::symmetry::Case;
use crate::count::problem::{MAX_N, squares};

/// The random descents into each case of each subtree.
const DESCENTS: u32 = 8;

/// By Knuth's method: a random descent stands for the product of the choices that it had.
///
/// Where the first rows are narrow, every descent can die in them, and then a huge search looks tiny.
pub(super) fn by_descents(subtrees: &[Prefix], cases: &[Case], _next_rows: &[usize]) -> Survey {
    // The estimated boards with 1, 2, 3... of their open rows filled.
    let mut boards = [0.0; MAX_N];
    let mut random = Random::default();
    let mut searches = 0.0;
    let mut sizes_before = vec![0.0];
    for subtree in subtrees {
        for rows in cases.iter().filter_map(|case| subtree.open_rows(&case.problem)) {
            searches += 1.0;
            (0..DESCENTS).for_each(|_| descend(&rows, &mut boards, &mut random));
        }
        sizes_before.push(boards.iter().sum::<f64>() + sizes_before.len() as f64);
    }
    let units_with_work = boards.iter().map(|boards| boards / searches * subtrees.len() as f64).collect();
    Survey { size: boards.iter().sum(), sizes_before, units_with_work, most_units: f64::INFINITY }
}

fn descend(rows: &OpenRows, boards: &mut [f64; MAX_N], random: &mut Random) {
    let mut attacks = Attacks::default();
    let mut weight = 1.0 / f64::from(DESCENTS);
    for (row, boards) in rows.iter().zip(boards) {
        attacks = attacks.down_to(row);
        let choices = attacks.choices(row);
        let Some(queen) = squares(choices).nth(random.below(choices.count_ones() as usize)) else { return };
        weight *= f64::from(choices.count_ones());
        *boards += weight;
        attacks = attacks.with(queen);
    }
}
