//! The verdict on a stream of boards: which are bad, which are repeats, and which solutions are missing.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Seek, Write};

use queens::Board;
use queens::board::Found;
use serde::Serialize;
use serde_json::Value;
use tempfile::SpooledTempFile;

use super::one::Verdict;
use super::rules::Rules;
use super::seen::Seen;
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome};
use crate::output::console::{print, with_stdout};
use crate::output::units::plural;

/// Up to this size, counting the solutions takes well under a second. Above it, the published count is compared with.
const LARGEST_COUNTED: usize = 18;

/// Judges the boards one by one, and keeps what the verdict on all of them needs.
pub(super) struct Audit {
    rules: Rules,
    /// The size of which the boards must be all the solutions, if that is asked.
    all_of_size: Option<usize>,
    seen: Seen,
    faults_found: usize,
    /// The faults as JSON. They are printed only with a verdict, and there may be millions, so they wait on disk.
    faults: BufWriter<SpooledTempFile>,
    last_size: usize,
    report: Report,
}

#[derive(Default, Serialize)]
struct Report {
    passed: bool,
    boards: u64,
    /// The boards that do not pass by themselves.
    invalid: u64,
    repeated: u64,
    #[serde(skip_serializing_if = "is_one_size")]
    sizes: BTreeSet<usize>,
    #[serde(flatten)]
    completeness: Option<Completeness>,
    skipped_lines: usize,
}

fn is_one_size(sizes: &BTreeSet<usize>) -> bool {
    sizes.len() < 2
}

/// What `--all` finds. The counts are strings, and are `None` for a size that nobody has counted.
#[derive(Serialize)]
struct Completeness {
    n: usize,
    solutions: Option<String>,
    missing: Option<String>,
    /// The columns of one solution that is missing.
    missing_example: Option<Vec<usize>>,
}

impl Audit {
    pub(super) fn new(rules: Rules, all_of_size: Option<usize>) -> Self {
        let (seen, report) = (Seen::default(), Report::default());
        let faults = BufWriter::new(SpooledTempFile::new(1 << 20));
        Self { rules, all_of_size, seen, faults_found: 0, faults, last_size: 0, report }
    }

    pub(super) fn boards(&self) -> u64 {
        self.report.boards
    }

    /// Whether nothing is wrong so far.
    pub(super) fn passes(&self) -> bool {
        let is_incomplete = self.report.completeness.as_ref().is_some_and(|all| all.missing_example.is_some());
        self.faults_found == 0 && !is_incomplete
    }

