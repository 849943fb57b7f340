//! The verdict on one board, with the queens that attack each other.

use std::io::{self, Write};

use queens::Board;
use queens::board::Attack;
use serde::Serialize;

use crate::arguments::printing::SquareJson;
use crate::arguments::values::ReportFormat;
use crate::failure::Outcome;
use crate::output::console::{print_json, with_stdout};
use crate::output::units::plural;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Solved,
    Partial,
    Invalid,
}

impl Verdict {
    pub(super) fn of(board: &Board) -> Self {
        match board.is_valid() {
            true if board.queen_count() == board.size() => Self::Solved,
            true => Self::Partial,
            false => Self::Invalid,
        }
    }

    pub(super) fn passes(self, is_partial_enough: bool) -> bool {
        self == Self::Solved || self == Self::Partial && is_partial_enough
    }
}

pub(super) struct Findings<'a> {
    board: &'a Board,
    pub(super) verdict: Verdict,
    pair_count: u64,
    first_pairs: Vec<Attack>,
}

impl<'a> Findings<'a> {
    pub(super) fn new(board: &'a Board, limit: usize) -> Self {
        let verdict = Verdict::of(board);
        if verdict != Verdict::Invalid {
            return Self { board, verdict, pair_count: 0, first_pairs: Vec::new() };
        }
        let first_pairs = board.attacking_pairs().take(limit).collect();
        Self { board, verdict, pair_count: board.attacking_pair_count(), first_pairs }
    }

    pub(super) fn print(&self, format: ReportFormat, skipped_lines: usize) -> Outcome {
        match format {
            ReportFormat::Text => with_stdout(|stdout| self.write(stdout)),
            ReportFormat::Json => print_json(&self.report(skipped_lines)),
        }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let n = self.board.size();
        let queens = self.board.queen_count();
        match self.verdict {
            Verdict::Solved => writeln!(out, "solved: {} on the {n} × {n} board", plural(queens, "queen"))?,
            Verdict::Partial => writeln!(out, "valid so far: {queens} of {}", plural(n, "queen"))?,
            Verdict::Invalid => writeln!(out, "invalid: {}", plural(self.pair_count, "attacking pair"))?,
        }
        self.first_pairs.iter().try_for_each(|attack| writeln!(out, "{}", attack.describe(n)))?;
        match self.pair_count - self.first_pairs.len() as u64 {
            0 => Ok(()),
            more => writeln!(out, "and {more} more; --limit sets how many are named"),
        }
    }

    fn report(&self, skipped_lines: usize) -> Report {
        let n = self.board.size();
        let pair = |attack: &Attack| Pair {
            first: SquareJson::new(attack.first, n),
            second: SquareJson::new(attack.second, n),
            line: attack.line.to_string(),
        };
        Report {
            verdict: self.verdict,
            solved: self.verdict == Verdict::Solved,
            valid: self.verdict != Verdict::Invalid,
            n,
            queens: self.board.queen_count(),
            blocked: self.board.blocked_count(),
            attacking_pairs: self.pair_count.to_string(),
            attacks: self.first_pairs.iter().map(pair).collect(),
            skipped_lines,
        }
    }
}

#[derive(Serialize)]
struct Report {
    verdict: Verdict,
    solved: bool,
    valid: bool,
    n: usize,
    queens: usize,
    blocked: usize,
    /// A string, like every count that can outgrow a double.
    attacking_pairs: String,
    attacks: Vec<Pair>,
    skipped_lines: usize,
}

#[derive(Serialize)]
struct Pair {
    first: SquareJson,
    second: SquareJson,
    line: String,
}
