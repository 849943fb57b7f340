//! BOARD and the flags that say how to read it, for every command that takes a board.

use std::ffi::OsStr;

use queens::Board;
use queens::board::{Base, Found, Notation, Reader, Symbols};

use super::source::Source;
use crate::arguments::choices;
use crate::failure::{Failure, Outcome};
use crate::output::console::Console;
use crate::output::units::plural;

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Reading {
    /// The board's notation [default: recognised from the content]
    #[arg(long, value_name = "NOTATION", value_parser = choices::notation(), ignore_case = true)]
    read_as: Option<Notation>,

    /// The number of the first row and column in a list, pairs or an index
    #[arg(long, value_name = "0|1", value_parser = choices::base(), hide_possible_values = true)]
    base: Option<Base>,

    /// The board's size, where its notation does not give it
    #[arg(long, value_name = "N", value_parser = size, allow_negative_numbers = true)]
    pub(crate) size: Option<usize>,

    /// Further symbols for a queen in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    queen: Option<Symbols>,

    /// Further symbols for an empty square in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    empty: Option<Symbols>,

    /// Further symbols for a blocked square in a grid
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true)]
    blocked: Option<Symbols>,
}

impl Reading {
    /// The one board that BOARD holds, or without BOARD the empty board of N or `--size`.
    ///
    /// Declare BOARD as an `Option<OsString>` with `allow_hyphen_values = true`: `-1 3 0 2` is a board.
    pub(crate) fn board(self, board: Option<&OsStr>, n: Option<usize>, console: Console) -> Outcome<Board> {
        if let Some((n, size)) = n.zip(self.size).filter(|(n, size)| n != size) {
            return Err(Failure::usage(format_args!("N is {n}, but --size is {size}: give only one of them")));
        }
        let size = n.or(self.size);
        let Some(argument) = board else {
            let size =
                size.ok_or_else(|| Failure::usage("no board and no size: give a board, or a size as in --size 8"))?;
            return Board::new(size).map_err(Failure::usage);
        };
        let source = Source::of(argument)?;
        source.require_room_for_one_board()?;
        let mut boards = Self { size, ..self }.reader().boards(source.open()?);
        let found = boards.only().map_err(|error| source.failure(&error))?;
        say_what_was_read(&found, 1, boards.skipped_lines(), console);
        Ok(found.board)
    }

    pub(crate) fn reader(self) -> Reader {
        let reader = Reader::new()
            .queen_symbols(self.queen.unwrap_or_default())
            .empty_symbols(self.empty.unwrap_or_default())
            .blocked_symbols(self.blocked.unwrap_or_default());
        let reader = self.read_as.into_iter().fold(reader, Reader::notation);
        let reader = self.base.into_iter().fold(reader, Reader::base);
        self.size.into_iter().fold(reader, Reader::size)
    }
}

/// Warns of another possible reading. On a terminal, it also says how the first of the boards was understood.
pub(crate) fn say_what_was_read(first: &Found, boards: u64, skipped_lines: usize, console: Console) {
    if console.is_terminal() {
        let Found { board, notation, base, .. } = first;
        let what = if boards == 1 { "read".to_owned() } else { format!("read {boards} boards, the first") };
        let base = base.map(|base| format!(", counted from {base}")).unwrap_or_default();
        console.note(format_args!(
            "{what} as {notation}: {size} × {size}{base}, {}, {}; {} skipped",
            plural(board.queen_count(), "queen"),
            plural(board.blocked_count(), "blocked square"),
            plural(skipped_lines, "line"),
            size = board.size(),
        ));
    }
    if let Some(warning) = &first.warning {
        console.warn(warning);
    }
}

/// Parses the size of a board, for N and `--size`.
pub(crate) fn size(text: &str) -> Result<usize, String> {
    let size = text.trim().parse().ok().filter(|&size| size <= Board::MAX_SIZE);
    size.ok_or_else(|| format!("a board's size is a whole number from 0 to {}", Board::MAX_SIZE))
}

/// Refuses a starting position whose queens attack each other: names the first pair, with exit code 1.
pub(crate) fn require_valid(board: &Board) -> Outcome {
    match board.attacking_pairs().next() {
        Some(attack) => Err(Failure::wrong(format_args!("{}: remove one of them", attack.describe(board.size())))),
        None => Ok(()),
    }
}
