//! A partial board as the join sees it: which colours each line is open to, and what is left of each quarter.
//!
//! Plans rest on all of this, so a change needs a new plan version.

use super::lines::{Colour, LineSet, Lines, Parity};
use crate::count::problem::Problem;

#[derive(Clone, Copy)]
pub(super) struct Partial {
    /// Wherever a row has one square left, its queen's attacks are struck out.
    pub(super) problem: Problem,
    /// For each parity and colour, the lines on which that colour has no open square.
    pub(super) closed_rows: [[LineSet; 2]; 2],
    pub(super) closed_columns: [[LineSet; 2]; 2],
    /// For each colour and parity of rows: the queens that are placed there, and the open share of the other squares.
    pub(super) quarters: [[(usize, f64); 2]; 2],
}

/// Strikes out what the queen of each row with one square left attacks.
///
/// The backtracker does the same in code of its own, so that a mistake in either would be seen.
fn settled(mut problem: Problem) -> Problem {
    let mut filled = 0_u32;
    while let Some(row) = (0..problem.n()).find(|&row| filled >> row & 1 == 0 && problem.rows()[row].is_power_of_two())
    {
        filled |= 1 << row;
        problem.place(row, problem.rows()[row]);
    }
    problem
}

impl Partial {
    /// The board turned in four ways, which put its queens among the leaves or the probes, and so differ in cost.
    pub(super) fn each_way(problem: Problem) -> [Self; 4] {
        let [upright, transposed] = [problem, settled(problem).transposed()].map(settled);
        [upright, upright.flipped(), transposed, transposed.flipped()].map(Self::new)
    }

    /// `problem` is [`settled`].
    fn new(problem: Problem) -> Self {
        let n = problem.n();
        let filled_columns =
            problem.rows().iter().filter(|row| row.is_power_of_two()).fold(0, |all, queen| all | queen);
        let squares =
            |colour: Colour, line: usize| (0x5555_5555_u32 << ((line + colour as usize) % 2)) & problem.all_columns();
        let closed_lines = |problem: Problem| {
            Parity::BOTH.map(|parity| {
                let lines = Lines { n, parity };
                let closed = |colour| {
                    lines.members(lines.all()).filter(move |&line| problem.rows()[line] & squares(colour, line) == 0)
                };
                Colour::BOTH.map(|colour| closed(colour).map(|line| 1 << (line / 2)).sum())
            })
        };
        let quarter = |colour, parity| {
            let (mut placed, mut open, mut all) = (0, 0, 0);
            for row in (Lines { n, parity }.first()..n).step_by(2) {
                let own = (problem.rows()[row] & squares(colour, row)).count_ones();
                if problem.rows()[row].is_power_of_two() {
                    placed += own as usize;
                } else {
                    open += own;
                    all += (squares(colour, row) & !filled_columns).count_ones();
                }
            }
            (placed, f64::from(open) / f64::from(all.max(1)))
        };
        Self {
            problem,
            closed_rows: closed_lines(problem),
            closed_columns: closed_lines(problem.transposed()),
            quarters: Colour::BOTH.map(|colour| Parity::BOTH.map(|parity| quarter(colour, parity))),
        }
    }
}
