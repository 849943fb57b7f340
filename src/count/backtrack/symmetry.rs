//! The board's symmetry, as masks.
//!
//! Of a solution's eight images, count the one whose top queen is the border queen nearest to a corner, in the left
//! half. Other border queens may be just as near; with k such ties, 1 + k of the eight images qualify. Each pattern of
//! ties is a case of its own, so no solution needs a test once it is found.

use crate::count::plan::WHOLE;
use crate::count::problem::Problem;
use crate::names::names;

/// How much of an empty board's symmetry the backtracker uses to shorten its search. The count is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reduction {
    /// Finds every solution.
    None,
    /// Finds one of each solution and its left-right mirror image.
    Mirror,
    /// Finds about one of each solution's eight rotations and reflections.
    #[default]
    Full,
}

names!(Reduction, "a use of symmetry", { None => "none", Mirror => "mirror", Full => "full" });

/// A part of a count: the solutions of `problem`, each worth `twelfths`.
pub(crate) struct Case {
    pub(super) problem: Problem,
    pub(super) twelfths: u128,
}

impl Reduction {
    /// The cases that a problem's count is the sum of. Only an empty board is taken to have any symmetry.
    pub(super) fn cases(self, problem: &Problem) -> Vec<Case> {
        let n = problem.n();
        // Below n = 2, the only solution is its own image.
        match if problem.is_empty_board() && n >= 2 { self } else { Self::None } {
            Self::None => vec![Case { problem: *problem, twelfths: WHOLE }],
            Self::Mirror => mirror_cases(n),
            Self::Full => {
                let corners = (2..n).map(|second| corner_case(n, second));
                let edges = (1..n / 2).flat_map(|top| (0..8).map(move |ties| edge_case(n, top, ties)));
                corners.chain(edges).collect()
            }
        }
    }
}

/// The top queen is in the left half. On an odd board it may also be in the middle, with the next one to its left.
fn mirror_cases(n: usize) -> Vec<Case> {
    let left_half = (1 << (n / 2)) - 1;
    let case = |top, next| {
        let mut problem = Problem::empty(n);
        problem.restrict(0, top);
        problem.restrict(1, next);
        Case { problem, twelfths: 2 * WHOLE }
    };
    let middle = (n % 2 == 1).then(|| case(1 << (n / 2), left_half));
    [case(left_half, u32::MAX)].into_iter().chain(middle).collect()
}

/// A queen in the corner, and row 1's in column `second`.
///
/// Transposing the board exchanges `second` with the row of column 1's queen, so keep the image with the smaller first.
fn corner_case(n: usize, second: usize) -> Case {
    let mut problem = Problem::empty(n);
    problem.place(0, 1);
    problem.place(1, 1 << second);
    for row in 2..=second {
        problem.restrict(row, !(1 << 1));
    }
    Case { problem, twelfths: 8 * WHOLE }
}

/// The top queen in column `top`. The bits of `ties` say which other border queens are as near to a corner.
fn edge_case(n: usize, top: usize, ties: u32) -> Case {
    let last = n - 1;
    let mut problem = Problem::empty(n);
    // Of the eight border squares at this distance from a corner, the top queen attacks all but these.
    let tie_squares = [(top, last), (last, last - top), (last - top, 0)];
    let tied: Vec<_> = (0..3).filter(|tie| ties >> tie & 1 == 1).map(|tie| tie_squares[tie]).collect();
    for near_corner in (0..=top).chain(last - top..n) {
        for (row, column) in [(near_corner, 0), (near_corner, last), (last, near_corner)] {
            if !tied.contains(&(row, column)) {
                problem.restrict(row, !(1 << column));
            }
        }
    }
    problem.place(0, 1 << top);
    for &(row, column) in &tied {
        problem.place(row, 1 << column);
    }
    Case { problem, twelfths: 8 * WHOLE / (1 + tied.len() as u128) }
}
