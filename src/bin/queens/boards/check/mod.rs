//! `queens check`

mod many;
mod one;

use std::ffi::OsString;

use queens::board::{Found, ReadErrorKind};

use crate::arguments::reading::{Reading, Source, say_what_was_read};
use crate::arguments::values::ReportFormat;
use crate::failure::{Failure, Outcome, with_verdict};
use crate::output::console::Console;

const EXAMPLES: &str = "\
Examples:
  queens check '1 3 0 2'
  queens check 'b4 d5' --partial
  queens check board.csv --format json
  queens solve 1000000 | queens check -
  ./my-solver 8 | queens check - --all

The exit code is 0 if every board is solved, 1 if any is not, and 2 for what is not a board.";

/// The attacking pairs of one board that are named, unless `--limit` says otherwise.
const PAIRS_NAMED: usize = 100;

/// Say whether a board is solved or which queens attack each other, or check a solver's whole output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, or the board itself; it may hold any number of boards
    #[arg(allow_hyphen_values = true)]
    board: OsString,

    /// Also exit with 0 if rows are empty, so long as no queen attacks another
    #[arg(long)]
    partial: bool,

    /// Exit with 0 only if the boards are all the solutions of their size, each once
    #[arg(long, conflicts_with = "partial")]
    all: bool,

    /// Name at most this many faults [default: 100 attacking pairs of one board, or every bad board of several]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    limit: Option<u32>,

    /// How to print the verdict
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let source = Source::of(&self.board)?;
        let mut boards = self.reading.reader().boards(source.open()?);
        let start: Vec<Found> = match boards.by_ref().take(2).collect() {
            Ok(start) => start,
            // A solver rightly prints no board at all for n = 2 and n = 3.
            Err(error) if error.kind() == ReadErrorKind::NoBoard && self.all && self.reading.size.is_some() => vec![],
            Err(error) => return Err(source.failure(&error)),
        };
        let limit = self.limit.map(|limit| limit as usize);
        if let ([only], false) = (&start[..], self.all) {
            say_what_was_read(only, 1, boards.skipped_lines(), console);
            let findings = one::Findings::new(&only.board, limit.unwrap_or(PAIRS_NAMED));
            return with_verdict(findings.print(self.format), yes_if(findings.verdict.passes(self.partial)));
        }

        let size = start.first().map(|first| first.board.size()).or(self.reading.size);
        let rules = many::Rules { partial: self.partial, all_of_size: size.filter(|_| self.all), limit };
        let mut audit = many::Audit::new(rules, self.format);
        let mut has_warned = start.first().is_some_and(|first| first.warning.is_some());
        let mut add = |found: &Found| {
            if let Some(warning) = found.warning.as_ref().filter(|_| !has_warned) {
                console.warn(format_args!("line {}: {warning}", found.line));
                has_warned = true;
            }
            audit.add(found)
        };
        let checked = start
            .iter()
            .try_for_each(&mut add)
            .and_then(|()| boards.by_ref().try_for_each(|found| add(&found.map_err(|error| source.failure(&error))?)));
        if let (Some(first), Ok(())) = (start.first(), &checked) {
            say_what_was_read(first, audit.boards(), boards.skipped_lines(), console);
        }
        with_verdict(checked.and_then(|()| audit.finish()), yes_if(audit.passes()))
    }
}

fn yes_if(passes: bool) -> Outcome {
    if passes { Ok(()) } else { Err(Failure::no()) }
}
