//! The verdict on one board, with the queens that attack each other.

use std::io::{self, Write};

use queens::Board;
use queens::board::Attack;
use serde::Serialize;

use super::rules::Rules;
use crate::arguments::printing::SquareJson;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::output::console::{print, with_stdout};
use crate::output::json::Object;
use crate::output::units::plural;

/// The attacking pairs that are named, unless `--limit` says otherwise.
const PAIRS_NAMED: usize = 100;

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

/// Prints the verdict, and ends the command by it.
pub(super) fn check(board: &Board, rules: Rules, skipped_lines: usize) -> Outcome {
    let verdict = Verdict::of(board);
    let (pairs, named) = if verdict == Verdict::Invalid {
        (board.attacking_pair_count(), board.attacking_pairs().take(rules.limit.unwrap_or(PAIRS_NAMED)).collect())
    } else {
        (0, Vec::new())
    };
    let printed = match rules.format {
        ReportFormat::Text => with_stdout(|stdout| write(stdout, board, verdict, pairs, &named)),
        ReportFormat::Json => print(json(board, verdict, pairs, &named, skipped_lines)),
    };
    with_verdict(printed, verdict.passes(rules.partial).then_some(()).ok_or_else(Failure::no))
}

fn write(out: &mut dyn Write, board: &Board, verdict: Verdict, pairs: u64, named: &[Attack]) -> io::Result<()> {
    let (n, queens) = (board.size(), board.queen_count());
    match verdict {
        Verdict::Solved => writeln!(out, "solved: {} on the {n} × {n} board", plural(queens, "queen"))?,
        Verdict::Partial => writeln!(out, "valid so far: {queens} of {}", plural(n, "queen"))?,
        Verdict::Invalid => writeln!(out, "invalid: {}", plural(pairs, "attacking pair"))?,
    }
    named.iter().try_for_each(|attack| writeln!(out, "{}", attack.describe(n)))?;
    match pairs - named.len() as u64 {
        0 => Ok(()),
        more => writeln!(out, "and {more} more; --limit sets how many are named"),
    }
}

fn json(board: &Board, verdict: Verdict, pairs: u64, named: &[Attack], skipped_lines: usize) -> Object {
    let n = board.size();
    let pair = |attack: &Attack| Pair {
        first: SquareJson::new(attack.first, n),
        second: SquareJson::new(attack.second, n),
        line: attack.line.to_string(),
    };
    let mut json = Object::default();
    json.add("verdict", verdict);
    json.add("solved", verdict == Verdict::Solved);
    json.add("valid", verdict != Verdict::Invalid);
    json.add("n", n);
    json.add("queens", board.queen_count());
    json.add("blocked", board.blocked_count());
    json.add_count("attacking_pairs", pairs);
    json.add("attacks", named.iter().map(pair).collect::<Vec<_>>());
    json.add("skipped_lines", skipped_lines);
    json
}

#[derive(Serialize)]
struct Pair {
    first: SquareJson,
    second: SquareJson,
    line: String,
}
