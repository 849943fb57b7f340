//! 8-fold symmetry, as masks.
//!
//! Of a solution's eight images, count the one whose top queen is the border queen nearest to a corner, in the left
//! half. Other border queens may be just as near; with k such ties, 1 + k of the eight images qualify. Each pattern of
//! ties is a case of its own, so no solution needs a test once it is found.

use crate::count::plan::WHOLE;
use crate::count::problem::Problem;

/// A part of a count: the solutions of `problem`, each worth `twelfths`.
pub(super) struct Case {
    pub(super) problem: Problem,
    pub(super) twelfths: u128,
}

/// The cases of the empty board, for n ≥ 2.
pub(super) fn cases(n: usize) -> Vec<Case> {
    let corners = (2..n).map(|second| corner_case(n, second));
    let edges = (1..n / 2).flat_map(|top| (0..8).map(move |ties| edge_case(n, top, ties)));
    corners.chain(edges).collect()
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
