//! Estimates the size of each subtree, from which the split chooses its depth and deals its shards.
//!
//! Checkpoints rely on the exact results, so a change needs a new plan version.

use super::kernel::hopeful_choices;
use super::prefix::Prefix;
use super::rows::{Attacks, OpenRow, OpenRows};
use super::symmetry::Case;
use crate::count::problem::{MAX_N, Problem, squares};

/// The survey starts with a beam of this many boards, and widens it fourfold for as long as that pays.
const NARROWEST_BEAM: usize = 1 << 8;
/// A wider beam pays when the search has this many placements for each board of the beam...
const PLACEMENTS_PER_BEAM_BOARD: f64 = (1 << 19) as f64;
/// ...up to this width.
const WIDEST_USUAL_BEAM: usize = 1 << 14;
/// A beam that dies out with more rows than this to go may have missed a large search...
const FEW_ROWS: usize = 10;
/// ...so it is widened up to this width.
const WIDEST_BEAM: usize = 1 << 18;

/// Passing over a unit whose queens attack each other takes far less time than this many placements.
const PLACEMENTS_PER_UNIT: f64 = 1024.0;

/// Surveys the subtrees in all the cases, given the rows that the split could refine by.
pub(crate) type Surveyor = fn(&[Prefix], &[Case], &[usize]) -> Survey;

pub(crate) struct Survey {
    /// The estimated placements of a queen in the whole search.
    pub(super) size: f64,
    /// The estimated placements in the subtrees before each, and last in all of them. Each has one more, so that none
    /// is without weight.
    pub(super) sizes_before: Vec<f64>,
    /// The estimated units that would hold work after refining by 1, 2, 3... rows.
    pub(super) units_with_work: Vec<f64>,
    /// The most units, with work or without, that are worth making.
    pub(super) most_units: f64,
}

impl Survey {
    /// By a beam: a sample of the boards in each row, drawn from all the children of the sample above.
    ///
    /// A board that dies leaves its place to another's children, so the beam gets through narrow rows.
    pub(super) fn by_beam(subtrees: &[Prefix], cases: &[Case], next_rows: &[usize]) -> Self {
        let mut searches = Vec::new();
        for (subtree, prefix) in subtrees.iter().enumerate() {
            let problems = cases.iter().filter_map(|case| prefix.applied_to(&case.problem));
            let with_filled_rows = problems.filter_map(|problem| OpenRows::leaving_out(problem, |_| false));
            searches.extend(with_filled_rows.map(|rows| Search { subtree, rows }));
        }
        let sweep =
            Sweep::wide_enough(&searches, subtrees.len(), WIDEST_USUAL_BEAM, |attacks, rows| attacks.choices(&rows[0]));

        let mut sizes_before = vec![0.0];
        for (subtree, size) in sweep.sizes.iter().enumerate() {
            sizes_before.push(sizes_before[subtree] + size + 1.0);
        }
        // A unit is searched once in each of its subtree's cases.
        let live_subtrees = searches.chunk_by(|left, right| left.subtree == right.subtree).count();
        let units_per_board = live_subtrees as f64 / searches.len().max(1) as f64;
        let units_with_work = next_rows.iter().map(|&row| sweep.boards[row] * units_per_board).collect();
        Self { size: sweep.size(), sizes_before, units_with_work, most_units: sweep.size() / PLACEMENTS_PER_UNIT }
    }
}

/// Estimates the queens that the search of a problem tries, given that it looks ahead.
pub(super) fn placements_tried(problem: Problem) -> f64 {
    let search = OpenRows::new(problem).map(|rows| Search { subtree: 0, rows });
    Sweep::wide_enough(search.as_slice(), 1, 4 * NARROWEST_BEAM, hopeful_choices).size()
}

/// One case of one subtree.
struct Search {
    subtree: usize,
    rows: OpenRows,
}

/// The squares that a search tries in the first of some rows.
type Choose = fn(Attacks, &[OpenRow]) -> u32;

/// One pass of a beam down the board.
struct Sweep {
    /// The estimated boards that are filled down to each row.
    boards: [f64; MAX_N],
    /// The estimated placements in each subtree.
    sizes: Vec<f64>,
    /// Whether the beam held every board, so that the estimates are exact.
    is_exact: bool,
    /// The rows that were left when the beam died out.
    rows_unseen: usize,
}

impl Sweep {
    fn wide_enough(searches: &[Search], subtrees: usize, widest_usual: usize, choose: Choose) -> Self {
        let mut width = NARROWEST_BEAM;
        loop {
            let sweep = Self::new(searches, subtrees, width, choose);
            let wider_pays = sweep.size() > width as f64 * PLACEMENTS_PER_BEAM_BOARD && width < widest_usual;
            let died_early = sweep.rows_unseen > FEW_ROWS && width < WIDEST_BEAM;
            if sweep.is_exact || !(wider_pays || died_early) {
                return sweep;
            }
            width *= 4;
        }
    }

    fn new(searches: &[Search], subtrees: usize, width: usize, choose: Choose) -> Self {
        let n = searches.first().map_or(0, |search| search.rows.len());
        let mut sweep = Self { boards: [0.0; MAX_N], sizes: vec![0.0; subtrees], is_exact: true, rows_unseen: 0 };
        let mut random = Random::default();
        let mut beam: Vec<(&Search, Attacks)> = searches.iter().map(|search| (search, Attacks::default())).collect();
        // The boards that each board of the beam stands for.
        let mut weight = 1.0;
        for row in 0..n {
            let mut children = 0;
            for (search, attacks) in &mut beam {
                let rows = &search.rows[row..];
                *attacks = attacks.down_to(&rows[0]);
                let choices = choose(*attacks, rows).count_ones();
                children += choices as usize;
                // The search skips the rows that are already filled.
                if !rows[0].allowed.is_power_of_two() {
                    sweep.sizes[search.subtree] += weight * f64::from(choices);
                }
            }
            if children == 0 {
                sweep.rows_unseen = n - row;
                break;
            }
            sweep.boards[row] = weight * children as f64;
            let stride = children.div_ceil(width);
            beam = one_child_in(stride, &beam, row, choose, &mut random);
            weight *= stride as f64;
            sweep.is_exact &= stride == 1;
        }
        sweep
    }

    fn size(&self) -> f64 {
        self.sizes.iter().sum()
    }
}

/// Lines up the beam's children in `row`, and takes a random one from each `stride` of them.
fn one_child_in<'a>(
    stride: usize,
    beam: &[(&'a Search, Attacks)],
    row: usize,
    choose: Choose,
    random: &mut Random,
) -> Vec<(&'a Search, Attacks)> {
    let mut taken = Vec::new();
    let mut passed = 0;
    let mut wanted = random.below(stride);
    for &(search, attacks) in beam {
        let choices = choose(attacks, &search.rows[row..]);
        while let Some(queen) = squares(choices).nth(wanted - passed) {
            taken.push((search, attacks.with(queen)));
            wanted = taken.len() * stride + random.below(stride);
        }
        passed += choices.count_ones() as usize;
    }
    taken
}

/// A generator of our own, because a plan must not change with a dependency.
#[derive(Default)]
pub(super) struct Random(u64);

impl Random {
    pub(super) fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (((self.0 >> 32) * limit as u64) >> 32) as usize
    }
}
