//! `queens check`

mod many;
mod one;
mod rules;
mod seen;

use std::ffi::OsString;

use queens::board::{Found, Notation, ReadErrorKind, Skipped};
use queens::{Board, Square};

use self::rules::Rules;
use crate::arguments::reading::{Reading, Source, say_what_was_read, start_of};
use crate::failure::{Failure, Outcome, with_verdict};
use crate::output::console::Console;
use crate::output::units::plural;

const EXAMPLES: &str = "\
Examples:
  queens check '1 3 0 2'
  queens check 'b4 d5' --partial
  queens check board.csv --format json
  queens solve 1000000 | queens check -
  ./my-solver 8 | queens check - --all

The exit code is 0 if every board is solved, 1 if any is not, and 2 for what is not a board.";

/// Say whether a board is solved or which queens attack each other, or check a solver's whole output
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A file, - for stdin, or the board itself; it may hold any number of boards
    #[arg(allow_hyphen_values = true)]
    board: OsString,

    #[command(flatten)]
    rules: Rules,

    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(crate) fn run(self, console: Console) -> Outcome {
        let all = self.rules.all;
        let source = Source::of(&self.board)?;
        let mut boards = self.reading.reader().boards(source.open()?);
        let mut start: Vec<Found> = match boards.by_ref().take(2).collect() {
            Ok(start) => start,
            // A solver rightly prints no board at all for n = 2 and n = 3.
            Err(error) if error.kind() == ReadErrorKind::NoBoard && all && self.reading.size.is_some() => vec![],
            Err(error) => return Err(source.failure(&error)),
        };
        if let ([only], false) = (&start[..], all) {
            say_what_was_read(only, 1, boards.skipped_lines(), console);
            say_what_was_skipped(boards.skipped(), console);
            return one::check(&only.board, self.rules, boards.skipped_lines());
        }
        if let ([only], None) = (&mut start[..], self.reading.size) {
            leave_chessboard(only);
        }

        let size = start.first().map(|first| first.board.size()).or(self.reading.size);
        let mut audit = many::Audit::new(self.rules, size.filter(|_| all));
        let mut has_warned = start.first().is_some_and(|first| first.warning.is_some());
        let checked = start.iter().cloned().map(Ok).chain(&mut boards).try_for_each(|found| {
            let found = found.map_err(|error| source.failure(&error))?;
            let n = found.board.size();
            if !has_warned && (found.warning.is_some() || !all && Some(n) != size) {
                let other_size = || format!("this board is {n} × {n}, unlike the first");
                let warning = found.warning.as_ref().map_or_else(other_size, ToString::to_string);
                console.warn(format_args!("line {}: {warning}", found.line));
                has_warned = true;
            }
            audit.add(&found)
        });
        if let (Some(first), Ok(())) = (start.first(), &checked) {
            say_what_was_read(first, audit.boards(), boards.skipped_lines(), console);
        }
        let finished = checked.and_then(|()| {
            say_what_was_skipped(boards.skipped(), console);
            audit.finish(boards.skipped_lines())
        });
        with_verdict(finished, audit.passes().then_some(()).ok_or_else(Failure::no))
    }
}

/// A skipped line may be a board in a form that the reader does not know, so even a script is told.
fn say_what_was_skipped(skipped: &Skipped, console: Console) {
    if let Some((number, text)) = &skipped.first {
        let (lines, text) = (plural(skipped.lines, "line"), start_of(text, 60));
        console.note(format_args!("skipped {lines}; the first is line {number}: {text}"));
    }
}

/// With `--all`, one line of chess names is meant as a solution. So it is put on the smaller board that it may fill.
fn leave_chessboard(found: &mut Found) {
    let (size, empty_rows) = (found.board.queen_count(), found.board.size().saturating_sub(found.board.queen_count()));
    let moved = found.board.queens().map(|queen| Some(Square::new(queen.row.checked_sub(empty_rows)?, queen.column)));
    let board = moved.collect::<Option<Vec<_>>>().and_then(|queens| Board::from_queens(size, queens).ok());
    if let Some(board) = board.filter(|board| found.notation == Notation::Squares && size > 0 && board.is_solved()) {
        (found.board, found.warning) = (board, None);
    }
}
