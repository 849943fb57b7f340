//! `queens check`

use std::ffi::OsString;
use std::io::{self, Write};

use queens::board::Attack;
use queens::{Board, Square};
use serde::Serialize;

use super::Reading;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
use crate::output::console::{print_json, with_stdout};
use crate::output::units::plural;

const EXAMPLES: &str = "\
Examples:
  queens check '1 3 0 2'
  queens check 'b4 d5' --partial
  queens check board.csv --format json
  queens solve 1000000 | queens check -

The exit code is 0 for a solved board, 1 for any other, and 2 for what is not a board.";

/// Say whether a board is solved, or which queens attack each other
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, or the board itself
    #[arg(allow_hyphen_values = true)]
    board: OsString,

    /// Also exit with 0 if rows are empty, so long as no queen attacks another
    #[arg(long)]
    partial: bool,

    /// Name at most this many attacking pairs
    #[arg(long, value_name = "K", default_value_t = 100, value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    limit: u32,

    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> Outcome {
        let board = self.reading.board(Some(&self.board), None)?;
        let findings = Findings::new(&board, self.limit as usize);
        match self.format {
            ReportFormat::Text => with_stdout(|stdout| findings.write(stdout))?,
            ReportFormat::Json => print_json(&findings.report())?,
        }
        match findings.verdict {
            Verdict::Solved => Ok(()),
            Verdict::Partial if self.partial => Ok(()),
            _ => Err(Failure::no()),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Verdict {
    Solved,
    Partial,
    Invalid,
}

struct Findings<'a> {
    board: &'a Board,
    verdict: Verdict,
    pair_count: u64,
    first_pairs: Vec<Attack>,
}

impl<'a> Findings<'a> {
    fn new(board: &'a Board, limit: usize) -> Self {
        if board.is_valid() {
            let verdict = if board.queen_count() == board.size() { Verdict::Solved } else { Verdict::Partial };
            return Self { board, verdict, pair_count: 0, first_pairs: Vec::new() };
        }
        let first_pairs = board.attacking_pairs().take(limit).collect();
        Self { board, verdict: Verdict::Invalid, pair_count: board.attacking_pair_count(), first_pairs }
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (n, queens) = (self.board.size(), self.board.queen_count());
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

    fn report(&self) -> Report {
        let n = self.board.size();
        let queen =
            |square: Square| Queen { row: square.row, column: square.column, square: square.name(n).to_string() };
        let pair = |attack: &Attack| Pair {
            first: queen(attack.first),
            second: queen(attack.second),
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
}

#[derive(Serialize)]
struct Pair {
    first: Queen,
    second: Queen,
    line: String,
}

#[derive(Serialize)]
struct Queen {
    row: usize,
    column: usize,
    square: String,
}