    pub(super) fn add(&mut self, Found { board, line, .. }: &Found) -> Outcome {
        self.report.boards += 1;
        let number = self.report.boards;
        let last_size = std::mem::replace(&mut self.last_size, board.size());
        if number == 1 || last_size != board.size() {
            self.report.sizes.insert(board.size());
        }
        let problem = match self.problem_of(board, last_size) {
            Some(problem) => {
                self.report.invalid += 1;
                problem
            }
            None => {
                let first = self.seen.add(board, number);
                self.report.repeated += u64::from(first != number);
                if first == number || self.all_of_size.is_none() {
                    return Ok(());
                }
                format!("it repeats board {first}")
            }
        };
        self.faults_found += 1;
        match self.rules.format {
            _ if self.rules.limit.is_some_and(|limit| self.faults_found > limit) => {}
            ReportFormat::Text => print(format_args!("board {number}, line {line}: {problem}"))?,
            ReportFormat::Json => {
                let comma = if self.faults_found > 1 { "," } else { "" };
                let problem = Value::String(problem);
                write!(self.faults, r#"{comma}{{"board":{number},"line":{line},"problem":{problem}}}"#)
                    .map_err(cannot_keep_faults)?;
            }
        }
        Ok(())
    }

    /// Why the board does not pass by itself.
    fn problem_of(&self, board: &Board, last_size: usize) -> Option<String> {
        let n = board.size();
        if let Some(size) = self.all_of_size.filter(|&size| size != n) {
            return Some(format!("it is {n} × {n}, and the first board is {size} × {size}"));
        }
        // A solver that prints `[0]` for a larger board has placed one queen, and has not solved the 1 × 1 board.
        if n == 1 && last_size > 4 {
            return Some(format!("it has one row, and the board before it has {last_size}"));
        }
        if Verdict::of(board).passes(self.rules.partial) {
            return None;
        }
        Some(match board.attacking_pairs().next() {
            Some(attack) => attack.describe(n).to_string(),
            None => format!("it has only {} of {}", board.queen_count(), plural(n, "queen")),
        })
    }

    /// Looks for missing solutions if that is asked, and prints the verdict.
    pub(super) fn finish(&mut self, skipped_lines: usize) -> Outcome {
        self.report.skipped_lines = skipped_lines;
        self.report.completeness = self.all_of_size.map(|n| self.completeness(n)).transpose()?;
        self.report.passed = self.passes();
        match self.rules.format {
            ReportFormat::Text => print(self.summary()),
            ReportFormat::Json => {
                let report = serde_json::to_string(&self.report).map_err(Failure::system)?;
                self.faults.rewind().map_err(cannot_keep_faults)?;
                with_stdout(|stdout| {
                    write!(stdout, r#"{},"faults":["#, &report[..report.len() - 1])?;
                    io::copy(self.faults.get_mut(), stdout)?;
                    writeln!(stdout, "]}}")
                })
            }
        }
    }

    fn completeness(&self, n: usize) -> Outcome<Completeness> {
        let Report { boards, invalid, repeated, .. } = self.report;
        let solutions = if n <= LARGEST_COUNTED { Some(queens::count(n)?) } else { queens::published_solutions(n) };
        let missing = solutions.map(|solutions| solutions - u128::from(boards - invalid - repeated));
        let example = if missing == Some(0) { None } else { self.seen.missing_solution(n).map_err(Failure::system)? };
        Ok(Completeness {
            n,
            solutions: solutions.map(|solutions| solutions.to_string()),
            missing: missing.map(|missing| missing.to_string()),
            missing_example: example.map(|board| board.queens().map(|queen| queen.column).collect()),
        })
    }

    fn summary(&self) -> String {
        let Report { passed, boards, invalid, repeated, sizes, completeness, .. } = &self.report;
        let mut boards = plural(*boards, "board");
        if let [smaller @ .., largest] = &sizes.iter().map(usize::to_string).collect::<Vec<_>>()[..]
            && !smaller.is_empty()
        {
            boards += &format!(" of sizes {} and {largest}", smaller.join(", "));
        }
        let mut lines = Vec::new();
        if let Some(limit) = self.rules.limit.filter(|&limit| self.faults_found > limit) {
            lines.push(format!("and {} more; --limit sets how many are named", self.faults_found - limit));
        }
        let example = completeness.iter().flat_map(|all| &all.missing_example);
        lines.extend(example.map(|columns| {
            format!("missing, for one: {}", columns.iter().map(usize::to_string).collect::<Vec<_>>().join(" "))
        }));
        lines.push(match completeness {
            Some(Completeness { n, .. }) if *passed => {
                format!("complete: {boards}, which are all the solutions of the {n} × {n} board, each once")
            }
            Some(Completeness { missing, .. }) => {
                let missing = missing.as_deref().unwrap_or("more than have ever been counted");
                format!(
                    "not all the solutions, each once: {boards}, {invalid} bad, {repeated} repeated, {missing} missing"
                )
            }
            None if !passed => format!("invalid: {boards}, {invalid} bad, {repeated} repeated"),
            None if self.rules.partial => format!("valid: {boards}, {repeated} repeated"),
            None => format!("solved: {boards}, {repeated} repeated"),
        });
        lines.join("\n")
    }
}

fn cannot_keep_faults(error: io::Error) -> Failure {
    Failure::system(format_args!("cannot keep the faults in a temporary file: {error}; --limit names fewer"))
}
